import { oneLine } from '../answers/lines.ts';
import { StoreError } from '../model/errors.ts';
import { bare, fold, isLinked, normaliseId, qualify, type Scope, scopeOf, topicName } from '../model/ids.ts';
import { roleOf } from '../model/layout.ts';
import { describeProblem } from '../model/problems.ts';
import type { Decision, Kind, RecordOf, Task, WorkRecord } from '../model/records.ts';
import { findNearest } from '../model/suggest.ts';
import { hostName } from '../store/host.ts';
import { isHeld, isRemoved } from '../store/hosts/claims.ts';
import { refuseIfLinked, refuseIfUnread } from '../store/links.ts';
import { takeShownRival } from '../store/sync/shown-ids.ts';
import type { Session } from './session.ts';

const MAX_SHOWN_ID_CHARACTERS = 80;

/** The record with this id, however it was typed. The error names the broken file, the new id or the nearest one. */
export function getRecord(session: Session, typed: string, kind?: Kind): WorkRecord {
  const id = normaliseId(typed);
  const holders = session.graph.withId(id).filter((record) => kind === undefined || record.kind === kind);
  const record = holders.find((each) => each.uid === session.knownUids.get(id)) ?? holders[0];
  if (!record) throw missingError(session, id, kind);
  return record;
}

export function getTask(session: Session, typed: string): Task {
  return getRecord(session, typed, 'task') as Task;
}

export function getDecision(session: Session, typed: string): Decision {
  return getRecord(session, typed, 'decision') as Decision;
}

/** For a write to a record. */
export function getForWrite<K extends Kind = Kind>(session: Session, typed: string, kind?: K): RecordOf<K> {
  const record = getUndisputed(session, typed, kind);
  refuseIfLinked(session.place, record.scope);
  return record;
}

/** It refuses while the record may be about to move, which would leave a write behind. */
export function getUndisputed<K extends Kind = Kind>(session: Session, typed: string, kind?: K): RecordOf<K> {
  const record = getAsKnown(session, typed, kind);
  const held = session.workgraph.claims().on(record.id).filter(isHeld);
  const [host, owner] = [hostName(session.place), held.find(({ uid }) => uid === record.uid)];
  const hasOwnRival = record.uid !== undefined && held.some((claim) => claim.host === host && claim !== owner);
  const mustMove = owner !== undefined && owner !== held[0];
  if (owner?.host === host || !(hasOwnRival || mustMove)) return record;
  throw new StoreError(
    'refused',
    `Two hosts issued ${record.id}, and one of the two records is about to get a new id. Nothing was written to "${record.title}".`,
    'Try again after a ctxstore call on the other host and a sync, or run `ctxstore doctor --fix` here.',
  );
}

/**
 * A sync can give an id to another record while the agent still means the one that a tool or a hook showed it, so the
 * first such use in a write is refused.
 */
function getAsKnown<K extends Kind = Kind>(session: Session, typed: string, kind?: K): RecordOf<K> {
  const record = getRecord(session, typed, kind);
  const hasRivals =
    record.uid !== undefined &&
    session.workgraph
      .claims()
      .on(record.id)
      .some(({ uid }) => uid !== record.uid);
  const isToBeAsked = hasRivals && !session.refusedIds.has(record.id);
  const known =
    (isToBeAsked ? takeShownRival(session.place, record, session.startedAt) : undefined) ??
    session.knownUids.get(record.id);
  if (known !== undefined && record.uid !== undefined && record.uid !== known) {
    session.knownUids.set(record.id, record.uid);
    session.refusedIds.add(record.id);
    const meant = session.graph.findByUid(known);
    throw new StoreError(
      'refused',
      `${record.id} is now another record ("${record.title}"): two hosts issued that id. Nothing was written.`,
      meant
        ? `The one that you knew ("${meant.title}") is now ${meant.id}. Use that id, or repeat the call to mean the new ${record.id}.`
        : `The one that you knew has not arrived under its new id yet. Wait for the sync, or repeat the call to mean the new ${record.id}.`,
    );
  }
  return record as RecordOf<K>;
}

