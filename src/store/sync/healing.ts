import { bare, compareIds, parentId } from '../../model/ids.ts';
import type { WorkRecord } from '../../model/records.ts';
import type { Claim } from '../hosts/claims.ts';
import { type Snapshot, versionName } from '../write/history.ts';
import type { LockedStore } from '../write/locked-store.ts';
import { rewriteRecord } from '../write/record-files.ts';
import { separateCopy } from './copies.ts';
import { actsFor, diagnose, type HealingStep } from './diagnosis.ts';
import { moveRecord } from './move.ts';
import {
  describeUnpinned,
  hasStaleReferenceOfOurs,
  staleReferences,
  withCurrentReferences,
} from './stale-references.ts';
import { type SyncNotice, type SyncState, syncStateOf, titleOf } from './state.ts';

const MAX_TOLD_ONE_BY_ONE = 5;

/** One round of healing, under the lock. By itself a host acts on its own records; a repair acts on every host's. */
export class Healing {
  readonly #store: LockedStore;
  readonly #state: SyncState;
  readonly #isRepair: boolean;
  readonly #due = new Set<string>();
  readonly #touched = new Set<string>();
  readonly #moves: { from: WorkRecord; to: WorkRecord; cause: string }[] = [];
  readonly #restored: string[] = [];
  readonly #notices: SyncNotice[] = [];

  constructor(store: LockedStore, { isRepair = false } = {}) {
    this.#store = store;
    this.#state = syncStateOf(store.workgraph, store.scope);
    this.#isRepair = isRepair;
  }

