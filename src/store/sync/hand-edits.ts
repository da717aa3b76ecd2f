import type { WorkRecord } from '../../model/records.ts';
import { formatEntry, isShared, parseEntries } from '../hosts/entries.ts';
import { nowKey } from '../hosts/now.ts';
import { wasShared } from '../place.ts';
import { LocalList } from '../write/local-state.ts';
import { withLockedStore } from '../write/locked-store.ts';
import type { BackupEntry } from './backup.ts';
import type { SyncState } from './state.ts';
import { readVersionGraphs } from './version-graph.ts';

/** More changes than this at once come from a git checkout or a late sync, and are not hand edits. */
const MAX_AT_ONCE = 20;

export class HandEdits {
  readonly #state: SyncState;
  /** `doctor` sees changes too, but must not write to the store, so they wait here for the next call. */
  readonly #pending: LocalList;

  constructor(state: SyncState) {
    this.#state = state;
    this.#pending = new LocalList(state.workgraph.place, state.scope, 'hand-edits');
  }

  note(changes: readonly { old: BackupEntry; record: WorkRecord }[]): void {
    const { workgraph, history, scope } = this.#state;
    if (changes.length === 0 || changes.length > MAX_AT_ONCE) return;
    const found = changes.filter(({ record }) => history.ofRecord(record).at(-1)?.event === 'found');
    // The other host may never have written, and then only the sync's own files show that it exists.
    const hasOtherHost = (): boolean =>
      isShared(workgraph.place, scope) || (scope === 'project' && wasShared(workgraph.place));
    if (found.length === 0 || !hasOtherHost()) return;
    const graphs = readVersionGraphs(workgraph.place, scope);
    const time = new Date().toISOString();
    this.#pending.append(
      found
        .filter(({ record }) => !graphs.some((graph) => graph.mentions(record.hash)))
        .map(({ old, record: { id, uid, hash } }) =>
          formatEntry({ id, uid, time, words: ['saw', old.hash, hash] }).trimEnd(),
        ),
    );
  }

  async announce(): Promise<void> {
    const { workgraph, scope, host } = this.#state;
    const entries = parseEntries(this.#pending.read().join('\n'), nowKey(host, scope));
    if (entries.length === 0) return;
    this.#pending.replace([]);
    const written = withLockedStore(workgraph, scope, (store) => {
      for (const entry of entries) store.announce(entry, { flush: false });
    });
    // A read must work where the store cannot be written.
    await written.catch(() => undefined);
  }
}
