import { type FSWatcher, watch } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename } from 'node:path';
import { systemCode } from '../../model/errors.ts';
import type { Place } from '../place.ts';
import { childKey } from './keys.ts';
import { Marker } from './marker.ts';
import { findReasonToSweep, isOnLocalDisk } from './watchable.ts';

/** The kernel's queue overflows in silence, by default at 16,384 events. Well before that, we stop trusting it. */
const BURST_EVENTS = 1000;
/** The best place for the marker: a write to a disk can wait for its journal. */
const IN_MEMORY = '/dev/shm';
const OUT_OF_WATCHES = ['ENOSPC', 'EMFILE', 'ENFILE', 'ENOMEM'];

/** A watch on each folder, which tells exactly what to look at again. When it cannot, it says so and stops for good. */
export class Watcher {
  /** Set once watching has been given up. */
  reasonToSweep: string | undefined;
  readonly #place: Place;
  readonly #onEvent: () => void;
  readonly #watches = new Map<string, FSWatcher>();
  readonly #isLocal = new Map<number, boolean>();
  #marker: Marker | undefined;
  #touched = new Set<string>();
  #events = 0;

  constructor(place: Place, onEvent: () => void) {
    this.#place = place;
    this.#onEvent = onEvent;
    this.reasonToSweep = findReasonToSweep(place);
  }

  has(key: string): boolean {
    return this.#watches.has(key);
  }

  /** Watches whichever folder is at this path now. False if it has to be swept instead. */
  add(key: string, path: string, device: number): boolean {
    if (this.reasonToSweep) return false;
    if (!this.#isLocal.has(device)) this.#isLocal.set(device, isOnLocalDisk(path));
    const fresh = this.#isLocal.get(device) ? this.#open(key, path) : undefined;
    this.remove(key);
    if (fresh) this.#watches.set(key, fresh);
    return fresh !== undefined;
  }

  remove(key: string): void {
    this.#watches.get(key)?.close();
    // Closing a watch puts an event in the kernel's queue that Node never shows.
    if (this.#watches.delete(key)) this.#events++;
  }

  /** The keys touched since the last call, up to this very moment. Nothing means that everything must be swept. */
  async collect(): Promise<Set<string> | undefined> {
    if (this.reasonToSweep || this.#watches.size === 0) return undefined;
    await this.#catchUp();
    const touched = this.#events < BURST_EVENTS && !this.reasonToSweep ? this.#touched : undefined;
    this.#touched = new Set();
    this.#events = 0;
    return touched;
  }

  stop(reason: string): void {
    this.reasonToSweep ??= reason;
    for (const key of this.#watches.keys()) this.remove(key);
    this.#marker?.close();
    this.#marker = undefined;
  }

  async #catchUp(): Promise<void> {
    // The sweep that follows a burst needs no marker, and a full queue would drop it.
    if (this.#events >= BURST_EVENTS) return this.#drain();
    try {
      this.#marker ??= new Marker([IN_MEMORY, this.#place.env.TMPDIR || tmpdir(), this.#place.home]);
      if (!(await this.#marker.roundTrip())) this.stop('file events do not arrive');
    } catch (error) {
      this.stop(`no temporary file can be written and watched (${systemCode(error)})`);
    }
  }

  /** Two turns of the event loop have a reading of the queue between them. */
  #drain(): Promise<void> {
    return new Promise((resolve) => setImmediate(() => setImmediate(resolve)));
  }

  #open(key: string, path: string): FSWatcher | undefined {
    try {
      const watcher = watch(path, { persistent: false }, (_, name) => this.#note(key, path, name));
      return watcher.on('error', (error) => this.stop(`a watch failed (${systemCode(error)})`));
    } catch (error) {
      const code = systemCode(error) ?? '';
      if (OUT_OF_WATCHES.includes(code)) this.stop(`the system has run out of watches (${code}, see fs.inotify)`);
      return undefined;
    }
  }

  #note(key: string, path: string, name: string | null): void {
    if (++this.#events >= BURST_EVENTS) {
      this.#marker?.stopWaiting();
    } else {
      if (name) this.#touched.add(childKey(key, name));
      // What happens to the folder itself comes under its own name.
      if (!name || name === basename(path)) this.#touched.add(key);
    }
    this.#onEvent();
  }
}
