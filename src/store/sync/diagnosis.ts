// What must be done about one id, judged from the claims, the files and the history. Nothing here writes to the store.

import { quietly } from '../../fs/disk.ts';
import { hashBytes } from '../../fs/hash.ts';
import { parentOf } from '../../graph/task-relations.ts';
import { parentId, qualify, scopeOf } from '../../model/ids.ts';
import { findOwnerId, roleOf, taskFolder } from '../../model/layout.ts';
import type { Task, WorkRecord } from '../../model/records.ts';
import { type Claim, compareClaims, isHeld, isMoved, isRemoved } from '../hosts/claims.ts';
import type { RecordIdentity } from '../hosts/entries.ts';
import type { Workgraph } from '../workgraph.ts';
import { type KeptVersion, type Snapshot, versionName } from '../write/history.ts';
import { findRecordIn } from '../write/record-files.ts';
import { type SyncNotice, type SyncState, titleOf } from './state.ts';

export type HealingStep =
  /** To a new id. With `kept`, the record's file is gone and that version stands in for it. */
  | { readonly action: 'move'; readonly record: WorkRecord; readonly kept?: KeptVersion; readonly cause: string }
  | { readonly action: 'put-back'; readonly record: WorkRecord; readonly files: readonly Snapshot[] }
  /** A copy left at an id that its record has moved from. */
  | { readonly action: 'drop'; readonly record: WorkRecord; readonly moved: WorkRecord }
  /** This host's log, left at an id that its task has moved from. */
  | { readonly action: 'drop-log'; readonly task: RecordIdentity; readonly file: Snapshot }
  /** A claim whose file was never written, and that holds up another host. */
  | { readonly action: 'release'; readonly claim: Claim }
  /** For another host, or for a file that has not come. */
  | { readonly action: 'wait'; readonly notice?: SyncNotice };

const WAIT: HealingStep = { action: 'wait' };

export function diagnose(state: SyncState, id: string, isOurs: (claim: Claim) => boolean): HealingStep[] {
  return state.claims.on(id).flatMap((claim) => {
    if (isMoved(claim)) return diagnoseLeftover(state, claim) ?? diagnoseLeftoverLog(state, claim) ?? [];
    if (!isHeld(claim) || claim.uid === undefined || !isOurs(claim)) return [];
    const record = holderOf(state, claim);
    // Only a rival, a moved parent or a foreign file starts a move.
    if (record && state.claims.isAlone(claim) && !findMovedParent(state, record)) return [];
    return (
      diagnoseUnfinishedMove(state, claim) ??
      (record ? diagnosePresent(state, claim, record) : diagnoseAbsent(state, claim)) ??
      []
    );
  });
}

/** A host heals its own records. A repair, which a person asks for, also takes on any other host's that is here. */
export function actsFor(state: SyncState, claim: Claim, isRepair: boolean): boolean {
  return claim.host === state.host || (isRepair && holderOf(state, claim) !== undefined);
}

