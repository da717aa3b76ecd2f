import { runInNewContext } from 'node:vm';
import { remark } from 'remark';
import remarkGfm from 'remark-gfm';
import { findHeadings } from '../../markdown/headings.ts';
import { withoutComments } from '../../markdown/sections.ts';
import type { Prose } from '../shapes.ts';
import { type FindRecord, toProse } from './to-prose.ts';

/** remark's time grows faster than its input: it takes many seconds over a pasted log. */
const MAX_PARSED_CHARACTERS = 48 * 1024;
/** Even a short text can keep it busy, if it nests thousands of marks. */
const MAX_PARSE_MILLISECONDS = 2000;
const MAX_SECTIONS = 200;
const MAX_EXCERPT_CHARACTERS = 300;
const MARKS = /[[`*_~<\\&|]|:\/\/|^\s*[-+#>]/m;

const parser = remark().use(remarkGfm, { singleTilde: false });

/** A body as elements. What is too long or too tangled to parse is still shown whole, as plain text. */
export function renderBody(body: string, findRecord: FindRecord): Prose[] {
  const render = (): Prose[] => {
    let allowance = MAX_PARSED_CHARACTERS;
    return piecesOf(body).flatMap((text): Prose[] => {
      if (text.length > allowance) return [{ type: 'plain', text }];
      allowance -= text.length;
      return toProse(parser.parse(text), findRecord);
    });
  };
  try {
    // The only way to interrupt synchronous code. What runs is this fixed call, and never the store's text.
    return runInNewContext('render()', { render }, { timeout: MAX_PARSE_MILLISECONDS });
  } catch (error) {
    const isTimeout = (error as NodeJS.ErrnoException).code === 'ERR_SCRIPT_EXECUTION_TIMEOUT';
    if (!isTimeout && !(error instanceof RangeError)) throw error;
    return [{ type: 'plain', text: body }];
  }
}

/** The start of a section, for a list. Being short, it needs no time limit. */
export function renderExcerpt(section: string, findRecord: FindRecord): Prose[] {
  const text = withoutComments(section).trim();
  const start =
    text.length > MAX_EXCERPT_CHARACTERS
      ? `${text.slice(0, MAX_EXCERPT_CHARACTERS).replace(/\p{Surrogate}$/u, '')}…`
      : text;
  // A page of tasks has hundreds of these, and most are plain sentences.
  if (!MARKS.test(start)) return start === '' ? [] : [start];
  return toProse(parser.parse(start), findRecord);
}

/** A long body is cut at its headings, so that a log in one section leaves the others readable. */
function piecesOf(body: string): string[] {
  const headings = body.length > MAX_PARSED_CHARACTERS ? findHeadings(body) : [];
  const cuts = [0, ...headings.slice(0, MAX_SECTIONS).flatMap(({ start, end }) => [start, end])];
  return cuts.map((start, at) => body.slice(start, cuts[at + 1])).filter((text) => text.trim() !== '');
}
