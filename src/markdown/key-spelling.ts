// Recognises a key however it is typed.
import { distance } from 'fastest-levenshtein';
import { KEYS_BY_KIND, keyNamesOf } from '../model/keys.ts';
import { KINDS } from '../model/records.ts';

const RECORD_KEYS = new Set(KINDS.flatMap(keyNamesOf));

const FREE_TEXT_KEYS = Object.values(KEYS_BY_KIND)
  .flat()
  .flatMap(({ name, type }) => (type === 'phrases' || type === 'words' ? name : []));

/** Their values are names, globs or commands, in which a `#` after a space can only start a comment. */
const NAME_KEYS = new Set(
  [...RECORD_KEYS, 'format', 'toolsets', 'approval', 'targets', 'glossary'].filter(
    (key) => key !== 'title' && !FREE_TEXT_KEYS.includes(key),
  ),
);

/** Each key under its letters alone, and the two older names. */
const SPELLINGS = new Map([
  ...[...RECORD_KEYS].map((name): [string, string] => [name.replaceAll('_', ''), name]),
  ['lifecycle', 'status'],
  ['sourcepaths', 'sources'],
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
  ['cmd', 'commands'],
  ['cmds', 'commands'],
  ['명령', 'commands'],
  ['명령어', 'commands'],
  ['guard', 'enforce'],
  ['enforcement', 'enforce'],
  ['replaces', 'supersedes'],
  ['replacedby', 'superseded_by'],
  ['depends', 'depends_on'],
  ['dependencies', 'depends_on'],
  ['triggers', 'when'],
  ['alwaysapply', 'always'],
]);

/** Keys that people add on purpose, although they look like a typo of one of ours. */
const DELIBERATE = new Set('id uuid comment comments creator stats costs posts released task tasks'.split(' '));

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
