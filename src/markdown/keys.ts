import { distance } from 'fastest-levenshtein';
import type { Kind } from '../model/records.ts';

const COMMON = ['title', 'uid', 'formerly', 'refs', 'created', 'updated'];
const SUPERSEDABLE = [...COMMON, 'status', 'topics', 'hosts', 'supersedes', 'superseded_by'];
const TRIGGERS = ['when', 'keywords', 'paths', 'commands', 'enforce', 'always', 'examples', 'counterexamples'];

export const KEYS: Readonly<Record<Kind, readonly string[]>> = {
  task: [...SUPERSEDABLE, 'depends_on', 'done_when', 'sources'],
  decision: [...SUPERSEDABLE, ...TRIGGERS, 'refines', 'from'],
  topic: [...COMMON, 'aliases', 'related', 'sources'],
};

const RECORD_KEYS = new Set(Object.values(KEYS).flat());

/** Their values are names, globs or commands, in which a `#` after a space can only start a comment. */
const NAME_KEYS = new Set(
  [...RECORD_KEYS, 'format', 'toolsets', 'approval', 'targets', 'glossary'].filter(
    (key) => !['title', 'when', 'keywords', 'aliases', 'examples', 'counterexamples'].includes(key),
  ),
);

/** By their letters alone. */
const SPELLINGS = new Map([
  ['lifecycle', 'status'],
  ['sourcepaths', 'sources'],
  ['dependson', 'depends_on'],
  ['donewhen', 'done_when'],
  ['supersededby', 'superseded_by'],
]);

/** Other words for a key. They draw a suggestion, since their meaning is not certain. */
const SYNONYMS = new Map([
  ['state', 'status'],
  ['상태', 'status'],
  ['제목', 'title'],
  ['키워드', 'keywords'],
  ['주제', 'topics'],
  ['경로', 'paths'],
  ['globs', 'paths'],
  ['guard', 'enforce'],
  ['enforcement', 'enforce'],
  ['replaces', 'supersedes'],
  ['replacedby', 'superseded_by'],
  ['depends', 'depends_on'],
  ['dependencies', 'depends_on'],
  ['triggers', 'when'],
  ['alwaysapply', 'always'],
]);

/** Words in their own right that happen to lie near a key. */
const DELIBERATE = new Set(['id', 'uuid', 'comment', 'comments', 'creator', 'stats', 'costs', 'posts', 'released']);

/** The one name of a key: `Depends-On` and `dependsOn` give `depends_on`, and `lifecycle` gives `status`. */
export function keyName(typed: string): string {
  if (RECORD_KEYS.has(typed)) return typed;
  const letters = typed
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[\s_-]/g, '');
  return SPELLINGS.get(letters) ?? letters;
}

export function isRecordKey(name: string): boolean {
  return RECORD_KEYS.has(name);
}

export function holdsFreeText(name: string): boolean {
  return !NAME_KEYS.has(name);
}

/** The known key that an unknown one was probably meant to be. Stricter than `findNearest`: people add their own. */
export function findIntendedKey(name: string, known: readonly string[]): string | undefined {
  if (DELIBERATE.has(name)) return undefined;
  const synonym = SYNONYMS.get(name);
  const sorted = (word: string): string => [...word].sort().join('');
  return known.find((key) => {
    const letters = key.replaceAll('_', '');
    const edits = distance(name, letters);
    if (key === synonym) return true;
    // As in `created_by`.
    if (edits > 1 && name.startsWith(letters)) return false;
    return edits <= (name.length < 6 ? 1 : 2) || (edits === 2 && sorted(name) === sorted(letters));
  });
}
