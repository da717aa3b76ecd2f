import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import { findBytes, findStats, followLinks, namesIn, quietly } from '../../fs/disk.ts';
import { LOCAL_FOLDER, roleOf, STORE_FOLDER } from '../../model/layout.ts';
import type { Problem } from '../../model/problems.ts';
import { shellWord } from '../../model/shell-word.ts';
import { findWorktree, isFolder, type Place, pathOf } from '../place.ts';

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

/** The worktrees of a bare repository have no main checkout whose store they could share. */
export function findSeparateStores(place: Place): Problem[] {
  const worktree = place.hasStore && place.checkout === place.root ? findWorktree(place.root) : undefined;
  if (!worktree) return [];
  const folder = join(worktree.common, 'worktrees');
  const tops = (quietly(() => namesIn(folder)) ?? []).flatMap((name) => {
    const link = quietly(() =>
      findBytes(join(folder, name, 'gitdir'))
        ?.toString()
        .trim(),
    );
    return link ? followLinks(dirname(resolve(folder, name, link))) : [];
  });
  const store = followLinks(join(place.root, STORE_FOLDER));
  const other = tops
    .map((top) => join(top, relative(worktree.top, place.root)))
    .find((root) => isFolder(join(root, STORE_FOLDER)) && followLinks(join(root, STORE_FOLDER)) !== store);
  if (!other) return [];
  const message =
    `The worktree ${other} has a store of its own, so both can issue the same ids. ` +
    'Set CTXSTORE_ROOT to one of them in all worktrees, or run `ctxstore doctor --fix` after each merge.';
  return [{ key: STORE_FOLDER, severity: 'warning', code: 'separate-stores', message }];
}

/** What to say after a write from a linked worktree, whose own commits will not hold it. */
export function describeWorktreeWrite({ root, checkout }: Place): string | undefined {
  if (root === checkout) return undefined;
  const git = `git -C ${shellWord(root)}`;
  return (
    `This was saved in the main checkout, ${join(root, STORE_FOLDER)}, so it is not part of this worktree's branch. ` +
    `To commit it there: \`${git} add ${STORE_FOLDER} && ${git} commit -m "Update the store" ${STORE_FOLDER}\`.`
  );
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
