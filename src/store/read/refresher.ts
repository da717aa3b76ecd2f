import type { Place } from '../place.ts';
import type { Change, Mirror } from './mirror.ts';
import { Watcher } from './watcher.ts';

/** A server does its upkeep once neither a call nor an edit has come for this long. */
const IDLE_MS = 1000;
const FILES_PER_TURN = 200;

/** Decides when and how the mirror is compared with the disk: by events where they can be trusted, else by a sweep. */
export class Refresher {
  readonly listeners = new Set<(change: Change) => void>();
  readonly #place: Place;
  readonly #mirror: Mirror;
  #isLongLived: boolean;
  #hasLoaded = false;
  #watcher: Watcher | undefined;
  #idleTimer: NodeJS.Timeout | undefined;
  #running: Promise<unknown> = Promise.resolve();
  #queued: Promise<void> | undefined;

  constructor(place: Place, mirror: Mirror, isLongLived: boolean) {
    this.#place = place;
    this.#mirror = mirror;
    this.#isLongLived = isLongLived;
  }

  get mode(): 'watch' | 'sweep' {
    return this.#watcher && !this.#watcher.reasonToSweep ? 'watch' : 'sweep';
  }

  refresh(): Promise<void> {
    this.#idleTimer?.refresh();
    return this.#inTurn();
  }

  stop(): void {
    this.#isLongLived = false;
    clearTimeout(this.#idleTimer);
    this.#idleTimer = undefined;
    this.#watcher?.stop('the store is closed');
  }

  /** A refresh under way may have missed the latest edit, so later callers share the one after it. */
  #inTurn(): Promise<void> {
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

  /** Setting thousands of watches would hold up the first answer, so that is left to the next refresh. */
  async #load(): Promise<void> {
    const mirror = this.#mirror;
    mirror.tree.sweep();
    // With no cache this takes a while, and a client's handshake must get through meanwhile.
    while (!mirror.takeIn(FILES_PER_TURN)) await new Promise(setImmediate);
    this.#hasLoaded = true;
    mirror.onChange = (change) => {
      for (const listener of this.listeners) listener(change);
    };
    if (!this.#isLongLived) return;
    this.#idleTimer = setTimeout(() => this.#keepUp(), IDLE_MS).unref();
    this.#watcher = new Watcher(this.#place, () => this.#idleTimer?.refresh());
  }

  async #update(): Promise<void> {
    const { tree } = this.#mirror;
    const touched = await this.#watcher?.collect();
    tree.watcher = this.mode === 'watch' ? this.#watcher : undefined;
    if (touched) tree.follow(touched);
    else tree.sweep();
    this.#mirror.takeIn();
  }

  /** Takes in edits before a call has to wait for them, and saves the cache that hooks and commands start from. */
  async #keepUp(): Promise<void> {
    const mirror = this.#mirror;
    try {
      if (this.mode === 'watch') await this.#inTurn();
      if (!this.#isLongLived || !mirror.isWorthSaving) return;
      // Files that were read as soon as they were written have settled by now, and can be given their stamps.
      mirror.tree.sweep();
      mirror.takeIn();
      mirror.save();
    } catch {
      // Nobody is waiting for this. If the cause lasts, the next call meets it and reports it.
    }
  }
}
