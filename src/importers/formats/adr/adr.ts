import { posix } from 'node:path';
import { proseOf } from '../../../markdown/prose.ts';
import { forbiddenPatterns } from '../../../triggers/derive/derive.ts';
import type { Collection, Draft } from '../../draft.ts';
import type { SourceFile } from '../../listing.ts';
import { byFolder, isMarkdown } from '../../listing.ts';
import type { ImportSource } from '../../source.ts';
import { asMarkdown } from '../../text/markup.ts';
import { withMentions } from '../../text/mentions.ts';
import { type DecisionRecord, parseDecisionRecord } from './record.ts';
import { type Relation, relationsIn } from './status.ts';

/** `0007-slug.md` or `ADR-7.md`. The digits of `20240105-slug.md`, `2025-03-slug.md` and `2025-slug.md` are a date. */
export const RECORD_NAME =
  /^(?:(?:adr[-_ ]?|decision-)?(?:(?:19|20)\d\d[-_.]?[01]\d(?:[-_.]?[0-3]\d)?|\d\d[-_.]\d\d[-_.](?:20)?\d\d)|20[0-4]\d|(?:adr[-_ ]?|decision-)?(\d{1,5}))(?:[-_ .]+(.*))?\.(?:md|markdown|rst|adoc|asciidoc)$/i;
const RECORD_FOLDER = /(?:^|[/_.-])(?:adrs?|decisions?|decision-records?)$/i;
const RECORD_SECTION = /^#{1,3} *(?:decision(?: outcome)?|considered options|결정|決定) *(?:[(（/].*)?$/im;
const STATUS = /^(?:#{1,3} *|[-*|] +)?\**status\b/im;
const NOT_A_RECORD =
  /^(?:readme|index|toc)\.|^(?:adr[-_])?(?:\d+[-_])?(?:adr[-_])?template(?:[-_](?:bare|minimal))*\.|^0+[-_](?:sample|example)(?:[-_]example)?\./i;
const LINK_TO_FOLDER = /\[[^\]]*\]\(<?([^()]*)\/[^/()]*\.(?:md|markdown|rst|adoc)\b[^()]*\)/gi;

interface LinkedAdr {
  readonly file: SourceFile;
  readonly number: number | undefined;
  readonly record: DecisionRecord;
  readonly related: Record<Relation, Set<LinkedAdr>>;
  /** Another record says that it replaces some of this one. */
  isPartlyReplaced?: true;
}

/** Architecture decision records, in Nygard's form or MADR's. */
export function readDecisionRecords(source: ImportSource): Collection[] {
  const named = source.take(({ name }) => name === '.adr-dir').map((file) => namedFolder(source, file));
  const taken = new Set<SourceFile>();
  for (const [folder, files] of byFolder(
    source.remaining.filter((file) => isMarkdown(file) || /\.(?:rst|a(?:scii)?doc)$/i.test(file.name)),
  )) {
    const isHome = named.includes(folder) || RECORD_FOLDER.test(source.fullPath(folder));
    for (const file of recordsAmong(source, files, isHome)) taken.add(file);
  }
  const files = source.take((file) => taken.has(file));
  return [...byFolder(files)].map(([folder, each]) => ({ format: 'adr', folder, drafts: draftRecords(source, each) }));
}

function namedFolder(source: ImportSource, file: SourceFile): string {
  source.skip(file.path, 'it only names the folder of decision records');
  return posix.join(file.folder, source.peek(file).trim(), '.').replace(/^\.$/, '');
}

