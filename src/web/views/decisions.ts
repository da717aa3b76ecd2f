import { inIdOrder } from '../../graph/graph.ts';
import { MultiMap } from '../../graph/multi-map.ts';
import { directPredecessors, directSuccessors } from '../../graph/standing.ts';
import { compareText, fold } from '../../model/ids.ts';
import type { Decision } from '../../model/records.ts';
import { filterOf } from '../../operations/records/filters.ts';
import { keysOf } from '../../operations/records/record-text.ts';
import type { Session } from '../../operations/session.ts';
import type { DecisionList, DecisionRow, Fields, Lineage } from '../shapes.ts';
import { Items } from './items.ts';
import { offsetOf, sliceOf } from './slices.ts';

const ROWS_A_PAGE = 100;
const MAX_GENERATIONS_EACH_WAY = 20;
const MAX_SHOWN_OF_A_GENERATION = 8;
const TRIGGERS = ['always', 'when', 'keywords', 'paths', 'commands'];
const NO_TOPIC = '';

/** A decision stands under each of its topics. Those with none come last. */
export function decisions(session: Session, query: URLSearchParams): DecisionList {
  const items = new Items(session);
  const accepts = filterOf(session, { status: query.get('status') || undefined });
  const byTopic = new MultiMap<Decision>();
  const names = new Set<string>();
  for (const decision of session.graph.all('decision').filter(accepts)) {
    for (const name of decision.topics.length > 0 ? decision.topics : [NO_TOPIC]) {
      byTopic.add(name, decision);
      names.add(name);
    }
  }
  const sorted = [...names].sort((a, b) => Number(a === NO_TOPIC) - Number(b === NO_TOPIC) || compareText(a, b));
  const chosen = query.get('topic');
  const entries = (chosen ? [chosen] : sorted).flatMap((topic) => byTopic.get(topic).map((each) => ({ topic, each })));
  const rowOf = ({ topic, each }: { topic: string; each: Decision }): DecisionRow => ({
    ...items.of(each),
    topic,
    triggers: triggersOf(each),
    lineage: lineageOf(session, items, each),
  });
  return {
    ...sliceOf(entries, ROWS_A_PAGE, rowOf, offsetOf(query)),
    topics: sorted.map((name) => ({ name, ref: items.refOf(items.topic(name)), count: byTopic.get(name).length })),
  };
}

export function lineageOf({ graph }: Session, items: Items, decision: Decision): Lineage {
  const seen = new Set([decision]);
  const generations = (step: (each: Decision) => Decision[]): Decision[][] => {
    const found: Decision[][] = [];
    while (found.length < MAX_GENERATIONS_EACH_WAY) {
      const next = inIdOrder(new Set((found.at(-1) ?? [decision]).flatMap(step))).filter((each) => !seen.has(each));
      if (next.length === 0) break;
      for (const each of next) seen.add(each);
      found.push(next);
    }
    return found;
  };
  // A successor that holds only on some other host belongs to the history all the same.
  const hostsOfSuccessors = (each: Decision): Set<string> =>
    new Set(graph.sources(each, 'supersedes').flatMap((next) => ('hosts' in next ? next.hosts.map(fold) : [])));
  const earlier = generations((each) => directPredecessors(graph, each));
  const later = generations((each) => directSuccessors(graph, each, hostsOfSuccessors(each)));
  if (seen.size === 1) return [];
  return [...earlier.reverse(), [decision], ...later].map((generation) =>
    sliceOf(generation, MAX_SHOWN_OF_A_GENERATION, (each) => items.of(each)),
  );
}

function triggersOf(decision: Decision): Fields {
  return Object.fromEntries(Object.entries(keysOf(decision)).filter(([name]) => TRIGGERS.includes(name)));
}
