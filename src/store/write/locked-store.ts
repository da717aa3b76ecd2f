import { rmdirSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { appendLines } from '../../fs/append.ts';
import { createExclusively, removeIfHolds, replaceIf, type WriteOptions, writeAtomically } from '../../fs/atomic.ts';
import { findBytes, findStats, namesIn, quietly, syncFolder } from '../../fs/disk.ts';
import { FlushBatch } from '../../fs/flush.ts';
import { hashBytes } from '../../fs/hash.ts';
import { type Lock, withLock } from '../../fs/lock.ts';
import { parseConfig } from '../../markdown/config.ts';
import { FORMAT } from '../../model/config.ts';
import { StoreError } from '../../model/errors.ts';
import { bare, qualify, type Scope, scopeOf } from '../../model/ids.ts';
import { findOwnerId } from '../../model/layout.ts';
import type { WorkRecord } from '../../model/records.ts';
import { hostName } from '../host.ts';
import { type Claims, isHeld, isRemoved } from '../hosts/claims.ts';
import type { RecordIdentity } from '../hosts/entries.ts';
import { formatEntry, isShared, type NewListEntry, readEntries } from '../hosts/entries.ts';
import { compacted, nowKey } from '../hosts/now.ts';
import { refuseIfLinked } from '../links.ts';
import { isFolder, noStoreError, storeFolder } from '../place.ts';
import type { Workgraph } from '../workgraph.ts';
import { createStore, ensureLocalFolder, insideStore } from './create-store.ts';
import { History, type Snapshot, snapshotOf } from './history.ts';

const MAX_NOW_BYTES = 48 * 1024;
/** A change that creates more files than this, such as an import, flushes the rest together at its end. */
const FLUSHED_ONE_BY_ONE = 8;

/** Locks one of the two stores, brings the workgraph up to date, and runs `work`. */
export async function withLockedStore<T>(
  workgraph: Workgraph,
  scope: Scope,
  work: (store: LockedStore) => T | Promise<T>,
): Promise<T> {
  refuseIfLinked(workgraph.place, scope);
  const folder = storeFolder(workgraph.place, scope);
  if (!isFolder(folder)) {
    if (scope === 'project') throw noStoreError(workgraph.place);
    createStore(workgraph.place, scope);
  }
  const batch = new FlushBatch();
  const result = await withLock(ensureLocalFolder(folder), async (lock) => {
    await workgraph.refresh();
    refuseNewerFormat(workgraph, scope);
    return work(new LockedStore(workgraph, scope, lock, batch));
  });
  // Other writers need not wait for this.
  batch.flush();
  return result;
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
 * The files of a store whose lock is held. Each step stays inside the store, reaches the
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
  readonly #batch: FlushBatch;
  readonly #temporaryName: string;
  readonly #owner: WriteOptions['owner'];
  #created = 0;

  constructor(workgraph: Workgraph, scope: Scope, lock: Lock, batch: FlushBatch) {
    this.workgraph = workgraph;
    this.scope = scope;
    this.host = hostName(workgraph.place);
    this.history = new History(workgraph.place);
    this.claims = workgraph.claims();
    this.#folder = storeFolder(workgraph.place, scope);
    this.#lock = lock;
    this.#batch = batch;
    this.#temporaryName = `.ctxstore-${this.host}.tmp`;
    this.#owner = findStats(this.#folder);
  }

  keyOf(path: string): string {
    return qualify(path, this.scope);
  }

  find(key: string): Snapshot | undefined {
    const path = this.#pathOf(key);
    const bytes = findBytes(path);
    return bytes && snapshotOf(key, bytes, findStats(path)?.mode);
  }

  /** The record's file, only if it still holds the very bytes that `record` was read from. Else it is read again. */
  findUnchanged(record: WorkRecord): Snapshot | undefined {
    const file = this.find(record.key);
    if (file && hashBytes(file.bytes) === record.hash) return file;
    this.workgraph.reload([record.key]);
    return undefined;
  }

  /** False, with nothing changed, if the name is taken. */
  create(subject: RecordIdentity, file: Snapshot): boolean {
    const options = { ...this.#options, executable: file.executable, mode: file.mode };
    this.#created++;
    return this.#write(subject, file, (path) => createExclusively(path, file.bytes, options));
  }

  /** Like `create`, for a copy from the backup: this host did not write it, so the history gets no entry. */
  putBack(file: Snapshot): boolean {
    this.#created++;
    const options = { ...this.#options, executable: file.executable, mode: file.mode };
    const isCreated = createExclusively(this.#pathOf(file.key), file.bytes, options);
    this.workgraph.reload([file.key]);
    return isCreated;
  }

  /** False, with nothing changed, if the file no longer holds `old`: someone saved it meanwhile. */
  replace(subject: RecordIdentity, old: Snapshot, file: Snapshot): boolean {
    this.history.keep(subject, 'found', old);
    const options = { ...this.#options, executable: file.executable, mode: file.mode };
    return this.#write(subject, file, (path) => replaceIf(path, file.bytes, () => this.#holds(old), options));
  }

  /** Removes a file, and the folders of a task that this leaves empty. False if it no longer holds `old`. */
  delete(subject: RecordIdentity, old: Snapshot): boolean {
    const path = this.#pathOf(old.key);
    // A move's new file must be on the disk before its old one goes.
    this.#batch.flush();
    const takeBack = this.history.keep(subject, 'removed', old);
    const isGone = removeIfHolds(path, old.bytes, this.#temporaryName);
    if (isGone) {
      let folder = dirname(path);
      // A sync may fill or remove the folder at any moment, and either is fine.
      for (; this.#isUnneeded(folder, subject); folder = dirname(folder)) quietly(() => rmdirSync(folder));
      syncFolder(folder);
    } else {
      takeBack();
    }
    this.workgraph.reload([old.key]);
    return isGone;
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

  get #options(): WriteOptions {
    const batch = this.#created > FLUSHED_ONE_BY_ONE ? this.#batch : undefined;
    return { owner: this.#owner, temporaryName: this.#temporaryName, batch };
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
   * Whether this is an empty folder, below the store's top ones, that no other host may be writing in. To a sync, removing
   * such a folder is a conflict: Unison then never delivers the other host's file, and Mutagen brings all of ours back.
   */
  #isUnneeded(folder: string, leaving: RecordIdentity): boolean {
    if (dirname(folder).length <= this.#folder.length || namesIn(folder).length > 0) return false;
    const claims = this.claims.on(findOwnerId(this.keyOf(`${relative(this.#folder, folder)}/task.md`)) ?? '');
    if (claims.some((claim) => isHeld(claim) && claim.host !== this.host && claim.uid !== leaving.uid)) return false;
    const isRemoval = claims.some((claim) => claim.uid === leaving.uid && isRemoved(claim));
    return !(isRemoval && isShared(this.workgraph.place, this.scope));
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
