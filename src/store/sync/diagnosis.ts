// What must be done about one id, judged from the claims, the files and the history. Nothing here writes to the store.

import { hashBytes } from '../../fs/hash.ts';
import { parentOf } from '../../graph/task-relations.ts';
import { parentId } from '../../model/ids.ts';
import type { Task, WorkRecord } from '../../model/records.ts';
import { type Claim, compareClaims, isHeld, isMoved, isRemoved } from '../hosts/claims.ts';
import type { RecordIdentity } from '../hosts/entries.ts';
import { type KeptVersion, type Snapshot, versionName } from '../write/history.ts';
import { findRecordIn } from '../write/record-files.ts';
import { type SyncNotice, type SyncState, titleOf } from './view.ts';

export type HealingStep =
  /** To a new id. With `kept`, the record's file is gone and that version stands in for it. */
  | { readonly action: 'move'; readonly record: WorkRecord; readonly kept?: KeptVersion; readonly cause: string }
  | { readonly action: 'put-back'; readonly record: WorkRecord; readonly files: readonly Snapshot[] }
  /** A copy left at an id that its record has moved from. */
  | { readonly action: 'drop'; readonly record: WorkRecord; readonly moved: WorkRecord }
  /** For another host, or for a file that has not come. */
  | { readonly action: 'wait'; readonly notice?: SyncNotice };

const WAIT: HealingStep = { action: 'wait' };

export function diagnose(view: SyncState, id: string, isOurs: (claim: Claim) => boolean): HealingStep[] {
  return view.claims.on(id).flatMap((claim) => {
    if (isMoved(claim)) return diagnoseLeftover(view, claim) ?? [];
    if (!isHeld(claim) || claim.uid === undefined || !isOurs(claim)) return [];
    const record = holderOf(view, claim);
    // Only a rival, a moved parent or a foreign file starts a move.
    if (record && view.claims.isAlone(claim) && !findMovedParent(view, record)) return [];
    return (
      diagnoseUnfinishedMove(view, claim) ??
      (record ? diagnosePresent(view, claim, record) : diagnoseAbsent(view, claim)) ??
      []
    );
  });
}

/** A host heals its own records. A repair, which a person asks for, also takes on any other host's that is here. */
export function actsFor(view: SyncState, claim: Claim, isRepair: boolean): boolean {
  return claim.host === view.host || (isRepair && holderOf(view, claim) !== undefined);
}

/** The record that a claim is about, if its file is at that id. */
export function holderOf({ workgraph }: SyncState, { id, uid }: Claim): WorkRecord | undefined {
  return workgraph.graph.withId(id).find((record) => record.uid === uid);
}

/** The parent that a turn is pinned to, if that has moved and left the turn behind. */
export function findMovedParent({ workgraph }: SyncState, record: WorkRecord): Task | undefined {
  const former = parentId(record.id);
  if (record.kind !== 'task' || former === undefined || record.refs[former] === undefined) return undefined;
  const parent = parentOf(workgraph.graph, record);
  return parent?.id !== former && parent?.formerly.includes(former) ? parent : undefined;
}

/** The newer id of a record that holds two, because its move was cut off or two hosts both made it. */
function findNewerClaim({ claims }: SyncState, claim: Claim): Claim | undefined {
  return claims.of(claim.uid).findLast((other) => isHeld(other) && other.time > claim.time);
}

function diagnoseUnfinishedMove(view: SyncState, claim: Claim): HealingStep | undefined {
  const newer = findNewerClaim(view, claim);
  if (!newer) return undefined;
  if (newer.host !== view.host && !holderOf(view, newer)) return WAIT;
  const cause = 'its move had been cut off';
  const record = holderOf(view, claim);
  if (record) return { action: 'move', record, cause };
  const lost = findLastVersion(view, claim);
  return lost ? { action: 'move', ...lost, cause } : WAIT;
}

function diagnosePresent(view: SyncState, claim: Claim, record: WorkRecord): HealingStep | undefined {
  const rivals = rivalsOf(view, claim);
  const cause = findCauseToMove(view, claim, record);
  if (cause) return { action: 'move', record, cause };
  if (rivals.length === 0) return undefined;
  // A rival gives its id up only after removing its file, so from now on an absence is someone's own doing.
  for (const rival of rivals) if (!isHeld(rival)) view.notes.add(settledNote(claim, rival));
  return rivals.some(isHeld) ? WAIT : diagnoseAttachments(view, record);
}

