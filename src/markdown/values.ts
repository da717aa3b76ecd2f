// One key's value. Plain one-line forms are read here, as typed, because YAML would refuse or misread much of what
// people write (`a: b`, `fix #12`, `**/*.conf`). Escapes, nesting and text over several lines go to `yaml`.
import { findBracketEnd, findQuoteEnd, splitAtCommas, startsWithQuote, withoutQuotes } from './lists.ts';
import { isMap, type Reading, readYaml } from './yaml-engine.ts';

/** `#12` and `#tag` are text. A comment has a space after its `#`, or stands well apart. */
const COMMENT = /(?<!\S)#(?![^\s#])(?! \d+(?:\s|$))|(?<=\t| {2})#/;
const BULLET = /^[ \t]*(?:-(?!-)|[*+•–](?=\s))[ \t]*/;
const PLAIN_PAIR = /^(\w[\w.:-]*): +(\w[\w.-]*)$/;
const BLOCK_SCALAR = /^[|>][-+\d]{0,2}$/;

/** What follows a key's colon or an item's bullet, without its comment. */
export function withoutComment(typed: string): string {
  const text = typed.trim();
  if (!text.includes('#')) return text;
  const protectedEnd = (/^[[{]/.test(text) ? findBracketEnd(text) : findQuoteEnd(text)) ?? 0;
  const rest = text.slice(protectedEnd);
  const at = protectedEnd > 0 && /^\s+#/.test(rest) ? 0 : rest.search(COMMENT);
  return at < 0 ? text : text.slice(0, protectedEnd + at).trimEnd();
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
export function readValue(inline: string, below: readonly string[]): Reading {
  if (below.length === 0) return readInline(inline);
  const lines = below.filter((line) => !isBlankOrComment(line));
  if ((inline === '' || inline.startsWith('#')) && isFlatList(lines)) return readItems(lines.map(itemText));
  const indented = below.map((line) => ` ${line.replace(/^[ \t]+/, (indent) => indent.replaceAll('\t', '  '))}`);
  const strict = readYaml(`key: ${inline}\n${indented.join('\n')}\n`);
  if (isMap(strict.value)) return { value: strict.value.key ?? '' };
  if (strict.fault === undefined || strict.isLimit) return strict;
  const joined = [inline, ...lines.map(withoutComment)].join(' ').trim();
  return joined.startsWith('[') ? readInline(joined) : strict;
}

export function itemText(line: string): string {
  return withoutComment(line.replace(BULLET, ''));
}

export function isFlatList(lines: readonly string[]): boolean {
  return lines.every((line) => BULLET.test(line) && !BLOCK_SCALAR.test(itemText(line)));
}

export function readInline(text: string): Reading {
  if (text.startsWith('[') || text.startsWith('{')) return readBrackets(text);
  if (startsWithQuote(text)) return readQuoted(text);
  if (BLOCK_SCALAR.test(text)) return { value: '' };
  return { value: text.startsWith('!!str ') ? withoutQuotes(text.slice('!!str '.length)) : text };
}

function readBrackets(text: string): Reading {
  const end = findBracketEnd(text);
  if (end === undefined) return { fault: `its "${text.charAt(0)}" is never closed` };
  // As in "[WIP] Move the blog" and "{a,b}/*.conf".
  if (end < text.length) return { value: text };
  if (/^[[{\s]{8}/.test(text)) {
    const strict = readYaml(text);
    if (strict.fault === undefined || strict.isLimit) return strict;
  }
  const pieces = splitAtCommas(text.slice(1, -1), ',').filter((piece) => piece !== '');
  return text.startsWith('[') ? readItems(pieces) : readMap(text, pieces);
}

function readItems(texts: readonly string[]): Reading {
  const items: unknown[] = [];
  for (const text of texts) {
    const item = readInline(text);
    if (item.fault !== undefined) return item;
    items.push(item.value);
  }
  return { value: items };
}

function readMap(text: string, pieces: readonly string[]): Reading {
  const pairs = pieces.map((piece) => PLAIN_PAIR.exec(piece));
  if (pairs.every((pair) => pair !== null)) return { value: Object.fromEntries(pairs.map((pair) => pair.slice(1))) };
  return text.includes(':') ? readYaml(text) : { value: text };
}

function readQuoted(text: string): Reading {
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
