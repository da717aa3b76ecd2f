import type { List, ListItem, RootContent, Table } from 'mdast';
import { type Span, trimLines } from '../../markdown/lines.ts';
import { withoutComments } from '../../markdown/sections.ts';
import type { Passage } from '../merge.ts';
import { definitionsIn, parsePieces } from '../pieces.ts';
import { atLineStart, escapeTags, escapeText } from './escape.ts';
import { inline, RAW_MARK, type Surroundings } from './inline.ts';

const FENCED = /^(`{3,}|~{3,}).*\n([\s\S]*)\n\1$/;

/** Markdown as wikitext, without its comments. What is too long or too tangled to parse is shown as it was typed. */
export function toWikitext(markdown: string, findTitle: Surroundings['findTitle']): string {
  return toPassages(markdown, findTitle)
    .flatMap(({ copy }) => copy)
    .join('\n');
}

/** The same wikitext, with the markdown of each block, of each item of a list, and of the space between them. */
export function toPassages(markdown: string, findTitle: Surroundings['findTitle']): Passage[] {
  const text = withoutComments(markdown);
  const passages: Passage[] = [];
  let end = -1;
  for (const block of convertedBlocks(text, findTitle)) {
    const start = block.start === 0 ? 0 : text.lastIndexOf('\n', block.start - 1) + 1;
    const between = start > end + 1 ? text.slice(end + 1, start - 1).split('\n') : [];
    passages.push({ copy: end < 0 || block.continues ? [] : [''], source: between });
    const lineEnd = text.indexOf('\n', block.end);
    end = lineEnd < 0 ? text.length : lineEnd;
    passages.push({ copy: block.wikitext.split('\n'), source: text.slice(start, end).split('\n') });
  }
  const rest = text.slice(end + 1).trimEnd();
  return rest ? [...passages, { copy: [], source: rest.split('\n') }] : passages;
}

interface ConvertedBlock extends Span {
  readonly wikitext: string;
  /** A further item of a list, which follows with no blank line. */
  readonly continues?: boolean;
}

function convertedBlocks(markdown: string, findTitle: Surroundings['findTitle']): ConvertedBlock[] {
  let next = 0;
  const all = parsePieces(markdown).flatMap(({ text, tree }): ConvertedBlock[] => {
    const offset = next;
    next += text.length;
    if (!tree) {
      const wikitext = preformatted(FENCED.exec(text.trim())?.[2] ?? trimLines(text));
      return [{ start: offset, end: offset + text.trimEnd().length, wikitext }];
    }
    const around = { findTitle, definitions: definitionsIn(tree) };
    const spanOf = ({ position }: RootContent): Span => ({
      start: offset + (position?.start.offset ?? 0),
      end: offset + text.slice(0, position?.end.offset).trimEnd().length,
    });
    return tree.children.flatMap((node) => {
      if (node.type !== 'list' || !fitsOnLines(node)) return { ...spanOf(node), wikitext: block(node, around) };
      return node.children.map((item, at) => {
        const wikitext = listLines({ ...node, children: [item] }, '', around).join('\n');
        return { ...spanOf(item), wikitext, continues: at > 0 };
      });
    });
  });
  return all.filter(({ wikitext }) => wikitext);
}

function blocks(nodes: readonly RootContent[], around: Surroundings): string {
  return nodes
    .map((node) => block(node, around))
    .filter(Boolean)
    .join('\n\n');
}

function block(node: RootContent, around: Surroundings): string {
  switch (node.type) {
    case 'paragraph':
      return atLineStart(inline(node.children, around));
    case 'heading': {
      // The first level is the page's own title.
      const marks = '='.repeat(Math.max(2, node.depth));
      return `${marks} ${inline(node.children, around)} ${marks}`;
    }
    case 'code':
      return node.lang === RAW_MARK ? node.value : preformatted(node.value);
    case 'html': {
      const lines = withoutComments(node.value).split('\n').filter(Boolean);
      return atLineStart(lines.map((value) => inline([{ type: 'text', value }], around)).join('<br />'));
    }
    case 'blockquote':
      return `<blockquote>\n${blocks(node.children, around)}\n</blockquote>`;
    case 'list':
      return fitsOnLines(node) ? listLines(node, '', around).join('\n') : taggedList(node, around);
    case 'table':
      return table(node, around);
    case 'thematicBreak':
      return '----';
    case 'footnoteDefinition':
      return `<sup>${escapeText(node.label ?? node.identifier)}</sup>\n${blocks(node.children, around)}`;
    default:
      return '';
  }
}

export function preformatted(text: string): string {
  return `<pre>\n${escapeTags(text)}\n</pre>`;
}

/** Wikitext's own lists count from 1, and give an item one line and then its sub-lists. */
function fitsOnLines({ start, children: items }: List): boolean {
  const fits = (child: RootContent, at: number): boolean =>
    child.type === 'list' ? fitsOnLines(child) : child.type === 'paragraph' && at === 0;
  return (start ?? 1) === 1 && items.every((item) => item.children.every(fits));
}

function listLines(list: List, outer: string, around: Surroundings): string[] {
  const marks = outer + (list.ordered ? '#' : '*');
  return list.children.flatMap((item) => {
    const [first] = item.children;
    const text = first?.type === 'paragraph' ? inline(first.children, around) : '';
    const inner = item.children.flatMap((child) => (child.type === 'list' ? listLines(child, marks, around) : []));
    return [`${marks} ${checkbox(item)}${text}`, ...inner];
  });
}

function taggedList({ ordered, start, children }: List, around: Surroundings): string {
  const items = children.map((item) => `<li>\n${checkbox(item)}${blocks(item.children, around)}\n</li>`);
  return [ordered ? `<ol start="${start ?? 1}">` : '<ul>', ...items, ordered ? '</ol>' : '</ul>'].join('\n');
}

function checkbox({ checked }: ListItem): string {
  return typeof checked === 'boolean' ? (checked ? '☑ ' : '☐ ') : '';
}

function table({ align, children }: Table, around: Surroundings): string {
  const rows = children.map((row, at) => {
    const cells = row.children.map((cell, column) => {
      const style = align?.[column] ? `style="text-align: ${align[column]}" | ` : '';
      return `${at === 0 ? '!' : '|'} ${style}${inline(cell.children, around)}`;
    });
    return cells.join('\n');
  });
  return wikiTable(rows);
}

export function wikiTable(rows: readonly string[]): string {
  return `{| class="wikitable"\n${rows.join('\n|-\n')}\n|}`;
}
