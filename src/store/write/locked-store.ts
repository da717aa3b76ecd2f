import { rmdirSync, rmSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { appendLines } from '../../fs/append.ts';
import { createExclusively, replaceIf, type WriteOptions, writeAtomically } from '../../fs/atomic.ts';
import { findBytes, findStats, namesIn, syncFolder } from '../../fs/disk.ts';
import { hashBytes } from '../../fs/hash.ts';
import { type Lock, withLock } from '../../fs/lock.ts';
import { parseConfig } from '../../markdown/config.ts';
import { FORMAT } from '../../model/config.ts';
import { StoreError } from '../../model/errors.ts';
import { bare, qualify, type Scope, scopeOf } from '../../model/ids.ts';
import { findOwnerId } from '../../model/layout.ts';
import { ensureHostName } from '../host.ts';
import { type Claims, isHeld } from '../hosts/claims.ts';
import type { RecordIdentity } from '../hosts/entries.ts';
import { formatEntry, type NewListEntry, readEntries } from '../hosts/entries.ts';
import { compacted, nowKey } from '../hosts/now.ts';
import { isFolder, noStoreError, storeFolder } from '../place.ts';
import type { Workgraph } from '../workgraph.ts';
import { createStore, ensureLocalFolder, insideStore } from './create-store.ts';
import { History, type Snapshot } from './history.ts';

const MAX_NOW_BYTES = 48 * 1024;

/** Locks one of the two stores, brings the workgraph up to date, and runs `work`. */
export async function withLockedStore<T>(
  workgraph: Workgraph,
  scope: Scope,
  work: (store: LockedStore) => T | Promise<T>,
): Promise<T> {
  const folder = storeFolder(workgraph.place, scope);
  if (!isFolder(folder)) {
    if (scope === 'project') throw noStoreError(workgraph.place);
    createStore(workgraph.place, scope);
  }
  return withLock(ensureLocalFolder(folder), async (lock) => {
    await workgraph.refresh();
    refuseNewerFormat(workgraph, scope);
    return work(new LockedStore(workgraph, scope, lock));
  });
}

function refuseNewerFormat(workgraph: Workgraph, scope: Scope): void {
  const file = workgraph.files('config').find(({ key }) => scopeOf(key) === 'global');
  const global = scope === 'global' && file ? parseConfig(file.key, workgraph.text(file.key)).config : undefined;
  const format = scope === 'project' ? workgraph.config.format : (global?.format ?? FORMAT);
  if (format <= FORMAT) return;
  throw new StoreError(
    'refused',
    `This store has format ${format}, and this ctxstore writes only format ${FORMAT}.`,
    'Upgrade ctxstore on this machine.',
  );
}

/**
 * The files of a store whose lock is held. Each step stays inside the store, is durable on return, reaches the
 * workgraph as a hand edit would, and first puts what it writes or takes away in the history.
 */
export class LockedStore {
  readonly workgraph: Workgraph;
  readonly scope: Scope;
  readonly host: string;
  readonly history: History;
  readonly claims: Claims;
  readonly #folder: string;
  readonly #lock: Lock;
  readonly #options: WriteOptions;

  constructor(workgraph: Workgraph, scope: Scope, lock: Lock) {
    this.workgraph = workgraph;
    this.scope = scope;
    this.host = ensureHostName(workgraph.place);
    this.history = new History(workgraph.place);
    this.claims = workgraph.claims();
    this.#folder = storeFolder(workgraph.place, scope);
    this.#lock = lock;
    this.#options = { owner: findStats(this.#folder), temporaryName: `.ctxstore-${this.host}.tmp` };
  }

  keyOf(path: string): string {
    return qualify(path, this.scope);
  }

  find(key: string): Snapshot | undefined {
    const path = this.#pathOf(key);
    const bytes = findBytes(path);
    return bytes && { key, bytes, executable: ((findStats(path)?.mode ?? 0) & 0o100) !== 0 || undefined };
  }

  /** False, with nothing changed, if the name is taken. */
  create(subject: RecordIdentity, file: Snapshot): boolean {
    const options = { ...this.#options, executable: file.executable };
    return this.#write(subject, file, (path) => createExclusively(path, file.bytes, options));
  }

  /** False, with nothing changed, if the file no longer holds `old`: someone saved it meanwhile. */
  replace(subject: RecordIdentity, old: Snapshot, file: Snapshot): boolean {
    this.history.keep(subject, 'found', old);
    const options = { ...this.#options, executable: file.executable };
    return this.#write(subject, file, (path) => replaceIf(path, file.bytes, () => this.#holds(old), options));
  }

  /** Removes a file, and the folders of a task that this leaves empty. False if it no longer holds `old`. */
  delete(subject: RecordIdentity, old: Snapshot): boolean {
    const path = this.#pathOf(old.key);
    this.history.keep(subject, 'removed', old);
    if (!this.#holds(old)) return false;
    rmSync(path);
    let folder = dirname(path);
    for (; this.#isSpent(folder, subject); folder = dirname(folder)) rmdirSync(folder);
    syncFolder(folder);
    this.workgraph.reload([old.key]);
    return true;
  }

  append(key: string, lines: string): void {
    appendLines(this.#pathOf(key), lines, this.#options);
    this.workgraph.reload([key]);
  }

  /** Adds to this host's list of ids. With no words it is a claim; see `Claim` for the others. */
  claim({ id, uid }: RecordIdentity, words: readonly string[] = [], { isNew = false } = {}): void {
    // The newest entry on a uid is the one that holds, so it must be later even if a clock is not.
    const times = (isNew ? [] : this.claims.of(uid)).map((claim) => Date.parse(claim.time) + 1 || 0);
    const time = new Date(Math.max(Date.now(), ...times)).toISOString();
    const path = this.#pathOf(this.keyOf(`hosts/${this.host}.md`));
    appendLines(path, formatEntry({ id, uid, time, words }), this.#options);
    this.claims.refresh();
  }

  /** Adds to what this host tells the others of its current work and recent writes. */
  announce(entry: Omit<NewListEntry, 'time'>, { flush = true } = {}): void {
    const key = nowKey(this.host, this.scope);
    const path = this.#pathOf(key);
    appendLines(path, formatEntry({ ...entry, time: new Date().toISOString() }), { ...this.#options, flush });
    if ((findStats(path)?.size ?? 0) < MAX_NOW_BYTES) return;
    writeAtomically(path, compacted(readEntries(this.workgraph.place, key)).map(formatEntry).join(''), this.#options);
  }

  #write(subject: RecordIdentity, file: Snapshot, put: (path: string) => boolean): boolean {
    const path = this.#pathOf(file.key);
    // The store itself is about to hold these bytes durably, so this copy can wait for the system's own flush.
    const takeBack = this.history.keep(subject, 'written', file, { flush: false });
    let isWritten = false;
    try {
      isWritten = put(path);
    } finally {
      if (!isWritten) takeBack();
    }
    this.workgraph.reload([file.key]);
    return isWritten;
  }

  /**
   * Whether this is an empty folder below the store's top ones that no other host's task needs. To a sync, removing one that
   * another host has a file in is a conflict: Unison then never delivers that file, and Mutagen brings ours back.
   */
  #isSpent(folder: string, leaving: RecordIdentity): boolean {
    if (dirname(folder).length <= this.#folder.length || namesIn(folder).length > 0) return false;
    const id = findOwnerId(this.keyOf(`${relative(this.#folder, folder)}/task.md`)) ?? '';
    return !this.claims.on(id).some((claim) => isHeld(claim) && claim.host !== this.host && claim.uid !== leaving.uid);
  }

  #holds({ key, bytes }: Snapshot): boolean {
    const current = findBytes(join(this.#folder, bare(key)));
    return current !== undefined && hashBytes(current) === hashBytes(bytes);
  }

  #pathOf(key: string): string {
    if (scopeOf(key) !== this.scope)
      throw new Error(`${key} is not in the ${this.scope} store, which is the one locked`);
    this.#lock.touch();
    return insideStore(this.#folder, bare(key));
  }
}