function diagnoseAbsent(view: SyncState, claim: Claim): HealingStep | undefined {
  const { graph } = view.workgraph;
  const isContested = rivalsOf(view, claim).some((rival) => !view.notes.has(settledNote(claim, rival)));
  if (graph.findByUid(claim.uid ?? '') || !(isContested || graph.find(claim.id))) return undefined;
  const lost = findLastVersion(view, claim);
  if (!lost || lost.kept.event === 'removed') return undefined;
  const { record, kept } = lost;
  const occupant = graph.atKey(record.key);
  // Conflict markers, say: the record may well be in there.
  if (!occupant && view.workgraph.findFile(record.key)) return WAIT;
  if (occupant && occupant.uid === undefined && !isContested) return diagnoseStranger(record, occupant);
  if (!occupant && !isContested) return undefined;
  const cause = findCauseToMove(view, claim, record);
  if (cause) return { action: 'move', record, kept, cause };
  if (!occupant) return { action: 'put-back', record, files: [kept] };
  const rival = view.claims.find(occupant);
  if (!rival || isRemoved(rival)) {
    return { action: 'move', record, kept, cause: `a sync put ${titleOf(occupant)} in its place` };
  }
  const text =
    `${record.id} ${titleOf(record)} was overwritten by ${rival.host}'s ${record.id} ${titleOf(occupant)}. It comes ` +
    `back once ${rival.host} has moved that one; \`ctxstore restore ${record.id}\` brings it back now, under a new id.`;
  return { action: 'wait', notice: { text, once: `overwritten ${record.id} ${record.uid} ${occupant.uid}` } };
}

function findCauseToMove(view: SyncState, claim: Claim, record: WorkRecord): string | undefined {
  const parent = findMovedParent(view, record);
  if (parent) return `its parent is now ${parent.id}`;
  const winner = rivalsOf(view, claim).find(
    (rival) => isHeld(rival) && compareClaims(rival, claim) < 0 && !mayLeaveWithParent(view, rival),
  );
  return winner && `${winner.host === claim.host ? 'another branch' : winner.host} issued ${claim.id} first`;
}

/** A turn whose host is about to move a task above it will probably go along, and free its id. */
function mayLeaveWithParent(view: SyncState, turn: Claim): boolean {
  for (let id = parentId(turn.id); id !== undefined; id = parentId(id)) {
    const [, ...losers] = view.claims.on(id).filter(isHeld);
    if (losers.some(({ host }) => host === turn.host)) return true;
  }
  return false;
}

/** A file with no uid is either a record made by hand on another host, or this one rewritten. That is not guessed. */
function diagnoseStranger(record: WorkRecord, occupant: WorkRecord): HealingStep | undefined {
  if (occupant.title === record.title) return undefined;
  const text =
    `${record.id} was ${titleOf(record)}, and its file now holds ${titleOf(occupant)} with no uid. ` +
    `If that is another record, \`ctxstore restore ${record.id}\` brings the first one back under a new id.`;
  return { action: 'wait', notice: { text, once: `stranger ${record.id} ${record.uid}` } };
}

/** A rival's attachment of the same name may have replaced ours, and then left with its task. */
function diagnoseAttachments(view: SyncState, record: WorkRecord): HealingStep | undefined {
  const note = `attachments ${record.id} ${record.uid}`;
  if (record.kind !== 'task' || view.notes.has(note)) return undefined;
  const attached = view.history.taskFiles(record).filter(({ event }) => event === 'written');
  const missing = attached.filter(({ key }) => !view.workgraph.findFile(key));
  if (missing.length > 0) return { action: 'put-back', record, files: missing };
  const other = attached.find(({ key, hash }) => hashBytes(view.workgraph.bytes(key)) !== hash);
  if (!other) return void view.notes.add(note);
  const text =
    `${other.key} is not the file that was attached here: another ${record.id} may have had one of that name. ` +
    `\`ctxstore restore ${record.id} ${versionName(other.hash)}\` brings it back.`;
  return { action: 'wait', notice: { text, once: `attachment ${other.hash}` } };
}

/** An edit that meets a removal wins in a sync, so a moved record's old file can come back. */
function diagnoseLeftover(view: SyncState, claim: Claim): HealingStep | undefined {
  const record = holderOf(view, claim);
  if (!record) return undefined;
  const home = view.claims.of(claim.uid).findLast(isHeld);
  const moved = home && holderOf(view, home);
  return moved ? { action: 'drop', record, moved } : WAIT;
}

export function findLastVersion(
  { history }: SyncState,
  subject: RecordIdentity,
): { record: WorkRecord; kept: KeptVersion } | undefined {
  for (const version of history.ofRecord(subject).toReversed()) {
    const kept = history.read(version);
    const record = kept && findRecordIn(kept);
    if (record) return { record, kept };
  }
  return undefined;
}

function rivalsOf({ claims }: SyncState, { id, uid }: Claim): Claim[] {
  return claims.on(id).filter((other) => other.uid !== uid && other.uid !== undefined);
}

function settledNote({ id, uid }: Claim, rival: Claim): string {
  return `settled ${id} ${uid} ${rival.uid}`;
}
