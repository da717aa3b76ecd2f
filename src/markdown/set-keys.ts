import type { Keys } from '../model/records.ts';
import { cannotEdit, type EditableRecord, editRecord } from './editing.ts';
import type { YamlEntry } from './entries.ts';
import { formatItem, formatValue, isSet, type Value } from './format-record.ts';
import { splitRecord } from './front-matter.ts';
import { keyName } from './key-spelling.ts';
import { isError, nextLine } from './lines.ts';
import { findBullet, isBlankOrComment } from './values.ts';

/**
 * Changes only the lines of these keys. A key keeps its spelling (`lifecycle`, `Status`), its comment and its style of
 * list, and a new one goes last. `undefined` and an empty list remove a key.
 */
export function setKeys(text: string, keys: Keys): string {
  let result = text;
  for (const [key, value] of Object.entries(keys)) {
    result = editRecord(result, (parts) => checked(parts, key, setKey(parts, key, value)));
  }
  return result;
}

function setKey({ text, block, entries, native }: EditableRecord, key: string, value: Keys[string]): string {
  const entry = entries.find(({ name }) => name === keyName(key));
  if (block && entry) {
    const [start, end] = [block.start + entry.start, block.start + entry.end];
    const lines = isSet(value) ? rewrite(entry, text.slice(start, end), value) : '';
    return text.slice(0, start) + lines + text.slice(end);
  }
  if (!isSet(value)) return text;
  const line = `${/^[ \t]*/.exec(entries[0]?.head ?? '')?.[0]}${key}: ${formatValue(value)}\n`;
  if (!block) return native(`---\n${line}---\n`) + text;
  return text.slice(0, block.end) + native(line) + text.slice(block.end);
}

function rewrite(entry: YamlEntry, lines: string, value: Value): string {
  if (JSON.stringify(entry.value) === JSON.stringify(typeof value === 'boolean' ? String(value) : value)) return lines;
  const first = lines.slice(0, nextLine(lines, 0));
  const below = lines.slice(first.length).split(/(?<=\n)/);
  const items = below.filter((line) => !isBlankOrComment(line));
  if (Array.isArray(value) && Array.isArray(entry.value) && isOneLineEach(items, entry.value)) {
    return first + rewriteItems(below, entry.value, value);
  }
  const rest = first.slice(entry.head.length);
  const gap = entry.inline === '' ? '' : rest.slice(0, rest.indexOf(entry.inline));
  const comment = rest.slice(gap.length + entry.inline.length);
  return `${entry.head}${gap || ' '}${formatValue(value)}${comment.replace(/^#/, '  #')}`;
}

function isOneLineEach(lines: readonly string[], items: readonly unknown[]): boolean {
  return lines.length > 0 && lines.length === items.length && lines.every(findBullet);
}

/** Items that stay keep their lines, with the comments above and beside them. */
function rewriteItems(lines: readonly string[], before: readonly unknown[], after: readonly string[]): string {
  const kept = new Map<unknown, string>();
  let comments = '';
  let sample = '';
  let count = 0;
  for (const line of lines) {
    if (isBlankOrComment(line)) {
      comments += line;
      continue;
    }
    const item = before[count++];
    sample = line;
    if (kept.has(item) || !after.includes(item as string)) continue;
    kept.set(item, comments + line);
    comments = '';
  }
  const bullet = findBullet(sample)?.replace(/\S$/, '$& ');
  const ending = sample.endsWith('\r\n') ? '\r\n' : '\n';
  return after.map((item) => kept.get(item) ?? bullet + formatItem(item) + ending).join('') + comments;
}

/** Anchors, and forms that nobody foresaw, could make one key's change reach another. */
function checked(before: EditableRecord, key: string, text: string): string {
  const after = splitRecord(text);
  const fault = after.faults.find(isError);
  if (fault) throw cannotEdit(`Setting ${key} would break the file. ${fault.message}`);
  const others = ({ entries }: { entries: YamlEntry[] }): string =>
    JSON.stringify(entries.flatMap(({ name, value }) => (name === keyName(key) ? [] : [name, value])));
  if (others(after) !== others(before)) throw cannotEdit(`Setting ${key} would change other keys too.`);
  return text;
}
