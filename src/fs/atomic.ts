import {
  accessSync,
  closeSync,
  constants,
  fchmodSync,
  fsyncSync,
  linkSync,
  openSync,
  renameSync,
  rmSync,
  unlinkSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { systemCode } from '../model/errors.ts';
import {
  atPath,
  exists,
  type FileOwner,
  findBytes,
  findStats,
  followLinks,
  giveTo,
  ifPresent,
  makeFolder,
  retryIfFolderGoes,
  syncFolder,
} from './disk.ts';
import type { FlushBatch } from './flush.ts';

export interface WriteOptions {
  /** Of a new file, when running as root. By default, the owner of its folder. */
  readonly owner?: FileOwner;
  readonly executable?: boolean;
  /** The group and others get no permission that this mode lacks. */
  readonly mode?: number;
  /** Takes the flushes of a new or appended file, which is then durable only after the batch's own. */
  readonly batch?: FlushBatch;
  /** Under a lock one name serves every write, so that the next write clears what a crash left. */
  readonly temporaryName?: string;
}

type Content = Uint8Array | string;

/**
 * Replaces or creates a file, and its folders. A reader sees the old content or the new, and so does a restart after a
 * crash. The file keeps its mode and owner, and a symbolic link stays a link.
 */
export function writeAtomically(path: string, content: Content, options: WriteOptions = {}): void {
  replaceIf(path, content, () => true, options);
}

/** Like `writeAtomically`, but asks at the last moment whether to go on. Returns the answer. */
export function replaceIf(path: string, content: Content, isWanted: () => boolean, options: WriteOptions): boolean {
  const target = followLinks(path);
  // A crash must never leave an empty file in place of the old one, so this flush cannot wait.
  return publish(target, content, { ...options, batch: undefined }, (temporary) => {
    if (!isWanted()) return false;
    renameSync(temporary, target);
    return true;
  });
}

/** Makes a whole file at once. Returns false, having changed nothing, if something has that name already. */
export function createExclusively(path: string, content: Content, options: WriteOptions = {}): boolean {
  if (exists(path)) return false;
  return publish(path, content, options, (temporary) => {
    try {
      linkSync(temporary, path);
    } catch (error) {
      if (systemCode(error) === 'EEXIST' || exists(path)) return false;
      // FAT and some mounted folders have no hard links.
      renameSync(temporary, path);
    }
    return true;
  });
}

/**
 * Removes a file only if it holds `expected`. The file is first renamed aside and then compared, because a sync could
 * replace it between a comparison and a removal. Any other content is put back.
 */
export function removeIfHolds(path: string, expected: Uint8Array, temporaryName: string): boolean {
  if (!findBytes(path)?.equals(expected)) return false;
  const aside = join(dirname(path), temporaryName);
  ifPresent(() => unlinkSync(aside));
  ifPresent(() => renameSync(path, aside));
  const taken = findBytes(aside);
  if (!taken) return false;
  const isExpected = taken.equals(expected);
  if (!isExpected && !exists(path)) renameSync(aside, path);
  else unlinkSync(aside);
  return isExpected;
}

function publish(path: string, content: Content, options: WriteOptions, put: (temporary: string) => boolean): boolean {
  const folder = dirname(path);
  const temporary = join(
    folder,
    options.temporaryName ?? `.ctxstore-${process.pid}-${Math.random().toString(36).slice(2)}.tmp`,
  );
  const { batch } = options;
  const flushFolder = batch ? (each: string): void => batch.add(each) : syncFolder;
  const attempt = (): boolean => {
    makeFolder(folder, options.owner, flushFolder);
    let isPut: boolean;
    try {
      // What a crash left may be a second link to a record, so it is never opened for writing.
      rmSync(temporary, { force: true });
      stage(temporary, path, content, options);
      isPut = put(temporary);
    } finally {
      rmSync(temporary, { force: true });
    }
    if (!isPut) return false;
    batch?.add(path);
    flushFolder(folder);
    return true;
  };
  return atPath(path, () => retryIfFolderGoes(attempt));
}

function stage(temporary: string, path: string, content: Content, options: WriteOptions): void {
  const { owner, executable, mode = 0o777, batch } = options;
  const allowed = mode | 0o7700;
  const old = findStats(path);
  // A rename needs no permission on the file, and would go over one that was made read-only on purpose.
  if (old) accessSync(path, constants.W_OK);
  const descriptor = openSync(temporary, 'wx', old ? 0o600 : (executable ? 0o777 : 0o666) & allowed);
  try {
    writeFileSync(descriptor, content);
    giveTo(temporary, old ?? owner ?? findStats(dirname(path)));
    if (old) fchmodSync(descriptor, (old.mode | (executable ? (old.mode & 0o444) >> 2 : 0)) & allowed);
    if (!batch) fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}
