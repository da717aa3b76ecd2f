import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import { StoreError } from '../model/errors.ts';
import { bare, isLinked, type Scope, scopeOf } from '../model/ids.ts';
import { MUTAGEN_FILE, STORE_FOLDER } from '../model/layout.ts';
import { BACKUP_FOLDER, SHARED_MARKER, stateFolder } from './state-folder.ts';

export type Environment = Readonly<Record<string, string | undefined>>;

/** A call's folders and environment. Finding them creates nothing. */
export interface Place {
  /** The folder that holds `.workgraph`, or where `init` would make it. */
  readonly root: string;
  /** False when no project store was found. The host-wide store may still exist. */
  readonly hasStore: boolean;
  /** What `paths`, `sources` and `verify` are relative to. It differs from `root` in a linked git worktree. */
  readonly checkout: string;
  /** The user's folder: caches, history, conversation state and the host-wide store. */
  readonly home: string;
  readonly cwd: string;
  readonly env: Environment;
  /** The linked stores that are read, by name. It is empty until a `Workgraph` has read config.yaml. */
  readonly links: Map<string, LinkTarget>;
}

/** Where a link's name leads on this machine. */
export interface LinkTarget {
  /** The store's own folder. */
  readonly path: string;
  /** For another machine's host-wide store: the names of that machine. Its decisions apply only there. */
  readonly hosts?: readonly string[] | undefined;
  /** With `hosts`: what that machine calls itself, which need not be a name that ssh is given. It is not saved. */
  readonly ownNames?: readonly string[];
}

export interface PlaceRequest {
  /** From `--root`. */
  readonly root?: string | undefined;
  readonly cwd: string;
  readonly env: Environment;
}

export function findPlace({ root, cwd, env }: PlaceRequest): Place {
  const home = resolve(cwd, env.CTXSTORE_HOME || join(env.HOME || homedir(), '.ctxstore'));
  const common = { home, cwd, env, links: new Map() };
  const named = root || env.CTXSTORE_ROOT;
  // A named root is used exactly as given: falling back to a store above it would write to the wrong project.
  const candidates = named
    ? [withoutStoreFolder(real(resolve(cwd, named)))]
    : [env.CLAUDE_PROJECT_DIR, cwd].flatMap((start) => (start ? upwardFrom(real(resolve(cwd, start))) : []));
  for (const checkout of candidates) {
    const found = [inMainCheckout(checkout), checkout].find((folder) => folder && holdsStore(folder));
    if (found && found !== real(home)) return { root: found, hasStore: true, checkout, ...common };
  }
  const checkout = candidates[0] ?? cwd;
  return { root: inMainCheckout(checkout) ?? checkout, hasStore: false, checkout, ...common };
}

export function storeFolder(place: Place, scope: Scope): string {
  // A name that leads nowhere gets a folder that never exists.
  if (isLinked(scope)) return place.links.get(scope)?.path ?? join(place.home, 'unlinked', scope);
  return join(scope === 'global' ? place.home : place.root, STORE_FOLDER);
}

/** The absolute path of the file with this key. */
export function pathOf(place: Place, key: string): string {
  return join(storeFolder(place, scopeOf(key)), bare(key));
}

function holdsStore(folder: string): boolean {
  return isFolder(join(folder, STORE_FOLDER)) && !isForeignStore(join(folder, STORE_FOLDER));
}

/** Another task tool also names its folder `.workgraph`. One that has files of ours too was shared on purpose. */
export function isForeignStore(store: string): boolean {
  const holds = (name: string): boolean => existsSync(join(store, name));
  return holds('graph.jsonl') && !['config.yaml', 'hosts', 'decisions', 'topics', 'tasks'].some(holds);
}

export function foreignStoreError(store: string): StoreError {
  return new StoreError(
    'no-store',
    `${store} belongs to another program: it holds graph.jsonl. Nothing was written there.`,
    `Move it, or name another folder with --root. To share it with that program, create an empty ${join(store, 'config.yaml')}.`,
  );
}

