import { lstatSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { systemCode } from '../model/errors.ts';
import type { Place } from '../store/place.ts';
import { asFields, type HookEvent } from './events.ts';
import { fingerprint, type Memory } from './memory.ts';

const KEPT_MS = 30 * 24 * 60 * 60 * 1000;
/** A hook holds the lock for milliseconds, so an older one was left by a hook that was killed. */
const STALE_LOCK_MS = 3000;
const LOCK_POLL_MS = 10;

/** One conversation's memory, in the user's folder. Nothing here throws: without it, a hook only repeats itself. */
export class MemoryFile {
  readonly #path: string | undefined;

  /** A session id is hashed, so that no id can name a path. With no id there is nothing to remember by. */
  constructor(place: Place, { client, session, subagent }: HookEvent) {
    const name = fingerprint(JSON.stringify([place.root, session, subagent]));
    this.#path = session && join(place.home, 'conversations', `${client}-${name}.json`);
  }

  read(): Memory | undefined {
    const fields = asFields(this.#use((path) => readFileSync(path, 'utf8')));
    const lists = [fields.decisions, fields.tasks, fields.once];
    return lists.every((list) => Array.isArray(list) && list.every(Boolean))
      ? (fields as unknown as Memory)
      : undefined;
  }

  /** Clients run the hooks of parallel tool calls at once, and each must see what the others delivered. */
  async locked(work: () => Promise<void>): Promise<void> {
    while (this.#use(tryLock) === false) await new Promise((resolve) => setTimeout(resolve, LOCK_POLL_MS));
    try {
      await work();
    } finally {
      this.#use((path) => rmSync(`${path}.lock`, { force: true }));
    }
  }

  /** Writes the memory aside, and says whether that worked. It counts only once `commit` is called. */
  stage(memory: Memory): boolean {
    const isStaged = this.#use((path) => {
      writeFileSync(stagedPath(path), JSON.stringify(memory), { mode: 0o600 });
      return true;
    });
    return isStaged ?? false;
  }

  commit(): void {
    this.#use((path) => renameSync(stagedPath(path), path));
  }

  /** Removes what conversations left that have been silent for a month. */
  removeOldOnes(): void {
    for (const name of this.#use((path) => readdirSync(dirname(path))) ?? []) {
      this.#use((path) => {
        const other = join(dirname(path), name);
        if (Date.now() - statSync(other).mtimeMs > KEPT_MS) rmSync(other);
      });
    }
  }

  #use<Result>(use: (path: string) => Result): Result | undefined {
    try {
      return this.#path ? use(this.#path) : undefined;
    } catch {
      return undefined;
    }
  }
}

function stagedPath(path: string): string {
  return `${path}.${process.pid}.tmp`;
}

/** False means "try again". It throws where no lock can be made at all. */
function tryLock(path: string): boolean {
  const lock = `${path}.lock`;
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  try {
    writeFileSync(lock, '', { flag: 'wx' });
    return true;
  } catch (error) {
    if (systemCode(error) !== 'EEXIST') throw error;
    const made = lstatSync(lock, { throwIfNoEntry: false })?.mtimeMs ?? Date.now();
    if (Math.abs(Date.now() - made) > STALE_LOCK_MS) rmSync(lock, { force: true });
    return false;
  }
}
