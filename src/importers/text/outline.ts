import type { Nodes, RootContent } from 'mdast';
import { toString as plainText } from 'mdast-util-to-string';
import { remark } from 'remark';
import { SKIP, visit } from 'unist-util-visit';
import type { Span } from '../../markdown/lines.ts';

export type { Span };

export interface MarkdownBlock extends Span {
  /** `opaque` is a stretch too long to parse, such as a pasted log. */
  readonly type: RootContent['type'] | 'opaque';
  /** For a heading: its level, and its words without the marks around them. */
  readonly heading?: { readonly depth: number; readonly text: string };
  /** For a list. */
  readonly items?: readonly Span[];
}

/** Where things are in a markdown text. Edits splice the text at these offsets, so nothing is ever reformatted. */
interface Outline {
  readonly blocks: MarkdownBlock[];

  /** Running text: neither code, nor markup, nor a link. */
  readonly prose: Span[];
}

/** The parser's time grows with the square of a paragraph's or a list's length, so it is given a text in pieces. */
const PIECE_CHARACTERS = 2 * 1024;
const MOST_BLOCK_CHARACTERS = 8 * 1024;
/** How much of a text is parsed. After that, the starts of its sections get as much again: they may follow a log. */
const PARSED_CHARACTERS = 48 * 1024;
const FENCE = /^\s*(`{3,}(?!.*`)|~{3,})/;
const HEADING = /^#{1,6} /;

const parser = remark().freeze();

export function outlineOf(text: string): Outline {
  const outline: Outline = { blocks: [], prose: [] };
  let parsed = 0;
  for (const { start, end } of piecesOf(text)) {
    const piece = text.slice(start, end);
    const allowance = PARSED_CHARACTERS * (HEADING.test(piece) ? 2 : 1);
    if (piece.length <= MOST_BLOCK_CHARACTERS && parsed < allowance) {
      parsed += piece.length;
      addParsed(outline, piece, start);
    } else {
      addUnparsed(outline, piece, start);
    }
  }
  return outline;
}

/** Runs of whole blocks. One is longer than the limit only if it is a single block. */
function piecesOf(text: string): Span[] {
  const pieces: Span[] = [];
  let start = 0;
  let last = 0;
  for (const { offset, isHeading } of [...blockStarts(text), { offset: text.length, isHeading: false }]) {
    if (offset - start > PIECE_CHARACTERS && last > start) {
      pieces.push({ start, end: last });
      start = last;
    }
    if (isHeading && offset > PARSED_CHARACTERS && offset > start) {
      pieces.push({ start, end: offset });
      start = offset;
    }
    last = offset;
  }
  return [...pieces, { start, end: text.length }];
}

/** The lines, outside fenced code, before which a text can be cut without changing what follows. */
function blockStarts(text: string): { offset: number; isHeading: boolean }[] {
  const starts = [];
  let fence: string | undefined;
  let previous = '';
  let offset = 0;
  for (const line of text.split('\n')) {
    const isHeading = HEADING.test(line);
    const opensBlock = /^\S/.test(line) && (previous.trim() === '' || HEADING.test(previous));
    if (!fence && (isHeading || opensBlock || /^(?:[-*+]|1\.) /.test(line))) starts.push({ offset, isHeading });
    const marks = FENCE.exec(line.slice(0, 200))?.[1];
    if (!fence) fence = marks;
    else if (marks?.startsWith(fence) && line.trim() === marks) fence = undefined;
    previous = line;
    offset += line.length + 1;
  }
  return starts;
}

function addUnparsed(outline: Outline, piece: string, shift: number): void {
  const [heading = '', marks = '', words = ''] = /^(#{1,6}) (.*)\n?/.exec(piece) ?? [];
  const end = shift + heading.trimEnd().length;
  if (heading)
    outline.blocks.push({ type: 'heading', start: shift, end, heading: { depth: marks.length, text: words.trim() } });
  const rest = piece.slice(heading.length);
  if (rest.trim() === '') return;
  const type = FENCE.test(rest.slice(0, 200)) ? 'code' : 'opaque';
  outline.blocks.push({ type, start: shift + heading.length, end: shift + piece.length });
}

function addParsed(outline: Outline, piece: string, shift: number): void {
  const spanOf = ({ position }: Nodes): Span => ({
    start: shift + (position?.start.offset ?? 0),
    end: shift + (position?.end.offset ?? 0),
  });
  const tree = parser.parse(piece);
  for (const node of tree.children) {
    const block = { type: node.type, ...spanOf(node) };
    if (node.type === 'heading') {
      outline.blocks.push({ ...block, heading: { depth: node.depth, text: wordsOf(node).trim() } });
    } else {
      outline.blocks.push(node.type === 'list' ? { ...block, items: node.children.map(spanOf) } : block);
    }
  }
  visit(tree, (node) => {
    if (node.type === 'text') outline.prose.push(spanOf(node));
    return node.type === 'link' || node.type === 'image' ? SKIP : undefined;
  });
}

/** Without emphasis and links, but with the backticks that mark code. */
function wordsOf(node: Nodes): string {
  if (node.type === 'inlineCode') return `\`${node.value}\``;
  return 'children' in node ? node.children.map(wordsOf).join('') : plainText(node);
}