function recordsAmong(source: ImportSource, files: SourceFile[], isHome: boolean): SourceFile[] {
  const isNumbered = ({ name }: SourceFile): boolean => RECORD_NAME.test(name);
  const readsLikeOne = (file: SourceFile): boolean => {
    const text = asMarkdown(file.name, source.peek(file));
    return RECORD_SECTION.test(text) || (STATUS.test(text) && /^#{2,3} *context/im.test(text));
  };
  const numbered = files.filter(isNumbered);
  if (isHome) return files.filter((file) => isNumbered(file) || NOT_A_RECORD.test(file.name) || readsLikeOne(file));
  // Chapters and diaries are numbered too, so in other folders the text must look like a record.
  const sample = numbered.filter(({ name }) => RECORD_NAME.exec(name)?.[1]).slice(0, 20);
  return sample.length > 0 && sample.filter(readsLikeOne).length * 2 >= sample.length ? numbered : [];
}

/** Drafts for the records of one folder, which may refer to one another. */
export function draftRecords(source: ImportSource, files: readonly SourceFile[]): Draft[] {
  const entries = files.flatMap((file) => findEntry(source, file) ?? []);
  const byName = new Map(entries.map((entry) => [entry.file.name, entry]));
  const byNumber = new Map(entries.toReversed().map((entry) => [entry.number, entry]));
  const home = source.fullPath(files[0]?.folder ?? '');
  const namedIn = (written: string): LinkedAdr[] => {
    const sentence = written.replace(LINK_TO_FOLDER, (link, folder: string) => (leadsTo(home, folder) ? link : '…'));
    const linked = [...sentence.matchAll(/\]\(<?(?:[^()]*\/)?([^/()#>]+)/g)].flatMap(
      ([, name = '']) => byName.get(name.replaceAll('%20', ' ')) ?? [],
    );
    const numbers = sentence.matchAll(
      /(?:\badr[\s_#-]*|\bdecision-|#|(?:\bby|des|ded|ces|and|,)[:|\s]+\[?|^\W*)(\d{1,5})\b(?![-/.]\d)/gi,
    );
    return linked.length > 0 ? linked : [...numbers].flatMap(([, number]) => byNumber.get(Number(number)) ?? []);
  };
  for (const entry of entries) relate(entry, namedIn);
  return entries.map((entry) => toDraft(entry, byName));
}

/** Each folder counts from 1, so `[ADR-1](../worker/01-queue.md)` is not this folder's record 1. */
function leadsTo(home: string, folder: string): boolean {
  if (posix.join(home, folder, '.') === posix.join(home, '.')) return true;
  return !folder.startsWith('..') && posix.basename(folder) === posix.basename(home);
}

function findEntry(source: ImportSource, file: SourceFile): LinkedAdr | undefined {
  if (NOT_A_RECORD.test(file.name)) return source.skip(file.path, 'an index or a template, not a decision record');
  const text = source.findText(file);
  if (text === undefined) return undefined;
  const [, digits, slug] = RECORD_NAME.exec(file.name) ?? [];
  const number = digits === undefined ? undefined : Number(digits);
  const record = parseDecisionRecord(asMarkdown(file.name, text), slug ? `${slug}.md` : file.name, number);
  const related = {
    supersedes: new Set<LinkedAdr>(),
    superseded_by: new Set<LinkedAdr>(),
    refines: new Set<LinkedAdr>(),
    refined_by: new Set<LinkedAdr>(),
  };
  return { file, number, record, related };
}

/** A paragraph, an item or a table's row that starts with the verb, or a sentence whose subject is the record. */
const OWN_CLAIM =
  /(?:(?:^|\n\n|\n[-*+|] +|\n(?=\**\w+(?: by)?\**:))\**|\bthis (?:adr|decision|record) (?:(?:is|was|has been|now|also|fully|partly|partially|in part) )*)(?:super[sc]ede[sd]|replace[sd]|refine[sd]|amend(?:s|ed))\b.*/gi;

const INVERSE: Record<Relation, Relation> = {
  supersedes: 'superseded_by',
  superseded_by: 'supersedes',
  refines: 'refined_by',
  refined_by: 'refines',
};

/** Outside the status, "superseded" may be said of one table or of some product, so only `OWN_CLAIM` counts there. */
function relate(entry: LinkedAdr, namedIn: (sentence: string) => LinkedAdr[]): void {
  const { statusText, body } = entry.record;
  const own = proseOf(body, ['fence', 'comment']).match(OWN_CLAIM) ?? [];
  for (const { relation, others, isPartial } of relationsIn([statusText, ...own].join('\n'))) {
    for (const other of namedIn(others).filter((each) => each !== entry)) {
      entry.related[relation].add(other);
      other.related[INVERSE[relation]].add(entry);
      if (isPartial) (relation === 'refines' ? other : entry).isPartlyReplaced = true;
    }
  }
}

function isPartlySuperseded({ record }: LinkedAdr): boolean {
  return record.isPartlyReplaced === true;
}

function toDraft(entry: LinkedAdr, byName: ReadonlyMap<string, LinkedAdr>): Draft {
  const { file, number, record, related } = entry;
  const items = (entries: LinkedAdr[]): string[] => [...new Set(entries.map((each) => each.file.name))];
  // A record that calls itself partly superseded stays in force, whatever its successor claims.
  const successors = isPartlySuperseded(entry)
    ? []
    : [...related.superseded_by].filter(({ record: { status } }) => status !== 'proposed' && status !== 'rejected');
  const replaced = [...related.supersedes];
  const isReplaced = successors.length > 0 && (record.status === 'active' || record.status === 'proposed');
  const partlyReplaced =
    entry.isPartlyReplaced && record.status === 'active'
      ? 'a later record seems to replace only a part of it, so it stays in force'
      : undefined;
  const link = (target: string): { item: string } | undefined =>
    byName.has(posix.basename(target)) ? { item: posix.basename(target) } : undefined;
  return {
    kind: 'decision',
    item: file.name,
    sources: [file.path],
    preferredId: number === undefined ? undefined : `D${number}`,
    title: [record.title],
    keys: { status: isReplaced ? 'superseded' : record.status, created: record.created },
    references: {
      supersedes: items(replaced.filter((old) => !isPartlySuperseded(old))),
      superseded_by: items(successors),
      refines: items([...related.refines, ...replaced.filter(isPartlySuperseded)]),
    },
    derived: { commands: forbiddenPatterns(record.body) },
    body: withMentions(record.body, { link }),
    note: isReplaced ? undefined : (record.doubt ?? partlyReplaced),
  };
}
