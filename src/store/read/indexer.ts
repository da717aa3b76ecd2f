import { systemCode } from '../../model/errors.ts';
import type { WorkRecord } from '../../model/records.ts';
import { type LinkedStore, readLinks } from '../links.ts';
import type { Place } from '../place.ts';
import { Cache, type SavedPart } from './cache.ts';
import { Catalog } from './catalog.ts';
import { toProblem } from './files.ts';
import { type ParsedFile, parseFile, unreadableFile } from './parse.ts';
import { Searcher } from './searcher.ts';
import { FileTree, PARTS, partOf, type ScanResult, type StorePart } from './tree.ts';
import { Watcher } from './watcher.ts';

export interface StoreChange {
  readonly key: string;
  readonly before?: WorkRecord;
  readonly after?: WorkRecord;
}

/** Reading a changed file costs about as much as saving this many, so with fewer changes the old cache is kept. */
const RECORDS_PER_CHANGE = 100;
/** A server saves its cache once neither a call nor an edit has come for this long. */
const IDLE_MS = 1000;
const FILES_PER_TURN = 200;

/**
 * Keeps the catalog and the search index equal to the disk. It starts from the cache. At each refresh the file tree
 * finds what changed (from file events where they can be trusted, else by a sweep), and those files are parsed again.
 */
export class Indexer {
  readonly catalog = new Catalog();
  readonly searcher: Searcher;
  /** Called for each file whose content changes after the first refresh. */
  readonly listeners = new Set<(change: StoreChange) => void>();
  /** Those that config.yaml names, as of the last refresh. */
  links: readonly LinkedStore[] = [];
  /** Counts each look at a file that may have changed, even if its content was the same as before. */
  touchedFiles = 0;
  readonly #place: Place;
  readonly #parts: readonly StorePart[];
  readonly #cache: Cache;
  #loadedTree: FileTree | undefined;
  #isLongLived: boolean;
  #hasLoaded = false;
  #watcher: Watcher | undefined;
  #idleTimer: NodeJS.Timeout | undefined;
  #running: Promise<unknown> = Promise.resolve();
  #queued: Promise<void> | undefined;

  constructor(place: Place, parts: readonly StorePart[], isLongLived: boolean) {
    this.#place = place;
    this.#parts = parts;
    this.#isLongLived = isLongLived;
    this.#cache = new Cache(place, parts);
    this.searcher = new Searcher(place, this.catalog);
  }

  get mode(): 'watch' | 'sweep' {
    return this.#watcher && !this.#watcher.reasonToSweep ? 'watch' : 'sweep';
  }

  get unreadFiles(): number {
    return this.#loadedTree?.changes.size ?? 0;
  }

  refresh(): Promise<void> {
    this.#idleTimer?.refresh();
    return this.#queueRefresh();
  }

  /** Reads these files now, without waiting for a file event or a sweep. */
  reload(keys: readonly string[]): void {
    for (const key of keys) {
      if (this.#parts.includes(partOf(key))) this.#tree.visit(key);
      else this.#tree.changes.set(key, 'changed');
    }
    this.#applyChanges();
  }

  close(): void {
    this.#isLongLived = false;
    clearTimeout(this.#idleTimer);
    this.#idleTimer = undefined;
    this.#watcher?.stop('the store is closed');
    if (this.#isWorthSaving()) this.#saveCache();
    this.#cache.close();
  }

  /** The first use loads the cache. */
  get #tree(): FileTree {
    this.#loadedTree ??= this.#loadCache();
    return this.#loadedTree;
  }

  /** A refresh under way may have missed the latest edit, so later callers share the one after it. */
  #queueRefresh(): Promise<void> {
    if (this.#queued) return this.#queued;
    const queued = this.#running.then(() => {
      this.#queued = undefined;
      return this.#hasLoaded ? this.#update() : this.#load();
    });
    this.#queued = queued;
    // Its callers get a failure. The next refresh only waits for the end.
    this.#running = queued.catch(() => {});
    return queued;
  }

  /** Setting thousands of watches would delay the first answer, so that is left to the next refresh. */
  async #load(): Promise<void> {
    const tree = this.#tree;
    // First by the cached config, since the cache holds the linked stores' files too.
    this.#followLinks();
    tree.sweep();
    // With no cache this takes a while, and a client's handshake must get through meanwhile.
    while (!this.#applyChanges(FILES_PER_TURN)) await new Promise(setImmediate);
    this.#followLinks();
    this.#hasLoaded = true;
    if (!this.#isLongLived) return;
    this.#idleTimer = setTimeout(() => this.#whenIdle(), IDLE_MS).unref();
    this.#watcher = new Watcher(this.#place, () => this.#idleTimer?.refresh());
  }

  async #update(): Promise<void> {
    const tree = this.#tree;
    const touched = await this.#watcher?.collect();
    tree.watcher = this.mode === 'watch' ? this.#watcher : undefined;
    if (touched) tree.follow(touched);
    else tree.sweep();
    this.#applyChanges();
    this.#followLinks();
  }

