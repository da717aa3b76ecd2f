import { findStats } from '../../fs/disk.ts';
import { toStoreError } from '../../model/errors.ts';
import { type Scope, scopeOf } from '../../model/ids.ts';
import { roleOf } from '../../model/layout.ts';
import type { WorkRecord } from '../../model/records.ts';
import { type Claim, stampOf } from '../hosts/claims.ts';
import { hostFiles } from '../hosts/entries.ts';
import { isFolder, pathOf, storeFolder } from '../place.ts';
import type { Workgraph } from '../workgraph.ts';
import { withLockedStore } from '../write/locked-store.ts';
import { findOriginal } from './copies.ts';
import { actsFor, diagnose } from './diagnosis.ts';
import { type Fork, findForks } from './forks.ts';
import { changedSinceLastSeen, keepFoundVersions } from './found-versions.ts';
import { Healing } from './healing.ts';
import { Notes } from './notes.ts';
import { hasStaleReferenceOfOurs } from './stale-references.ts';
import { type SyncNotice, type SyncState, syncStateOf } from './view.ts';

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
}

class StoreReconciler {
  readonly #workgraph: Workgraph;
  readonly #scope: Scope;
  readonly #notes: Notes;
  /** Since the last run: the files that changed, and the ids that they or a new claim are about. */
  readonly #keys = new Set<string>();
  readonly #ids = new Set<string>();
  /** Ids whose healing waits for another host, and is looked at again whenever anything changes. */
  #waiting = new Set<string>();
  #isFollowing = false;
  #writesStamp = '';
  #lastFailure = '';

  constructor(workgraph: Workgraph, scope: Scope) {
    this.#workgraph = workgraph;
    this.#scope = scope;
    this.#notes = new Notes(workgraph.place, scope);
  }

  async run(): Promise<string[]> {
    if (!isFolder(storeFolder(this.#workgraph.place, this.#scope))) return [];
    const notices: SyncNotice[] = [];
    try {
      await this.#catchUp(notices);
      this.#lastFailure = '';
    } catch (thrown) {
      const { message, next } = toStoreError(thrown);
      if (message !== this.#lastFailure)
        notices.push({ text: `What a sync left could not be healed. ${message} ${next}` });
      this.#lastFailure = message;
    }
    return notices.filter(({ once }) => once === undefined || this.#notes.add(once)).map(({ text }) => text);
  }

  async #catchUp(notices: SyncNotice[]): Promise<void> {
    this.#workgraph.claims();
    const stamp = this.#stampOfWrites();
    const isQuiet = this.#isFollowing && this.#keys.size + this.#ids.size === 0 && stamp === this.#writesStamp;
    if (isQuiet && this.#lastFailure === '') return;
    this.#writesStamp = stamp;
    const view = syncStateOf(this.#workgraph, this.#scope, this.#notes);
    let records = this.#isFollowing ? this.#takeChanged(view) : this.#startFollowing(view);
    // Forks come before healing, whose own writes would cover their tracks.
    const forks = findForks(view);
    notices.push(...forks);
    await this.#recordLosses(view, forks);
    for (let round = 0; round < MAX_ROUNDS && (await this.#heal(view, records, notices)); round++) {
      records = this.#takeChanged(view);
    }
  }

  #startFollowing(view: SyncState): WorkRecord[] {
    this.#isFollowing = true;
    const note = (id: string): unknown => scopeOf(id) === this.#scope && this.#ids.add(id);
    const { graph } = this.#workgraph;
    // Nearly every claim is the only one on its id and has its record there, and so needs no closer look.
    view.claims.follow((claim) => {
      if (!view.claims.isAlone(claim) || graph.findByUid(claim.uid ?? '')?.id !== claim.id) note(claim.id);
    });
    this.#workgraph.onChange(({ key, before }) => {
      // Until a moved record's old file goes, the pins to it still lead there.
      const survivor = before?.uid === undefined ? undefined : graph.findByUid(before.uid);
      if (survivor?.scope === this.#scope) this.#keys.add(survivor.key);
      const file = roleOf(key);
      if (file.role === 'attachment') note(file.task);
      if (file.role === 'record' && note(file.id)) this.#keys.add(key);
    });
    const records = [...this.#workgraph.graph.records()].filter(({ scope }) => scope === this.#scope);
    keepFoundVersions(view, changedSinceLastSeen(view, records));
    return [...this.#aroundMoves(records), ...records.filter((record) => findOriginal(view, record))];
  }

  /** The records that changed, and those that refer to one that has moved. */
  #takeChanged(view: SyncState): WorkRecord[] {
    const changed = [...this.#keys].flatMap((key) => this.#workgraph.graph.atKey(key) ?? []);
    this.#keys.clear();
    keepFoundVersions(view, changed);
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
  async #heal(view: SyncState, records: readonly WorkRecord[], notices: SyncNotice[]): Promise<boolean> {
    const isOurs = (claim: Claim): boolean => actsFor(view, claim, false);
    const [due, waiting]: [string[], Set<string>] = [[], new Set()];
    for (const id of this.#waiting) this.#ids.add(id);
    for (const id of this.#ids) {
      for (const step of diagnose(view, id, isOurs)) {
        waiting.add(id);
        if (step.action !== 'wait') due.push(id);
        else if (step.notice) notices.push(step.notice);
      }
    }
    this.#ids.clear();
    this.#waiting = waiting;
    const flawed = records.filter((record) => findOriginal(view, record) || hasStaleReferenceOfOurs(view, record));
    const keys = flawed.map(({ key }) => key);
    if (due.length + keys.length === 0) return false;
    notices.push(
      ...(await withLockedStore(this.#workgraph, this.#scope, (store) => new Healing(store).run(due, keys))),
    );
    return true;
  }

  /** Shields each replaced version from pruning, and tells the other hosts that the fork is no longer open. */
  async #recordLosses({ history }: SyncState, forks: readonly Fork[]): Promise<void> {
    for (const { record, replaced } of forks) {
      if (!replaced) continue;
      history.markLost(replaced);
      const entry = { id: record.id, uid: record.uid, words: ['lost', replaced.hash, record.hash] };
      await withLockedStore(this.#workgraph, this.#scope, (store) => store.announce(entry));
    }
  }

  #stampOfWrites(): string {
    const { place } = this.#workgraph;
    const stats = hostFiles(place, this.#scope, 'now').flatMap(({ key }) => findStats(pathOf(place, key)) ?? []);
    return stats.map(stampOf).join();
  }
}