/** Whether two records hold the id that this file belongs to. */
export function isContested(workgraph: Workgraph, key: string): boolean {
  return (
    workgraph
      .claims()
      .on(findOwnerId(key) ?? '')
      .filter(isHeld).length > 1
  );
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

function diagnoseUnfinishedMove(state: SyncState, claim: Claim): HealingStep | undefined {
  const newer = findNewerClaim(state, claim);
  if (!newer) return undefined;
  if (newer.host !== state.host && !holderOf(state, newer)) return WAIT;
  const cause = 'its move had been cut off';
  const record = holderOf(state, claim);
  if (record) return { action: 'move', record, cause };
  const lost = findLastVersion(state, claim);
  return lost ? { action: 'move', ...lost, cause } : WAIT;
}

function diagnosePresent(state: SyncState, claim: Claim, record: WorkRecord): HealingStep | undefined {
  const rivals = rivalsOf(state, claim);
  const cause = findCauseToMove(state, claim, record);
  if (cause) return { action: 'move', record, cause };
  if (rivals.length === 0) return undefined;
  return rivals.some(isHeld) ? WAIT : diagnoseAttachments(state, record);
}

/** A sync can take a file away long after a collision looked settled, so any rival claim is enough to restore it. */
function diagnoseAbsent(state: SyncState, claim: Claim): HealingStep | undefined {
  const { graph } = state.workgraph;
  const hasRival = rivalsOf(state, claim).length > 0;
  if (graph.findByUid(claim.uid ?? '') || !(hasRival || graph.find(claim.id))) return undefined;
  const lost = findLastVersion(state, claim);
  if (!lost) return diagnoseDeadClaim(state, claim);
  if (lost.kept.event === 'removed') return undefined;
  const { record, kept } = lost;
  const occupant = graph.atKey(record.key);
  // The file may be broken, as by conflict markers, and still hold the record.
  if (!occupant && state.workgraph.findFile(record.key)) return WAIT;
  if (occupant && occupant.uid === undefined && !hasRival) return diagnoseFileWithoutUid(record, occupant);
  if (!occupant && !hasRival) return undefined;
  const cause = findCauseToMove(state, claim, record);
  if (cause) return { action: 'move', record, kept, cause };
  if (!occupant) return { action: 'put-back', record, files: [kept] };
  const rival = state.claims.find(occupant);
  if (!rival || isRemoved(rival)) {
    return { action: 'move', record, kept, cause: `a sync put ${titleOf(occupant)} in its place` };
  }
  const text =
    `${record.id} ${titleOf(record)} was overwritten by ${rival.host}'s ${record.id} ${titleOf(occupant)}. It comes ` +
    `back once ${rival.host} has moved that one; \`ctxstore restore ${record.id}\` brings it back now, under a new id.`;
  return { action: 'wait', notice: { text, once: `overwritten ${record.id} ${record.uid} ${occupant.uid}` } };
}

function findCauseToMove(state: SyncState, claim: Claim, record: WorkRecord): string | undefined {
  const parent = findMovedParent(state, record);
  if (parent) return `its parent is now ${parent.id}`;
  const winner = rivalsOf(state, claim).find(
    (rival) => isHeld(rival) && compareClaims(rival, claim) < 0 && !mayLeaveWithParent(state, rival),
  );
  return winner && `${winner.host === claim.host ? 'another branch' : winner.host} issued ${claim.id} first`;
}

/** A turn whose host is about to move a task above it will probably go along, and free its id. */
function mayLeaveWithParent(state: SyncState, turn: Claim): boolean {
  for (let id = parentId(turn.id); id !== undefined; id = parentId(id)) {
    const [, ...losers] = state.claims.on(id).filter(isHeld);
    if (losers.some(({ host }) => host === turn.host)) return true;
  }
  return false;
}

/** A file with no uid may be a record made by hand on another host, or this one rewritten. We report, and do not guess. */
function diagnoseFileWithoutUid(record: WorkRecord, occupant: WorkRecord): HealingStep | undefined {
  if (occupant.title === record.title) return undefined;
  const text =
    `${record.id} was ${titleOf(record)}, and its file now holds ${titleOf(occupant)} with no uid. ` +
    `If that is another record, \`ctxstore restore ${record.id}\` brings the first one back under a new id.`;
  return { action: 'wait', notice: { text, once: `stranger ${record.id} ${record.uid}` } };
}

/** A rival's attachment of the same name may have replaced ours, and then left with its task. */
function diagnoseAttachments(state: SyncState, record: WorkRecord): HealingStep | undefined {
  const note = `attachments ${record.id} ${record.uid}`;
  if (record.kind !== 'task' || state.notes.has(note)) return undefined;
  const attached = state.history
    .taskFiles(record)
    .filter(({ event, key }) => event === 'written' && roleOf(key).role === 'attachment');
  const missing = attached.filter(({ key }) => !state.workgraph.findFile(key));
  if (missing.length > 0) return { action: 'put-back', record, files: missing };
  const other = attached.find(({ key, hash }) => quietly(() => hashBytes(state.workgraph.bytes(key))) !== hash);
  if (!other) return void state.notes.add(note);
  const text =
    `${other.key} is not the file that was attached here: another ${record.id} may have had one of that name. ` +
    `\`ctxstore restore ${record.id} ${versionName(other.hash)}\` brings it back.`;
  return { action: 'wait', notice: { text, once: `attachment ${other.hash}` } };
}

/** An edit that meets a removal wins in a sync, so a moved record's old file can come back. */
function diagnoseLeftover(state: SyncState, claim: Claim): HealingStep | undefined {
  const record = holderOf(state, claim);
  if (!record) return undefined;
  const home = state.claims.of(claim.uid).findLast(isHeld);
  const moved = home && holderOf(state, home);
  return moved ? { action: 'drop', record, moved } : WAIT;
}

/** Mutagen brings back a whole folder when the other host adds a file to it, our old log included. */
function diagnoseLeftoverLog({ workgraph, history, host }: SyncState, claim: Claim): HealingStep | undefined {
  const key = qualify(`${taskFolder(claim.id)}/log.${host}.md`, scopeOf(claim.id));
  if (claim.host !== host || !workgraph.findFile(key)) return undefined;
  const file = history.taskFiles(claim).find((each) => each.key === key && each.event === 'removed');
  const isBack = file && quietly(() => hashBytes(workgraph.bytes(key))) === file.hash;
  return isBack ? { action: 'drop-log', task: claim, file } : undefined;
}

/** A crash between a claim and its file leaves a claim that a rival would wait on for ever. */
function diagnoseDeadClaim(state: SyncState, claim: Claim): HealingStep | undefined {
  if (claim.host !== state.host || !rivalsOf(state, claim).some(isHeld)) return undefined;
  // The record may be in a conflict copy, or between git's conflict markers.
  const hasDamagedFile = state.workgraph.problems().some(({ key }) => {
    const file = roleOf(key);
    return findOwnerId(file.role === 'conflict-copy' ? file.original : key) === claim.id;
  });
  return hasDamagedFile ? undefined : { action: 'release', claim };
}

export function findLastVersion(
  { history }: SyncState,
  subject: RecordIdentity,
): { record: WorkRecord; kept: KeptVersion } | undefined {
  for (const version of history.ofRecord(subject).toReversed()) {
    const kept = history.read(version);
    const record = kept && findRecordIn(kept);
    // Older versions of ctxstore could file another record's bytes here.
    if (record && record.uid === subject.uid) return { record, kept };
  }
  return undefined;
}

function rivalsOf({ claims }: SyncState, { id, uid }: Claim): Claim[] {
  return claims.on(id).filter((other) => other.uid !== uid && other.uid !== undefined);
}
