import { decode, encode } from '../../markdown/encoding.ts';
import { compareIds, scopeOf } from '../../model/ids.ts';
import { roleOf } from '../../model/layout.ts';
import type { WorkRecord } from '../../model/records.ts';
import type { Snapshot } from '../write/history.ts';
import type { LockedStore } from '../write/locked-store.ts';
import { findRecordIn } from '../write/record-files.ts';
import { findSides, unionOf } from './conflict-markers.ts';
import { Healing } from './healing.ts';
import { relocated } from './move.ts';
import { quietly } from './notes.ts';
import { compareRights, describeMove } from './repair-ids.ts';
import { withCurrentReferences } from './stale-references.ts';
import type { RepairPlan, SyncState } from './view.ts';

interface ConflictSide {
  readonly record: WorkRecord;
  readonly file: Snapshot;
}

/** Git's conflicts that need no judgement. One record edited on both branches is left to a person. */
export function planMergeConflicts(view: SyncState): RepairPlan[] {
  const { workgraph, scope } = view;
  const lists = (['claims', 'log', 'vocabulary'] as const).flatMap((role) => workgraph.files(role));
  // The shared vocabulary is a person's own file, whose lines may have been changed and not only added.
  const perHost = lists.filter(({ key }) => scopeOf(key) === scope && !/(?:^|:)vocabulary\.md$/i.test(key));
  const broken = workgraph.files('record').filter(({ key }) => scopeOf(key) === scope && !workgraph.graph.atKey(key));
  return [
    ...perHost.flatMap(({ key }) => planUnion(view, key) ?? []),
    ...broken.toSorted((a, b) => compareIds(a.id, b.id)).flatMap(({ key }) => planSplit(view, key) ?? []),
  ];
}

/** A sync tool's copy that holds nothing of its own any more. */
export function planConflictCopies(view: SyncState): RepairPlan[] {
  const copies = view.workgraph.files('conflict-copy').filter(({ key }) => scopeOf(key) === view.scope);
  return copies.flatMap(({ key, original }) => {
    const twin = findTwin(view, key, original);
    if (twin === undefined) return [];
    return {
      description: `Remove the conflict copy ${key}: ${twin} holds the same.`,
      apply(store) {
        const file = store.find(key);
        if (file && findTwin(view, key, original) !== undefined) store.delete({ id: key }, file);
      },
    };
  });
}

function planUnion(view: SyncState, key: string): RepairPlan | undefined {
  if (!findConflict(view, key)) return undefined;
  return {
    description: `Keep both sides of the conflict in ${key}, whose entries have no order.`,
    apply(store) {
      const conflict = findConflict(view, key);
      if (conflict) store.replace({ id: key }, conflict.file, conflict.withText(unionOf(conflict.sides)));
    },
  };
}

function planSplit(view: SyncState, key: string): RepairPlan | undefined {
  const two = findTwoRecords(view, key);
  if (!two) return undefined;
  return {
    description: describeMove(view, two.mover.record, `two branches each made ${key}`),
    apply: (store) => split(store, view, key),
  };
}

function split(store: LockedStore, view: SyncState, key: string): void {
  const two = findTwoRecords(view, key);
  if (!two) return;
  const { merged, keeper, mover } = two;
  const healing = new Healing(store, { isRepair: true });
  healing.move(mover.record, mover.file, 'two branches made it');
  store.replace(keeper.record, merged, keeper.file);
  healing.run([keeper.record.id], [key]);
}

function findTwoRecords(
  view: SyncState,
  key: string,
): { merged: Snapshot; keeper: ConflictSide; mover: ConflictSide } | undefined {
  const conflict = findConflict(view, key);
  const sides = (conflict?.sides.map(conflict.withText) ?? []).flatMap((file) => {
    const record = findRecordIn(file);
    return record?.uid === undefined ? [] : { record, file };
  });
  const [keeper, mover] = sides.sort((a, b) => compareRights(view, a.record, b.record));
  if (!conflict || !keeper || !mover || keeper.record.uid === mover.record.uid) return undefined;
  return { merged: conflict.file, keeper, mover };
}

function findConflict(
  { workgraph }: SyncState,
  key: string,
): { file: Snapshot; sides: [string, string]; withText: (text: string) => Snapshot } | undefined {
  return quietly(() => {
    const bytes = workgraph.bytes(key);
    const { text, encoding } = decode(bytes);
    const sides = findSides(text);
    return sides && { file: { key, bytes }, sides, withText: (side) => ({ key, bytes: encode(side, encoding) }) };
  });
}

/** The file with the copy's content: its original, or its record under the new id that healing gave it. */
function findTwin({ workgraph }: SyncState, key: string, original: string): string | undefined {
  return quietly(() => {
    const copy = { key: original, bytes: workgraph.bytes(key) };
    const record = roleOf(original).role === 'record' ? findRecordIn(copy) : undefined;
    const moved = record?.uid === undefined ? undefined : workgraph.graph.findByUid(record.uid);
    if (!record || !moved || moved.id === record.id) {
      return Buffer.compare(copy.bytes, workgraph.bytes(original)) === 0 ? original : undefined;
    }
    const healed = withCurrentReferences(workgraph.graph, decode(relocated(copy, record, moved).bytes).text, record);
    return healed === workgraph.text(moved.key) ? moved.key : undefined;
  });
}
