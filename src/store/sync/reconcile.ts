import { quietly } from '../../fs/disk.ts';
import { hashName } from '../../fs/hash.ts';
import { toStoreError } from '../../model/errors.ts';
import { type Scope, scopeOf } from '../../model/ids.ts';
import { roleOf } from '../../model/layout.ts';
import type { WorkRecord } from '../../model/records.ts';
import { hostName } from '../host.ts';
import type { Claim } from '../hosts/claims.ts';
import { isFolder, storeFolder } from '../place.ts';
import type { Workgraph } from '../workgraph.ts';
import { withLockedStore } from '../write/locked-store.ts';
import { BackupTracker } from './backup-tracker.ts';
import { findOriginal } from './copies.ts';
import { actsFor, diagnose } from './diagnosis.ts';
import { findIncompleteRemoval, findRivalSuccessors, findSharedHostName } from './disagreements.ts';
import { type Fork, findForks } from './forks.ts';
import { HandEdits } from './hand-edits.ts';
import { Healing } from './healing.ts';
import { hasStaleReferenceOfOurs } from './stale-references.ts';
import { type SyncNotice, type SyncState, syncStateOf } from './state.ts';

/** Healing one id can make another due, as when a turn waited for its parent. It always ends long before this. */
const MAX_ROUNDS = 8;

/** Catches up with what syncs and hand edits have done to both stores. Keep one for as long as its workgraph. */
export class Reconciler {
  readonly #stores: StoreReconciler[];

  constructor(workgraph: Workgraph) {
    this.#stores = [new StoreReconciler(workgraph, 'project'), new StoreReconciler(workgraph, 'global')];
  }

