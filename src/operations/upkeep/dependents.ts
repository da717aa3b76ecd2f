import { type Graph, inIdOrder } from '../../graph/graph.ts';
import { directPredecessors, standingOf } from '../../graph/standing.ts';
import { isSupersededTask } from '../../graph/task-relations.ts';
import { reach } from '../../graph/walk.ts';
import type { Edge, EdgeKind } from '../../model/edges.ts';
import { bare } from '../../model/ids.ts';
import type { WorkRecord } from '../../model/records.ts';
import { matchesPath } from '../../triggers/globs.ts';

/** The edges whose source relies on their target. */
const RELIANCE: readonly EdgeKind[] = ['topic', 'link', 'depends_on', 'refines', 'from'];

/** A record, or the name of a topic that has no file. */
export type Subject = WorkRecord | string;

export interface Dependent {
  readonly record: WorkRecord;
  /** The ids that lead from the subject to it, the subject first. */
  readonly via: readonly string[];
}

export function idOf(subject: Subject): string {
  return typeof subject === 'string' ? subject : subject.id;
}

/** What relies on the subject, directly or through others, the nearest first. Retired records are passed through. */
export function dependentsOf(graph: Graph, subject: Subject): Dependent[] {
  const paths = new Map<Subject, string[]>([[subject, []]]);
  for (const [node, via] of paths) {
    const next = [...reliersOf(graph, node), ...(node === subject ? neighboursOf(graph, node) : [])];
    for (const record of inIdOrder(new Set(next))) if (!paths.has(record)) paths.set(record, [...via, idOf(node)]);
  }
  return [...paths].flatMap(([record, via]) =>
    record !== subject && typeof record !== 'string' && isLive(graph, record) ? { record, via } : [],
  );
}

/** The files, or patterns of files, that a record is about. */
export function filesOf(record: Subject): readonly string[] {
  if (typeof record === 'string') return [];
  return record.kind === 'decision' ? record.paths : record.sources;
}

function edgesTo(graph: Graph, node: Subject): readonly Edge[] {
  return typeof node === 'string' || node.kind === 'topic' ? graph.edgesToTopic(bare(idOf(node))) : graph.edgesTo(node);
}

function reliersOf(graph: Graph, node: Subject): WorkRecord[] {
  return edgesTo(graph, node).flatMap((edge) => (RELIANCE.includes(edge.kind) ? edge.source : []));
}

/** Looser ties, followed from the subject alone: from every record they would reach the whole store. */
function neighboursOf(graph: Graph, subject: Subject): WorkRecord[] {
  const related = edgesTo(graph, subject).flatMap((edge) => (edge.kind === 'related' ? edge.source : []));
  const shares = (a: string, b: string): boolean => matchesPath(a, b) || matchesPath(b, a);
  const files = filesOf(subject);
  const sharing = [...graph.records()].filter((each) =>
    filesOf(each).some((file) => files.some((own) => shares(own, file))),
  );
  if (typeof subject === 'string' || subject.kind !== 'decision') return [...related, ...sharing];
  // What relied on the decisions that it replaced relies on it now.
  const replaced = reach(subject, (each) => directPredecessors(graph, each));
  return [...graph.targets(subject, 'from'), ...replaced, ...sharing.filter((each) => each.kind !== 'decision')];
}

function isLive(graph: Graph, record: WorkRecord): boolean {
  if (record.kind === 'task') return record.status !== 'obsolete' && !isSupersededTask(graph, record);
  return record.kind === 'topic' || ['active', 'disputed', 'proposed'].includes(standingOf(graph, record));
}
