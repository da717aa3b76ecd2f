import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { findBytes, findStats } from '../../fs/disk.ts';
import { LOCAL_FOLDER, roleOf, STORE_FOLDER } from '../../model/layout.ts';
import type { Problem } from '../../model/problems.ts';
import { isFolder, type Place, pathOf } from '../place.ts';

/**
 * Edits to a linked worktree's own copy of the store, which nothing reads. Outside a worktree it does no I/O.
 * An edit is a file that was saved after the worktree's last checkout or commit, and differs from the shared store's.
 */
export function findWorktreeEdits(place: Place): Problem[] {
  const copy = join(place.checkout, STORE_FOLDER);
  if (place.checkout === place.root || !isFolder(copy)) return [];
  try {
    const since = lastCheckout(place.checkout);
    const isEdited = (key: string): boolean =>
      (findStats(join(copy, key))?.mtimeMs ?? 0) > since &&
      !findBytes(pathOf(place, key))?.equals(readFileSync(join(copy, key)));
    return keysIn(copy, '')
      .filter((key) => roleOf(key).role !== 'ignored' && isEdited(key))
      .map((key) => ({
        key,
        severity: 'warning',
        code: 'worktree-copy',
        message: `It was edited in this worktree's own copy, which is not read. Make the edit in ${pathOf(place, key)}.`,
      }));
  } catch {
    return [];
  }
}

function keysIn(folder: string, prefix: string): string[] {
  return readdirSync(join(folder, prefix), { withFileTypes: true }).flatMap((entry) => {
    if (entry.isFile()) return prefix + entry.name;
    return entry.isDirectory() && entry.name !== LOCAL_FOLDER ? keysIn(folder, `${prefix}${entry.name}/`) : [];
  });
}

/** Git is never run: its log of HEAD, or failing that its index, was written when it last wrote the files. */
function lastCheckout(folder: string): number {
  const gitFolder = /^gitdir: (.+)$/m.exec(findBytes(join(folder, '.git'))?.toString() ?? '')?.[1];
  if (gitFolder === undefined) return dirname(folder) === folder ? 0 : lastCheckout(dirname(folder));
  const stamp = (name: string): number | undefined => findStats(resolve(folder, gitFolder.trim(), name))?.mtimeMs;
  return stamp('logs/HEAD') ?? stamp('index') ?? 0;
}
