import type { Stats } from 'node:fs';
import type { ServerResponse } from 'node:http';
import { basename } from 'node:path';
import { type FSWatcher, watch } from 'chokidar';
import { isTemporaryName, LOCAL_FOLDER } from '../model/layout.ts';
import type { OpenStore } from '../operations/open-store.ts';
import { isFolder, storeFolder } from '../store/place.ts';
import type { Workgraph } from '../store/workgraph.ts';

/** An editor's save, or a sync, is a burst of events. */
const SETTLE_MILLISECONDS = 80;
/** Watching a large store takes a while to start, which the first page should not wait for. */
const WATCH_DELAY_MILLISECONDS = 500;
/** Watches miss network mounts, targets of links and a store that appears later. */
const RECHECK_MILLISECONDS = 5000;
const PROGRESS_MILLISECONDS = 200;

/** Keeps the store current, and tells open pages by server-sent events when it has changed. */
export class LiveStore {
  readonly #store: OpenStore;
  readonly #pages = new Set<ServerResponse>();
  readonly #recheck = setInterval(() => this.#checkSoon(), RECHECK_MILLISECONDS);
  #followed: Workgraph | undefined;
  #hasChanged = false;
  #watching: { readonly folders: string; readonly watcher: FSWatcher } | undefined;
  #pendingCheck: NodeJS.Timeout | undefined;
  #isClosed = false;

  constructor(store: OpenStore) {
    this.#store = store;
  }

  /** Afterwards the store is as its files are now, and the pages have heard if that is news. */
  refresh(): Promise<void> {
    return this.#store.enqueue(async () => {
      this.#store.relocate();
      this.#follow(this.#store.workgraph);
      await this.#store.workgraph.refresh();
      this.#announce();
    });
  }

  addPage(page: ServerResponse): void {
    this.#pages.add(page);
    page.on('close', () => this.#pages.delete(page));
    page.write('retry: 1000\ndata: connected\n\n');
    this.#checkSoon(WATCH_DELAY_MILLISECONDS);
    const timer = setInterval(() => {
      const { unreadFiles } = this.#store.workgraph;
      if (unreadFiles > 0) page.write(`event: progress\ndata: ${unreadFiles}\n\n`);
    }, PROGRESS_MILLISECONDS);
    // A failure is shown when the page asks for anything.
    const stop = (): void => clearInterval(timer);
    this.refresh().then(stop, stop);
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    clearInterval(this.#recheck);
    clearTimeout(this.#pendingCheck);
    await this.#watching?.watcher.close();
    await this.#store.close();
  }

  /** A store that is removed or made again gets a new workgraph. */
  #follow(workgraph: Workgraph): void {
    if (workgraph === this.#followed) return;
    this.#hasChanged = this.#followed !== undefined;
    this.#followed = workgraph;
    workgraph.onChange(() => {
      this.#hasChanged = true;
    });
  }

  #announce(): void {
    if (!this.#hasChanged) return;
    this.#hasChanged = false;
    for (const page of this.#pages) page.write('data: changed\n\n');
  }

  #checkSoon(delay: number = SETTLE_MILLISECONDS): void {
    if (this.#pages.size === 0 || this.#isClosed) return;
    this.#pendingCheck ??= setTimeout(() => {
      this.#pendingCheck = undefined;
      // A failure here comes again, and is shown, when the page next asks for anything.
      this.refresh()
        .then(() => this.#watch())
        .catch(() => undefined);
    }, delay);
  }

  /**
   * Events only say when to look: the workgraph finds what changed. So chokidar watches folders alone, whose raw events
   * cover the files in them, and saves a watch for each file.
   */
  #watch(): void {
    const { place } = this.#store;
    const folders = ['project', 'global', ...place.links.keys()]
      .map((scope) => storeFolder(place, scope))
      .filter(isFolder);
    if (this.#isClosed || this.#watching?.folders === folders.join('\n')) return;
    void this.#watching?.watcher.close();
    const check = (): void => this.#checkSoon();
    const watcher = watch(folders, { ignoreInitial: true, ignored: isUnwatched })
      .on('raw', (_event, name) => isNoise(name ?? '') || check())
      .on('addDir', check)
      .on('ready', check)
      // With no watches left, the regular check still finds every change.
      .on('error', () => undefined);
    this.#watching = { folders: folders.join('\n'), watcher };
  }
}

function isNoise(path: string): boolean {
  return basename(path) === LOCAL_FOLDER || isTemporaryName(basename(path));
}

function isUnwatched(path: string, stats?: Stats): boolean {
  return stats?.isFile() === true || isNoise(path);
}
