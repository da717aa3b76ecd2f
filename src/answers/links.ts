import { type Graph, inIdOrder } from '../graph/graph.ts';
import { hasTakenEffect } from '../graph/standing.ts';
import { type Edge, type EdgeKind, edgesOf } from '../model/edges.ts';
import type { WorkRecord } from '../model/records.ts';

/** What an edge is called from its source, and from its target. */
export const RELATION_NAMES: Record<EdgeKind, [outward: string, inward: string]> = {
  parent: ['parent', 'turns'],
  depends_on: ['depends_on', 'needed_by'],
  supersedes: ['supersedes', 'superseded_by'],
  superseded_by: ['superseded_by', 'supersedes'],
  refines: ['refines', 'refined_by'],
  compatible: ['compatible', 'compatible'],
  from: ['from', 'decisions'],
  topic: ['topics', 'members'],
  related: ['related', 'related'],
  link: ['links', 'linked_from'],
};

/** A proposal replaces nothing until it is accepted. */
const PROPOSED_SUCCESSOR = 'would_be_replaced_by';

/** Every name that a relation can have from its target's side, in the order in which they are shown. */
export const INWARD_NAMES: readonly string[] = [
  ...Object.values(RELATION_NAMES).map(([, inward]) => inward),
  PROPOSED_SUCCESSOR,
];

/** What an edge is called from its target. Nothing for a rejected successor, which never replaced anything. */
export function inwardName({ kind, source }: Edge): string | undefined {
  if (kind !== 'supersedes' || source.kind !== 'decision' || hasTakenEffect(source)) return RELATION_NAMES[kind][1];
  return source.status === 'proposed' ? PROPOSED_SUCCESSOR : undefined;
}

/** A record's links both ways, as ids under each relation's name. A pinned target appears under its present id. */
export function linksOf(graph: Graph, record: WorkRecord): Record<string, string[]> {
  const links = new Map<string, Set<string>>();
  const add = (name: string, id: string): void => void links.set(name, (links.get(name) ?? new Set<string>()).add(id));
  for (const { kind, target } of edgesOf(record)) {
    add(RELATION_NAMES[kind][0], kind === 'topic' ? target : (graph.resolve(record, target)?.id ?? target));
  }
  const incoming = graph.edgesTo(record);
  for (const inward of INWARD_NAMES) {
    const sources = incoming.filter((edge) => inwardName(edge) === inward).map((edge) => edge.source);
    for (const source of inIdOrder(sources)) add(inward, source.id);
  }
  return Object.fromEntries([...links].map(([name, ids]) => [name, [...ids]]));
}
