// Wikitext as markdown, for the lines that someone wrote on a wiki. What markdown has no form for (a template, a
// footnote, a file) is kept as marked code, which a push sends back as it was.
import { fenced } from '../pieces.ts';
import { RAW_MARK } from './inline.ts';

export interface WikitextContext {
  /** The id of the record that has this page. */
  readonly findId: (title: string) => string | undefined;
  /** Told of each piece of wikitext that is kept unconverted. */
  readonly onKept: (wikitext: string) => void;
}

const HEADING = /^(={1,6})(.+?)\1\s*$/;
const LIST_ITEM = /^([*#]+)(?![:;*#])\s*(.*)$/;
const BLOCK_TAG = /^<(pre|syntaxhighlight|source|blockquote|ol|ul|div|table|gallery)\b([^>]*)>/;
const INLINE =
  /<(nowiki|code|b|strong|i|em|s|del)>(.*?)<\/\1>|('{5}|'{3}|'')(.+?)\3(?!')|<br ?\/?>|\[\[([^[\]|]+)(?:\|([^[\]]*))?\]\]|\[((?:https?|ftps?):\/\/[^\s\]]+|mailto:[^\s\]]+) *([^\]]*)\]|<!--.*?-->|<(\w+)\b[^<>]*?(?:\/>|>.*?<\/\9>)|__[A-Z]+__|\[\[.*\]\]|\{\{/i;
const EMPHASIS: Readonly<Record<string, string>> = {
  ...{ "''": '*', "'''": '**', "'''''": '***' },
  ...{ i: '*', em: '*', b: '**', strong: '**', s: '~~', del: '~~' },
};
const ENTITIES: Readonly<Record<string, string>> = { amp: '&', lt: '<', gt: '>', quot: '"', nbsp: '\u00a0' };
const CHECKBOXES: Readonly<Record<string, string>> = { '☑': '[x]', '☐': '[ ]' };

/** `before` is the markdown that these lines follow: a new item goes on with its list's marks and numbers. */
export function toMarkdown(lines: readonly string[], before: readonly string[], context: WikitextContext): string[] {
  const all = [...before];
  for (let at = 0; at < lines.length; ) {
    const end = blockEnd(lines, at);
    const wikitext = lines.slice(at, end).join('\n');
    const markdown = block(wikitext, all, context);
    // Markdown would take a paragraph or a table for more of the line above.
    const needsGap = markdown && !/^(?:#.*)?$/.test(all.at(-1) ?? '') && !LIST_ITEM.test(wikitext);
    if (needsGap && (at === 0 || !isParagraph(lines[at - 1]) || !isParagraph(wikitext))) all.push('');
    all.push(...markdown.split('\n'));
    at = end;
  }
  return all.slice(before.length);
}

/** Wikitext's plain text, as in a cell of the table of keys. */
export function plainText(wikitext: string): string {
  return unescaped(wikitext.replace(/<\/?(?:code|nowiki)>/g, '')).trim();
}

function isParagraph(line = ''): boolean {
  return /^[^*#:;= {<|-]/.test(line);
}

/** Most blocks are one line. A tag, a table or a template runs to where it closes. */
function blockEnd(lines: readonly string[], start: number): number {
  const first = lines[start] ?? '';
  const isIndented = (line = ''): boolean => /^ +\S/.test(line);
  let end = start + 1;
  if (isIndented(first)) {
    while (isIndented(lines[end])) end++;
    return end;
  }
  const tag = BLOCK_TAG.exec(first)?.[1];
  const [open, close] = tag ? [`<${tag}`, `</${tag}>`] : first.startsWith('{|') ? ['{|', '|}'] : ['{{', '}}'];
  const balance = (line = ''): number => line.split(open).length - line.split(close).length;
  for (let depth = balance(first); depth > 0; end++) {
    if (end === lines.length) return start + 1;
    depth += balance(lines[end]);
  }
  return end;
}

function block(wikitext: string, before: readonly string[], context: WikitextContext): string {
  const converted = findBlock(wikitext, before, context);
  if (converted !== undefined) return converted;
  context.onKept(wikitext);
  return fenced(wikitext, RAW_MARK);
}

function findBlock(wikitext: string, before: readonly string[], context: WikitextContext): string | undefined {
  const [opening, tag, attributes = ''] = BLOCK_TAG.exec(wikitext) ?? [];
  if (opening && tag) {
    const inner = wikitext.slice(opening.length, wikitext.lastIndexOf('</')).replace(/^\n|\n$/g, '');
    return wikitext.trimEnd().endsWith(`</${tag}>`) ? findTagged(tag, attributes, inner, context) : undefined;
  }
  if (wikitext.startsWith('{|')) return findTable(wikitext, context);
  if (/^ +\S/.test(wikitext)) return fenced(unescaped(wikitext.replace(/^ /gm, '')));
  if (/\n|^[*#]*[:;]|^\{\{.*\}\}\s*$|^#redirect/i.test(wikitext)) return undefined;
  if (/^-{4,}\s*$/.test(wikitext)) return '---';
  const [, level, heading = ''] = HEADING.exec(wikitext) ?? [];
  if (level) return `${'#'.repeat(Math.max(2, level.length))} ${inline(heading.trim(), context)}`;
  const [, marks, item = ''] = LIST_ITEM.exec(wikitext) ?? [];
  if (marks) return listMark(marks, before) + inline(item, context).replace(/^[☑☐]/, (box) => CHECKBOXES[box] ?? box);
  return inline(wikitext.trim(), context).replace(/^(?=[#>]|[-+] )|(?<=^\d+)(?=[.)] )/, '\\');
}

function findTagged(tag: string, attributes: string, inner: string, context: WikitextContext): string | undefined {
  const nested = (text: string): string[] => toMarkdown(text.replace(/^\n|\n$/g, '').split('\n'), [], context);
  if (tag === 'pre') return fenced(unescaped(inner));
  if (tag === 'syntaxhighlight' || tag === 'source') return fenced(inner, /lang="?([\w+-]+)/.exec(attributes)?.[1]);
  if (tag === 'blockquote')
    return nested(inner)
      .map((line) => `> ${line}`.trimEnd())
      .join('\n');
  if (tag !== 'ol' && tag !== 'ul') return undefined;
  const items = findItems(inner);
  const start = Number(/start="?(\d+)/.exec(attributes)?.[1] ?? 1);
  const lines = items?.flatMap((item, at) => {
    const mark = tag === 'ol' ? `${start + at}. ` : '- ';
    const indented = nested(item).map((line, row) => (row === 0 ? mark : line && ' '.repeat(mark.length)) + line);
    return indented.join('\n').replace(/(?<=^\S+ )[☑☐]/, (box) => CHECKBOXES[box] ?? box);
  });
  return lines?.join('\n');
}

/** What each outer `<li>` holds, if the list holds nothing else. */
function findItems(list: string): string[] | undefined {
  const items: string[] = [];
  let depth = 0;
  for (const part of list.split(/(<\/?li>)/)) {
    if (part === '<li>' && depth++ === 0) items.push('');
    else if (part === '</li>' && --depth === 0) continue;
    else if (depth > 0) items[items.length - 1] += part;
    else if (part.trim()) return undefined;
  }
  return items;
}

/** Markdown has only tables with one heading row, one line in each cell, and no style but alignment. */
function findTable(wikitext: string, context: WikitextContext): string | undefined {
  const lines = wikitext.trimEnd().split('\n').slice(1, -1);
  if (!lines.every((line) => /^(?:\|-\s*$|!|\|(?![+-]))/.test(line))) return undefined;
  const rows = lines
    .join('\n')
    .split(/^\|-\s*$/m)
    .map((row) => row.trim())
    .filter(Boolean);
  const cells = rows.map((row) => row.slice(1).split(/\n[!|]|!!|\|\|/));
  const aligned = /^\s*style="text-align: (left|center|right)" \|/;
  const [headings = []] = cells;
  const isPlain = (cell: string): boolean =>
    !cell
      .replace(aligned, '')
      .replace(/\[\[.*?\]\]|\{\{.*?\}\}/g, '')
      .includes('|');
  if (!rows[0]?.startsWith('!') || !cells.every((row) => row.length === headings.length && row.every(isPlain)))
    return undefined;
  const rules: Readonly<Record<string, string>> = { left: ':--', center: ':-:', right: '--:' };
  const [first = [], ...rest] = cells.map((row) =>
    row.map((cell) => inline(cell.replace(aligned, '').trim(), context).replaceAll('|', '\\|')),
  );
  const rule = headings.map((cell) => rules[aligned.exec(cell)?.[1] ?? ''] ?? '---');
  return [first, rule, ...rest].map((row) => `| ${row.join(' | ')} |`).join('\n');
}

function listMark(marks: string, before: readonly string[]): string {
  const indent = [...marks.slice(0, -1)].map((mark) => (mark === '#' ? '   ' : '  ')).join('');
  const sibling = before.findLast((line) => !line.startsWith(`${indent} `))?.slice(indent.length) ?? '';
  if (marks.endsWith('*')) return `${indent}${/^[-*+](?= )/.exec(sibling)?.[0] ?? '-'} `;
  const [, number = '0', dot = '.'] = /^(\d+)([.)]) /.exec(sibling) ?? [];
  return `${indent}${Number(number) + 1}${dot} `;
}

function inline(wikitext: string, context: WikitextContext): string {
  let [markdown, rest] = ['', wikitext];
  for (let match = INLINE.exec(rest); match; match = INLINE.exec(rest)) {
    const whole = match[0] === '{{' ? templateAt(rest.slice(match.index)) : match[0];
    const converted = findInline(match, context);
    if (converted === undefined) context.onKept(whole);
    markdown += asText(rest.slice(0, match.index)) + (converted ?? codeSpan(whole) + RAW_MARK);
    rest = rest.slice(match.index + whole.length);
  }
  return markdown + asText(rest);
}

function findInline(match: RegExpExecArray, context: WikitextContext): string | undefined {
  const [whole, tag, tagged = '', quotes, quoted = '', title, label, url, caption] = match;
  const name = tag?.toLowerCase();
  if (name === 'nowiki') return asText(tagged);
  if (name === 'code') return codeSpan(plainText(tagged));
  const mark = EMPHASIS[name ?? quotes ?? ''];
  if (mark) return (tagged || quoted).replace(/\S(?:.*\S)?/, (text) => mark + inline(text, context) + mark);
  if (url)
    return caption && unescaped(caption) !== unescaped(url)
      ? `[${inline(caption, context)}](${addressOf(url)})`
      : unescaped(url);
  const id = title && context.findId(title);
  if (id)
    return label && plainText(label) !== id ? `[[${id}|${plainText(label).replace(/[[\]|]/g, ' ')}]]` : `[[${id}]]`;
  return /^<br/i.test(whole) ? '<br />' : undefined;
}

function templateAt(text: string): string {
  let depth = 0;
  for (const { 0: braces, index } of text.matchAll(/\{\{|\}\}/g)) {
    depth += braces === '{{' ? 1 : -1;
    if (depth === 0) return text.slice(0, index + braces.length);
  }
  return text;
}

function addressOf(url: string): string {
  return unescaped(url).replace(/[()]/g, '\\$&');
}

function codeSpan(text: string): string {
  const ticks = '`'.repeat(Math.max(0, ...(text.match(/`+/g) ?? []).map(({ length }) => length)) + 1);
  const padding = /^`|`$/.test(text) ? ' ' : '';
  return ticks + padding + text + padding + ticks;
}

/** Escapes only what markdown would read as markup, so that `proxy_pass` stays as it is typed. */
function asText(wikitext: string): string {
  return unescaped(wikitext).replace(/[\\`*[]|<(?=[\w/!])|~(?=~)|(?<![\p{L}\p{N}])_/gu, '\\$&');
}

function unescaped(wikitext: string): string {
  return wikitext.replace(/&(?:#(\d{1,6})|(\w+));/g, (whole, code: string | undefined, name: string) =>
    code ? String.fromCodePoint(Number(code)) : (ENTITIES[name] ?? whole),
  );
}
