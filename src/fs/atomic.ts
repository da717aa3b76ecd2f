import { randomBytes } from 'node:crypto';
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
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { systemCode } from '../model/errors.ts';
import { atPath, exists, type FileOwner, findStats, followLinks, giveTo, makeFolder, syncFolder } from './disk.ts';

export interface WriteOptions {
  /** Of a new file, when running as root. By default, the owner of its folder. */
  readonly owner?: FileOwner;
  readonly executable?: boolean;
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
  return publish(target, content, options, (temporary) => {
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

function publish(path: string, content: Content, options: WriteOptions, put: (temporary: string) => boolean): boolean {
  const folder = dirname(path);
  const temporary = join(folder, options.temporaryName ?? `.ctxstore-${randomBytes(6).toString('hex')}.tmp`);
  return atPath(path, () => {
    makeFolder(folder, options.owner);
    let isPut: boolean;
    try {
      // What a crash left may be a second link to a record, so it is never opened for writing.
      rmSync(temporary, { force: true });
      stage(temporary, path, content, options);
      isPut = put(temporary);
    } finally {
      rmSync(temporary, { force: true });
    }
    if (isPut) syncFolder(folder);
    return isPut;
  });
}

function stage(temporary: string, path: string, content: Content, { owner, executable }: WriteOptions): void {
  const old = findStats(path);
  // A rename needs no permission on the file, and would go over one that was made read-only on purpose.
  if (old) accessSync(path, constants.W_OK);
  const descriptor = openSync(temporary, 'wx', old ? 0o600 : executable ? 0o777 : 0o666);
  try {
    writeFileSync(descriptor, content);
    giveTo(temporary, old ?? owner ?? findStats(dirname(path)));
    if (old) fchmodSync(descriptor, (old.mode & 0o7777) | (executable ? (old.mode & 0o444) >> 2 : 0));
    fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}
