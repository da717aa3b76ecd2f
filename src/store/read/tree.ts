import { readdirSync, type Stats, statSync } from 'node:fs';
import { systemCode } from '../../model/errors.ts';
import { bare, qualify, scopeOf } from '../../model/ids.ts';
import { isTemporaryName, LOCAL_FOLDER, roleOf } from '../../model/layout.ts';
import type { Problem } from '../../model/problems.ts';
import { bisect } from '../../search/postings/sorted-strings.ts';
import { type Place, pathOf, storeFolder } from '../place.ts';
import { findLinkStats, followLink, notRegularError, refuseOutsideAttachment, toProblem } from './files.ts';
import type { Watcher } from './watcher.ts';

/** A folder has a key like a file's. These are the keys of the project's and the host-wide store's own folders. */
const OWN_ROOT_KEYS = ['', qualify('', 'global')];

/** A store is read and cached in two parts, because a hook before a tool call needs only the first. */
export const PARTS = ['triggers', 'work'] as const;
export type StorePart = (typeof PARTS)[number];

function isRootKey(key: string): boolean {
  return bare(key) === '';
}

export function childKey(folder: string, name: string): string {
  return isRootKey(folder) ? folder + name : `${folder}/${name}`;
}

export function partOf(key: string): StorePart {
  return /^(?:tasks|hosts)(?:\/|$)/i.test(bare(key)) ? 'work' : 'triggers';
}

/** Whether this entry of a folder can be, or hold, a file with a role. */
export function isWorthReading(folder: string, name: string): boolean {
  if (['', '.', '..', LOCAL_FOLDER].includes(name) || isTemporaryName(name)) return false;
  if (!isRootKey(folder)) return true;
  // Of a linked store, only records and vocabularies have keys.
  if (scopeOf(folder + name) !== scopeOf(folder)) return false;
  return scopeOf(name) === 'project' && [name, `${name}/a.md`].some((key) => roleOf(key).role !== 'ignored');
}

/** A file, or with `children` (sorted by name) a folder. Plain data, so that the cache holds it as it is. */
export interface TreeNode {
  readonly name: string;
  stamp: number;
  children?: TreeNode[];
  isLink?: boolean;
}

/** What a look at the disk found for a key: a file to read, none any more, or something that cannot be read. */
export type ScanResult = 'changed' | 'gone' | Problem;

/** The stores' files as last seen. Comparing it with the disk gives the keys that have to be read again. */
export class FileTree {
  /** Grows with each look, until its reader clears it. */
  readonly changes = new Map<string, ScanResult>();
  /** The keys whose stamps differ from the cache's. Each is work for the next process that starts from it. */
  readonly unsaved = new Set<string>();
  watcher: Watcher | undefined;
  readonly #place: Place;
  readonly #parts: readonly StorePart[];
  readonly #roots: Map<string, TreeNode>;
  readonly #rootIdentities = new Map<string, string>();
  /** What no watch covers: links, files with a second name, mounts and whatever could not be read. */
  readonly #unwatched = new Set<string>();

  constructor(place: Place, parts: readonly StorePart[], saved: readonly SavedTree[]) {
    this.#place = place;
    this.#parts = parts;
    const childrenOf = (key: string): TreeNode[] => saved.flatMap((tree) => tree[key]?.children ?? []).sort(byName);
    const roots = [...OWN_ROOT_KEYS.map((key) => [key, { name: '' }] as const), ...Object.entries(saved[0] ?? {})];
    this.#roots = new Map(roots.map(([key, { name }]) => [key, { name, stamp: UNSETTLED, children: childrenOf(key) }]));
  }

