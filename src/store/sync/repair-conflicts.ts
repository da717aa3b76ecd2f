import { quietly } from '../../fs/disk.ts';
import { decode, encode } from '../../markdown/encoding.ts';
import { compareIds, scopeOf } from '../../model/ids.ts';
import { roleOf } from '../../model/layout.ts';
import type { WorkRecord } from '../../model/records.ts';
import { isHeld } from '../hosts/claims.ts';
import type { Snapshot } from '../write/history.ts';
import type { LockedStore } from '../write/locked-store.ts';
import { findRecordIn } from '../write/record-files.ts';
import { Healing, moveNow } from './healing.ts';
import { relocated } from './move.ts';
import { compareRights, describeMove } from './repair-ids.ts';
import { withCurrentReferences } from './stale-references.ts';
import type { RepairPlan, SyncState } from './state.ts';
import { titleOf } from './state.ts';

interface MergeSide {
  readonly record: WorkRecord;
  readonly file: Snapshot;
}

/** Git's conflicts that need no judgement. One record edited on both branches is left to a person. */
export function planMergeConflicts(state: SyncState): RepairPlan[] {
  const { workgraph, scope } = state;
  const lists = (['claims', 'log', 'vocabulary'] as const).flatMap((role) => workgraph.files(role));
  const perHost = lists.filter(({ key }) => scopeOf(key) === scope && isAppendOnly(key));
  const broken = workgraph.files('record').filter(({ key }) => scopeOf(key) === scope && !workgraph.graph.atKey(key));
  return [
    ...perHost.flatMap(({ key }) => planUnion(state, key) ?? []),
    ...broken.toSorted((a, b) => compareIds(a.id, b.id)).flatMap(({ key }) => planSplit(state, key) ?? []),
  ];
}

/** A sync tool's copy that holds nothing of its own any more. */
export function planConflictCopies(state: SyncState): RepairPlan[] {
  const copies = state.workgraph.files('conflict-copy').filter(({ key }) => scopeOf(key) === state.scope);
  return copies.flatMap(({ key, original }) => {
    const twin = findTwin(state, key, original);
    if (twin === undefined) return planRescue(state, key, original) ?? planListMerge(state, key, original) ?? [];
    return {
      description: `Remove the conflict copy ${key}: ${twin} holds the same.`,
      apply(store) {
        const file = store.find(key);
        if (file && findTwin(state, key, original) !== undefined) store.delete({ id: key }, file);
      },
    };
  });
}

/** A record that is left only in a conflict copy. Its own host would restore it, but for a lost history or name. */
function planRescue(state: SyncState, key: string, original: string): RepairPlan | undefined {
  const { workgraph } = state;
  const find = (): MergeSide | undefined => {
    const file = quietly(() => ({ key: original, bytes: workgraph.bytes(key) }));
    const record = file && roleOf(original).role === 'record' ? findRecordIn(file) : undefined;
    const claim = record && state.claims.find(record);
    const isRemoved = claim !== undefined && !isHeld(claim);
    return file && record?.uid && !workgraph.graph.findByUid(record.uid) && !isRemoved ? { file, record } : undefined;
  };
  const found = find();
  if (!found) return undefined;
  return {
    description:
      `Bring back ${found.record.id} ${titleOf(found.record)} from ${key}. Its own host has not, as happens when a ` +
      "user's folder (~/.ctxstore) is lost or two machines share a host name.",
    apply(store) {
      const side = find();
      if (!side) return;
      const isFree = !workgraph.graph.find(side.record.id) && store.create(side.record, side.file);
      if (!isFree) moveNow(store, side.record, side.file, 'another record has its id');
      store.delete({ id: key }, { ...side.file, key });
    },
  };
}

/** A conflict copy of a per-host list, whose entries have no order. */
function planListMerge({ workgraph }: SyncState, key: string, original: string): RepairPlan | undefined {
  const isNow = roleOf(original).role === 'now';
  if (!(isNow || isAppendOnly(original)) || !workgraph.findFile(original)) return undefined;
  return {
    description: `Add the entries of the conflict copy ${key} to ${original}, and remove the copy.`,
    apply(store) {
      const copy = store.find(key);
      if (copy && mergeInto(store, original, copy.bytes)) store.delete({ id: key }, copy);
    },
  };
}

