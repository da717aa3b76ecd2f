import { StoreError } from '../model/errors.ts';
import { fold } from '../model/ids.ts';
import { cannotEdit, type EditableRecord, editRecord } from './editing.ts';
import { formatBody } from './format-record.ts';
import { findFrontMatter } from './front-matter.ts';
import { nextLine, type Span, shown, trimLines, withLineFeeds } from './lines.ts';
import { findRegions, proseOf, replaceSpans } from './prose.ts';

/** Its span is its line, with the line's ending. */
interface Heading extends Span {
  readonly level: number;
  readonly name: string;
}

/** Its span is what stands under the heading. */
export interface BodySection extends Span {
  readonly heading: Heading;
}

/** In the order in which they stand in a task. */
export const STANDARD_SECTIONS = ['Goal', 'Expected', 'Plan', 'Outcome', 'Handoff'];

const OTHER_NAMES = [
  /^(?:goals?|목표|목적|目標|目的|ゴール)$/,
  /^(?:expected(?:outcome|results?)?|(?:예상|기대)(?:결과)?|(?:予想|期待|想定)(?:結果)?)$/,
  /^(?:plan|(?:작업)?계획|(?:作業)?計画)$/,
  /^(?:outcomes?|(?:실제)?결과|結果)$/,
  /^(?:handoff|handover|인계|인수인계|인계사항|引き継ぎ|引継ぎ|申し送り)$/,
];
const HEADING = /(?<![^\n]) {0,3}(#{1,6})[ \t]/g;

export function findHeadings(body: string): Heading[] {
  const prose = proseOf(body, ['fence', 'comment']);
  return [...prose.matchAll(HEADING)].map((match) => {
    const end = nextLine(prose, match.index);
    const text = prose.slice(match.index + match[0].length, end).replaceAll('\0', '');
    const name = text.trimEnd().replace(/ #+$/, '').trim();
    return { start: match.index, end, level: match[1]?.length ?? 1, name };
  });
}

/** `##` starts a section. So does `#`, except as the title, and `###` where it is not inside another section. */
export function findSections(body: string): BodySection[] {
  const headings = findHeadings(body);
  if (headings[0] && isTitle(headings[0])) headings.shift();
  let deepest = 3;
  const starts = headings.filter(({ level }) => {
    if (level > deepest) return false;
    deepest = Math.max(level, 2);
    return true;
  });
  return starts.map((heading, at) => ({ heading, start: heading.end, end: starts[at + 1]?.start ?? body.length }));
}

export function findNamedSection(sections: readonly BodySection[], name: string): BodySection | undefined {
  const rank = standardRank(name);
  return (
    sections.find(({ heading }) => fold(heading.name) === fold(name.trim())) ??
    sections.find(({ heading }) => rank >= 0 && standardRank(heading.name) === rank)
  );
}

function isTitle(heading: Heading): boolean {
  return heading.level === 1 && standardRank(heading.name) < 0;
}

/** The place in `STANDARD_SECTIONS` of `Goal`, `**goal:**` or `목표 (Goal)`, and -1 for any other name. */
export function standardRank(name: string): number {
  const letters = fold(name.slice(0, 80)).replace(/[(（].*|\P{L}/gu, '');
  return OTHER_NAMES.findIndex((names) => names.test(letters));
}

const LIST_ITEM = /^\s*(?:[-*+]|\d+[.)])\s/;

/** What stands under a heading, in any case. The standard sections are also found by their Korean and Japanese names. */
export function findSection(body: string, name: string): string | undefined {
  const section = findNamedSection(findSections(body), name) ?? findSubsection(body, name);
  return section && trimLines(body.slice(section.start, section.end));
}

export function sectionNames(body: string): string[] {
  return findSections(body).map(({ heading }) => heading.name);
}

/** A comment on lines of its own takes those lines with it. In code, a comment is text. */
export function withoutComments(body: string): string {
  if (!body.includes('<!--')) return body;
  let previousEnd = 0;
  const comments = findRegions(body).flatMap(({ kind, start, end }) => {
    if (kind !== 'comment') return [];
    const before = body.slice(previousEnd, start);
    const from = start - indentLength(before);
    const ending = /^[ \t]*(?:\r?\n|$)/.exec(body.slice(end, end + 80))?.[0];
    const isAlone = ending !== undefined && (from === 0 || body[from - 1] === '\n');
    previousEnd = isAlone ? end + ending.length : end;
    return { start: ending !== undefined || body[end] === ' ' ? from : start, end: previousEnd };
  });
  return replaceSpans(body, comments, () => '');
}

/** Drops a leading heading that only repeats the title. */
export function withoutTitle(body: string, title: string): string {
  const text = body.trimStart();
  const [heading] = findHeadings(text.slice(0, nextLine(text, 0)));
  return heading && fold(heading.name) === fold(title.trim()) ? trimLines(text.slice(heading.end)) : body;
}

export function setBody(text: string, body: string): string {
  return editRecord(text, (parts) => {
    if (formatBody(parts.body) === formatBody(body)) return parts.text;
    return withBody(parts, (/^\r?\n/.exec(parts.body)?.[0] ?? '') + parts.native(formatBody(body)));
  });
}

/** Makes the section if it is missing. Whatever `content` holds, it stays inside that section. */
export function writeSection(text: string, name: string, content: string, mode: 'append' | 'replace'): string {
  const title = withLineFeeds(name)
    .replace(/^[#\s]+/, '')
    .replaceAll('\n', ' ')
    .trim();
  if (findHeadings(`## ${title}`)[0]?.name !== title || title === '') {
    throw new StoreError('usage', `${shown(name)} cannot name a section.`, 'Give a plain name, such as Plan.');
  }
  return editRecord(text, (parts) => {
    const sections = findSections(parts.body);
    const section = findNamedSection(sections, title);
    const body = section ? fill(parts, section, content, mode) : insert(parts, sections, title, content);
    if (findSections(body).length !== sections.length + (section ? 0 : 1)) {
      throw cannotEdit('A code fence or a comment in the file is never closed, and would swallow the new text.');
    }
    return withBody(parts, body);
  });
}

function indentLength(text: string): number {
  let at = text.length;
  while (text[at - 1] === ' ' || text[at - 1] === '\t') at--;
  return text.length - at;
}

/** A standard name deeper down is only a heading inside another section's text. */
function findSubsection(body: string, name: string): BodySection | undefined {
  if (standardRank(name) >= 0) return undefined;
  const headings = findHeadings(body);
  const heading = headings.find((each) => fold(each.name) === fold(name.trim()));
  if (!heading) return undefined;
  const next = headings.find(({ start, level }) => start > heading.start && level <= heading.level);
  return { heading, start: heading.end, end: next?.start ?? body.length };
}

function withBody({ text, block, bodyStart, native }: EditableRecord, body: string): string {
  if (block) return endLine(text.slice(0, bodyStart), native) + body;
  const found = findFrontMatter(body);
  return found.block || found.faults.length > 0 ? native('---\n---\n') + body : body;
}

function fill(
  { body, native }: EditableRecord,
  section: BodySection,
  content: string,
  mode: 'append' | 'replace',
): string {
  const added = contained(content, section.heading.level);
  if (added === '' && mode === 'append') return body;
  const old = body.slice(section.start, section.end);
  const written = trimLines(old);
  const start = section.start + (written === '' ? 0 : old.trimEnd().length - written.length);
  const end = written === '' ? start : nextLine(body, start + written.length);
  const kept = endLine(body.slice(0, mode === 'append' ? end : start), native);
  const gap = mode === 'append' && written !== '' && !continuesList(written, added) ? '\n' : '';
  return kept + native(gap + added) + body.slice(end);
}

function continuesList(written: string, added: string): boolean {
  const lastUnindented = written.split('\n').findLast((line) => LIST_ITEM.test(line) || /^\S/.test(line));
  return LIST_ITEM.test(added) && LIST_ITEM.test(lastUnindented ?? '');
}

function insert(
  { body, native }: EditableRecord,
  sections: readonly BodySection[],
  name: string,
  content: string,
): string {
  // Findings are made while the plan is carried out, so they go before the Outcome.
  const rank = standardRank(fold(name) === 'findings' ? 'Plan' : name);
  const next = rank < 0 ? undefined : sections.find(({ heading }) => standardRank(heading.name) > rank);
  const level = Math.max(2, (next ?? sections.at(-1))?.heading.level ?? 2);
  const title = STANDARD_SECTIONS.find((standard) => fold(standard) === fold(name)) ?? name;
  const at = next?.heading.start ?? body.length;
  const before = endLine(body.slice(0, at), native);
  const gap = before === '' || /(?:^|\n)\r?\n$/.test(before.slice(-3)) ? '' : '\n';
  const section = `${gap}${'#'.repeat(level)} ${title}\n${contained(content, level)}${next ? '\n' : ''}`;
  return before + native(section) + body.slice(at);
}

function endLine(text: string, native: EditableRecord['native']): string {
  return text === '' || text.endsWith('\n') ? text : text + native('\n');
}

/** Closes an open fence, escapes an open comment, and moves headings below the section's own level. */
function contained(content: string, level: number): string {
  let text = formatBody(content);
  const fence = findRegions(text).find(({ kind }) => kind === 'open-fence');
  if (fence) text += `${text.slice(fence.start, fence.end)}\n`;
  const comments = findRegions(text).filter(({ kind }) => kind === 'open-comment');
  text = replaceSpans(text, comments, () => '\\<!--');
  const headings = findHeadings(text);
  const shift = headings.reduce((most, heading) => Math.max(most, Math.max(level, 2) + 1 - heading.level), 0);
  return replaceSpans(text, headings, (heading) =>
    text.slice(heading.start, heading.end).replace(/#+/, '#'.repeat(Math.min(6, heading.level + shift))),
  );
}
