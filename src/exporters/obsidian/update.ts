import { lstatSync, readFileSync, rmSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { createExclusively, replaceIf } from '../../fs/atomic.ts';
import { exists, namesIn } from '../../fs/disk.ts';
import { hashBytes } from '../../fs/hash.ts';
import { StoreError } from '../../model/errors.ts';
import { fold } from '../../model/ids.ts';
import { EXPORT_MANIFEST } from '../../model/layout.ts';
import { type Manifest, readManifest, saveManifest } from './manifest.ts';
import { OUTPUT_FOLDER, VAULT_FOLDERS, type VaultFile } from './vault.ts';

export interface VaultChanges {
  readonly created: string[];
  readonly updated: string[];
  readonly removed: string[];
  /** `edited` since it was exported, `orphaned` if its record has gone too, `foreign` if no export wrote it. */
  readonly kept: { readonly path: string; readonly reason: 'edited' | 'orphaned' | 'foreign' }[];
  unchanged: number;
}

const TEMPORARY_NAME = /^\.ctxstore-[\da-f]{12}\.tmp$/;

/**
 * Brings a folder up to date. It replaces or removes a file only while that holds exactly what an export wrote.
 * `isWhole` is false when `files` are a part of the export, and the others must stay.
 */
export function updateVault(
  folder: string,
  project: string,
  files: readonly VaultFile[],
  isWhole = true,
): VaultChanges {
  refuseLinkedFolders(folder);
  const { files: before, notes } = getManifest(folder, project);
  const changes: VaultChanges = { created: [], updated: [], removed: [], kept: [], unchanged: 0 };
  const after = new Map(before);
  const isOurs = (path: string): boolean => before.get(path)?.includes(findHash(join(folder, path)) ?? '') === true;

  // Removals come first: on a Mac, a name that has changed only in case is still the same file.
  const wanted = new Set(files.map(({ path }) => path));
  const isGone = (path: string): boolean => isWhole && !wanted.has(path) && dirname(path) !== OUTPUT_FOLDER;
  for (const path of [...before.keys()].filter(isGone)) {
    if (isOurs(path)) {
      rmSync(join(folder, path));
      changes.removed.push(path);
    }
    if (exists(join(folder, path))) changes.kept.push({ path, reason: 'orphaned' });
    else after.delete(path);
  }

  const differing = files.filter(({ path, hash }) => {
    const isCurrent = findHash(join(folder, path)) === hash;
    if (isCurrent) after.set(path, [hash]);
    return !isCurrent;
  });
  changes.unchanged = files.length - differing.length;
  const taken = takenPaths(folder);
  const due = differing.filter(({ path }) => !taken.has(fold(path)) || isOurs(path));
  // What is about to be written is listed first, so that a run after a crash knows either version for its own.
  saveManifest(folder, { project, files: withPending(after, due), notes });

  const isDue = new Set(due);
  for (const file of differing) {
    const { path, hash } = file;
    const isNew = !taken.has(fold(path));
    if (isDue.has(file) && write(join(folder, path), file, isNew, () => isOurs(path))) {
      changes[isNew ? 'created' : 'updated'].push(path);
      after.set(path, [hash]);
    } else changes.kept.push({ path, reason: before.has(path) ? 'edited' : 'foreign' });
  }
  saveManifest(folder, { project, files: after, notes: new Map([...notes, ...writtenNotes(after, files)]) });
  removeTemporaryFiles(folder);
  return changes;
}

function getManifest(folder: string, project: string): Manifest {
  const found = readManifest(folder) ?? { project, files: new Map(), notes: new Map() };
  if (found.project === project) return found;
  throw new StoreError(
    'refused',
    `${folder} holds the export of another project, "${found.project}", whose notes this one would replace.`,
    `Choose another folder. If it is the same project, set "project" to "${project}" in ${join(folder, EXPORT_MANIFEST)}.`,
  );
}

/** It asks again at the last moment, since Obsidian saves as the person types. */
function write(path: string, { content }: VaultFile, isNew: boolean, isOurs: () => boolean): boolean {
  return isNew ? createExclusively(path, content()) : replaceIf(path, content(), isOurs, {});
}

function writtenNotes(written: Manifest['files'], files: readonly VaultFile[]): [string, string][] {
  return files.flatMap(({ path, hash, note }) =>
    note && written.get(path)?.join() === hash ? [[path, note.text]] : [],
  );
}

function withPending(written: Manifest['files'], due: readonly VaultFile[]): Manifest['files'] {
  const pending = due.map(({ path, hash }) => [path, [...new Set([...(written.get(path) ?? []), hash])]] as const);
  return new Map([...written, ...pending]);
}

/** Nothing for a link, which is never followed, or for anything else that is not a regular file. */
function findHash(path: string): string | undefined {
  return exists(path) && lstatSync(path).isFile() ? hashBytes(readFileSync(path)) : undefined;
}

/** Folded, because a vault on Linux may be synced to a Mac. */
function takenPaths(folder: string): Set<string> {
  return new Set(pathsIn(folder).map(fold));
}

function pathsIn(folder: string): string[] {
  return ['', ...VAULT_FOLDERS].flatMap((inner) => namesIn(join(folder, inner)).map((name) => join(inner, name)));
}

function removeTemporaryFiles(folder: string): void {
  const left = pathsIn(folder).filter((path) => TEMPORARY_NAME.test(basename(path)));
  for (const path of left) rmSync(join(folder, path), { force: true });
}

function refuseLinkedFolders(folder: string): void {
  for (const path of [folder, ...VAULT_FOLDERS.map((inner) => join(folder, inner))]) {
    if (!exists(path) || lstatSync(path).isDirectory()) continue;
    throw new StoreError(
      'refused',
      `${path} is ${lstatSync(path).isSymbolicLink() ? 'a link, which could lead out of the vault' : 'not a folder'}.`,
      'Export to another folder, or move it out of the way.',
    );
  }
}