  /**
   * Heals ids that two hosts issued, restores what was overwritten and notices forks. Returns sentences for the agent,
   * each said once. Call it after a refresh and outside any writer. It never throws, and its cost follows what changed.
   */
  async run(): Promise<string[]> {
    const sentences: string[] = [];
    for (const store of this.#stores) sentences.push(...(await store.run()));
    return sentences;
  }

  /** Brings the backups up to date, and changes nothing in the stores. It never throws. */
  backUp(): void {
    for (const store of this.#stores) quietly(() => store.backUp());
  }
}

class StoreReconciler {
  readonly #workgraph: Workgraph;
  readonly #scope: Scope;
  #state: SyncState | undefined;
  /** Since the last run: the files that changed, and the ids that they or a new claim are about. */
  readonly #keys = new Set<string>();
  readonly #ids = new Set<string>();
  /** Ids whose healing waits for another host, and is looked at again whenever anything changes. */
  #waiting = new Set<string>();
  readonly #tracker = new BackupTracker();
  #isFollowing = false;
  /** Until a file of the store changes, a run that went well has nothing to add. */
  #isCaughtUp = false;
  #lastFailure = '';

  constructor(workgraph: Workgraph, scope: Scope) {
    this.#workgraph = workgraph;
    this.#scope = scope;
  }

  async run(): Promise<string[]> {
    if (this.#isCaughtUp || !isFolder(storeFolder(this.#workgraph.place, this.#scope))) return [];
    const notices: SyncNotice[] = [];
    try {
      this.#isCaughtUp = true;
      await this.#catchUp(notices);
      this.#lastFailure = '';
    } catch (thrown) {
      this.#isCaughtUp = false;
      const { message, next } = toStoreError(thrown);
      if (message !== this.#lastFailure)
        notices.push({ text: `What a sync left could not be healed. ${message} ${next}` });
      this.#lastFailure = message;
    }
    return notices.filter(({ once }) => once === undefined || this.#state?.notes.add(once)).map(({ text }) => text);
  }

  async #catchUp(notices: SyncNotice[]): Promise<void> {
    this.#workgraph.claims();
    const state = this.#currentState();
    this.backUp({ isAfterWrite: false });
    const isFirst = !this.#isFollowing;
    let records = !isFirst ? this.#takeChanged() : this.#startFollowing(state);
    const ids = [...this.#ids];
    const successors = isFirst ? this.#workgraph.graph.records() : records;
    // Forks are looked for first, because healing's own writes would hide them.
    const forks = findForks(state);
    notices.push(...forks);
    await this.#recordLosses(state, forks);
    for (let round = 0; round < MAX_ROUNDS && (await this.#heal(state, records, notices)); round++) {
      this.backUp();
      records = this.#takeChanged();
    }
    await new HandEdits(state).announce();
    const hasFork = (id: string): boolean => forks.some(({ record }) => record.id === id);
    const problems = [
      ...this.#tracker.goneRecords(state),
      ...ids.flatMap((id) => (hasFork(id) ? [] : (findIncompleteRemoval(state, id) ?? []))),
      ...findRivalSuccessors(state, successors),
      ...findSharedHostName(state),
    ];
    notices.push(
      ...this.#tracker.describeMassLoss(state),
      ...problems.map(({ message }) => ({ text: message, once: hashName(message) })),
    );
  }

  backUp({ isAfterWrite = true } = {}): void {
    if (isFolder(storeFolder(this.#workgraph.place, this.#scope)))
      this.#tracker.update(this.#currentState(), isAfterWrite);
  }

  /** `init --host` can rename the host while a server runs. */
  #currentState(): SyncState {
    if (this.#state?.host !== hostName(this.#workgraph.place)) this.#state = syncStateOf(this.#workgraph, this.#scope);
    return this.#state;
  }

  #startFollowing(state: SyncState): WorkRecord[] {
    this.#isFollowing = true;
    const note = (id: string): unknown => scopeOf(id) === this.#scope && this.#ids.add(id);
    const { graph } = this.#workgraph;
    // Nearly every claim is the only one on its id and has its record there, and so needs no closer look.
    state.claims.follow((claim) => {
      if (!state.claims.isAlone(claim) || graph.findByUid(claim.uid ?? '')?.id !== claim.id) note(claim.id);
    });
    this.#workgraph.onChange(({ key, before }) => {
      this.#isCaughtUp = false;
      // Until a moved record's old file goes, the pins to it still lead there.
      const survivor = before?.uid === undefined ? undefined : graph.findByUid(before.uid);
      if (survivor?.scope === this.#scope) this.#keys.add(survivor.key);
      const file = roleOf(key);
      if ('task' in file) note(file.task);
      if (file.role === 'record' && note(file.id)) this.#keys.add(key);
    });
    const records = [...this.#workgraph.graph.records()].filter(({ scope }) => scope === this.#scope);
    return [...this.#aroundMoves(records), ...records.filter((record) => findOriginal(state, record))];
  }

  /** The records that changed, and those that refer to one that has moved. */
  #takeChanged(): WorkRecord[] {
    const changed = [...this.#keys].flatMap((key) => this.#workgraph.graph.atKey(key) ?? []);
    this.#keys.clear();
    return [...changed, ...this.#aroundMoves(changed)];
  }

  /** Notes the ids that these records' moves may have left something at, and gives the records that refer to them. */
  #aroundMoves(records: readonly WorkRecord[]): WorkRecord[] {
    const moved = records.filter(({ formerly }) => formerly.length > 0);
    const edges = moved.flatMap((record) => this.#workgraph.graph.edgesTo(record));
    const referrers = edges.map(({ source }) => source).filter(({ scope }) => scope === this.#scope);
    for (const id of [...moved.flatMap(({ formerly }) => formerly), ...referrers.map(({ id }) => id)])
      this.#ids.add(id);
    return referrers;
  }

  /** True if it changed the store. The lock is taken only when there is something to do. */
  async #heal(state: SyncState, records: readonly WorkRecord[], notices: SyncNotice[]): Promise<boolean> {
    const isOurs = (claim: Claim): boolean => actsFor(state, claim, false);
    const [due, waiting]: [string[], Set<string>] = [[], new Set()];
    for (const id of this.#waiting) this.#ids.add(id);
    for (const id of this.#ids) {
      for (const step of diagnose(state, id, isOurs)) {
        waiting.add(id);
        if (step.action !== 'wait') due.push(id);
        else if (step.notice) notices.push(step.notice);
      }
    }
    this.#ids.clear();
    this.#waiting = waiting;
    const flawed = records.filter((record) => findOriginal(state, record) || hasStaleReferenceOfOurs(state, record));
    const keys = flawed.map(({ key }) => key);
    if (due.length + keys.length === 0) return false;
    notices.push(
      ...(await withLockedStore(this.#workgraph, this.#scope, (store) => new Healing(store).run(due, keys))),
    );
    return true;
  }

  /** Protects each replaced version from pruning, and tells the other hosts that the fork is no longer open. */
  async #recordLosses({ history }: SyncState, forks: readonly Fork[]): Promise<void> {
    for (const { record, replaced } of forks) {
      if (!replaced) continue;
      history.markLost(replaced);
      const entry = { id: record.id, uid: record.uid, words: ['lost', replaced.hash, record.hash] };
      await withLockedStore(this.#workgraph, this.#scope, (store) => store.announce(entry));
    }
  }
}
