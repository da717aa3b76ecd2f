import { closeSync, type FSWatcher, openSync, unlinkSync, watch, writeSync } from 'node:fs';
import { join } from 'node:path';

const PATIENCE_MS = 2000;

/**
 * A file that we write in order to see its event come back. Linux delivers all of a process's events in one queue, so
 * every edit saved before the write has been delivered by then. The file is unlinked at once: nothing can sync it,
 * and a killed process leaves nothing behind.
 */
export class Marker {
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
      const timer = setTimeout(() => setImmediate(finish, false), PATIENCE_MS);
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
