import { possibleDays } from '../model/dates.ts';
import { findNearest } from '../model/suggest.ts';
import type { YamlEntry } from './entries.ts';
import { findIntendedKey, keyName } from './key-spelling.ts';
import { asSeen, detached, error, type LineProblem, shown, warning } from './lines.ts';
import { startsWithQuote, toList, toPhrases } from './lists.ts';
import { isMap, isTags, withoutComment } from './values.ts';

/** Shared by every record, since most of their lists are empty. */
const NONE: readonly string[] = Object.freeze([]);

const YES = /^(?:true|yes|y|on|1|예|네|はい)$/i;
const NO = /^(?:false|no|n|off|0|none|아니오|아니요|いいえ)$/i;
const NULL = /^(?:null|~|)$/i;

/** Reads entries as the types that their keys call for, and collects what is wrong with them. */
export class FieldReader {
  readonly faults: LineProblem[] = [];
  readonly #entries = new Map<string, YamlEntry>();

  constructor(entries: readonly YamlEntry[]) {
    for (const entry of entries) this.#entries.set(entry.name, entry);
  }

  /** Nothing for a key that is missing or left empty. */
  find(name: string): YamlEntry | undefined {
    const entry = this.#entries.get(name);
    return entry?.value === undefined || (entry.below.length === 0 && NULL.test(entry.inline)) ? undefined : entry;
  }

  /** Free text on one line. Brackets and braces are part of it. */
  text(name: string): string | undefined {
    const entry = this.find(name);
    if (!entry || (entry.below.length > 0 && !this.#findFlat(name))) return undefined;
    const text = typeof entry.value === 'string' ? entry.value : [entry.inline, ...entry.below].join('\n');
    const lines = text.split(/[\n\r\u2028\u2029]/).map((line) => line.trim());
    return detached(lines.filter(Boolean).join(' ')) || undefined;
  }

  /** One value, also if it is written as a list. */
  word(name: string): string | undefined {
    const value = this.find(name)?.value;
    return Array.isArray(value) && !holdsMap(value) ? toPhrases(value).join(', ') || undefined : this.text(name);
  }

  /** Names, with commas between them if they are not in a list. */
  list(name: string, spell?: (item: string) => string | string[]): readonly string[] {
    const entry = this.#findFlat(name);
    if (!entry) return NONE;
    const isPlain = typeof entry.value === 'string' && !startsWithQuote(entry.inline);
    const value = isPlain ? plainListText(entry) : entry.value;
    return compact(spell ? toList(value).flatMap(spell) : toList(value));
  }

  /** Sentences or commands: outside a list, a comma is part of the one phrase. */
  phrases(name: string, spell: (phrase: string) => string = String): readonly string[] {
    return compact(toPhrases(this.#findFlat(name)?.value).map(spell));
  }

  /** Host names, which spaces may also separate. */
  hosts(name: string): readonly string[] {
    return this.list(name, (item) => item.split(/\s+/));
  }

  flag(name: string, otherwise: boolean): boolean {
    const word = this.word(name);
    if (word === undefined) return otherwise;
    const flag = findFlag(word);
    if (flag === undefined) this.warn(name, 'unknown-value', `${name} is ${shown(word)}. Write true or false.`);
    return flag ?? otherwise;
  }

  day(name: string): string | undefined {
    const word = this.word(name);
    if (word === undefined) return undefined;
    const days = possibleDays(word);
    if (days.length === 1) return days[0];
    const cause = days.length === 0 ? 'is not a date' : `may mean ${days.join(' or ')}`;
    this.warn(name, 'bad-date', `${name}: ${shown(word)} ${cause}. Write it as YYYY-MM-DD.`);
    return undefined;
  }

  warn(name: string, code: string, message: string): void {
    this.faults.push(warning(this.#entries.get(name)?.line ?? 1, code, message));
  }

  refuse(name: string, code: string, message: string): void {
    this.faults.push(error(this.#entries.get(name)?.line ?? 1, code, message));
  }

  /** Other unknown keys are their author's own, and draw nothing. */
  warnOfMisspeltKeys(known: readonly string[]): void {
    for (const { key, name } of this.#entries.values()) {
      const intended = known.includes(name) ? undefined : findIntendedKey(name, known);
      if (intended) this.warn(name, 'misspelt-key', `The key ${shown(key)} is not read. Did you mean "${intended}"?`);
    }
  }

  /** An accidental indent makes a key part of the one above it. */
  warnOfNestedKeys(names: readonly string[]): void {
    for (const { key, name, value, below } of this.#entries.values()) {
      const nested = below.length > 0 && isMap(value) ? Object.keys(value).map(keyName) : [];
      const lost = nested.find((each) => names.includes(each) && !this.#entries.has(each));
      if (lost)
        this.warn(
          name,
          'loose-key',
          `${lost} is indented under ${shown(key)}, so it is not read. Start its line with it.`,
        );
    }
  }

  #findFlat(name: string): YamlEntry | undefined {
    const entry = this.find(name);
    if (!entry || !holdsMap(entry.value)) return entry;
    this.refuse(
      name,
      'bad-value',
      `${name} holds keys of its own. Check the indent of the lines below it, or quote the value.`,
    );
    return undefined;
  }
}

export function findFlag(word: string): boolean | undefined {
  return YES.test(word) || (NO.test(word) ? false : undefined);
}

export function compact(items: readonly string[]): readonly string[] {
  return items.length === 0 ? NONE : [...new Set(items.map(detached))].filter(Boolean);
}

/** Names on lines of their own are several, though YAML would join them, and so are `#tags` and `a; b`. */
function plainListText({ value, inline, below }: YamlEntry): string {
  const isFolded = below.length > 0 && !/^[|>]/.test(inline);
  const text = isFolded ? [inline, ...below.map((line) => withoutComment(line, false))].join('\n') : String(value);
  return asSeen(text)
    .replace(/^- /, '')
    .replace(isTags(inline) ? / /g : /\n|; /g, ',');
}

function holdsMap(value: unknown): boolean {
  return Array.isArray(value) ? value.some(holdsMap) : isMap(value) && Object.keys(value).length > 0;
}

export function unknown(key: string, word: string, valid: readonly string[], effect: string): string {
  const nearest = findNearest(word, valid);
  const next = nearest ? `Did you mean "${nearest}"?` : `Write one of: ${valid.join(', ')}.`;
  return `${key} ${shown(word)} is not known, so ${effect}. ${next}`;
}