  save(part: StorePart): SavedTree {
    const inPart = ({ children = [] }: TreeNode): TreeNode[] => children.filter(({ name }) => partOf(name) === part);
    return Object.fromEntries([...this.#roots].map(([key, root]) => [key, { ...root, children: inPart(root) }]));
  }

  /** Forgets the linked stores that the place no longer has, or has with another target. */
  dropOldLinks(): void {
    for (const [key, root] of this.#roots) {
      if (OWN_ROOT_KEYS.includes(key) || root.name === JSON.stringify(this.#place.links.get(scopeOf(key)))) continue;
      this.#forget(root, key);
      this.#roots.delete(key);
    }
  }

  /** Looks at the place's linked stores that are new. Such a root's name is its target, so that a change shows. */
  addNewLinks(): void {
    for (const [name, target] of this.#place.links) {
      const key = qualify('', name);
      if (this.#roots.has(key)) continue;
      this.#roots.set(key, { name: JSON.stringify(target), stamp: UNSETTLED, children: [] });
      this.#hasNewRoot(key);
      this.visit(key);
    }
  }

  /** Compares every stamp. Only folders whose own stamp has changed are listed again. */
  sweep(): void {
    for (const key of this.#roots.keys()) {
      this.#hasNewRoot(key);
      this.visit(key);
    }
  }

  /** Looks at what the watches reported, and at what they cannot see. */
  follow(touched: ReadonlySet<string>): void {
    const roots = [...this.#roots.keys()].filter((key) => this.#hasNewRoot(key));
    for (const key of new Set([...roots, ...touched, ...this.#unwatched])) this.visit(key);
  }

  /** Looks at one file, or at one folder and all that it holds. Under a folder not seen yet, it looks at that folder. */
  visit(wanted: string): void {
    const found = this.#locate(wanted);
    if (!found) return;
    const { node, key, siblings, linksAbove } = found;
    const path = isRootKey(key) ? storeFolder(this.#place, scopeOf(key)) : pathOf(this.#place, key);
    const exists = this.#visit(node, key, path, linksAbove, linksAbove === 0);
    if (!exists) siblings.splice(placeAmong(siblings, node.name), 1);
  }

  /** For a file that could not be read after all, perhaps only this time. */
  retry(key: string): void {
    const found = this.#locate(key);
    if (found) found.node.stamp = UNSETTLED;
    this.#unwatched.add(key);
  }

  /** The node for this key, added if it is new. Nothing, if the key is not one to read. */
  #locate(wanted: string): { node: TreeNode; key: string; siblings: TreeNode[]; linksAbove: number } | undefined {
    let key = qualify('', scopeOf(wanted));
    let node = this.#roots.get(key) as TreeNode;
    if (!node) return undefined;
    let siblings: TreeNode[] = [];
    let linksAbove = 0;
    for (const name of isRootKey(wanted) ? [] : bare(wanted).split('/')) {
      if (!node.children) break;
      if (!isWorthReading(key, name)) return undefined;
      siblings = node.children;
      linksAbove += Number(node.isLink ?? false);
      const place = placeAmong(siblings, name);
      if (siblings[place]?.name !== name) {
        siblings.splice(place, 0, { name, stamp: UNSETTLED });
        // A disk that ignores case may spell the name otherwise, which the next listing corrects.
        node.stamp = UNSETTLED;
      }
      node = siblings[place] as TreeNode;
      key = childKey(key, name);
    }
    return { node, key, siblings, linksAbove };
  }

  /** No watch sees a store's folder appear, or be replaced along with a folder above it. */
  #hasNewRoot(key: string): boolean {
    const before = this.#rootIdentities.get(key);
    this.#rootIdentities.set(key, identityOf(storeFolder(this.#place, scopeOf(key))));
    return this.#rootIdentities.get(key) !== before;
  }

  /** False if nothing is there. */
  #visit(node: TreeNode, key: string, path: string, linksAbove: number, needsWatch: boolean): boolean {
    if (this.#unwatched.size > 0) this.#unwatched.delete(key);
    try {
      const stats = this.#stat(node, key, path, linksAbove);
      if (!stats) return this.#forget(node, key);
      const isLinked = node.isLink === true;
      if (needsWatch && (isLinked || (stats.nlink > 1 && stats.isFile()))) this.#unwatched.add(key);
      if (stats.isDirectory()) {
        this.#visitFolder(node, key, path, stats, linksAbove + Number(isLinked), needsWatch && !isLinked);
      } else {
        this.#visitFile(node, key, stats);
      }
    } catch (error) {
      // A folder can go between the look at it and its listing.
      if (systemCode(error) === 'ENOENT' && !node.isLink) return this.#forget(node, key);
      this.#dropChildren(node, key);
      node.stamp = UNSETTLED;
      this.#unwatched.add(key);
      this.changes.set(key, toProblem(key, error));
    }
    return true;
  }

  #stat(node: TreeNode, key: string, path: string, linksAbove: number): Stats | undefined {
    const own = findLinkStats(path);
    if (!own) return undefined;
    const isLink = own.isSymbolicLink();
    if (isLink !== (node.isLink === true) && !isRootKey(key)) node.isLink = isLink;
    const stats = isLink ? followLink(this.#place, key, linksAbove) : own;
    if (isLink || linksAbove > 0) refuseOutsideAttachment(this.#place, key, stats.isDirectory());
    return stats;
  }

  #visitFile(node: TreeNode, key: string, stats: Stats): void {
    if (stampOf(stats) === node.stamp) return;
    if (!stats.isFile() || isRootKey(key)) throw notRegularError();
    this.#dropChildren(node, key);
    this.#restamp(node, key, stats);
    this.changes.set(key, 'changed');
  }

  #visitFolder(node: TreeNode, key: string, path: string, stats: Stats, links: number, needsWatch: boolean): void {
    const watcher = needsWatch ? this.watcher : undefined;
    if (!needsWatch) this.watcher?.remove(key);
    let current = stats;
    // A folder that has changed may be another one under the same name.
    if (watcher && (stampOf(stats) !== node.stamp || !watcher.has(key))) {
      if (!watcher.add(key, path, stats.dev)) this.#unwatched.add(key);
      // The watch comes before the look, so that nothing can arrive between the two unseen.
      current = statSync(path, { throwIfNoEntry: false }) ?? stats;
    }
    if (stampOf(current) !== node.stamp) this.#list(node, key, path, current);
    const isWatched = watcher?.has(key) ?? false;
    const prefix = childKey(key, '');
    const children = this.#childrenOf(node, key);
    let kept = 0;
    for (const child of children) {
      if (this.#visit(child, prefix + child.name, `${path}/${child.name}`, links, isWatched)) children[kept++] = child;
    }
    children.length = kept;
  }

  #list(node: TreeNode, key: string, path: string, stats: Stats): void {
    const known = new Map(this.#childrenOf(node, key).map((child) => [child.name, child]));
    this.#restamp(node, key, stats);
    const names = readdirSync(path)
      .filter((name) => known.has(name) || isWorthReading(key, name))
      .filter((name) => !isRootKey(key) || this.#parts.includes(partOf(name)));
    node.children = names.sort().map((name) => known.get(name) ?? { name, stamp: UNSETTLED });
    for (const name of names) known.delete(name);
    for (const child of known.values()) this.#forget(child, childKey(key, child.name));
  }

  #restamp(node: TreeNode, key: string, stats: Stats): void {
    node.stamp = stampToKeep(stats);
    if (!isRootKey(key)) this.unsaved.add(key);
  }

  /** A node that was a file until now becomes a folder. */
  #childrenOf(node: TreeNode, key: string): TreeNode[] {
    if (!node.children) {
      node.children = [];
      this.changes.set(key, 'gone');
    }
    return node.children;
  }

  #dropChildren(node: TreeNode, key: string): void {
    if (!node.children) return;
    for (const child of node.children) this.#forget(child, childKey(key, child.name));
    node.children = undefined;
    this.watcher?.remove(key);
  }

  #forget(node: TreeNode, key: string): false {
    this.#dropChildren(node, key);
    if (node.stamp !== UNSETTLED) this.unsaved.add(key);
    else this.unsaved.delete(key);
    node.stamp = UNSETTLED;
    this.#unwatched.delete(key);
    this.changes.set(key, 'gone');
    return false;
  }
}

/** Each store's folder, by its key, with the entries that belong to one part. */
export type SavedTree = Record<string, TreeNode>;

function byName(a: TreeNode, b: TreeNode): number {
  return a.name < b.name ? -1 : 1;
}

function placeAmong(siblings: readonly TreeNode[], name: string): number {
  return bisect(siblings.length, (index) => siblings[index]?.name ?? '', name);
}

function identityOf(path: string): string {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    return `${stats?.dev}:${stats?.ino}`;
  } catch {
    return 'unreadable';
  }
}

/** Equals no file's stamp, so whatever carries it is read again. */
const UNSETTLED = 0;

/** How long two writes can share one timestamp: a kernel tick, or two seconds where times have no fraction. */
const FINE_TICK_MS = 50;
const COARSE_TICK_MS = 2500;

const fields = new Float64Array(4);
const words = new Uint32Array(fields.buffer);

/** Size, inode and both times mixed into 53 bits. A sync tool can set the modification time back, but not `ctime`. */
export function stampOf(stats: Stats): number {
  fields[0] = stats.ctimeMs;
  fields[1] = stats.mtimeMs;
  fields[2] = stats.size;
  fields[3] = stats.ino;
  let high = 1;
  let low = 2;
  for (let index = 0; index < words.length; index++) {
    const word = words[index] ?? 0;
    high = Math.imul(high ^ (high >>> 15) ^ word, 0x9e3779b1);
    low = Math.imul(low ^ (low >>> 13) ^ word, 0x85ebca6b);
  }
  return (high >>> 11) * 2 ** 32 + (low >>> 0) || 1;
}

/**
 * The stamp to remember for something that is about to be read. If it changed a moment ago, it can change again
 * without its times moving, so it is left unsettled. Git treats such "racy" files alike.
 */
function stampToKeep(stats: Stats): number {
  const tick = stats.mtimeMs % 1000 === 0 && stats.ctimeMs % 1000 === 0 ? COARSE_TICK_MS : FINE_TICK_MS;
  const now = Date.now();
  return Math.min(Math.abs(now - stats.ctimeMs), Math.abs(now - stats.mtimeMs)) < tick ? UNSETTLED : stampOf(stats);
}
