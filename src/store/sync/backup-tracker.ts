import { qualify, scopeOf } from '../../model/ids.ts';
import { roleOf } from '../../model/layout.ts';
import type { Problem } from '../../model/problems.ts';
import { describeProblem } from '../../model/problems.ts';
import { nowKey } from '../hosts/now.ts';
import type { BackupEntry } from './backup.ts';
import { findOverwrittenByNamesake } from './disagreements.ts';
import { HandEdits } from './hand-edits.ts';
import { acceptLosses, findLosses, goneRecordProblems, type Losses, massLossProblem } from './losses.ts';
import { adoptEarlierState } from './moved-project.ts';
import { findUnsettledRestores, settleRestores } from './rollback.ts';
import type { SyncNotice, SyncState } from './state.ts';

/** Keeps one store's backup current in a process, at a cost that follows what changed, and knows what is lost. */
export class BackupTracker {
  /** The files that changed since the last backup. Unset until the first, which looks at all. */
  #unsavedKeys: Set<string> | undefined;
  #losses: Losses | undefined;
  #toldLossCount = 0;

  /** Copies what changed, and sorts the files that are gone into removed and lost. */
  update(state: SyncState, isAfterWrite: boolean): void {
    const { workgraph, scope } = state;
    // Our own lists are written without telling the workgraph.
    if (isAfterWrite) workgraph.reload([qualify(`hosts/${state.host}.md`, scope), nowKey(state.host, scope)]);
    const keys = this.#unsavedKeys;
    this.#unsavedKeys = new Set();
    if (!keys) {
      adoptEarlierState(state);
      workgraph.onChange(({ key }) => scopeOf(key) === scope && this.#unsavedKeys?.add(key));
    }
    const isAnyGone = [...(keys ?? [])].some((key) => !workgraph.findFile(key) && state.backup.entries.has(key));
    const mayHaveReturned = (this.#losses?.lost.length ?? 0) > 0 && keys?.size !== 0;
    const isTheirList = (key: string): boolean => roleOf(key).role === 'now' && key !== nowKey(state.host, scope);
    const isRestored = [...(keys ?? [])].some(isTheirList) && findUnsettledRestores(state).length > 0;
    if (!keys || isAnyGone || mayHaveReturned || isRestored || this.#losses?.needsRestoreAll)
      this.#reviewLosses(state, keys !== undefined);
    if (keys?.size === 0) return;
    // After a mass loss, a file that is made anew must not replace the only copy of the old one.
    const isKept = ({ key }: BackupEntry): boolean =>
      this.#losses?.needsRestoreAll === true && state.backup.entries.has(key);
    this.#save(
      state,
      state.backup.findChanged(keys).filter((entry) => !isKept(entry)),
    );
  }

  #save(state: SyncState, changed: readonly BackupEntry[]): void {
    const replaced = changed.flatMap(({ key }) => {
      const [old, record] = [state.backup.entries.get(key), state.workgraph.graph.atKey(key)];
      return old && record && old.hash !== record.hash ? { old, record } : [];
    });
    state.backup.save(changed);
    for (const { old, record } of replaced) {
      if (old.uid !== record.uid && findOverwrittenByNamesake(state, record)) state.notes.add(`namesake ${record.id}`);
    }
    new HandEdits(state).note(replaced.filter(({ old, record }) => old.uid === record.uid));
  }

  #reviewLosses(state: SyncState, mayBeStale: boolean): void {
    if (mayBeStale) state.backup.reload();
    state.workgraph.claims();
    const losses = findLosses(state);
    this.#losses = losses;
    acceptLosses(state, losses.removed);
    state.backup.drop(losses.moved);
    if (!losses.needsRestoreAll) settleRestores(state, losses.restores);
    if (!losses.needsRestoreAll) state.backup.markAsOldLosses(losses.lost);
    // The lists of claims may be lost too, and a new record must not take the id of one that can still be restored.
    else for (const { key } of losses.lost) state.workgraph.issuedIds().addFile(key);
  }

  /** Each process says it, and says it again when more has gone. */
  describeMassLoss(state: SyncState): SyncNotice[] {
    const [losses, told] = [this.#losses, this.#toldLossCount];
    this.#toldLossCount = losses?.needsRestoreAll ? losses.lost.length + losses.rolledBack.length : 0;
    return losses && this.#toldLossCount > told ? [{ text: describeProblem(massLossProblem(state, losses)) }] : [];
  }

  goneRecords(state: SyncState): Problem[] {
    return this.#losses ? goneRecordProblems(state, this.#losses) : [];
  }
}