  /** Moves a record now. Its turns and the references to it follow in `run`. */
  move(record: WorkRecord, source: Snapshot, cause: string): WorkRecord {
    const moved = moveRecord(this.#store, this.#state, record, source);
    this.#moves.push({ from: record, to: moved, cause });
    this.#touched.add(moved.key);
    for (const id of this.#state.claims.ids(`${record.id}.`)) this.#due.add(id);
    for (const { source } of this.#store.workgraph.graph.edgesTo(moved)) this.#touched.add(source.key);
    return moved;
  }

  /** Heals these ids and whatever follows from them, and repairs copied uids and stale references in these files. */
  run(ids: Iterable<string>, keys: Iterable<string> = []): SyncNotice[] {
    for (const id of ids) this.#due.add(id);
    for (const key of keys) this.#touched.add(key);
    while (this.#due.size > 0) {
      // Parents come first in this order, because a turn moves if its parent does.
      const batch = [...this.#due].sort(compareIds);
      for (const id of batch) if (this.#due.delete(id)) this.#heal(id);
    }
    // This comes last, turns before parents, because the other host reads it as "the old files are gone".
    for (const { from, to } of this.#moves.toReversed()) if (from.uid) this.#store.claim(from, ['moved', bare(to.id)]);
    for (const key of this.#touched) {
      this.#separateCopy(key);
      this.#rewriteReferences(key);
    }
    return [...this.#describeMoves(), ...describeRestored(this.#restored), ...this.#notices];
  }

  #heal(id: string): void {
    const isOurs = (claim: Claim): boolean =>
      actsFor(this.#state, claim, this.#isRepair) &&
      !this.#moves.some(({ from }) => from.id === claim.id && from.uid === claim.uid);
    const steps = diagnose(this.#state, id, isOurs).filter(({ action }) => action !== 'wait');
    for (const step of steps) this.#take(step);
  }

  #take(step: HealingStep): void {
    const store = this.#store;
    if (step.action === 'release') store.claim(step.claim, ['removed']);
    if (step.action === 'drop-log') store.delete(step.task, step.file);
    if (step.action === 'put-back') this.#putBack(step.record, step.files);
    if (step.action !== 'move' && step.action !== 'drop') return;
    // The step was judged from these very bytes. If a sync has changed them, the id is judged again.
    const file = (step.action === 'move' && step.kept) || store.findUnchanged(step.record);
    if (!file) this.#due.add(step.record.id);
    else if (step.action === 'move') this.move(step.record, file, step.cause);
    else this.#drop(step.record, file, step.moved);
  }

  #putBack(record: WorkRecord, files: readonly Snapshot[]): void {
    for (const file of files.filter((each) => this.#store.create(record, each))) {
      this.#restored.push(file.key === record.key ? `${record.id} ${titleOf(record)}` : file.key);
      this.#touched.add(record.key);
    }
  }

  #drop(leftover: WorkRecord, file: Snapshot, moved: WorkRecord): void {
    if (!this.#store.delete(leftover, file)) return;
    this.#due.add(leftover.id);
    for (const id of this.#state.claims.ids(`${leftover.id}.`)) this.#due.add(id);
    const isMovedVersion = this.#state.history.ofRecord(leftover).every(({ hash }) => hash === leftover.hash);
    if (isMovedVersion) return;
    const text =
      `${titleOf(moved)} has moved from ${leftover.id} to ${moved.id}, perhaps without an edit made at its old id. ` +
      `\`ctxstore history ${moved.id} ${versionName(leftover.hash)}\` shows that version.`;
    this.#notices.push({ text });
  }

  #separateCopy(key: string): void {
    const record = this.#store.workgraph.graph.atKey(key);
    const notice = record?.scope === this.#store.scope ? separateCopy(this.#store, this.#state, record) : undefined;
    if (notice) this.#notices.push(notice);
  }

  #rewriteReferences(key: string): void {
    const { graph } = this.#store.workgraph;
    const record = graph.atKey(key);
    if (record?.scope !== this.#store.scope) return;
    const isDue = this.#isRepair
      ? staleReferences(graph, record).size > 0
      : hasStaleReferenceOfOurs(this.#state, record);
    if (!isDue || !this.#store.findUnchanged(record)) return;
    rewriteRecord(this.#store, record, (text, current) => withCurrentReferences(graph, text, current));
  }

  /** One sentence for a task and the turns that went with it. */
  #describeMoves(): SyncNotice[] {
    const hasMoved = (id: string | undefined): boolean => this.#moves.some(({ from }) => from.id === id);
    const moves = this.#moves.filter(
      ({ from, to }) => !hasMoved(parentId(from.id)) || parentId(from.id) === parentId(to.id),
    );
    if (moves.length > MAX_TOLD_ONE_BY_ONE) {
      const list = moves.map(({ from, to }) => `${from.id} is now ${to.id}`).join(', ');
      return [{ text: `Another host issued the same ids, so ${moves.length} records have new ones: ${list}.` }];
    }
    return moves.map(({ from, to, cause }) => {
      const turns = this.#moves.some((move) => parentId(move.to.id) === to.id) ? ', with its turns' : '';
      const unpinned = describeUnpinned(this.#store.workgraph.graph, from.id);
      return { text: `${from.id} ${titleOf(from)} is now ${to.id}${turns}: ${cause}.${unpinned}` };
    });
  }
}

/** Gives a record the next free id because a person asked, with its turns and the references to it. */
export function moveNow(store: LockedStore, record: WorkRecord, source: Snapshot, cause: string): WorkRecord {
  const healing = new Healing(store, { isRepair: true });
  const moved = healing.move(record, source, cause);
  healing.run([]);
  return store.workgraph.graph.atKey(moved.key) ?? moved;
}

function describeRestored(names: readonly string[]): SyncNotice[] {
  if (names.length === 0) return [];
  const more = names.length > MAX_TOLD_ONE_BY_ONE ? ` and ${names.length - MAX_TOLD_ONE_BY_ONE} more` : '';
  const text =
    `${names.slice(0, MAX_TOLD_ONE_BY_ONE).join(', ')}${more} ${names.length === 1 ? 'is' : 'are'} back: two hosts issued ` +
    'one id, and the file had gone. If it was deleted on purpose, use `ctxstore remove`.';
  return [{ text }];
}
