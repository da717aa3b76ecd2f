import { accessSync, constants, realpathSync, statSync } from 'node:fs';
import { join, posix, relative } from 'node:path';
import fastGlob from 'fast-glob';
import { compareText, sortKey } from '../../model/ids.ts';
import { isTemporaryName, STORE_FOLDER } from '../../model/layout.ts';
import { isInside } from '../../store/place.ts';
import type { Skipped } from '../draft.ts';
import { isSecretPath, LIKELY_SECRET } from './secret-names.ts';

export interface SourceFile {
  /** Relative to the source's root. */
  readonly path: string;
  /** Composed (NFC), so that a name from a Mac's disk is the same name elsewhere. */
  readonly name: string;
  /** Relative to the source's root, which is ''. */
  readonly folder: string;
  readonly absolute: string;
  readonly size: number;
  readonly executable: boolean;
}

export interface Listing {
  readonly files: SourceFile[];
  readonly folders: string[];
  readonly skipped: Skipped[];
}

/** Folders that are never entered. */
const CLOSED = Object.entries({
  'a ctxstore store': [STORE_FOLDER, '.ctxstore'],
  'version control data': ['.git', '.hg', '.svn'],
  'installed packages': ['node_modules', 'vendor', '.venv', 'venv', '__pycache__'],
  'other checkouts of the project': ['.claude/worktrees'],
  "Obsidian's own files": ['.obsidian', '.trash'],
}).flatMap(([reason, names]) => names.map((name) => ({ name, reason })));

export function parentFolder(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf('/')));
}

/** By name, as people count: T2 before T10, on any disk and in any locale. */
export function inOrder<Item>(items: readonly Item[], nameOf: (item: Item) => string): Item[] {
  return items
    .map((item) => ({ item, order: `${sortKey(nameOf(item).normalize('NFC'))}\0${nameOf(item)}` }))
    .sort((a, b) => compareText(a.order, b.order))
    .map(({ item }) => item);
}

/** What the patterns match under `root`, a real path, in natural order. A link is never followed out of it. */
export function listFiles(root: string, patterns: string[]): Listing {
  const entries = fastGlob.sync(patterns, {
    cwd: root,
    dot: true,
    onlyFiles: false,
    objectMode: true,
    followSymbolicLinks: false,
    suppressErrors: true,
    // A closed folder itself is still listed, so that the report can name it.
    ignore: CLOSED.flatMap(({ name }) => [`**/${name}/*`, `**/${name}/*/**`]),
  });
  const listing: Listing = { files: [], folders: [], skipped: [] };
  for (const entry of inOrder(entries, ({ path }) => path)) {
    const reason =
      findObstacle(entry.path) ?? (entry.dirent.isSymbolicLink() ? checkLink(root, entry.path) : undefined);
    if (reason) listing.skipped.push({ source: entry.path, reason });
    else addEntry(listing, root, entry.path);
  }
  return listing;
}

/** Adds a path that may be read, as a file or a folder, or else the reason why it cannot be. */
export function addEntry(listing: Listing, root: string, path: string): void {
  const absolute = join(root, path);
  try {
    accessSync(absolute, constants.R_OK);
    const stats = statSync(absolute);
    const name = posix.basename(path).normalize('NFC');
    const executable = (stats.mode & 0o111) !== 0;
    if (stats.isDirectory()) listing.folders.push(path);
    else if (!stats.isFile()) listing.skipped.push({ source: path, reason: 'not a regular file' });
    else listing.files.push({ path, name, folder: parentFolder(path), absolute, size: stats.size, executable });
  } catch {
    listing.skipped.push({ source: path, reason: 'cannot be read: check its owner and mode' });
  }
}

function findObstacle(path: string): string | undefined {
  const closed = CLOSED.find(({ name }) => `/${path}/`.includes(`/${name}/`));
  if (closed) return closed.reason;
  if (/[\p{Cc}\uFFFD]/u.test(path)) return 'its name is not UTF-8, or holds a control character: rename it';
  if (isSecretPath(path)) return LIKELY_SECRET;
  return path.split('/').some(isTemporaryName) ? "an editor's or the system's temporary file" : undefined;
}

function checkLink(root: string, path: string): string | undefined {
  try {
    const target = realpathSync(join(root, path));
    if (!isInside(root, target)) return 'a link that leads outside the imported folder';
    if (statSync(target).isDirectory()) return 'a link to a folder, which is read under its own name';
    return findObstacle(relative(root, target));
  } catch {
    return 'a link that leads nowhere';
  }
}