export function noStoreError(place: Place): StoreError {
  if (isForeignStore(storeFolder(place, 'project'))) return foreignStoreError(storeFolder(place, 'project'));
  const former = findLostSharedRoot(place);
  if (former) return lostSharedStoreError(former);
  const hasBackup = isFolder(join(stateFolder(place, 'project'), BACKUP_FOLDER));
  return new StoreError(
    'no-store',
    isFolder(place.root)
      ? `There is no ${STORE_FOLDER} folder for ${place.root}.`
      : `There is no folder ${place.root}.`,
    `${hasBackup ? 'It had one, which `ctxstore restore --all` brings back. ' : ''}Run \`ctxstore init\` in the project's root to make one, or name the project with --root.`,
  );
}

/** The root, here or above, whose shared store is gone. */
export function findLostSharedRoot(place: Place): string | undefined {
  return place.hasStore ? undefined : upwardFrom(place.root).find((root) => wasShared({ ...place, root }));
}

/** Whether this host has seen a store at this root that another host had too. */
export function wasShared(place: Place): boolean {
  const state = stateFolder(place, 'project');
  // Older versions of ctxstore left no marker and no backup.
  const isOlderSync =
    isFolder(join(state, 'sync')) &&
    !isFolder(join(state, BACKUP_FOLDER)) &&
    existsSync(join(place.root, MUTAGEN_FILE));
  return existsSync(join(state, SHARED_MARKER)) || isOlderSync;
}

/** To a sync, a new store in the place of a deleted one means "delete every file on the other host too". */
export function lostSharedStoreError(root: string): StoreError {
  return new StoreError(
    'no-store',
    `The store of ${root} is gone. It was shared with another host, and a sync would copy a new, empty one over that host's.`,
    'Under Mutagen, `mutagen sync reset SESSION` (`mutagen sync list` has the name) refills it from the other host. Otherwise run `ctxstore restore --all` there, which ' +
      "brings back this host's copy. To start again with nothing, end the sync, then run `ctxstore init --fresh`.",
  );
}

export function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch {
    return false;
  }
}

/** Whether `path` is `folder` or lies below it. Both must have had their links resolved. */
export function isInside(folder: string, path: string): boolean {
  return relative(folder, path).split(sep)[0] !== '..';
}

function real(path: string): string {
  try {
    // Only the native call corrects the case of a name, on a disk that ignores case.
    return realpathSync.native(path);
  } catch {
    return path;
  }
}

function withoutStoreFolder(path: string): string {
  return basename(path) === STORE_FOLDER ? dirname(path) : path;
}

export function upwardFrom(folder: string): string[] {
  return dirname(folder) === folder ? [folder] : [folder, ...upwardFrom(dirname(folder))];
}

/** For a folder inside a linked git worktree, the git folder that all the worktrees share. Git itself is never run. */
export function findWorktree(folder: string): { top: string; common: string } | undefined {
  for (const top of upwardFrom(folder)) {
    if (isFolder(join(top, '.git'))) return undefined;
    const gitFolder = /^gitdir: (.+)$/m.exec(readIfPresent(join(top, '.git')))?.[1];
    if (gitFolder === undefined) continue;
    // A submodule has such a file too, but no `commondir`.
    const common = readIfPresent(join(resolve(top, gitFolder), 'commondir'));
    return common ? { top, common: resolve(top, gitFolder, common) } : undefined;
  }
  return undefined;
}

/** The same folder in the main checkout. A bare repository has none. */
function inMainCheckout(folder: string): string | undefined {
  const worktree = findWorktree(folder);
  if (!worktree || basename(worktree.common) !== '.git') return undefined;
  return join(real(dirname(worktree.common)), relative(worktree.top, folder));
}

function readIfPresent(path: string): string {
  try {
    return readFileSync(path, 'utf8').trim();
  } catch {
    return '';
  }
}
