// One key's value. Plain one-line forms are read here, as typed, because YAML would refuse or misread much of what
// people write (`a: b`, `fix #12`, `**/*.conf`). Escapes, nesting and text over several lines go to `yaml`.
import { MAX_YAML_ALIASES, MAX_YAML_DEPTH } from '../model/limits.ts';
import { findBracketEnd, findQuoteEnd, splitAtCommas, startsWithQuote, withoutQuotes } from './lists.ts';

/** In free text `#12` and `#tag` are text: a comment has a space after its `#`, or stands well apart. */
const COMMENT_IN_TEXT = /(?<![^ \t])#(?![^\s#])(?! \d+(?:\s|$))|(?<=\t| {2})#/;
const COMMENT = /(?<![^ \t])#/;
const TAGS = /^(?:#[^\s#,]+[, ]*)+$/;
const BULLET = /^[ \t]*(?:-(?!-)|[*+•–](?=\s))[ \t]*/;
const PLAIN_PAIR = /^(\w[\w.:-]*): +(?:([\p{L}\d_/](?:[\p{L}\d_ ./@-]*[\p{L}\d_./-])?)|"([^"\\]*)")$/u;
const BLOCK_SCALAR = /^[|>][-+\d]{0,2}$/;

/** What follows a key's colon or an item's bullet, without its comment. */
export function withoutComment(typed: string, isFreeText: boolean): string {
  const text = typed.trim();
  // An open quote's line is all text, down to an escaped space at its end.
  if (startsWithQuote(text) && isOpen(text)) return typed.trimStart();
  if (!text.includes('#')) return text;
  const protectedEnd = enclosedLength(text);
  const rest = text.slice(protectedEnd);
  const isText = isFreeText && !(protectedEnd > 0 && /^\s+#/.test(rest));
  const at = rest.search(isText ? COMMENT_IN_TEXT : COMMENT);
  return at < 0 ? text : text.slice(0, protectedEnd + at).trimEnd();
}

/** How much of the text stands in the quotes or brackets that it starts with, also if they close on a later line. */
function enclosedLength(text: string): number {
  return /^[[{]/.test(text) ? (findBracketEnd(text) ?? text.lastIndexOf('"') + 1) : (findQuoteEnd(text) ?? 0);
}

/** As in `#tls #nginx`, which YAML takes for a comment. */
export function isTags(typed: string): boolean {
  return TAGS.test(typed.trim());
}

export function isBlankOrComment(line: string): boolean {
  return /^\s*(?:#|$)/.test(line);
}

/** Whether the lines below may hold anything at all, since the value on the key's line is not finished. */
export function isOpen(inline: string): boolean {
  if (/^[[{]/.test(inline)) return findBracketEnd(inline) === undefined;
  if (startsWithQuote(inline)) return findQuoteEnd(inline) === undefined;
  return inline === '' || BLOCK_SCALAR.test(inline) || /^&\S+$/.test(inline);
}

export function findBullet(line: string): string | undefined {
  return BULLET.exec(line)?.[0];
}

/** `inline` is what stands on the key's line, and `below` the lines that continue it. */
export function readValue(inline: string, below: readonly string[], isFreeText: boolean): YamlResult {
  if (below.length === 0) return readInline(inline);
  const isBare = inline === '' || inline.startsWith('#');
  const plain = isBare ? (findList(below, isFreeText) ?? findPlainMap(below)) : undefined;
  if (plain) return plain;
  const strict = readLines(inline, below);
  if (strict.fault === undefined || strict.isLimit) return strict;
  const lines = below.filter((line) => !isBlankOrComment(line)).map((line) => withoutComment(line, isFreeText));
  const joined = [inline, ...lines].join(' ').trim();
  if (joined.startsWith('[')) return readInline(joined);
  return isBare && !lines.some((line) => line.includes(':')) ? readItems(lines) : strict;
}

/** Item by item, so that one which YAML would refuse does not spoil the others. */
function findList(lines: readonly string[], isFreeText: boolean): YamlResult | undefined {
  const items: { inline: string; below: string[]; indent: number }[] = [];
  for (const line of lines) {
    const last = items.at(-1);
    const indent = line.search(/\S/);
    const isInside = last !== undefined && indent > last.indent && (isOpen(last.inline) || !/^\s*\S\s/.test(line));
    const bullet = isInside ? undefined : findBullet(line);
    if (bullet) items.push({ inline: withoutComment(line.slice(bullet.length), isFreeText), below: [], indent });
    else if (last) last.below.push(line);
    else if (!isBlankOrComment(line)) return undefined;
  }
  const readings = items.map(({ inline, below }) =>
    isOpen(inline) || !below.every(isBlankOrComment) ? readLines(inline, below) : readInline(inline),
  );
  return readings.some(({ fault }) => fault) ? undefined : { value: readings.map(({ value }) => value) };
}

/** Spares the usual `budgets` and `refs` the loading of `yaml`. */
function findPlainMap(lines: readonly string[]): YamlResult | undefined {
  const pairs = lines.filter((line) => !isBlankOrComment(line));
  const isFlat = new Set(pairs.map((line) => line.search(/\S/))).size === 1;
  return isFlat ? findPlainPairs(pairs.map((line) => withoutComment(line, false))) : undefined;
}

function findPlainPairs(texts: readonly string[]): YamlResult | undefined {
  const pairs = new Map<string, string>();
  for (const text of texts) {
    const [, key, plain, quoted = ''] = PLAIN_PAIR.exec(text) ?? [];
    if (key === undefined || pairs.has(key)) return undefined;
    pairs.set(key, plain ?? quoted);
  }
  return { value: Object.fromEntries(pairs) };
}

function readLines(inline: string, below: readonly string[]): YamlResult {
  // Tabs that indent become spaces, and the one space more lets a "]" stand at the margin.
  const indented = below.map((line) => ` ${line.replace(/^\t+/, (tabs) => '  '.repeat(tabs.length))}`);
  const strict = readYaml(`key: ${inline}\n${indented.join('\n')}\n`);
  return isMap(strict.value) ? { value: strict.value.key ?? '' } : strict;
}

export function readInline(text: string): YamlResult {
  if (text.startsWith('[') || text.startsWith('{')) return readBrackets(text);
  if (startsWithQuote(text)) return readQuoted(text);
  if (BLOCK_SCALAR.test(text)) return { value: '' };
  return { value: text.startsWith('!!str ') ? withoutQuotes(text.slice('!!str '.length)) : text };
}

function readBrackets(text: string): YamlResult {
  const end = findBracketEnd(text);
  if (end === undefined) return { fault: `its "${text.charAt(0)}" is never closed` };
  // As in "[WIP] Move the blog" and "{a,b}/*.conf".
  if (end < text.length) return { value: text };
  if (hasDeepBrackets(text)) return TOO_DEEP;
  const pieces = splitAtCommas(text.slice(1, -1), ',').filter((piece) => piece !== '');
  if (text.startsWith('[')) return readItems(pieces);
  return findPlainPairs(pieces) ?? (text.includes(':') ? readYaml(text) : { value: text });
}

function readItems(texts: readonly string[]): YamlResult {
  const items: unknown[] = [];
  for (const text of texts) {
    const item = readInline(text);
    if (item.fault !== undefined) return item;
    items.push(item.value);
  }
  return { value: items };
}

function readQuoted(text: string): YamlResult {
  const end = findQuoteEnd(text);
  if (end === undefined) return { fault: 'its quote is never closed' };
  if (end < text.length) {
    const pieces = splitAtCommas(text);
    return pieces.every((piece) => findQuoteEnd(piece) === piece.length) ? readItems(pieces) : { value: text };
  }
  const inner = text.slice(1, -1);
  if (text.startsWith("'")) return { value: inner.replaceAll("''", "'") };
  if (!text.startsWith('"') || !inner.includes('\\')) return { value: inner };
  // A backslash that is no escape, as in "\.php$", is meant as itself.
  return { value: readYaml(text).value ?? inner };
}

// Loaded on demand: most files have only plain values, which the code above reads.
const yaml = (): typeof import('yaml') => require('yaml');

export type YamlResult =
  | { readonly value: unknown; readonly fault?: undefined }
  | { readonly value?: undefined; readonly fault: string; readonly isLimit?: boolean };

const TOO_DEEP: YamlResult = { fault: `it nests deeper than ${MAX_YAML_DEPTH} levels`, isLimit: true };
const TOO_MANY_ALIASES: YamlResult = { fault: `it expands more than ${MAX_YAML_ALIASES} aliases`, isLimit: true };

/** Strict YAML in which every scalar is a string, so that `1.10`, `0123` and `no` stay as typed. */
export function readYaml(source: string): YamlResult {
  if (hasDeepBrackets(source)) return TOO_DEEP;
  try {
    const document = yaml().parseDocument(source, { schema: 'failsafe', prettyErrors: false, logLevel: 'error' });
    const [fault] = document.errors;
    if (fault) return fault.code === 'RESOURCE_EXHAUSTION' ? TOO_DEEP : { fault: `it is not YAML (${fault.message})` };
    const value: unknown = document.toJS({ maxAliasCount: MAX_YAML_ALIASES });
    return isDeeperThan(value, MAX_YAML_DEPTH) ? TOO_DEEP : { value };
  } catch (thrown) {
    if (thrown instanceof RangeError) return TOO_DEEP;
    const { message } = thrown as Error;
    return message.includes('Excessive alias') ? TOO_MANY_ALIASES : { fault: `it is not YAML (${message})` };
  }
}

export function isMap(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

function hasDeepBrackets(source: string): boolean {
  if (!/.[[{]/s.test(source)) return false;
  let depth = 0;
  for (const [mark] of source.matchAll(/"(?:[^"\\\n]|\\.)*"?|[[\]{}]/g)) {
    if (mark === '[' || mark === '{') depth++;
    else if (mark === ']' || mark === '}') depth--;
    if (depth > MAX_YAML_DEPTH) return true;
  }
  return false;
}

/** It also ends on an alias that holds itself. */
function isDeeperThan(value: unknown, levels: number): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return levels === 0 || Object.values(value).some((inner) => isDeeperThan(inner, levels - 1));
}
