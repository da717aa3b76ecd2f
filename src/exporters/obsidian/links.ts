import type { Nodes, Root } from 'mdast';
import { toString as textOf } from 'mdast-util-to-string';
import { SKIP, visit } from 'unist-util-visit';
import { oneLine } from '../../answers/lines.ts';
import type { Span } from '../../markdown/lines.ts';
import { findRegions, proseOf, replaceSpans } from '../../markdown/prose.ts';
import { definitionsIn, parsePieces } from '../pieces.ts';

/** Where a text's links lead, as the names of files in the vault. */
export interface Targets {
  readonly findNamed: (name: string) => string | undefined;
  readonly findAtPath: (path: string) => string | undefined;
}

interface Edit extends Span {
  readonly text: string;
}

/** A whole `[[link]]`, or brackets that Obsidian might take for the start of one. */
const BRACKETS =
  /(!?)\[\[(?![\s:])([^[\]|#\n\0]{0,300}?)(#[^[\]|\n\0]{0,300}?)?(?:\\?\|([^[\]\n]{0,300}))?\]\](?!\])|\\?\[{2,}/dg;
const LEAVES_THE_VAULT = /^(?:[a-z][a-z\d+.-]*:|\/\/|#|$)/i;

export function wikiLink(name: string, label: string = name): string {
  const shown = oneLine(label).replaceAll('[', '(').replaceAll(']', ')').replace(/[|\\]/g, '/');
  // A label must not open code or a comment that runs on past the link.
  return shown === name || shown === '' ? `[[${name}]]` : `[[${name}|${shown.replace(/`|<(?=!--)|%(?=%)/g, '')}]]`;
}

/** Text in which Obsidian finds no link, tag or markup. */
export function plain(text: string): string {
  return text.replace(/[\\`*[\]<#$]|([_~=%])(?=\1)|(?<![\p{L}\p{N}])_/gu, '\\$&');
}

/** Turns each link into one that resolves in the vault, or into plain text. All other text stays as it was typed. */
export function withVaultLinks(markdown: string, targets: Targets): string {
  if (!/\[\[|\][(:]/.test(markdown)) return markdown;
  const pieces = parsePieces(markdown).map(({ text, tree }) => {
    const { edits, hidden, tables } = tree ? survey(tree, targets) : { edits: [], hidden: undefined, tables: [] };
    const prose = hidden ? replaceSpans(text, hidden, ({ start, end }) => '\0'.repeat(end - start)) : proseOf(text);
    const all = [...edits, ...bracketEdits(text, proseOf(prose, ['comment']), targets)].sort(
      (a, b) => a.start - b.start,
    );
    return replaceSpans(text, all, (edit) => {
      const isInTable = tables.some(({ start, end }) => start <= edit.start && edit.start < end);
      return isInTable ? edit.text.replace(/(?<!\\)\|/g, '\\|') : edit.text;
    });
  });
  return pieces.join('');
}

/** An open fence or comment would swallow what the note adds below the text. */
export function closed(markdown: string): string {
  const fence = findRegions(markdown).find(({ kind }) => kind === 'open-fence');
  const line = fence && markdown.slice(markdown.lastIndexOf('\n', fence.start) + 1, fence.end);
  const text = line ? `${markdown.trimEnd()}\n${line.replace(/[^`~\t]/g, ' ')}` : markdown;
  const comments = findRegions(text).filter(({ kind }) => kind === 'open-comment');
  return replaceSpans(text, comments, () => '\\<!--');
}

/** The edits to markdown's own links, what holds no `[[link]]`, and the tables, where a `|` ends a cell. */
function survey(tree: Root, targets: Targets): { edits: Edit[]; hidden: Span[]; tables: Span[] } {
  const urls = definitionsIn(tree);
  const found = { edits: [] as Edit[], hidden: [] as Span[], tables: [] as Span[] };
  visit(tree, (node) => {
    const span = { start: node.position?.start.offset ?? 0, end: node.position?.end.offset ?? 0 };
    if (node.type === 'table') found.tables.push(span);
    const url = 'url' in node ? node.url : 'referenceType' in node ? urls.get(node.identifier) : undefined;
    const isLocal = url !== undefined && !LEAVES_THE_VAULT.test(url);
    if (isLocal) found.edits.push({ ...span, text: localLink(node, url, targets) });
    if (url === undefined && node.type !== 'code' && node.type !== 'inlineCode') return undefined;
    found.hidden.push(span);
    return SKIP;
  });
  return found;
}

function localLink(node: Nodes, url: string, targets: Targets): string {
  // Each use of a definition is rewritten where it stands.
  if (node.type === 'definition' && targets.findAtPath(url)) return '';
  const label = node.type === 'definition' ? (node.label ?? '') : textOf(node);
  const name = targets.findAtPath(url);
  if (name === undefined) return withTarget(label, url);
  return (node.type.startsWith('image') ? '!' : '') + wikiLink(name, label);
}

function bracketEdits(text: string, prose: string, targets: Targets): Edit[] {
  return [...prose.matchAll(BRACKETS)].map(({ 0: whole, 1: embed, 2: target, 3: part = '', index, indices }) => {
    const span = { start: index, end: index + whole.length };
    if (target === undefined) return { ...span, text: whole.replace(/\\?\[/g, '\\[') };
    const label = indices?.[4] && text.slice(...indices[4]);
    const name = targets.findNamed(target);
    if (name === undefined) return { ...span, text: withTarget(label ?? '', target + part) };
    return { ...span, text: embed + wikiLink(name + part, label ?? (embed ? name : target) + part) };
  });
}

function withTarget(label: string, target: string): string {
  return plain(label === '' || label === target ? target : `${label} (${target})`);
}
