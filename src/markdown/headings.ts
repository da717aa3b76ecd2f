import { fold } from '../model/ids.ts';
import { nextLine, type Span } from './lines.ts';
import { proseOf } from './prose.ts';

/** Its span is its line, with the line's ending. */
interface Heading extends Span {
  readonly level: number;
  readonly name: string;
}

/** Its span is what stands under the heading. */
export interface Section extends Span {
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
export function findSections(body: string): Section[] {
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

export function findNamedSection(sections: readonly Section[], name: string): Section | undefined {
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
