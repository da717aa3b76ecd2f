import { inIdOrder } from '../../graph/graph.ts';
import { setKeys } from '../../markdown/set-keys.ts';
import { compareIds, compareText, isNumberedDecisionId, isTaskId, scopeOf } from '../../model/ids.ts';
import type { WorkRecord } from '../../model/records.ts';
import { isHeld } from '../hosts/claims.ts';
import { getFile, rewriteRecord } from '../write/record-files.ts';
import { actsFor, diagnose, findLastVersion, findMovedParent, type HealingStep } from './diagnosis.ts';
import { findOverwrittenByNamesake, namesakeOccupants } from './disagreements.ts';
import { Healing, moveNow } from './healing.ts';
import { describeUnpinned, staleReferences } from './stale-references.ts';
import { type RepairPlan, type SyncState, titleOf } from './state.ts';

/** What the records' own hosts would do, for when they are not there to do it, as after a git merge. */
export function planHealing(state: SyncState): RepairPlan[] {
  const ids = [...state.claims.ids()].filter((id) => scopeOf(id) === state.scope).sort(compareIds);
  return ids.flatMap((id) =>
    dueSteps(state, id).map((step) => ({
      description: describeStep(state, step),
      apply: (store) => void new Healing(store, { isRepair: true }).run([id]),
    })),
  );
}

/** Two files with one id that no pair of claims explains: one was made by hand, or a list of claims is missing. */
export function planSharedIds(state: SyncState): RepairPlan[] {
  const { graph } = state.workgraph;
  return recordsOf(state).flatMap((record) => {
    const holders = graph.withId(record.id);
    if (holders.length < 2 || dueSteps(state, record.id).length > 0) return [];
    const [keeper] = holders.toSorted((a, b) => compareRights(state, a, b));
    if (!keeper || keeper === record) return [];
    if (keeper.hash === record.hash) return planRemoval(record, keeper);
    const isAnother = record.uid === undefined ? record.title !== keeper.title : record.uid !== keeper.uid;
    if (!isAnother || !(isTaskId(record.id) || isNumberedDecisionId(record.id))) return [];
    return {
      description: describeMove(state, record, `${keeper.key} keeps ${record.id}`),
      apply(store) {
        if (graph.atKey(record.key)?.hash !== record.hash || graph.withId(record.id).length < 2) return;
        moveNow(store, record, getFile(store, record), 'another file has its id');
      },
    };
  });
}

/** A file rewritten without its uid leaves every pin to it dangling. The same title shows it to be the same record. */
export function planLostUids(state: SyncState): RepairPlan[] {
  const { graph } = state.workgraph;
  return recordsOf(state).flatMap((record) => {
    const [claim, rival] = record.uid === undefined ? state.claims.on(record.id).filter(isHeld) : [];
    if (claim?.uid === undefined || rival || graph.findByUid(claim.uid) || graph.withId(record.id).length > 1)
      return [];
    if (findLastVersion(state, claim)?.record.title !== record.title) return [];
    return {
      description: `Put back the uid that ${record.key} has lost.`,
      apply: (store) => void rewriteRecord(store, record, (text, { uid }) => setKeys(text, { uid: uid ?? claim.uid })),
    };
  });
}

export function planOverwritten(state: SyncState): RepairPlan[] {
  return namesakeOccupants(state).flatMap((occupant) => {
    const lost = findOverwrittenByNamesake(state, occupant);
    if (!lost) return [];
    return {
      description: `Bring back ${titleOf(lost.record)} under a new id: a machine with this host's name overwrote it at ${occupant.id}.`,
      apply(store) {
        if (findOverwrittenByNamesake(state, occupant))
          moveNow(store, lost.record, lost.kept, 'it had been overwritten');
      },
    };
  });
}

export function planStaleReferences(state: SyncState): RepairPlan[] {
  return recordsOf(state).flatMap((record) => {
    const renames = [...staleReferences(state.workgraph.graph, record)].map(([old, id]) => `${old} to ${id}`);
    if (renames.length === 0) return [];
    return {
      description: `In ${record.key}, change ${renames.join(' and ')}: its pin shows which record it means.`,
      apply: (store) => void new Healing(store, { isRepair: true }).run([], [record.key]),
    };
  });
}

/**
 * Negative if `a` has the better right to an id that both have. A turn whose parent has left has the least. Next, a
 * record with no uid stays, because no pin could follow it; then the earlier claim, and the lower uid. Last comes
 * the shorter name, since a copy's is made by adding to its original's.
 */
export function compareRights(state: SyncState, a: WorkRecord, b: WorkRecord): number {
  const rank = (record: WorkRecord): string =>
    [
      Number(findMovedParent(state, record) !== undefined),
      Number(record.uid !== undefined),
      state.claims.find(record)?.time ?? '~',
      record.uid ?? '',
    ].join(' ');
  return compareText(rank(a), rank(b)) || a.key.length - b.key.length || compareText(a.key, b.key);
}

export function describeMove(state: SyncState, record: WorkRecord, cause: string): string {
  const unpinned = describeUnpinned(state.workgraph.graph, record.id);
  return `Move ${record.id} ${titleOf(record)} to the next free id, with what is pinned to it: ${cause}.${unpinned}`;
}

function planRemoval(copy: WorkRecord, keeper: WorkRecord): RepairPlan {
  return {
    description: `Remove ${copy.key}, which is the same as ${keeper.key}.`,
    apply(store) {
      const [file, kept] = [store.find(copy.key), store.find(keeper.key)];
      if (file && kept && Buffer.compare(file.bytes, kept.bytes) === 0) store.delete(copy, file);
    },
  };
}

function dueSteps(state: SyncState, id: string): Exclude<HealingStep, { action: 'wait' }>[] {
  return diagnose(state, id, (claim) => actsFor(state, claim, true)).filter((step) => step.action !== 'wait');
}

function describeStep(state: SyncState, step: Exclude<HealingStep, { action: 'wait' }>): string {
  if (step.action === 'move') return describeMove(state, step.record, step.cause);
  if (step.action === 'release')
    return `Release this host's claim on ${step.claim.id}, which has no file and no history here.`;
  if (step.action === 'drop-log') return `Remove ${step.file.key}, which was left behind when its task moved.`;
  if (step.action === 'drop')
    return `Remove ${step.record.key}, which was left behind by its move to ${step.moved.id}.`;
  return `Bring back ${step.files.map(({ key }) => key).join(', ')}, which a sync overwrote.`;
}

function recordsOf({ workgraph, scope }: SyncState): WorkRecord[] {
  return inIdOrder([...workgraph.graph.records()].filter((record) => record.scope === scope));
}
