import {
  closeSync,
  fsyncSync,
  lchownSync,
  lstatSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  type Stats,
  statSync,
} from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { systemCode } from '../model/errors.ts';

export interface FileOwner {
  readonly uid: number;
  readonly gid: number;
}

/** Runs a file operation, and gives nothing if the file is not there. Other failures are thrown. */
export function ifPresent<T>(operation: () => T): T | undefined {
  try {
    return operation();
  } catch (error) {
    if (systemCode(error) === 'ENOENT' || systemCode(error) === 'ENOTDIR') return undefined;
    throw error;
  }
}

export function findStats(path: string): Stats | undefined {
  return ifPresent(() => statSync(path, { throwIfNoEntry: false }));
}

/** True for a dangling link too: its name is taken. */
export function exists(path: string): boolean {
  return ifPresent(() => lstatSync(path, { throwIfNoEntry: false })) !== undefined;
}

export function findBytes(path: string): Buffer | undefined {
  return atPath(path, () => ifPresent(() => readFileSync(path)));
}

export function namesIn(folder: string): string[] {
  return findStats(folder)?.isDirectory() ? (ifPresent(() => readdirSync(folder)) ?? []) : [];
}

/** Names the file that was meant in a failure: a full disk names none, and a temporary file tells a person nothing. */
export function atPath<T>(path: string, operation: () => T): T {
  try {
    return operation();
  } catch (error) {
    if (systemCode(error)) (error as NodeJS.ErrnoException).path = path;
    throw error;
  }
}

/** Where a write to this path would land, even if the path or a link's target does not exist yet. */
export function followLinks(path: string): string {
  const real = ifPresent(() => realpathSync.native(path));
  if (real !== undefined) return real;
  const folder = followLinks(dirname(path));
  // A sync may have put a plain file here since the first look.
  const target = quietly(() => readlinkSync(path));
  return target === undefined ? join(folder, basename(path)) : followLinks(resolve(folder, target));
}

/** Root's files would lock out the person, and their sync. For anyone else this keeps the group, where it may. */
export function giveTo(path: string, owner: FileOwner | undefined): void {
  if (!owner || !process.geteuid) return;
  try {
    lchownSync(path, process.geteuid() === 0 ? owner.uid : -1, owner.gid);
  } catch {
    // Not a member of the group, or a mount with no owners: the content matters more.
  }
}

/** Makes a folder and those above it, durably. By default each takes the owner of the one that holds it. */
export function makeFolder(path: string, owner?: FileOwner, flushFolder = syncFolder): void {
  if (findStats(path)?.isDirectory()) return;
  makeFolder(dirname(path), owner, flushFolder);
  mkdirSync(path, { recursive: true });
  giveTo(path, owner ?? findStats(dirname(path)));
  flushFolder(dirname(path));
}

/** A new name survives a power cut only once its folder is on the disk. */
export function syncFolder(path: string): void {
  let descriptor: number | undefined;
  try {
    descriptor = openSync(path, 'r');
    fsyncSync(descriptor);
  } catch (error) {
    // Windows and some network mounts cannot do this at all, and a sync may have removed the folder.
    if (!['ENOENT', 'EISDIR', 'EPERM', 'EINVAL', 'ENOTSUP', 'EACCES'].includes(systemCode(error) ?? '')) throw error;
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

/** For bookkeeping on the way to a read, which must work where nothing can be written. */
export function quietly<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}

/** A sync can remove an empty folder between our making it and our writing in it. The operation is then repeated. */
export function retryIfFolderGoes<T>(operation: () => T, attempts = 3): T {
  try {
    return operation();
  } catch (error) {
    if (systemCode(error) !== 'ENOENT' || attempts === 1) throw error;
    return retryIfFolderGoes(operation, attempts - 1);
  }
}