/** The record that a file in `scope` would mean by this id: a bare id means its own store. */
export function getReferent<K extends Kind>(session: Session, typed: string, scope: Scope, kind: K): RecordOf<K> {
  const id = normaliseId(typed);
  const record = getAsKnown(session, qualify(id, scope), kind);
  if (scopeOf(id) !== record.scope && session.graph.find(id))
    session.warn(`${id} was read as ${record.id} ("${record.title}"), not as this project's ${id}.`);
  return record;
}

/** How a file in `scope` spells a reference to this record. */
export function referenceTo(record: WorkRecord, scope: Scope): string {
  return record.scope === scope ? bare(record.id) : record.id;
}

export function scopeOfTyped(typed: string): Scope {
  return scopeOf(normaliseId(typed));
}

/** Refuses where the id belongs to a file that cannot be read. */
export function refuseIfBroken(session: Session, id: string): void {
  const problem = session.workgraph.problems().find(({ key, severity }) => {
    const file = roleOf(key);
    return severity === 'error' && file.role === 'record' && fold(file.id) === fold(id);
  });
  if (!problem) return;
  const next = 'The file was left as it is. Mend it in an editor, then try again.';
  throw new StoreError('broken-file', `${id} cannot be read: ${describeProblem(problem)}`, next);
}

function missingError(session: Session, id: string, kind: Kind | undefined): StoreError {
  refuseIfBroken(session, id);
  refuseIfUnread(session.workgraph.links, id);
  const scope = scopeOf(id);
  // This project's record of the same number is another record altogether.
  if (isLinked(scope) && !session.place.links.has(scope)) {
    const next = `For another project's record, ${session.caller === 'agent' ? 'pass all to read_records' : 'use `ctxstore show --all`'}.`;
    throw new StoreError(
      'not-found',
      `There is no ${oneLine(id, MAX_SHOWN_ID_CHARACTERS)}: no store is linked as "${scope}" here.`,
      next,
    );
  }
  const other = session.graph.find(id);
  if (other) return new StoreError('usage', `${id} is a ${other.kind}, not a ${kind}.`, `Give a ${kind}'s id.`);
  const records = [...session.graph.records()].filter((record) => kind === undefined || record.kind === kind);
  const moved = records.find((record) => record.formerly.includes(id));
  const removal = moved ? undefined : session.workgraph.claims().on(id).find(isRemoved);
  // A neighbouring id would be taken for a correction, and the write would go to an unrelated record.
  if (removal)
    return new StoreError(
      'not-found',
      `${id} was removed.`,
      `\`ctxstore restore ${id}\` on ${removal.host} brings it back.`,
    );
  const nearest = moved ?? findNearestRecord(session, id, records);
  const next = nearest
    ? `${moved ? 'The one that once had this id is now' : 'The nearest is'} ${nearest.id} ("${nearest.title}").`
    : undefined;
  const listing = session.caller === 'agent' ? 'search_workgraph' : '`ctxstore search`';
  const message = `There is no ${kind ?? 'record'} ${oneLine(id, MAX_SHOWN_ID_CHARACTERS)}.`;
  return new StoreError('not-found', message, next ?? `${listing} lists what there is.`);
}

function findNearestRecord(session: Session, id: string, records: WorkRecord[]): WorkRecord | undefined {
  const ids = records.map((record) => record.id).sort();
  // The same letter first, so that T9 suggests T8 and not D9.
  const alike = ids.filter((each) => fold(each)[0] === fold(id)[0]);
  const nearest = ids.find((each) => bare(each) === bare(id)) ?? findNearest(id, alike) ?? findNearest(id, ids);
  return nearest === undefined ? undefined : session.graph.find(nearest);
}

/** The name of the topic that is called this, or that has it as an alias. It need not have a file. */
export function findTopicName({ graph }: Session, typed: string): string | undefined {
  const name = bare(topicName(typed));
  if (graph.hasTopic(name)) return name;
  const aliased = graph.findByAlias(name);
  return aliased && bare(aliased.id);
}
