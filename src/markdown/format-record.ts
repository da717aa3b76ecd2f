import type { Keys } from '../model/records.ts';
import { trimLines, withLineFeeds } from './lines.ts';

export type Value = NonNullable<Keys[string]>;

const PLAIN = /^[\p{L}\p{N}_/][^\p{C}\u00a0\u202f\u2028\u2029#]*$/u;
/** What other YAML readers would take for something else than text. */
const TYPED = /^(?:true|false|yes|no|on|off|null|[\d_.]+(?:e[-+]?\d+)?|0[xo][\da-f]+)$/i;

/** A new file. */
export function formatRecord(keys: Keys, body: string): string {
  const lines = Object.entries(keys).map(([key, value]) => (isSet(value) ? `${key}: ${formatValue(value)}\n` : ''));
  return `---\n${lines.join('')}---\n${formatBody(body)}`;
}

export function formatBody(body: string): string {
  const text = trimLines(withLineFeeds(body));
  return text && `${text}\n`;
}

export function isSet(value: Keys[string]): value is Value {
  return value !== undefined && (typeof value !== 'object' || Object.keys(value).length > 0);
}

/** One line of strict YAML, so that other tools read it too. */
export function formatValue(value: Value): string {
  if (typeof value === 'boolean') return String(value);
  if (typeof value === 'string') return formatText(value);
  if (Array.isArray(value)) return `[${value.map(formatItem).join(', ')}]`;
  const pairs = Object.entries(value).map(([key, text]) => `${formatItem(key)}: ${formatItem(text)}`);
  return `{${pairs.join(', ')}}`;
}

export function formatItem(text: string): string {
  return /[,[\]{}"'“‘]/.test(text) ? quoted(text) : formatText(text);
}

function formatText(text: string): string {
  return PLAIN.test(text) && !/:\s|[:\s]$/.test(text) && !TYPED.test(text) ? text : quoted(text);
}

/** Escapes what YAML forbids, and what `asSeen` would drop. */
export function quoted(text: string): string {
  const escaped = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return JSON.stringify(text).replace(/[\x7f-\xa0\u200b\u202f\u2060\u2028\u2029\ufeff\ufffe\uffff]/g, escaped);
}