/** The shared vocabulary is a person's own file, whose lines may have been changed and not only added. */
export function isAppendOnly(key: string): boolean {
  return ['claims', 'log', 'vocabulary'].includes(roleOf(key).role) && !/(?:^|:)vocabulary\.md$/i.test(key);
}

/** Puts the lines of `other` that a list lacks before its own. False if the list changed meanwhile. */
export function mergeInto(store: LockedStore, key: string, other: Uint8Array): boolean {
  const file = store.find(key);
  if (!file) return false;
  const { text, encoding } = decode(file.bytes);
  const merged = unionOf([decode(other).text.replace(/(?<=[^\n])$/, '\n'), text]);
  return merged === text || store.replace({ id: key }, file, { key, bytes: encode(merged, encoding) });
}

function planUnion(state: SyncState, key: string): RepairPlan | undefined {
  if (!findConflict(state, key)) return undefined;
  return {
    description: `Keep both sides of the conflict in ${key}, whose entries have no order.`,
    apply(store) {
      const conflict = findConflict(state, key);
      if (conflict) store.replace({ id: key }, conflict.file, conflict.withText(unionOf(conflict.sides)));
    },
  };
}

function planSplit(state: SyncState, key: string): RepairPlan | undefined {
  const two = findTwoRecords(state, key);
  if (!two) return undefined;
  return {
    description: describeMove(state, two.mover.record, `two branches each made ${key}`),
    apply: (store) => split(store, state, key),
  };
}

function split(store: LockedStore, state: SyncState, key: string): void {
  const two = findTwoRecords(state, key);
  if (!two) return;
  const { merged, keeper, mover } = two;
  const healing = new Healing(store, { isRepair: true });
  healing.move(mover.record, mover.file, 'two branches made it');
  store.replace(keeper.record, merged, keeper.file);
  healing.run([keeper.record.id], [key]);
}

function findTwoRecords(
  state: SyncState,
  key: string,
): { merged: Snapshot; keeper: MergeSide; mover: MergeSide } | undefined {
  const conflict = findConflict(state, key);
  const sides = (conflict?.sides.map(conflict.withText) ?? []).flatMap((file) => {
    const record = findRecordIn(file);
    return record?.uid === undefined ? [] : { record, file };
  });
  const [keeper, mover] = sides.sort((a, b) => compareRights(state, a.record, b.record));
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

const MARKER = /^([<|=>])\1{6}(?=[ \r\n]|$)/;
/** Which markers may follow each. `>` also stands for the text outside a conflict. */
const MAY_FOLLOW: Readonly<Record<string, string>> = { '>': '<', '<': '|=', '|': '=', '=': '>' };

/** The two files that git merged into this text. Nothing, if it has no conflict or its markers are out of order. */
function findSides(text: string): [ours: string, theirs: string] | undefined {
  const sides: [string, string] = ['', ''];
  let part = '>';
  for (const line of text.split(/(?<=\n)/)) {
    const marker = MARKER.exec(line)?.[1];
    // Outside a conflict, a row of equals signs underlines a heading.
    if (marker !== undefined && !(marker === '=' && part === '>')) {
      if (!MAY_FOLLOW[part]?.includes(marker)) return undefined;
      part = marker;
      continue;
    }
    if (part === '>' || part === '<') sides[0] += line;
    if (part === '>' || part === '=') sides[1] += line;
  }
  return part === '>' && sides[0] !== text ? sides : undefined;
}

/** For a list whose order has no meaning: the lines of one side, then those that only the other has. */
function unionOf([ours, theirs]: readonly [string, string]): string {
  const known = new Set(ours.split(/(?<=\n)/));
  return (
    ours +
    theirs
      .split(/(?<=\n)/)
      .filter((line) => !known.has(line))
      .join('')
  );
}
