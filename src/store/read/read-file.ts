import { closeSync, constants, fstatSync, openSync, readSync, type Stats } from 'node:fs';
import { hashBytes } from '../../fs/hash.ts';
import { type Decoded, decode, decodeLossy } from '../../markdown/encoding.ts';
import { StoreError, systemCode } from '../../model/errors.ts';
import { roleOf } from '../../model/layout.ts';
import { MAX_ATTACHMENT_BYTES, MAX_INDEXED_CHARACTERS, MAX_RECORD_BYTES } from '../../model/limits.ts';
import { type Place, pathOf } from '../place.ts';
import { Fault, notRegularFault } from './fault.ts';
import { refuseOutsideAttachment } from './links.ts';

const MEGABYTE = 1024 * 1024;
const SAVE_PAUSES_MS = [1, 4, 15, 40];
const MAY_BE_LONG = ['attachment', 'log', 'claims'];
/** Enough for the searchable start of a text in any encoding. */
export const SEARCHABLE_BYTES = 3 * MAX_INDEXED_CHARACTERS;

export interface Start {
  readonly bytes: Uint8Array;
  readonly isWhole: boolean;
  /** Of the bytes if they are the whole file. Else its size and time go in too, so that it changes with the rest. */
  readonly hash: string;
}

/** All of a regular file that is within the limit for its role. */
export function readWhole(place: Place, key: string): Uint8Array {
  return withFile(place, key, (descriptor, { size }) => {
    const limit =
      size > MAX_RECORD_BYTES && MAY_BE_LONG.includes(roleOf(key).role) ? MAX_ATTACHMENT_BYTES : MAX_RECORD_BYTES;
    if (size <= limit) return readUpTo(descriptor, size);
    const message = `This file is over the limit of ${limit / MEGABYTE} MB, so it is not read.`;
    throw new Fault('too-large', message, 'Shorten it, or keep the bulk of it outside the store.');
  });
}

/**
 * A file that the last refresh saw, with this hash. Editors and git take a file away, or empty it, for a moment while
 * they replace it. An answer is being put together by now and cannot yield, so this blocks until that moment is over.
 */
export function readListed(place: Place, key: string, hash: string): Uint8Array {
  let bytes = findWhole(place, key);
  for (const pause of SAVE_PAUSES_MS) {
    if (bytes && (bytes.length > 0 || hashBytes(bytes) === hash)) break;
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, pause);
    bytes = findWhole(place, key);
  }
  if (!bytes) throw new StoreError('io', 'This file was moved or removed during the call.', 'Try again.');
  return bytes;
}

function findWhole(place: Place, key: string): Uint8Array | undefined {
  try {
    return readWhole(place, key);
  } catch (error) {
    if (systemCode(error) === 'ENOENT') return undefined;
    throw error;
  }
}

/** At most `limit` bytes of a regular file of any size. */
export function readStart(place: Place, key: string, limit: number): Start {
  return withFile(place, key, (descriptor, { size, mtimeMs }) => {
    const bytes = readUpTo(descriptor, Math.min(size, limit));
    const isWhole = size <= limit;
    return { bytes, isWhole, hash: isWhole ? hashBytes(bytes) : hashBytes(`${hashBytes(bytes)} ${size} ${mtimeMs}`) };
  });
}

/** Nothing for a binary file. */
export function findDecoded({ bytes, isWhole }: Start): Decoded | undefined {
  // A character cut in half would make the whole text undecodable. An ASCII byte at an even place ends one.
  const end = isWhole ? bytes.length : bytes.findLastIndex((byte, index) => byte < 0x80 && index % 2 === 1) + 1;
  try {
    const decoded = decode(bytes.subarray(0, end));
    return decoded.text.includes('\0') ? undefined : decoded;
  } catch {
    return undefined;
  }
}

export function findText(start: Start): string | undefined {
  return findDecoded(start)?.text;
}

/** What can be read of a log: a few damaged bytes cost only their own entry. The damage is among the store's problems. */
export function readLogText(place: Place, key: string): string {
  try {
    return decodeLossy(readStart(place, key, MAX_ATTACHMENT_BYTES).bytes);
  } catch {
    // It has gone or become unreadable since the last refresh, and the next one will say so.
    return '';
  }
}

function withFile<T>(place: Place, key: string, read: (descriptor: number, stats: Stats) => T): T {
  if (key.includes('/files/')) refuseOutsideAttachment(place, key, false);
  // A blocking open of a pipe would wait for ever.
  const descriptor = openSync(pathOf(place, key), constants.O_RDONLY | constants.O_NONBLOCK | constants.O_NOCTTY);
  try {
    const stats = fstatSync(descriptor);
    if (!stats.isFile()) throw notRegularFault();
    return read(descriptor, stats);
  } finally {
    closeSync(descriptor);
  }
}

function readUpTo(descriptor: number, length: number): Uint8Array {
  const bytes = Buffer.allocUnsafe(length);
  let filled = 0;
  while (filled < length) {
    const count = readSync(descriptor, bytes, filled, length - filled, filled);
    if (count === 0) return bytes.subarray(0, filled);
    filled += count;
  }
  return bytes;
}
