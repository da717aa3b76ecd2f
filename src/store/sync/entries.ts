import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { decode } from '../../markdown/encoding.ts';
import { bare, fold, qualify, type Scope, scopeOf } from '../../model/ids.ts';
import { roleOf } from '../../model/layout.ts';
import { type Place, pathOf } from '../place.ts';

/** A line of a file in `hosts/`: `- ID UID TIME`, then words that say what happened. `-` stands for no uid. */
export interface Entry {
  /** Qualified in memory, and bare in the file. */
  readonly id: string;
  readonly uid?: string | undefined;
  /** In UTC, to the millisecond, so that times compare as text. */
  readonly time: string;
  readonly words: readonly string[];
}

const ENTRY = /^[-*] +(\S+) +(\S+) +(\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z)(?: +(.*?))?[ \r]*$/gm;

export function formatEntry({ id, uid, time, words }: Entry): string {
  return `${['-', asWord(bare(id)), uid === undefined ? '-' : asWord(uid), time, ...words].join(' ')}\n`;
}

/** Any other line is skipped: a heading, a conflict marker, or an entry that a crash cut off. */
export function parseEntries(text: string, scope: Scope): Entry[] {
  const entries: Entry[] = [];
  for (const [, id = '', uid = '', time = '', words] of text.matchAll(ENTRY)) {
    if (Number.isNaN(Date.parse(time))) continue;
    const subject = { id: qualify(fromWord(id), scope), uid: uid === '-' ? undefined : fromWord(uid) };
    entries.push({ ...subject, time, words: words ? words.split(' ') : [] });
  }
  return entries;
}

/** None, if the file is missing or unreadable: the workgraph reports the latter. */
export function readEntries(place: Place, key: string): Entry[] {
  try {
    return parseEntries(decode(readFileSync(pathOf(place, key))).text, scopeOf(key));
  } catch {
    return [];
  }
}

/** Every host's file of this role in one store. */
export function hostFiles(place: Place, scope: Scope, role: 'claims' | 'now'): { key: string; host: string }[] {
  const folder = qualify('hosts', scope);
  let names: string[];
  try {
    // Most people have no host-wide store, and an exception costs more than the question.
    names = existsSync(pathOf(place, folder)) ? readdirSync(pathOf(place, folder)).sort() : [];
  } catch {
    return [];
  }
  return names.flatMap((name) => {
    const file = roleOf(`${folder}/${name}`);
    return file.role === role ? { key: `${folder}/${name}`, host: fold(file.host) } : [];
  });
}

/** Text with no spaces in it. */
export function asWord(text: string): string {
  return text.replace(/[\s%]/g, encodeURIComponent);
}

function fromWord(word: string): string {
  try {
    return word.includes('%') ? decodeURIComponent(word) : word;
  } catch {
    return word;
  }
}
