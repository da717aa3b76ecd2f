import { runInNewContext } from 'node:vm';
import type { Root } from 'mdast';
import { remark } from 'remark';
import remarkGfm from 'remark-gfm';
import { type Transformer, unified } from 'unified';
import { visit } from 'unist-util-visit';
import { nextLine, type Span } from '../markdown/lines.ts';
import { findWikiLinks } from '../markdown/links.ts';
import { findRegions, proseOf } from '../markdown/prose.ts';
import { findHeadings } from '../markdown/sections.ts';

/** Part of a text. The tree is absent where the part was too long or too tangled to parse. */
export interface Piece {
  readonly text: string;
  readonly tree?: Root;
}

/** What one text may cost. */
export interface Allowance {
  readonly characters: number;
  /** For one piece: even a short text can keep remark busy, if it nests thousands of marks. */
  readonly milliseconds: number;
}

/** A whole `[[link]]` in a text node. */
export interface LabelledLink extends Span {
  readonly target: string;
  readonly label: string;
}

/** remark's time grows faster than its input: it takes many seconds over a pasted log. */
const MAX_PIECE_CHARACTERS = 32 * 1024;
const FOR_AN_EXPORT: Allowance = { characters: 256 * 1024, milliseconds: 5000 };
/** A timeout costs a thread, which is more than parsing a text this short. */
const MAX_UNTIMED_CHARACTERS = 2048;
const MAX_DEPTH = 64;

const parser = remark().use(remarkGfm, { singleTilde: false }).freeze();
/** What is put right in a tree before an export or the web view reads it. */
const mender = unified().use(wikiLinksAsText).freeze();

/** Markdown parsed in bounded time. The pieces' texts add up to the whole, and each tree's offsets are its piece's. */
export function parsePieces(markdown: string, { characters, milliseconds }: Allowance = FOR_AN_EXPORT): Piece[] {
  let left = characters;
  return split(markdown).map((text) => {
    if (text.length > Math.min(left, MAX_PIECE_CHARACTERS)) return { text };
    const tree = findTree(text, milliseconds);
    left = tree ? left - text.length : 0;
    return tree ? { text, tree } : { text };
  });
}

/** remark leaves `[[links]]` as text. One with no label of its own shows what was typed. */
export function labelledLinksIn(text: string): LabelledLink[] {
  return findWikiLinks(text).map(({ target, start, end }) => {
    const close = text.indexOf(']]', end);
    const label = text.slice(end, close).split('|')[1] || text.slice(start, close);
    return { target, label, start: start - '[['.length, end: close + ']]'.length };
  });
}

/** The address of each reference-style link. Of two definitions, the first holds. */
export function definitionsIn(tree: Root): Map<string, string> {
  const urls = new Map<string, string>();
  visit(tree, 'definition', ({ identifier, url }) => void urls.set(identifier, urls.get(identifier) ?? url));
  return urls;
}

/** A code block that no line of the text can close. */
export function fenced(text: string, info = ''): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = '`'.repeat(longest + 1);
  return `${fence}${info}\n${text.replace(/\n+$/, '')}\n${fence}`;
}

/** Cuts between blocks, so that a log in one place leaves the rest readable. */
function split(text: string): string[] {
  if (text.length <= MAX_PIECE_CHARACTERS) return [text];
  const fences = findRegions(text).filter(({ kind, start }) => kind === 'fence' && text[start - 1] === '\n');
  const cuts = [
    ...[...proseOf(text, ['fence', 'comment']).matchAll(/\n\n(?=\S)/g)].map(({ index }) => index + 2),
    ...findHeadings(text).flatMap(({ start, end }) => [start, end]),
    ...fences.flatMap(({ start, end }) => [start, nextLine(text, end)]),
    text.length,
  ].sort((a, b) => a - b);
  const starts = [0];
  for (const [at, cut] of cuts.entries()) {
    const start = starts.at(-1) ?? 0;
    if (cut > start && (cuts[at + 1] ?? start) - start > MAX_PIECE_CHARACTERS) starts.push(cut);
  }
  return starts.map((start, at) => text.slice(start, starts[at + 1]));
}

function findTree(text: string, milliseconds: number): Root | undefined {
  try {
    const tree = text.length > MAX_UNTIMED_CHARACTERS ? parseInTime(text, milliseconds) : parser.parse(text);
    return isDeeper(tree, MAX_DEPTH) ? undefined : mender.runSync(tree, text);
  } catch (error) {
    const isTimeout = (error as NodeJS.ErrnoException).code === 'ERR_SCRIPT_EXECUTION_TIMEOUT';
    if (isTimeout || error instanceof RangeError) return undefined;
    throw error;
  }
}

/** The only way to interrupt synchronous code. What runs is this fixed call, and never the store's text. */
function parseInTime(text: string, timeout: number): Root {
  return runInNewContext('parse()', { parse: () => parser.parse(text) }, { timeout });
}

function isDeeper(node: object, depth: number): boolean {
  return depth < 0 || ('children' in node && (node.children as object[]).some((child) => isDeeper(child, depth - 1)));
}

/** To remark, `[[D12]](참고)` is a link to "참고". */
function wikiLinksAsText(): Transformer<Root> {
  return (tree, file) => {
    const text = String(file);
    visit(tree, 'link', ({ position }, at = 0, parent) => {
      const value = text.slice(position?.start.offset, position?.end.offset);
      if (parent && /^\[\[[^[\]]+\]\]\((?!\w+:)/.test(value)) parent.children[at] = { type: 'text', value };
    });
  };
}
