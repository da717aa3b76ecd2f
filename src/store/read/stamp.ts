import type { Stats } from 'node:fs';

/** Equals no file's stamp, so whatever carries it is read again. */
export const UNSETTLED = 0;

/** How long two writes can share one timestamp: a kernel tick, or two seconds where times have no fraction. */
const FINE_TICK_MS = 50;
const COARSE_TICK_MS = 2500;

const fields = new Float64Array(4);
const words = new Uint32Array(fields.buffer);

/** Size, inode and both times mixed into 53 bits. A sync tool can set the modification time back, but not `ctime`. */
export function stampOf(stats: Stats): number {
  fields[0] = stats.ctimeMs;
  fields[1] = stats.mtimeMs;
  fields[2] = stats.size;
  fields[3] = stats.ino;
  let high = 1;
  let low = 2;
  for (let index = 0; index < words.length; index++) {
    const word = words[index] ?? 0;
    high = Math.imul(high ^ (high >>> 15) ^ word, 0x9e3779b1);
    low = Math.imul(low ^ (low >>> 13) ^ word, 0x85ebca6b);
  }
  return (high >>> 11) * 2 ** 32 + (low >>> 0) || 1;
}

/**
 * The stamp to remember for something that is about to be read. If it changed a moment ago, it can change again
 * without its times moving, so it is left unsettled. Git treats such "racy" files alike.
 */
export function stampToKeep(stats: Stats): number {
  const tick = stats.mtimeMs % 1000 === 0 && stats.ctimeMs % 1000 === 0 ? COARSE_TICK_MS : FINE_TICK_MS;
  const now = Date.now();
  return Math.min(Math.abs(now - stats.ctimeMs), Math.abs(now - stats.mtimeMs)) < tick ? UNSETTLED : stampOf(stats);
}
