import { closeSync, type FSWatcher, openSync, statfsSync, unlinkSync, watch, writeSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { systemCode } from '../../model/errors.ts';
import { type Place, storeFolder } from '../place.ts';
import { childKey } from './tree.ts';

/** The kernel's queue overflows without an error, by default at 16,384 events. Well before that, we stop trusting it. */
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
  #marker: EventMarker | undefined;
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
      this.#marker ??= new EventMarker([IN_MEMORY, this.#place.env.TMPDIR || tmpdir(), this.#place.home]);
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

const EVENT_TIMEOUT_MS = 2000;

/**
 * A file that we write in order to see its event come back. Linux delivers all of a process's events in one queue, so
 * every edit saved before the write has been delivered by then. The file is unlinked at once: nothing can sync it,
 * and a killed process leaves nothing behind.
 */
class EventMarker {
  readonly #descriptor: number;
  readonly #watcher: FSWatcher;
  #finish: ((hasCome: boolean) => void) | undefined;

  /** It is made in the first of these folders that can be written. */
  constructor(folders: readonly string[]) {
    this.#descriptor = openNameless(folders);
    try {
      this.#watcher = watch(`/proc/self/fd/${this.#descriptor}`, { persistent: false }, () => this.#finish?.(true));
      this.#watcher.on('error', () => this.#finish?.(false));
    } catch (error) {
      closeSync(this.#descriptor);
      throw error;
    }
  }

  /** False if the event does not come. Only one round trip may be under way. */
  roundTrip(): Promise<boolean> {
    return new Promise((resolve) => {
      writeSync(this.#descriptor, '.', 0);
      const finish = (hasCome: boolean): void => {
        clearTimeout(timer);
        resolve(hasCome);
      };
      // Timers run before events are read, so a process that was merely busy or suspended gets one more look.
      const timer = setTimeout(() => setImmediate(finish, false), EVENT_TIMEOUT_MS);
      this.#finish = finish;
    });
  }

  /** For a queue that may have overflowed and dropped the event: the wait ends once the queue has been read. */
  stopWaiting(): void {
    const finish = this.#finish;
    this.#finish = undefined;
    if (finish) setImmediate(finish, true);
  }

  close(): void {
    this.#finish?.(false);
    this.#watcher.close();
    closeSync(this.#descriptor);
  }
}

function openNameless(folders: readonly string[]): number {
  const [folder = '', ...others] = folders;
  try {
    const path = join(folder, `.ctxstore-marker-${process.pid}-${Math.random().toString(36).slice(2)}`);
    const descriptor = openSync(path, 'wx', 0o600);
    unlinkSync(path);
    return descriptor;
  } catch (error) {
    if (others.length === 0) throw error;
    return openNameless(others);
  }
}

/** Those that only this kernel can change. A network, FUSE or virtual machine's mount misses edits from its far side. */
const LOCAL_FILE_SYSTEMS = {
  ext: 0xef53,
  xfs: 0x58465342,
  btrfs: 0x9123683e,
  zfs: 0x2fc12fc1,
  f2fs: 0xf2f52010,
  bcachefs: 0xca451a4e,
  tmpfs: 0x01021994,
  overlay: 0x794c7630,
};

function isOnLocalDisk(path: string): boolean {
  try {
    return Object.values(LOCAL_FILE_SYSTEMS).includes(statfsSync(path).type >>> 0);
  } catch {
    return false;
  }
}

/** Why file events cannot be trusted here, if that is known without trying them. */
function findReasonToSweep(place: Place): string | undefined {
  if (/^(?:off|0|false|no)$/i.test(place.env.CTXSTORE_WATCH ?? '')) return 'CTXSTORE_WATCH is off';
  if (process.platform !== 'linux') return 'only Linux delivers file events in order';
  const isMounted = place.hasStore && !isOnLocalDisk(storeFolder(place, 'project'));
  return isMounted ? 'the store is on a network or shared mount, which hides edits from watches' : undefined;
}
