import { posix } from 'node:path';

/** Absolute folders, for reading the paths in an action. */
export interface Folders {
  /** What the action's relative paths start from. */
  readonly cwd: string;
  /** What relative patterns start from. */
  readonly checkout: string;
  /** What `~` means. */
  readonly home?: string | undefined;
}

export interface Spellings {
  /** For relative patterns: from the checkout if the file is inside it, else in full. */
  readonly local: string;
  /** For patterns that start with `/` or `~`. */
  readonly absolute: readonly string[];
}

/** The ways that a pattern may name this file. Without `folders`, the path is taken as relative to the checkout. */
export function spellingsOf(path: string, folders: Folders | undefined): Spellings {
  const isInHome = /^~(?:\/|$)/.test(path);
  if (!folders || (isInHome && !folders.home)) return { local: posix.normalize(path), absolute: [path] };
  const full = isInHome ? posix.join(folders.home ?? '', path.slice(1)) : posix.resolve(folders.cwd, path);
  const fromHome = folders.home === undefined ? undefined : findInside(folders.home, full);
  return {
    local: findInside(folders.checkout, full) ?? full,
    absolute: fromHome === undefined ? [full] : [full, `~/${fromHome}`],
  };
}

function findInside(folder: string, path: string): string | undefined {
  const relative = posix.relative(folder.normalize('NFC'), path.normalize('NFC'));
  return relative === '..' || relative.startsWith('../') ? undefined : relative;
}
