import { posix } from 'node:path';

/** Absolute folders, for reading the paths in an action. */
export interface Folders {
  /** What the action's relative paths start from. */
  readonly cwd: string;
  /** What relative patterns start from. */
  readonly checkout: string;
  /** What `~` means. */
  readonly home?: string | undefined;
  /** Where an absolute path really leads, so that a link hides no file from a pattern. */
  readonly followLinks?: (path: string) => string;
}

export interface Spellings {
  /** For relative patterns: from the checkout if the file is inside it, else in full. */
  readonly local: string;
  /** For patterns that start with `/` or `~`. */
  readonly absolute: readonly string[];
}

/**
 * The ways that a pattern may name this file, and then the file that it links to. Without `folders`, the path is taken
 * as relative to the checkout.
 */
export function spellingsOf(path: string, folders: Folders | undefined): Spellings[] {
  const isInHome = /^~(?:\/|$)/.test(path);
  if (!folders || (isInHome && !folders.home)) return [{ local: posix.normalize(path), absolute: [path] }];
  const typed = isInHome ? posix.join(folders.home ?? '', path.slice(1)) : posix.resolve(folders.cwd, path);
  return [...new Set([typed, folders.followLinks?.(typed) ?? typed])].map((full) => {
    const fromHome = folders.home === undefined ? undefined : findInside(folders.home, full);
    return {
      local: findInside(folders.checkout, full) ?? full,
      absolute: fromHome === undefined ? [full] : [full, `~/${fromHome}`],
    };
  });
}

function findInside(folder: string, path: string): string | undefined {
  const relative = posix.relative(folder.normalize('NFC'), path.normalize('NFC'));
  return relative === '..' || relative.startsWith('../') ? undefined : relative;
}
