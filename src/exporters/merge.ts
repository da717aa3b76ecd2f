// Turns an edit of a record's copy (a note or a wiki page) into a change of the record. Three versions of the copy are
// merged: as it was sent (base), as it would be sent now (ours), and as it was edited (theirs). Only the lines that then
// differ from ours are converted to markdown, so the rest of the record keeps its exact text.
import { diff3Merge, diffComm } from 'node-diff3';
import { oneLine } from '../answers/lines.ts';
import { StoreError } from '../model/errors.ts';

export type PropertyValue = string | readonly string[] | undefined;

/** One version of a note or a page. */
export interface Copy {
  /** The title and the keys, with ids in place of links. */
  readonly properties: Readonly<Record<string, PropertyValue>>;
  readonly lines: readonly string[];
}

/** Lines of a copy, and the lines of the record's body that they were made from. */
export interface Passage {
  readonly copy: readonly string[];
  /** Absent for what the export added, such as a log or a list of turns. */
  readonly source?: readonly string[] | undefined;
}

export interface CopyVersions {
  readonly base: Copy;
  readonly ours: Copy;
  readonly theirs: Copy;
  /** Our lines, in order. */
  readonly passages: readonly Passage[];
  /** Converts new lines of the copy. `before` is the markdown that they follow. */
  readonly toMarkdown: (lines: readonly string[], before: readonly string[]) => string[];
}

export interface RecordEdit {
  /** Only those that change. `undefined` removes one. */
  readonly properties: Readonly<Record<string, PropertyValue>>;
  /** The whole new body, without the title. Absent if it does not change. */
  readonly body?: string | undefined;
}

/** The time of a diff grows with the square of the number of equal lines, as in a pasted log. */
const MAX_COMPARED_LINES = 3000;
const MAX_QUOTED_CHARACTERS = 60;

/** Throws if the two sides changed the same place. */
export function mergeCopies(versions: CopyVersions): RecordEdit {
  const properties = mergeProperties(versions);
  const merged = mergeLines(versions);
  const body = bodyFrom(merged, versions);
  const oldBody = versions.passages.flatMap(({ source }) => source ?? []).join('\n');
  return { properties, body: body.trim() === oldBody.trim() ? undefined : body };
}

/** Pairs the lines of a text with those of its copy, for a copy that changes lines but keeps their order. */
export function alignedPassages(source: readonly string[], copy: readonly string[]): Passage[] {
  const paired = (from: readonly string[], to: readonly string[]): Passage[] =>
    from.length === to.length
      ? to.map((line, at) => ({ copy: [line], source: from.slice(at, at + 1) }))
      : [{ copy: to, source: from }];
  if (source.length === copy.length) return paired(source, copy);
  return diffLines(source, copy).flatMap(({ common, buffer1, buffer2 }) =>
    common ? paired(common, common) : paired(buffer1, buffer2),
  );
}

function mergeProperties({ base, ours, theirs }: CopyVersions): RecordEdit['properties'] {
  const names = new Set([...Object.keys(base.properties), ...Object.keys(theirs.properties)]);
  const changes = [...names].flatMap((name) => {
    const [old, own, edited] = [base, ours, theirs].map(({ properties }) => properties[name]);
    if (isSame(old, edited) || isSame(own, edited)) return [];
    if (isSame(old, own)) return [[name, edited]];
    if (![old, own, edited].some(Array.isArray)) throw conflict(`its ${name}`);
    const removed = itemsOf(old).filter((item) => !itemsOf(edited).includes(item));
    const added = itemsOf(edited).filter((item) => !itemsOf(old).includes(item));
    const merged = [...new Set([...itemsOf(own), ...added])].filter((item) => !removed.includes(item));
    return isSame(own, merged) ? [] : [[name, merged]];
  });
  return Object.fromEntries(changes);
}

