import { inIdOrder } from '../../graph/graph.ts';
import { setKeys } from '../../markdown/set-keys.ts';
import { compareIds, compareText, isNumberedDecisionId, isTaskId, scopeOf } from '../../model/ids.ts';
import type { WorkRecord } from '../../model/records.ts';
import { isHeld } from '../hosts/claims.ts';
import { getFile, rewriteRecord } from '../write/record-files.ts';
import { actsFor, diagnose, findLastVersion, findMovedParent, type HealingStep } from './diagnosis.ts';
import { Healing } from './healing.ts';
import { describeUnpinned, staleReferences } from './stale-references.ts';
import { type RepairPlan, type SyncState, titleOf } from './view.ts';

/** What the records' own hosts would do, for when they are not there to do it, as after a git merge. */
export function planHealing(view: SyncState): RepairPlan[] {
  const ids = [...view.claims.ids()].filter((id) => scopeOf(id) === view.scope).sort(compareIds);
  return ids.flatMap((id) =>
    dueSteps(view, id).map((step) => ({
      description: describeStep(view, step),
      apply: (store) => void new Healing(store, { isRepair: true }).run([id]),
    })),
  );
}

/** Two files with one id that no pair of claims explains: one was made by hand, or a list of claims is missing. */
export function planSharedIds(view: SyncState): RepairPlan[] {
  const { graph } = view.workgraph;
  return recordsOf(view).flatMap((record) => {
    const holders = graph.withId(record.id);
    if (holders.length < 2 || dueSteps(view, record.id).length > 0) return [];
    const [keeper] = holders.toSorted((a, b) => compareRights(view, a, b));
    if (!keeper || keeper === record) return [];
    if (keeper.hash === record.hash) return planRemoval(record, keeper);
    const isAnother = record.uid === undefined ? record.title !== keeper.title : record.uid !== keeper.uid;
    if (!isAnother || !(isTaskId(record.id) || isNumberedDecisionId(record.id))) return [];
    return {
      description: describeMove(view, record, `${keeper.key} keeps ${record.id}`),
      apply(store) {
        if (graph.atKey(record.key)?.hash !== record.hash || graph.withId(record.id).length < 2) return;
        const healing = new Healing(store, { isRepair: true });
        healing.move(record, getFile(store, record), 'another file has its id');
        healing.run([]);
      },
    };
  });
}

/** A file rewritten without its uid leaves every pin to it dangling. The same title shows it to be the same record. */
export function planLostUids(view: SyncState): RepairPlan[] {
  const { graph } = view.workgraph;
  return recordsOf(view).flatMap((record) => {
    const [claim, rival] = record.uid === undefined ? view.claims.on(record.id).filter(isHeld) : [];
    if (claim?.uid === undefined || rival || graph.findByUid(claim.uid) || graph.withId(record.id).length > 1)
      return [];
    if (findLastVersion(view, claim)?.record.title !== record.title) return [];
    return {
      description: `Put back the uid that ${record.key} has lost.`,
      apply: (store) => void rewriteRecord(store, record, (text, { uid }) => setKeys(text, { uid: uid ?? claim.uid })),
    };
  });
}

export function planStaleReferences(view: SyncState): RepairPlan[] {
  return recordsOf(view).flatMap((record) => {
    const renames = [...staleReferences(view.workgraph.graph, record)].map(([old, id]) => `${old} to ${id}`);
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
export function compareRights(view: SyncState, a: WorkRecord, b: WorkRecord): number {
  const rank = (record: WorkRecord): string =>
    [
      Number(findMovedParent(view, record) !== undefined),
      Number(record.uid !== undefined),
      view.claims.find(record)?.time ?? '~',
      record.uid ?? '',
    ].join(' ');
  return compareText(rank(a), rank(b)) || a.key.length - b.key.length || compareText(a.key, b.key);
}

export function describeMove(view: SyncState, record: WorkRecord, cause: string): string {
  const unpinned = describeUnpinned(view.workgraph.graph, record.id);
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

function dueSteps(view: SyncState, id: string): Exclude<HealingStep, { action: 'wait' }>[] {
  return diagnose(view, id, (claim) => actsFor(view, claim, true)).filter((step) => step.action !== 'wait');
}

function describeStep(view: SyncState, step: Exclude<HealingStep, { action: 'wait' }>): string {
  if (step.action === 'move') return describeMove(view, step.record, step.cause);
  if (step.action === 'drop')
    return `Remove ${step.record.key}, which was left behind by its move to ${step.moved.id}.`;
  return `Bring back ${step.files.map(({ key }) => key).join(', ')}, which a sync overwrote.`;
}

function recordsOf({ workgraph, scope }: SyncState): WorkRecord[] {
  return inIdOrder([...workgraph.graph.records()].filter((record) => record.scope === scope));
}