  /** Makes the linked stores that are read equal to those that config.yaml names. */
  #followLinks(): void {
    const names = this.catalog.settings.config.links;
    if (names.length + this.links.length === 0) return;
    this.links = readLinks(this.#place, names);
    this.#place.links.clear();
    for (const { name, target, state } of this.links)
      if (target && state === 'read') this.#place.links.set(name, target);
    this.#tree.dropOldLinks();
    this.#applyChanges();
    this.#tree.addNewLinks();
    this.#applyChanges();
  }

  /** Reads edits before a call has to wait for them, and saves the cache that hooks and commands start from. */
  async #whenIdle(): Promise<void> {
    try {
      if (this.mode === 'watch') await this.#queueRefresh();
      if (!this.#isLongLived || !this.#isWorthSaving()) return;
      // Files that were read as soon as they were written are old enough by now to be given their stamps.
      this.#tree.sweep();
      this.#applyChanges();
      this.#saveCache();
    } catch {
      // Nobody is waiting for this. If the cause lasts, the next call meets it and reports it.
    }
  }

  /** Parses what the tree has found, up to `limit` files. False if there are more. */
  #applyChanges(limit = Number.POSITIVE_INFINITY): boolean {
    const { changes } = this.#tree;
    let left = limit;
    for (const [key, result] of changes) {
      if (left-- === 0) return false;
      changes.delete(key);
      this.#applyChange(key, result);
    }
    return true;
  }

  #applyChange(key: string, result: ScanResult): void {
    const { catalog, searcher } = this;
    this.touchedFiles++;
    const known = catalog.findFile(key);
    const parsed = this.#parse(key, result, known?.hash);
    if (parsed === 'same') return;
    const before = catalog.graph.atKey(key);
    catalog.set(parsed);
    const file = parsed.file ?? known;
    if (!file || file.role === 'ignored' || parsed.file?.hash === known?.hash) return;
    if (file.role === 'record') searcher.outdated.add(key);
    if ('task' in file) for (const task of catalog.graph.withId(file.task)) searcher.outdated.add(task.key);
    if (this.#hasLoaded) for (const listener of this.listeners) listener({ key, before, after: parsed.record });
  }

  #parse(key: string, result: ScanResult, knownHash: string | undefined): ParsedFile | 'same' {
    if (result === 'gone') return { key };
    if (result !== 'changed') return unreadableFile(key, result);
    try {
      return parseFile(this.#place, key, knownHash);
    } catch (error) {
      if (this.#parts.includes(partOf(key))) this.#tree.retry(key);
      return systemCode(error) === 'ENOENT' ? { key } : unreadableFile(key, toProblem(key, error));
    }
  }

  #loadCache(): FileTree {
    const saved = this.#cache.load();
    const parts = saved?.parts ?? [];
    for (const { catalog } of parts) this.catalog.restore(catalog);
    const unindexed = parts.flatMap((part) => part.unindexed);
    if (saved && this.#parts.includes('work')) this.searcher.restore(saved.search, unindexed);
    const trees = parts.map((part) => part.tree);
    return new FileTree(this.#place, this.#parts, trees);
  }

  #isWorthSaving(): boolean {
    const tree = this.#loadedTree;
    // A stamp must never be saved before its file has been read.
    if (!tree || tree.changes.size > 0) return false;
    return this.searcher.wasDamaged || tree.unsaved.size > this.catalog.graph.size / RECORDS_PER_CHANGE;
  }

  #saveCache(): void {
    const savePart = (part: StorePart): SavedPart => ({
      tree: this.#tree.save(part),
      catalog: this.catalog.save(part),
      unindexed: part === 'work' ? [...this.searcher.outdated] : [],
    });
    this.#cache.save(() => ({
      search: this.#parts.includes('work') ? this.searcher.withIndex((index) => index.snapshot()) : {},
      parts: this.#parts.map(savePart),
    }));
    this.#tree.unsaved.clear();
    this.searcher.wasDamaged = false;
  }
}

/** How a server started here would stay fresh, found by trying: it watches every folder, and waits for one event. */
export async function probeWatching(place: Place): Promise<{ mode: 'watch' | 'sweep'; reason?: string }> {
  const watcher = new Watcher(place, () => {});
  if (!watcher.reasonToSweep) {
    const tree = new FileTree(place, PARTS, []);
    tree.watcher = watcher;
    tree.sweep();
    await watcher.collect();
  }
  const reason = watcher.reasonToSweep;
  watcher.stop('it was only a trial');
  return reason ? { mode: 'sweep', reason } : { mode: 'watch' };
}
