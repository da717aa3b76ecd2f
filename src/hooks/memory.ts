import { lstatSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { hashBytes, hashName } from '../fs/hash.ts';
import type { Graph } from '../graph/graph.ts';
import { systemCode } from '../model/errors.ts';
import { asObject } from '../model/json.ts';
import type { WorkRecord } from '../model/records.ts';
import type { Place } from '../store/place.ts';
import type { HookEvent } from './events.ts';

const SHORT_TEXT_CHARACTERS = 2000;
const KEPT_MS = 30 * 24 * 60 * 60 * 1000;
/** A hook holds the lock for milliseconds, so an older one was left by a hook that was killed. */
const STALE_LOCK_MS = 3000;
const LOCK_POLL_MS = 10;

/** In place of a version: what the conversation has is known to be out of date, whatever it writes next. */
export const OUTDATED = '';

/** Enough to find a record again after its file was renamed or its id was healed. */
export interface Identity {
  readonly key: string;
  readonly id: string;
  readonly uid?: string | undefined;
}

export interface Delivered extends Identity {
  readonly title: string;
  version: string;
}

export interface Watched extends Identity {
  /** A version for each part of the task, such as its status or a section. */
  parts: Record<string, string>;
}

/** What one conversation has been told. Plain JSON. */
export interface Memory {
  decisions: Delivered[];
  /** The current task and its parent. */
  tasks: Watched[];
  /** Marks of what is said or done once: a routine, a warning, a `read-first` refusal. */
  once: string[];
  /** The task that this conversation itself activated. */
  activated?: Identity | undefined;
  /** The ids of the always-on decisions at the last look, also those that the briefing had no room for. */
  alwaysOn?: string[];
  owesBriefing?: boolean;
  /** How much of the client's transcript has been searched for a compaction. */
  transcriptBytes?: number | undefined;
}

export function emptyMemory(): Memory {
  return { decisions: [], tasks: [], once: [] };
}

/** After a compaction the agent has only a summary. The task that it activated is still its task. */
export function forgetDeliveries(memory: Memory): void {
  Object.assign(memory, emptyMemory(), { owesBriefing: true });
}

/** A hash of a text, for the memory. Most texts are short, and for those the hook need not load Node's crypto module. */
export function fingerprint(text: string): string {
  return text.length <= SHORT_TEXT_CHARACTERS ? hashName(text) : hashBytes(text);
}

export function identityOf({ key, id, uid }: WorkRecord): Identity {
  return { key, id, uid };
}

export function findAgain(graph: Graph, { key, id, uid }: Identity): WorkRecord | undefined {
  const twins = graph.withId(id).filter((record) => record.uid === uid || !record.uid || !uid);
  return twins.find((record) => record.key === key) ?? twins[0] ?? (uid ? graph.findByUid(uid) : undefined);
}

/** One conversation's memory, in the user's folder. Nothing here throws: without it, a hook only repeats itself. */
export class MemoryFile {
  readonly #path: string | undefined;

  /** A session id is hashed, so that no id can name a path. With no id there is nothing to remember by. */
  constructor(place: Place, { client, session, subagent }: HookEvent) {
    const name = fingerprint(JSON.stringify([place.root, session, subagent]));
    this.#path = session && join(place.home, 'conversations', `${client.name}-${name}.json`);
  }

  /** Returns nothing for a file that is missing or damaged. */
  read(): Memory | undefined {
    const saved = asObject(this.#use((path) => readFileSync(path, 'utf8')));
    return isMemory(saved) ? saved : undefined;
  }

  write(memory: Memory): void {
    this.#use((path) => {
      const temporary = `${path}.${process.pid}.tmp`;
      writeFileSync(temporary, JSON.stringify(memory), { mode: 0o600 });
      renameSync(temporary, path);
    });
  }

  /**
   * Clients run the hooks of parallel tool calls at once, and each must see what the others delivered. Where no lock
   * can be written, no memory can be either, and `work` is told so.
   */
  async locked(work: (canRemember: boolean) => Promise<void>): Promise<void> {
    let isLocked = this.#use(tryLock);
    for (; isLocked === false; isLocked = this.#use(tryLock)) {
      await new Promise((resolve) => setTimeout(resolve, LOCK_POLL_MS));
    }
    try {
      await work(isLocked === true);
    } finally {
      this.#use((path) => rmSync(`${path}.lock`, { force: true }));
    }
  }

  /** Removes the files of conversations that have been idle for a month. */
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

function isMemory(value: object): value is Memory {
  const { decisions, tasks, once } = asObject(value);
  return [decisions, tasks, once].every((list) => Array.isArray(list) && list.every(Boolean));
}

/** False means "try again". It throws where no lock can be made at all. */
function tryLock(path: string): boolean {
  const lock = `${path}.lock`;
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  try {
    // With content, so that a full disk shows here.
    writeFileSync(lock, 'locked', { flag: 'wx' });
    return true;
  } catch (error) {
    if (systemCode(error) !== 'EEXIST') throw error;
    const made = lstatSync(lock, { throwIfNoEntry: false })?.mtimeMs ?? Date.now();
    if (Math.abs(Date.now() - made) > STALE_LOCK_MS) rmSync(lock, { force: true });
    return false;
  }
}
