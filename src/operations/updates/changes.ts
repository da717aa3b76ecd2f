import { type Summary, summarise } from '../../answers/lines.ts';
import { inIdOrder } from '../../graph/graph.ts';
import { directPredecessors, isInForce, standingOf } from '../../graph/standing.ts';
import { type FileRole, roleOf } from '../../model/layout.ts';
import type { WorkRecord } from '../../model/records.ts';
import type { Session } from '../session.ts';

/** A record that someone else changed. */
export interface Change extends Summary {
  readonly change: string;
}

export interface Changes {
  /** Withdrawn decisions first, then the other decisions, tasks and topics. */
  readonly records: readonly Change[];
  /** The vocabulary, the config and the vision. */
  readonly files: readonly string[];
}

/** Turns changed files, each with the record that it held before, into what a reader needs to know. */
export function describeChanges(session: Session, before: ReadonlyMap<string, WorkRecord | undefined>): Changes {
  const files = [...before.keys()].map(roleOf);
  const ofRecords = [...before].filter(([key]) => roleOf(key).role === 'record');
  const moved = new Set(ofRecords.map(([, old]) => old && findMoved(session, old)));
  const changed = new Map([
    ...files.flatMap((file) => taskFileChanges(session, file)),
    // The new path of a file that moved is a change too, but the old path's entry says more.
    ...ofRecords.flatMap(([key, old]) =>
      !old && moved.has(session.graph.atKey(key)) ? [] : recordChanges(session, key, old),
    ),
  ]);
  const records = inIdOrder(changed.keys()).map((record) => toChange(session, record, changed.get(record) ?? ''));
  return {
    records: records.toSorted((a, b) => urgency(b) - urgency(a)),
    files: ['vocabulary', 'config', 'vision'].filter((role) => files.some((file) => file.role === role)),
  };
}

function taskFileChanges(session: Session, file: FileRole): [WorkRecord, string][] {
  const task = 'task' in file ? session.graph.find(file.task) : undefined;
  return task ? [[task, file.role === 'log' ? 'new log entries' : 'attachments changed']] : [];
}

function recordChanges(session: Session, key: string, old: WorkRecord | undefined): [WorkRecord, string][] {
  const { graph, workgraph } = session;
  const now = graph.atKey(key) ?? (old && findMoved(session, old));
  if (!now) {
    const fate = workgraph.findFile(key) ? 'cannot be read' : 'removed';
    return old ? [[old, old.kind === 'decision' ? `withdrawn: ${fate}` : fate]] : [];
  }
  if (old?.hash === now.hash && old.id === now.id) return [];
  return [[now, changeOf(session, old, now)], ...retiredBy(session, old, now)];
}

function findMoved({ graph }: Session, old: WorkRecord): WorkRecord | undefined {
  if (graph.atKey(old.key)) return undefined;
  return old.uid ? graph.findByUid(old.uid) : graph.find(old.id);
}

function changeOf(session: Session, old: WorkRecord | undefined, now: WorkRecord): string {
  if (!old || (old.uid && now.uid && old.uid !== now.uid)) return 'new';
  if (old.id !== now.id) return `was ${old.id}`;
  if (old.kind === 'topic' || now.kind === 'topic' || old.status === now.status) return 'edited';
  const isWithdrawn =
    now.kind === 'decision' && old.status === 'active' && !isInForce(standingOf(session.graph, now, session.hosts()));
  return isWithdrawn ? 'withdrawn' : `was ${old.status}`;
}

/** A successor written by hand retires a decision without touching that one's file. */
function retiredBy(session: Session, old: WorkRecord | undefined, now: WorkRecord): [WorkRecord, string][] {
  if (now.kind !== 'decision') return [];
  const known = old?.kind === 'decision' && old.status === now.status ? old.supersedes : [];
  return directPredecessors(session.graph, now)
    .filter((each) => each.status === 'active' && !known.includes(each.id))
    .filter((each) => !isInForce(standingOf(session.graph, each, session.hosts())))
    .map((each) => [each, 'withdrawn']);
}

function toChange(session: Session, record: WorkRecord, change: string): Change {
  const { id, kind, title, key } = record;
  const isGone = session.graph.atKey(key) !== record;
  return { ...(isGone ? { id, kind, title } : summarise(session.graph, record, session.hosts())), change };
}

function urgency({ kind, change }: Change): number {
  return Number(change.startsWith('withdrawn')) + Number(kind === 'decision');
}
