import { hashBytes } from '../../fs/hash.ts';
import { decode } from '../../markdown/encoding.ts';
import type { RecordIdentity } from '../hosts/entries.ts';
import type { Snapshot } from './history.ts';
import type { LockedStore } from './locked-store.ts';

/** The hash of a file that does not exist. */
export const NO_FILE = '-';
const MARKS_PER_SIGN = 3;
const MARK_LENGTH = 4;
const WORD = /[\p{L}\p{N}]+/gu;
/** The lines that any write may change, so they cannot tell two writes apart. */
const BOOKKEEPING = /^(?:updated|created|refs):.*$/gim;

/** Tells the other hosts of a write: `wrote BEFORE AFTER MARKS`, or `removed BEFORE`. */
export function announceWrite(
  store: LockedStore,
  { id, uid }: RecordIdentity,
  before?: Snapshot,
  after?: Snapshot,
): void {
  const old = before ? hashBytes(before.bytes) : NO_FILE;
  const words = after ? ['wrote', old, hashBytes(after.bytes), ...marksOf(before, after)] : ['removed', old];
  try {
    // A power cut may lose this line, and then the write looks like a hand edit.
    store.announce({ id, uid, words }, { flush: false });
  } catch {
    // The write itself is saved. Calling it a failure would have the agent make it twice.
  }
}

/**
 * Whether a text lacks most marks of a write. Hashes cannot say, once a hand edit that no host lists has come between.
 * A write that left no marks counts as present.
 */
export function lacksChange(text: string, marks: readonly string[]): boolean {
  const present = new Set([...wordsIn(text)].map(markOf));
  const against = marks.filter((mark) => present.has(mark.slice(1)) === mark.startsWith('-'));
  return against.length * 2 > marks.length;
}

/** Whether `text` has every line that the change from `before` to `after` brought, and none that it took away. */
export function holdsChange(text: string, before: string, after: string): boolean {
  const [present, old, changed] = [countLines(text), countLines(before), countLines(after)];
  const lines = [...old.keys(), ...changed.keys()].filter((line) => old.get(line) !== changed.get(line));
  const isHeld = (line: string): boolean => {
    const [now, wanted] = [present.get(line) ?? 0, changed.get(line) ?? 0];
    return wanted > (old.get(line) ?? 0) ? now >= wanted : now <= wanted;
  };
  return lines.length > 0 && lines.every(isHeld);
}

function countLines(text: string): Map<string, number> {
  const counts = new Map<string, number>();
  for (const line of text.replace(BOOKKEEPING, '').match(/\S.*/g) ?? []) counts.set(line, (counts.get(line) ?? 0) + 1);
  return counts;
}

/** Short hashes of the longest words that a write brought (`+`) and took away (`-`). */
function marksOf(before: Snapshot | undefined, after: Snapshot): string[] {
  const [old, current] = [wordsIn(before ? decode(before.bytes).text : ''), wordsIn(decode(after.bytes).text)];
  const marks = (sign: string, words: Set<string>, others: Set<string>): string[] =>
    [...words]
      .filter((word) => !others.has(word))
      .sort((a, b) => Buffer.byteLength(b) - Buffer.byteLength(a))
      .slice(0, MARKS_PER_SIGN)
      .map((word) => sign + markOf(word));
  return [...marks('+', current, old), ...marks('-', old, current)];
}

function wordsIn(text: string): Set<string> {
  return new Set(text.replace(BOOKKEEPING, '').match(WORD));
}

function markOf(word: string): string {
  return hashBytes(word).slice(0, MARK_LENGTH);
}
