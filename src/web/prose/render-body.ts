import { type Allowance, parsePieces } from '../../exporters/pieces.ts';
import { withoutComments } from '../../markdown/sections.ts';
import type { Prose } from '../shapes.ts';
import { type FindRecord, toProse } from './to-prose.ts';

/** Less than an export's: every other request waits while a record is parsed. */
const FOR_A_PAGE: Allowance = { characters: 48 * 1024, milliseconds: 2000 };
const MAX_EXCERPT_CHARACTERS = 300;
const MARKS = /[[`*_~<\\&|]|:\/\/|^\s*[-+#>]/m;

/** A body as elements. What is too long or too tangled to parse is still shown whole, as plain text. */
export function renderBody(body: string, findRecord: FindRecord): Prose[] {
  const pieces = parsePieces(body, FOR_A_PAGE).filter(({ text }) => text.trim() !== '');
  return pieces.flatMap(({ text, tree }) => (tree ? toProse(tree, findRecord) : { type: 'plain', text }));
}

/** The start of a section, for a list. */
export function renderExcerpt(section: string, findRecord: FindRecord): Prose[] {
  const text = withoutComments(section).trim();
  const start =
    text.length > MAX_EXCERPT_CHARACTERS
      ? `${text.slice(0, MAX_EXCERPT_CHARACTERS).replace(/\p{Surrogate}$/u, '')}…`
      : text;
  // A page of tasks has hundreds of these, and most are plain sentences.
  if (!MARKS.test(start)) return start === '' ? [] : [start];
  return renderBody(start, findRecord);
}
