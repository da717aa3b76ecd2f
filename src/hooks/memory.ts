import { lstatSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { hashBytes, hashName } from '../fs/hash.ts';
import type { Graph } from '../graph/graph.ts';
import { systemCode } from '../model/errors.ts';
import { asObject } from '../model/json.ts';
import type { WorkRecord } from '../model/records.ts';
import type { Place } from '../store/place.ts';
import type { AnsweredRequest } from '../store/usage.ts';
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
  /** Set if only this much of the body was sent. */
  sentCharacters?: number | undefined;
  /** True until a trigger has reminded the agent of a decision that came with all the others, in the index. */
  isFromIndex?: boolean;
  isTransient?: true | undefined;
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
  /** Those of the marks that were said in a reply that the client drops at a resume. */
  transientMarks?: string[] | undefined;
  /** Decisions that a reply had no room for, most urgent first. */
  owed?: Identity[] | undefined;
  /** The decisions that apply to the request that the agent is working on. */
  turn?: Identity[] | undefined;
  /** The end of the agent's last message, and when its turn ended. */
  agentMessage?: string | undefined;
  turnEndedAt?: number | undefined;
  /** Tokens spent on `Maybe:` lines since the briefing. */
  maybeTokens?: number | undefined;
  subagentTasks?: { text: string; isFork: boolean; parent: string | undefined; hasStarted: boolean }[] | undefined;
  runningSubagents?: string[] | undefined;
  /** The task that this conversation itself activated. */
  activated?: Identity | undefined;
  /** The ids of the always-on decisions at the last look, also those that the briefing had no room for. */
  alwaysOn?: string[];
  owesBriefing?: boolean;
  /** Set once the briefing has been sent. */
  briefing?: 'kept' | 'transient' | undefined;
  /** How much of the client's transcript has been searched for a compaction. */
  transcriptBytes?: number | undefined;
  /** The latest prompt. A decision that the agent then has to read by itself is a miss. */
  request?: AnsweredRequest | undefined;
  /** A rule that this turn's prompt stated, with its time and a checksum of the decisions then. */
  correction?: { text: string; time: number; decisions: number } | undefined;
}

export function emptyMemory(): Memory {
  return { decisions: [], tasks: [], once: [] };
}

/** After a compaction the agent has only a summary. The task that it activated is still its task. */
export function forgetDeliveries(memory: Memory): void {
  const forgotten = { briefing: undefined, transientMarks: undefined, owed: undefined, maybeTokens: undefined };
  Object.assign(memory, emptyMemory(), forgotten, { owesBriefing: true });
}

/** A resumed conversation has lost the replies that its client does not save. */
export function forgetTransient(memory: Memory): void {
  memory.decisions = memory.decisions.filter((entry) => !entry.isTransient);
  memory.once = memory.once.filter((mark) => !memory.transientMarks?.includes(mark));
  memory.transientMarks = undefined;
  memory.owesBriefing ||= memory.briefing !== 'kept';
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
  /** What the names of this client's files for this store start with. */
  readonly #prefix: string;

  /** A session id is hashed, so that no id can name a path. With no id there is nothing to remember by. */
  constructor(place: Place, { client, session, subagent }: HookEvent) {
    this.#prefix = `${client.name}-${hashName(place.root)}`;
    const name = fingerprint(JSON.stringify([session, subagent]));
    this.#path = session && join(place.home, 'conversations', `${this.#prefix}${name}.json`);
  }

  /** Returns nothing for a file that is missing or damaged. */
  read(): Memory | undefined {
    return this.#use(readMemory);
  }

  /** The memories of this client's other conversations in this store that have changed since `time`. */
  readOthers(time: number): Memory[] {
    return this.#neighbours()
      .filter((path) => basename(path).startsWith(this.#prefix) && path.endsWith('.json'))
      .flatMap((path) => this.#use(() => (statSync(path).mtimeMs >= time ? readMemory(path) : undefined)) ?? []);
  }

  async update(change: (memory: Memory) => void): Promise<void> {
    await this.locked(async () => {
      const memory = this.read() ?? emptyMemory();
      change(memory);
      this.write(memory);
    });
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
    for (const path of this.#neighbours())
      this.#use(() => Date.now() - statSync(path).mtimeMs > KEPT_MS && rmSync(path));
  }

  #neighbours(): string[] {
    return this.#use((path) => readdirSync(dirname(path)).map((name) => join(dirname(path), name))) ?? [];
  }

  #use<Result>(use: (path: string) => Result): Result | undefined {
    try {
      return this.#path ? use(this.#path) : undefined;
    } catch {
      return undefined;
    }
  }
}

function readMemory(path: string): Memory | undefined {
  const saved = asObject(readFileSync(path, 'utf8'));
  return isMemory(saved) ? saved : undefined;
}

/** A file of another shape, from a disk fault or another version, must not make a hook fail and let a guard pass. */
function isMemory(value: object): value is Memory {
  type Check = (value: unknown) => boolean;
  const isText: Check = (each) => typeof each === 'string';
  const isNumber: Check = (each) => typeof each === 'number';
  const optional =
    (check: Check): Check =>
    (each) =>
      each === undefined || check(each);
  const listOf =
    (check: Check): Check =>
    (each) =>
      Array.isArray(each) && each.every(check);
  const shape =
    (checks: Record<string, Check>): Check =>
    (each) =>
      typeof each === 'object' && Object.entries(checks).every(([key, check]) => check(asObject(each)[key]));
  const identity = { key: isText, id: isText, uid: optional(isText) };
  return shape({
    decisions: listOf(shape({ ...identity, title: isText, version: isText, sentCharacters: optional(isNumber) })),
    tasks: listOf(shape({ ...identity, parts: (parts) => typeof parts === 'object' && parts !== null })),
    once: listOf(isText),
    transientMarks: optional(listOf(isText)),
    owed: optional(listOf(shape(identity))),
    turn: optional(listOf(shape(identity))),
    agentMessage: optional(isText),
    subagentTasks: optional(listOf(shape({ text: isText }))),
    runningSubagents: optional(listOf(isText)),
    activated: optional(shape(identity)),
    alwaysOn: optional(listOf(isText)),
    transcriptBytes: optional(isNumber),
    request: optional(shape({ text: isText, brought: listOf(isText) })),
    correction: optional(shape({ text: isText, time: isNumber, decisions: isNumber })),
  })(value);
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
