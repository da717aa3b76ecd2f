import { systemCode } from '../../model/errors.ts';
import type { WorkRecord } from '../../model/records.ts';
import type { Place } from '../place.ts';
import { Cache, type SavedPart } from './cache.ts';
import { Catalog } from './catalog.ts';
import { toProblem } from './fault.ts';
import { type Part, partOf } from './keys.ts';
import { LazySearch } from './lazy-search.ts';
import { type Reading, readFile, unreadableFile } from './reading.ts';
import { type Finding, Tree } from './tree.ts';

export interface Change {
  readonly key: string;
  readonly before?: WorkRecord;
  readonly after?: WorkRecord;
}

/** Reading a changed file costs about as much as saving this many, so with fewer changes the old cache is kept. */
const RECORDS_PER_CHANGE = 100;

/** The stores as held in memory. It starts from the cache, and takes in whatever the tree finds changed. */
export class Mirror {
  readonly catalog = new Catalog();
  readonly search: LazySearch;
  onChange: ((change: Change) => void) | undefined;
  readonly #place: Place;
  readonly #parts: readonly Part[];
  readonly #cache: Cache;
  #tree: Tree | undefined;

  constructor(place: Place, parts: readonly Part[]) {
    this.#place = place;
    this.#parts = parts;
    this.#cache = new Cache(place, parts);
    this.search = new LazySearch(place, this.catalog);
  }

  /** The first use loads the cache. */
  get tree(): Tree {
    this.#tree ??= this.#restore();
    return this.#tree;
  }

  /** Looks at these keys, without waiting for a watch or a sweep to. */
  lookAt(keys: readonly string[]): void {
    for (const key of keys) {
      if (this.#parts.includes(partOf(key))) this.tree.visit(key);
      else this.tree.findings.set(key, 'changed');
    }
  }

  /** Reads what the tree has found, up to `limit` files. False if there are more. */
  takeIn(limit = Number.POSITIVE_INFINITY): boolean {
    const { findings } = this.tree;
    let left = limit;
    for (const [key, finding] of findings) {
      if (left-- === 0) return false;
      findings.delete(key);
      this.#takeIn(key, finding);
    }
    return true;
  }

  get isWorthSaving(): boolean {
    // A stamp must never be saved before its file has been read.
    if (!this.#tree || this.#tree.findings.size > 0) return false;
    return this.search.wasDamaged || this.#tree.unsaved.size > this.catalog.graph.size / RECORDS_PER_CHANGE;
  }

  save(): void {
    this.#cache.save(() => ({
      search: this.#parts.includes('work') ? this.search.facade.snapshot() : {},
      parts: this.#parts.map((part) => this.#savePart(part)),
    }));
    this.tree.unsaved.clear();
    this.search.wasDamaged = false;
  }

  close(): void {
    this.#cache.close();
  }

  #savePart(part: Part): SavedPart {
    const unindexed = part === 'work' ? [...this.search.outdated] : [];
    return { tree: this.tree.save(part), catalog: this.catalog.save(part), unindexed };
  }

  #restore(): Tree {
    const saved = this.#cache.load();
    const parts = saved?.parts ?? [];
    for (const { catalog } of parts) this.catalog.restore(catalog);
    const unindexed = parts.flatMap((part) => part.unindexed);
    if (saved && this.#parts.includes('work')) this.search.restore(saved.search, unindexed);
    const trees = parts.map((part) => part.tree);
    return new Tree(this.#place, this.#parts, trees);
  }

  #takeIn(key: string, finding: Finding): void {
    const { catalog } = this;
    const known = catalog.findFile(key);
    const reading = this.#read(key, finding, known?.hash);
    if (reading === 'same') return;
    const before = catalog.graph.atKey(key);
    catalog.set(reading);
    const file = reading.file ?? known;
    if (!file || reading.file?.hash === known?.hash) return;
    if (file.role === 'record') this.search.outdated.add(key);
    if ('task' in file) for (const task of catalog.graph.withId(file.task)) this.search.outdated.add(task.key);
    this.onChange?.({ key, before, after: reading.record });
  }

  #read(key: string, finding: Finding, knownHash: string | undefined): Reading | 'same' {
    if (finding === 'gone') return { key };
    if (finding !== 'changed') return unreadableFile(key, finding);
    try {
      return readFile(this.#place, key, knownHash);
    } catch (error) {
      if (this.#parts.includes(partOf(key))) this.tree.retry(key);
      return systemCode(error) === 'ENOENT' ? { key } : unreadableFile(key, toProblem(key, error));
    }
  }
}
