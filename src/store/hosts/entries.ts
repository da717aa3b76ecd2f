import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { decode } from '../../markdown/encoding.ts';
import { bare, fold, qualify, type Scope, scopeOf } from '../../model/ids.ts';
import { roleOf } from '../../model/layout.ts';
import { hostName } from '../host.ts';
import { type Place, pathOf } from '../place.ts';

/** Names a record. The uid tells apart two records that had one id. */
export interface RecordIdentity {
  /** Qualified in memory, and bare in a file. */
  readonly id: string;
  readonly uid?: string | undefined;
}

/** A line of a file in `hosts/`: `- ID UID TIME`, then words that say what happened. `-` stands for no uid. */
export interface NewListEntry extends RecordIdentity {
  /** In UTC, to the millisecond, so that times compare as text. */
  readonly time: string;
  readonly words: readonly string[];
}

/** An entry as it was read, from the list of `host`. */
export interface ListEntry extends NewListEntry {
  readonly host: string;
}

const ENTRY = /^[-*] +(\S+) +(\S+) +(\d{4}-[01]\d-[0-3]\dT[0-2]\d:[0-5]\d:[0-5]\d\.\d{3}Z)(?: +(\S.*))? *$/gm;
const NO_WORDS: readonly string[] = [];

export function formatEntry({ id, uid, time, words }: NewListEntry): string {
  return `${['-', asWord(bare(id)), uid === undefined ? '-' : asWord(uid), time, ...words].join(' ')}\n`;
}

/** Any other line is skipped: a heading, a conflict marker, or an entry that a crash cut off. */
export function parseEntries(text: string, key: string): ListEntry[] {
  const file = roleOf(key);
  const [host, prefix] = ['host' in file ? fold(file.host) : '', qualify('', scopeOf(key))];
  const entries: ListEntry[] = [];
  // Every command parses a line for each record in the store, and iterators and destructuring would triple that.
  for (let match = ENTRY.exec(text); match; match = ENTRY.exec(text)) {
    entries.push({
      id: prefix + fromWord(match[1] as string),
      uid: match[2] === '-' ? undefined : fromWord(match[2] as string),
      time: match[3] as string,
      words: match[4] === undefined ? NO_WORDS : match[4].trimEnd().split(' '),
      host,
    });
  }
  return entries;
}

/** None, if the file is missing or unreadable: the workgraph reports the latter. */
export function readEntries(place: Place, key: string): ListEntry[] {
  try {
    return parseEntries(decode(readFileSync(pathOf(place, key))).text, key);
  } catch {
    return [];
  }
}

/** Every host's file of this role in one store. */
export function hostFiles(place: Place, scope: Scope, role: 'claims' | 'now'): { key: string; host: string }[] {
  const folder = qualify('hosts', scope);
  let names: string[];
  try {
    // Most people have no host-wide store, and checking for it is faster than catching the error.
    names = existsSync(pathOf(place, folder)) ? readdirSync(pathOf(place, folder)).sort() : [];
  } catch {
    return [];
  }
  return names.flatMap((name) => {
    const file = roleOf(`${folder}/${name}`);
    return file.role === role ? { key: `${folder}/${name}`, host: fold(file.host) } : [];
  });
}

/** Whether another host has written to this store. */
export function isShared(place: Place, scope: Scope): boolean {
  const files = (['claims', 'now'] as const).flatMap((role) => hostFiles(place, scope, role));
  return files.length > 0 && files.some(({ host }) => host !== hostName(place));
}

/** Text with no spaces in it. */
export function asWord(text: string): string {
  return text.replace(/[\s%]/g, encodeURIComponent);
}

export function fromWord(word: string): string {
  try {
    return word.includes('%') ? decodeURIComponent(word) : word;
  } catch {
    return word;
  }
}
