// The suspected conflicts of a store, as plain data. `search/conflicts.ts` compares the words. This file leaves out the
// pairs that the store has settled.

import { refinementsOf } from '../graph/applicable.ts';
import { type Graph, inIdOrder } from '../graph/graph.ts';
import {
  directPredecessors,
  directSuccessors,
  type Hosts,
  isInForce,
  NO_HOSTS,
  standingOf,
} from '../graph/standing.ts';
import { fold } from '../model/ids.ts';
import type { Decision } from '../model/records.ts';
import type { ConflictReason, Neighbour } from '../search/conflicts.ts';
import type { Similarities } from '../search/similarities.ts';
import { compareDecisions, conflictIndexOf, type Suspect, suspectsOf } from '../store/conflict-cache.ts';
import type { Workgraph } from '../store/workgraph.ts';
import { findRuleFile } from './rule-file.ts';

/** With more suspects than this, a decision is one of a series, such as one rule for each site. */
const MAX_RIVALS = 3;
/** On the scale of `Similarities`. Decisions of one store are far closer to each other than chance. */
const MIN_SIMILARITY = 4;

export interface Conflict {
  /** In id order. */
  readonly pair: readonly [Decision, Decision];
  readonly reason: ConflictReason | 'same predecessor';
}

/** Every suspected pair, duplicates included. */
export function findConflicts(workgraph: Workgraph): Conflict[] {
  const { graph } = workgraph;
  compareDecisions(workgraph, 'all');
  const conflicts = graph.all('decision').flatMap((decision) => conflictsOf(workgraph, decision));
  return [...new Map(conflicts.map((each) => [each.pair.map(({ key }) => key).join('\n'), each])).values()];
}

/** The decisions in force that may contradict this one. A duplicate contradicts nothing. */
export function rivalsOf(workgraph: Workgraph, decision: Decision, hosts: Hosts): Decision[] {
  return conflictsOf(workgraph, decision, hosts)
    .filter(({ reason }) => reason !== 'duplicate')
    .map(({ pair: [first, second] }) => (first === decision ? second : first));
}

/** The decisions in force that are nearest to this one, suspects first, without those that it is linked to. */
export function neighboursOf(workgraph: Workgraph, decision: Decision, hosts: Hosts = NO_HOSTS): Neighbour[] {
  // The index is loaded now anyway, so the next hook is spared the work.
  compareDecisions(workgraph, 'new');
  return conflictIndexOf(workgraph).neighboursOf(decision, openPairTest(workgraph.graph, decision, hosts));
}

/** The same by an embedding model, which also sees one rule in other words or in another language. */
export function neighboursByMeaning(
  graph: Graph,
  decision: Decision,
  hosts: Hosts,
  similarities: Similarities,
): Decision[] {
  return similarities.nearest
    .filter((key) => (similarities.of(key) ?? 0) >= MIN_SIMILARITY)
    .map((key) => graph.atKey(key))
    .filter((record) => record?.kind === 'decision')
    .filter(openPairTest(graph, decision, hosts));
}

function conflictsOf(workgraph: Workgraph, decision: Decision, hosts: Hosts = NO_HOSTS): Conflict[] {
  const { graph } = workgraph;
  if (!isInForce(standingOf(graph, decision, hosts))) return [];
  const openSuspectsOf = (each: Decision): Suspect[] => {
    const all = suspectsOf(workgraph, each);
    const isOpen = all.length > 0 && openPairTest(graph, each, hosts);
    if (!isOpen) return [];
    return all.filter((suspect) => isOpen(suspect.decision) && !heldTogether(workgraph, each, suspect));
  };
  const suspects = openSuspectsOf(decision);
  const isNoSeries = (other: Decision): boolean =>
    suspects.length <= MAX_RIVALS && openSuspectsOf(other).length <= MAX_RIVALS;
  const reasons = new Map<Decision, Conflict['reason']>();
  for (const { decision: other, reason } of suspects.slice(0, MAX_RIVALS)) {
    if (reason === 'duplicate' || isNoSeries(other)) reasons.set(other, reason);
  }
  const siblings = directPredecessors(graph, decision).flatMap((old) => directSuccessors(graph, old, hosts));
  for (const other of siblings.filter(openPairTest(graph, decision, hosts)).slice(0, MAX_RIVALS)) {
    if (!reasons.has(other)) reasons.set(other, 'same predecessor');
  }
  return [...reasons].map(([other, reason]) => ({
    pair: inIdOrder([decision, other]) as [Decision, Decision],
    reason,
  }));
}

/**
 * Sections of one file were written to hold together. Those of two files share triggers because import derived them, and
 * in two folders they share headings such as "Commands".
 */
function heldTogether(workgraph: Workgraph, decision: Decision, { decision: other, reason }: Suspect): boolean {
  const file = findRuleFile(workgraph, decision);
  const otherFile = file && findRuleFile(workgraph, other);
  if (!file || !otherFile) return false;
  const isOneFolder = file.split(', item: ')[0] === otherFile.split(', item: ')[0];
  return file === otherFile || reason === 'same situation' || (reason === 'same title' && !isOneFolder);
}

/** Tells whether another decision is in force beside this one, with no link that says how the two relate. */
function openPairTest(graph: Graph, decision: Decision, hosts: Hosts): (other: Decision) => boolean {
  const settled = new Set([
    decision,
    ...refinementsOf(graph, decision, hosts).map((each) => each.decision),
    ...(['supersedes', 'superseded_by', 'refines', 'compatible'] as const).flatMap((kind) => [
      ...graph.targets(decision, kind),
      ...graph.sources(decision, kind),
    ]),
  ]);
  const own = decision.hosts.map(fold);
  const sharesHost = ({ hosts }: Decision): boolean =>
    own.length === 0 || hosts.length === 0 || hosts.some((host) => own.includes(fold(host)));
  return (other) => !settled.has(other) && sharesHost(other) && isInForce(standingOf(graph, other, hosts));
}
