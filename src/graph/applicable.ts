import type { Decision, WorkRecord } from '../model/records.ts';
import type { Graph } from './graph.ts';
import { appliesOn, type Hosts, hasTakenEffect, isRetired, standingOf, successorsInForce } from './standing.ts';

/** A decision that is served because of a `refines` link, with the decision at the link's other end. */
export interface Refinement {
  readonly decision: Decision;
  readonly via: Decision;
  readonly relation: 'refines' | 'refined by';
}

/**
 * The decisions in force that matched decisions lead to on these hosts: successors in place of retired ones, each
 * followed by its refinements. Hooks, `get_context`, tasks and runbooks all use this rule, so they agree.
 * Each decision is visited once, so pass all matches in one call.
 */
export function applicableDecisions(graph: Graph, matched: Iterable<Decision>, hosts: Hosts): Decision[] {
  const found = new Set<Decision>();
  for (const decision of matched) {
    for (const current of currentVersions(graph, decision, hosts)) {
      if (found.has(current) || !hasTakenEffect(current)) continue;
      found.add(current);
      for (const each of refinementsOf(graph, current, hosts)) found.add(each.decision);
    }
  }
  return [...found];
}

/** What is served in a decision's place on these hosts: itself (even a proposal), its successors, or nothing. */
export function currentVersions(graph: Graph, decision: Decision, hosts: Hosts): Decision[] {
  if (!appliesOn(decision, hosts)) return [];
  return isRetired(standingOf(graph, decision, hosts)) ? successorsInForce(graph, decision, hosts) : [decision];
}

/**
 * The decisions in force that `refines` links join to this one, in either direction, nearest first. A rule and its
 * exceptions mislead when read apart, so they are always served together.
 */
export function refinementsOf(graph: Graph, start: Decision, hosts: Hosts): Refinement[] {
  const found: Refinement[] = [];
  const visited = new Set([start]);
  const follow = (via: Decision, linked: readonly WorkRecord[], relation: Refinement['relation']): void => {
    for (const decision of linked.flatMap((each) =>
      each.kind === 'decision' ? currentVersions(graph, each, hosts) : [],
    )) {
      if (visited.has(decision) || !hasTakenEffect(decision)) continue;
      visited.add(decision);
      found.push({ decision, via, relation });
    }
  };
  for (const via of visited) {
    if (via.refines.length > 0) follow(via, graph.targets(via, 'refines'), 'refined by');
    follow(via, graph.sources(via, 'refines'), 'refines');
  }
  return found;
}
