import { readFrontMatter } from '../../markdown/front-matter.ts';
import { toList } from '../../markdown/lists.ts';
import { possibleDays } from '../../model/dates.ts';
import { type MarkdownBlock, outlineOf, type Span } from './outline.ts';

export type FrontMatterValues = Readonly<Record<string, unknown>>;

/** A heading with all that lies under it, deeper headings included. */
export interface DocumentSection extends Span {
  readonly name: string;
  readonly depth: number;
  /** Where the text under the heading starts. */
  readonly contentStart: number;
}

/** A foreign markdown file, taken apart. Offsets are into `body`. */
export interface MarkdownDocument {
  readonly values: FrontMatterValues;
  /** The words of a first-level heading that opens the file. That heading is not in `blocks`. */
  readonly heading: string | undefined;
  /** What follows the front matter and that heading. */
  readonly body: string;
  readonly blocks: readonly MarkdownBlock[];
  /** Where `body` starts in the file's text. Absent where it was put together from several places. */
  readonly offset: number | undefined;
}

export function parseDocument(text: string): MarkdownDocument {
  const { values, body } = splitFrontMatter(text);
  const { blocks } = outlineOf(body);
  const first = blocks.find((block) => block.type !== 'html');
  const offset = text.includes(body) ? text.lastIndexOf(body) : undefined;
  if (first?.heading?.depth !== 1) return { values, heading: undefined, body, blocks, offset };
  // Blanks in the heading's place keep the offsets, and `tidy` removes them.
  const blanked = body.slice(0, first.start) + '\n'.repeat(first.end - first.start) + body.slice(first.end);
  return {
    values,
    heading: first.heading.text,
    body: blanked,
    blocks: blocks.filter((block) => block !== first),
    offset,
  };
}

/** Front matter that cannot be read in full, or that stands under a heading, is kept as text too. */
function splitFrontMatter(text: string): { values: FrontMatterValues; body: string } {
  const { values, body, problems } = readFrontMatter(text);
  const above = text.slice(0, text.length - body.length);
  const opening = above.search(/^-{3}/m);
  if (opening < 0) return { values, body };
  const unread = problems.some(({ severity }) => severity === 'error') ? asComment([above.slice(opening).trim()]) : '';
  return { values, body: joinParagraphs([above.slice(0, opening), body, unread]) };
}

/** Every section, at any depth, in order. */
export function sectionsOf({ blocks, body }: MarkdownDocument): DocumentSection[] {
  const sections: { -readonly [Key in keyof DocumentSection]: DocumentSection[Key] }[] = [];
  let open: typeof sections = [];
  for (const { heading, start, end } of blocks) {
    if (!heading) continue;
    for (const section of open) if (section.depth >= heading.depth) section.end = start;
    const section = { name: heading.text, depth: heading.depth, start, contentStart: end, end: body.length };
    open = [...open.filter((each) => each.depth < heading.depth), section];
    sections.push(section);
  }
  return sections;
}

/** Those of the sections that lie inside no other one of them. */
export function outermost(sections: readonly DocumentSection[]): DocumentSection[] {
  const outer: DocumentSection[] = [];
  for (const section of sections) if (section.start >= (outer.at(-1)?.end ?? 0)) outer.push(section);
  return outer;
}

/** Those of the spans, which are in order, that start under the section's heading. */
export function inside<S extends Span>(spans: readonly S[], section: DocumentSection): S[] {
  return spans.slice(firstFrom(spans, section.contentStart), firstFrom(spans, section.end));
}

/** The index of the first that starts at or after `offset`. */
export function firstFrom(spans: readonly Pick<Span, 'start'>[], offset: number): number {
  let [low, high] = [0, spans.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((spans[middle]?.start ?? 0) < offset) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Without blank lines at its ends. The first line keeps its indent, which may make it code. */
export function tidy(text: string): string {
  const first = text.search(/\S/);
  return first < 0 ? '' : text.slice(text.lastIndexOf('\n', first) + 1).trimEnd();
}

export function joinParagraphs(parts: readonly (string | undefined)[]): string {
  return parts
    .map((part) => tidy(part ?? ''))
    .filter(Boolean)
    .join('\n\n');
}

export function findString(values: FrontMatterValues, ...keys: string[]): string | undefined {
  const found = keys.map((key) => values[key]).find((value) => typeof value === 'string' && value.trim() !== '');
  return (found as string | undefined)?.replace(/\s+/g, ' ').trim();
}

/** Nothing for a date such as 01/02/2026, which may be either of two days. */
export function findDay(text: string | undefined): string | undefined {
  const days = possibleDays(text ?? '');
  return days.length === 1 ? days[0] : undefined;
}

/** The values that no key of the record takes, as lines. */
export function otherValues(values: FrontMatterValues, used: readonly string[]): string[] {
  return Object.entries(values).flatMap(([key, value]) => {
    const isPlain = [value].flat().every((each) => typeof each !== 'object' || each === null);
    const text = typeof value === 'string' ? value : isPlain ? toList(value).join(', ') : JSON.stringify(value);
    return used.includes(key) || text.trim() === '' ? [] : `${key}: ${text}`;
  });
}

/** Keeps lines in a record at no cost to an agent, which is never served comments. */
export function asComment(lines: readonly string[]): string {
  return lines.length === 0 ? '' : `<!--\n${lines.join('\n').replaceAll('-->', '-- >')}\n-->`;
}
