import {
  closeSync,
  constants,
  fstatSync,
  lstatSync,
  openSync,
  readdirSync,
  readSync,
  realpathSync,
  type Stats,
  statSync,
} from 'node:fs';
import { basename, dirname } from 'node:path';
import { hashBytes } from '../../fs/hash.ts';
import { type Decoded, decode, decodeLossy } from '../../markdown/encoding.ts';
import { StoreError, systemCode, toStoreError } from '../../model/errors.ts';
import { bare, scopeOf } from '../../model/ids.ts';
import { roleOf, STORE_FOLDER } from '../../model/layout.ts';
import { MAX_ATTACHMENT_BYTES, MAX_INDEXED_CHARACTERS, MAX_RECORD_BYTES } from '../../model/limits.ts';
import type { Problem } from '../../model/problems.ts';
import { isInside, type Place, pathOf, storeFolder } from '../place.ts';

/** Why a file cannot be read. While a store is being read it becomes a problem, and in a request an error. */
class UnreadableFile extends StoreError {
  readonly problemCode: string;

  constructor(problemCode: string, message: string, next: string) {
    super('broken-file', message, next);
    this.problemCode = problemCode;
  }
}

export function notRegularError(): UnreadableFile {
  return new UnreadableFile(
    'not-a-file',
    'This is not a regular file, so it is not read.',
    'Replace it, or remove it.',
  );
}

export function toProblem(key: string, error: unknown): Problem {
  const severity = roleOf(key).role === 'attachment' ? 'warning' : 'error';
  const { message, next } = toStoreError(error);
  const code = error instanceof UnreadableFile ? error.problemCode : systemCode(error) ? 'unreadable' : 'undecodable';
  return { key: key || STORE_FOLDER, severity, code, message: `${message} ${next}` };
}

const MEGABYTE = 1024 * 1024;
const SAVE_PAUSES_MS = [1, 4, 15, 40];
const MAY_BE_LONG = ['attachment', 'log', 'claims'];
/** Enough for the searchable start of a text in any encoding. */
export const SEARCHABLE_BYTES = 3 * MAX_INDEXED_CHARACTERS;

export interface FileHead {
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
    throw new UnreadableFile('too-large', message, 'Shorten it, or keep the bulk of it outside the store.');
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
export function readHead(place: Place, key: string, limit: number): FileHead {
  return withFile(place, key, (descriptor, { size, mtimeMs }) => {
    const bytes = readUpTo(descriptor, Math.min(size, limit));
    const isWhole = size <= limit;
    return { bytes, isWhole, hash: isWhole ? hashBytes(bytes) : hashBytes(`${hashBytes(bytes)} ${size} ${mtimeMs}`) };
  });
}

/** Nothing for a binary file. */
export function findDecoded({ bytes, isWhole }: FileHead): Decoded | undefined {
  // A character cut in half would make the whole text undecodable. An ASCII byte at an even place ends one.
  const end = isWhole ? bytes.length : bytes.findLastIndex((byte, index) => byte < 0x80 && index % 2 === 1) + 1;
  try {
    const decoded = decode(bytes.subarray(0, end));
    return decoded.text.includes('\0') ? undefined : decoded;
  } catch {
    return undefined;
  }
}

export function findText(head: FileHead): string | undefined {
  return findDecoded(head)?.text;
}

/** What can be read of a log: a few damaged bytes cost only their own entry. The damage is among the store's problems. */
export function readLogText(place: Place, key: string): string {
  try {
    return decodeLossy(readHead(place, key, MAX_ATTACHMENT_BYTES).bytes);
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
    if (!stats.isFile()) throw notRegularError();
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

/** Folders that link to one another multiply with each level, even without a loop. */
const MAX_LINKED_FOLDERS = 2;

/** What is at this path, without following a link. Nothing if there is nothing. */
export function findLinkStats(path: string): Stats | undefined {
  try {
    const stats = lstatSync(path, { throwIfNoEntry: false });
    // Node lists bytes that are not UTF-8 as U+FFFD, and then finds nothing under that name.
    if (stats || !path.includes('\ufffd') || !readdirSync(dirname(path)).includes(basename(path))) return stats;
    throw new UnreadableFile('bad-name', 'This name is not UTF-8, so it cannot be read.', 'Rename it.');
  } catch (error) {
    if (['ENOTDIR', 'ENOENT'].includes(systemCode(error) ?? '')) return undefined;
    throw error;
  }
}

/** What a link leads to. `linksAbove` counts the linked folders on the way to it. */
export function followLink(place: Place, key: string, linksAbove: number): Stats {
  const path = pathOf(place, key);
  const stats = statLink(path);
  if (!stats.isDirectory() || bare(key) === '') return stats;
  if (linksAbove >= MAX_LINKED_FOLDERS) {
    throw new UnreadableFile(
      'link-loop',
      'This link lies in folders that are links themselves.',
      'Link its folder directly.',
    );
  }
  const target = realpathSync.native(path);
  let above = path;
  for (const _ of bare(key).split('/')) {
    above = dirname(above);
    if (isInside(target, realpathSync.native(above))) {
      throw new UnreadableFile(
        'link-loop',
        'This link leads to a folder that holds it, so it is not followed.',
        'Remove it.',
      );
    }
  }
  return stats;
}

/** People link shared records in. An attachment can be any file at all, so a link must not make one of a private key. */
export function refuseOutsideAttachment(place: Place, key: string, isFolder: boolean): void {
  if (roleOf(isFolder ? `${key}/a` : key).role !== 'attachment') return;
  const store = realpathSync.native(storeFolder(place, scopeOf(key)));
  if (isInside(store, realpathSync.native(pathOf(place, key)))) return;
  throw new UnreadableFile(
    'link-outside',
    'A link leads this attachment outside the store, so it is not read.',
    'Copy it in, or name it in the task\'s "sources".',
  );
}

function statLink(path: string): Stats {
  try {
    return statSync(path);
  } catch (error) {
    if (!['ENOENT', 'ENOTDIR', 'ELOOP'].includes(systemCode(error) ?? '')) throw error;
    throw new UnreadableFile('broken-link', 'This link leads to nothing.', 'Point it at a file, or remove it.');
  }
}