function mergeLines({ base, ours, theirs, passages }: CopyVersions): string[] {
  const generated = new Set(['', ...passages.flatMap(({ copy, source }) => (source ? [] : copy))]);
  const { head, middles, tail } = withoutCommonEnds([ours.lines, base.lines, theirs.lines]);
  const [a = [], o = [], b = []] = middles;
  const merged = diff3Merge(a, o, b).flatMap(({ ok, conflict: met }) => {
    if (ok) return ok;
    // The export's own lines are no edit of the record, so text that was typed beside them meets nothing.
    const isGenerated = met.a.some(Boolean) && met.a.every((line) => generated.has(line));
    if (isGenerated) return [...met.a, ...met.b.filter((line) => line === '' || !met.o.includes(line))];
    const line = [...met.b, ...met.o].find((each) => each.trim()) ?? '';
    throw conflict(`the text at "${oneLine(line, MAX_QUOTED_CHARACTERS)}"`);
  });
  return [...head, ...merged, ...tail];
}

function bodyFrom(merged: readonly string[], { ours, passages, toMarkdown }: CopyVersions): string {
  const places = placesIn(merged, ours.lines);
  const body: string[] = [];
  let [next, converted] = [0, 0];
  let followsGenerated = false;
  const convertUpTo = (end: number): void => {
    if (followsGenerated) while (converted < end && merged[converted] === '') converted++;
    const lines = merged.slice(converted, end);
    if (lines.length > 0) body.push(...toMarkdown(lines, body));
  };
  for (const { copy, source } of passages) {
    const start = copy.length > 0 ? places[next] : converted;
    const isKept = start !== undefined && copy.every((_, at) => places[next + at] === start + at);
    next += copy.length;
    if (!isKept) continue;
    convertUpTo(start);
    converted = start + copy.length;
    followsGenerated = source === undefined;
    // A blank line stands in for the export's own lines, so that text typed below them starts a new paragraph.
    body.push(...(source ?? (body.at(-1) ? [''] : [])));
  }
  convertUpTo(merged.length);
  return body.join('\n');
}

/** For each of our lines, its place in the merged text, if it is still there. */
function placesIn(merged: readonly string[], ours: readonly string[]): (number | undefined)[] {
  let at = 0;
  return diffLines(ours, merged).flatMap(({ common, buffer1, buffer2 }): (number | undefined)[] => {
    if (common) return common.map(() => at++);
    at += buffer2.length;
    return buffer1.map(() => undefined);
  });
}

function diffLines(a: readonly string[], b: readonly string[]): ReturnType<typeof diffComm<string>> {
  const { head, middles, tail } = withoutCommonEnds([a, b]);
  return [{ common: head }, ...diffComm(middles[0] ?? [], middles[1] ?? []), { common: tail }];
}

function withoutCommonEnds(texts: readonly (readonly string[])[]): {
  head: string[];
  middles: string[][];
  tail: string[];
} {
  const [first = []] = texts;
  const shortest = Math.min(...texts.map(({ length }) => length));
  const isShared = (at: number): boolean => texts.every((lines) => lines.at(at) === first.at(at));
  let [start, end] = [0, 0];
  while (start < shortest && isShared(start)) start++;
  while (start + end < shortest && isShared(-1 - end)) end++;
  const middles = texts.map((lines) => lines.slice(start, lines.length - end));
  if (middles.filter(({ length }) => length > MAX_COMPARED_LINES).length > 1) {
    const message = `Its changes are spread over more than ${MAX_COMPARED_LINES} lines, too many to merge.`;
    throw new StoreError('limit', message, 'Copy the edit into the record by hand.');
  }
  return { head: first.slice(0, start), middles, tail: first.slice(first.length - end) };
}

function conflict(place: string): StoreError {
  return new StoreError(
    'refused',
    `Both sides changed ${place}, and both were left as they are.`,
    'Make the two agree there, then run this again.',
  );
}

function itemsOf(value: PropertyValue): readonly string[] {
  return typeof value === 'string' ? [value] : (value ?? []);
}

function isSame(a: PropertyValue, b: PropertyValue): boolean {
  return JSON.stringify(itemsOf(a)) === JSON.stringify(itemsOf(b));
}
