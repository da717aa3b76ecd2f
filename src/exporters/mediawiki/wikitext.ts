import type { List, ListItem, RootContent, Table } from 'mdast';
import { trimLines } from '../../markdown/lines.ts';
import { withoutComments } from '../../markdown/sections.ts';
import { definitionsIn, parsePieces } from '../pieces.ts';
import { atLineStart, escapeTags, escapeText } from './escape.ts';
import { inline, type Surroundings } from './inline.ts';

const FENCED = /^(`{3,}|~{3,}).*\n([\s\S]*)\n\1$/;

/** Markdown as wikitext, without its comments. What is too long or too tangled to parse is shown as it was typed. */
export function toWikitext(markdown: string, findTitle: Surroundings['findTitle']): string {
  const pieces = parsePieces(withoutComments(markdown)).map(({ text, tree }) => {
    if (!tree) return preformatted(FENCED.exec(text.trim())?.[2] ?? trimLines(text));
    return blocks(tree.children, { findTitle, definitions: definitionsIn(tree) });
  });
  return pieces.filter(Boolean).join('\n\n');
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
      return preformatted(node.value);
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

function preformatted(text: string): string {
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
