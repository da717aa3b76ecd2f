import { type Graph, inIdOrder } from '../../graph/graph.ts';
import { type EdgeKind, edgesOf } from '../../model/edges.ts';
import type { WorkRecord } from '../../model/records.ts';
import type { Session } from '../../operations/session.ts';
import type { Neighbourhood, Slice, TopicCount } from '../shapes.ts';
import { findTopicName, Items, type Subject } from './items.ts';
import { sliceOf } from './slices.ts';

/** More than this cannot be read on one screen. */
const MAX_NODES = 40;
const MAX_STEPS = 3;

/** The records within some steps of one, the nearest first. */
export function neighbourhood(session: Session, query: URLSearchParams): Neighbourhood {
  const items = new Items(session);
  const steps = Math.min(Number(query.get('steps')) || 1, MAX_STEPS);
  const { distances, isCapped } = walk(session.graph, items, items.get(query.get('ref') ?? ''), steps);
  const edges = new Map<string, Neighbourhood['edges'][number]>();
  for (const subject of distances.keys()) {
    for (const { kind, target } of outgoing(items, subject)) {
      if (!distances.has(target) || target === subject) continue;
      const [from, to] = [items.refOf(subject), items.refOf(target)];
      // Both files may state one supersession or relation, which is drawn once.
      const edge =
        kind === 'superseded_by'
          ? { source: to, target: from, kind: 'supersedes' as const }
          : { source: from, target: to, kind };
      const ends = kind === 'related' ? [from, to].sort() : [edge.source, edge.target];
      edges.set([edge.kind, ...ends].join('\n'), edge);
    }
  }
  const nodes = [...distances].map(([subject, distance]) => ({ ...items.of(subject), distance }));
  return { nodes, edges: [...edges.values()], isCapped };
}

/** Where a graph can start when no record is chosen: the largest topics. */
export function topics(session: Session): Slice<TopicCount> {
  const { graph } = session;
  const items = new Items(session);
  const counted = graph.topicNames().map((name) => ({ name, count: graph.members(name).length }));
  const largestFirst = counted.sort((a, b) => b.count - a.count);
  return sliceOf(largestFirst, MAX_NODES, (topic) => ({ ...topic, ref: items.refOf(items.topic(topic.name)) }));
}

function walk(
  graph: Graph,
  items: Items,
  centre: Subject,
  steps: number,
): { distances: Map<Subject, number>; isCapped: boolean } {
  const distances = new Map([[centre, 0]]);
  // A topic leads to so many records that it would crowd out the direct links, so topics are followed last.
  for (let distance = 0; distance < steps; distance++) {
    const ring = [...distances.keys()].filter((each) => distances.get(each) === distance);
    const ordered = ring.sort((a, b) => Number(!!findTopicName(a)) - Number(!!findTopicName(b)));
    for (const next of ordered.flatMap((each) => neighboursOf(graph, items, each))) {
      if (distances.has(next)) continue;
      if (distances.size === MAX_NODES) return { distances, isCapped: true };
      distances.set(next, distance + 1);
    }
  }
  return { distances, isCapped: false };
}

function neighboursOf(graph: Graph, items: Items, subject: Subject): Subject[] {
  const topic = findTopicName(subject);
  const incoming = topic === undefined ? graph.edgesTo(subject as WorkRecord) : graph.edgesToTopic(topic);
  const sources = inIdOrder(new Set(incoming.map((edge) => edge.source)));
  return [...outgoing(items, subject).map((edge) => edge.target), ...sources];
}

function outgoing(items: Items, subject: Subject): { kind: EdgeKind; target: Subject }[] {
  if (typeof subject === 'string') return [];
  return edgesOf(subject).flatMap(({ kind, target: id }) => {
    const target = kind === 'topic' ? items.topic(id) : items.find(id, subject);
    return target ? { kind, target } : [];
  });
}
