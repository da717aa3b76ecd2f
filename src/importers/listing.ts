import { accessSync, constants, realpathSync, statSync } from 'node:fs';
import { join, posix, relative } from 'node:path';
import fastGlob from 'fast-glob';
import { compareText, sortKey } from '../model/ids.ts';
import { isTemporaryName, STORE_FOLDER } from '../model/layout.ts';
import { isInside } from '../store/place.ts';
import type { Skipped } from './draft.ts';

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

export interface FileListing {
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
export function listFiles(root: string, patterns: string[]): FileListing {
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
  const listing: FileListing = { files: [], folders: [], skipped: [] };
  for (const entry of inOrder(entries, ({ path }) => path)) {
    const reason =
      findObstacle(entry.path) ?? (entry.dirent.isSymbolicLink() ? checkLink(root, entry.path) : undefined);
    if (reason) listing.skipped.push({ source: entry.path, reason });
    else addEntry(listing, root, entry.path);
  }
  return listing;
}

/** Adds a path that may be read, as a file or a folder, or else the reason why it cannot be. */
export function addEntry(listing: FileListing, root: string, path: string): void {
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

/** Why a path is never read. */
export function findObstacle(path: string): string | undefined {
  const closed = CLOSED.find(({ name }) => `/${path}/`.includes(`/${name}/`));
  if (closed) return closed.reason;
  if (/[\p{Cc}\uFFFD]/u.test(path)) return 'its name is not UTF-8, or holds a control character: rename it';
  if (isSecretPath(path)) return LIKELY_SECRET;
  return path.split('/').some(isTemporaryName) ? "an editor's or the system's temporary file" : undefined;
}

function checkLink(root: string, path: string): string | undefined {
  try {
    const target = realpathSync.native(join(root, path));
    if (!isInside(root, target)) return 'a link that leads outside the imported folder';
    if (statSync(target).isDirectory()) return 'a link to a folder, which is read under its own name';
    return findObstacle(relative(root, target));
  } catch {
    return 'a link that leads nowhere';
  }
}

export const LIKELY_SECRET = 'likely a secret';

const SECRET_FOLDER = /(?:^|\/)\.(?:ssh|gnupg|aws|kube|oci|docker)\//i;
const SECRET_NAMES = [
  /^\.env(?:rc|[._-].*)?$|\.env$/,
  /^id_(?:rsa|dsa|ecdsa|ed25519)|^ssh_host_.*_key$/,
  /\.(?:key|p12|pfx|jks|keystore|ppk|kdbx|ovpn|tfstate|tfvars)$|key\w*\.pem$/,
  /^[._]?(?:netrc|npmrc|pypirc|pgpass|htpasswd|git-credentials|g?shadow)$|^\.my\.cnf$|^wp-config\.php$/,
  /(?:^|[._-])(?:secrets?|credentials?|passwords?|passwd|tokens?|api[_-]?keys?)(?:\.(?:txt|json|ya?ml|toml|ini|conf|cfg|csv))?$/,
  /^(?:비밀번호|암호|パスワード)\.\w+$/,
];
/** Made to be shared. Their text is still checked for credentials. */
const PUBLIC_NAME = /\.(?:example|sample|template|dist|pub)$/;

/** Whether a file's path alone says that it should never be committed or synced. */
function isSecretPath(path: string): boolean {
  const name = path
    .slice(path.lastIndexOf('/') + 1)
    .normalize('NFC')
    .toLowerCase();
  return SECRET_FOLDER.test(path) || (!PUBLIC_NAME.test(name) && SECRET_NAMES.some((pattern) => pattern.test(name)));
}

/** Files under the folder that each belongs to. One that belongs to none is left out. */
export function byFolder(
  files: readonly SourceFile[],
  folderOf: (file: SourceFile) => string | undefined = (file) => file.folder,
): Map<string, SourceFile[]> {
  const groups = new Map<string, SourceFile[]>();
  for (const file of files) {
    const folder = folderOf(file);
    if (folder === undefined) continue;
    if (!groups.has(folder)) groups.set(folder, []);
    groups.get(folder)?.push(file);
  }
  return groups;
}

/** A path relative to a folder that holds it, composed like a file's name. */
export function pathWithin(folder: string, path: string): string {
  return path.slice(folder === '' ? 0 : folder.length + 1).normalize('NFC');
}

export function isMarkdown({ name }: SourceFile): boolean {
  return /\.(?:md|markdown)$/i.test(name);
}

export function holds(folder: string, path: string): boolean {
  return folder === '' || path.startsWith(`${folder}/`);
}

const FIXTURE_FOLDER = /(?:^|\/)(?:(?:__|test[-_]?)?fixtures?(?:__)?|test[-_]?data|__snapshots__)\//i;
const TEST_FOLDER = /(?:^|\/)(?:tests?|__tests__|spec|e2e|examples?|samples?)\//i;

/**
 * Leaves out what a project keeps only for its tests and examples. `belongs` names the files that are the project's own
 * even in a folder of tests, though not among fixtures. A task's folder keeps all its files, which are attachments.
 */
export function withoutFixtures(listing: FileListing, belongs: (file: SourceFile) => boolean): FileListing {
  const isUnder = (folder: RegExp, path: string): boolean => folder.test(path.replace(/(?<=^|\/)T-?\d.*/i, ''));
  const isFixture = (file: SourceFile): boolean =>
    isUnder(FIXTURE_FOLDER, file.path) || (isUnder(TEST_FOLDER, file.path) && !belongs(file));
  const reason = 'part of the tests or examples: name its own folder to import it';
  return {
    files: listing.files.filter((file) => !isFixture(file)),
    folders: listing.folders.filter(
      (path) => !isUnder(FIXTURE_FOLDER, `${path}/`) && !isUnder(TEST_FOLDER, `${path}/`),
    ),
    skipped: [...listing.skipped, ...listing.files.filter(isFixture).map(({ path }) => ({ source: path, reason }))],
  };
}
