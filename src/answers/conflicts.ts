// The suspected conflicts of a store, as plain data. `search/conflicts.ts` compares the words. This file leaves out the
// pairs that the store has settled, and caches the analysis so that a hook need not repeat it.
import { hashName } from '../fs/hash.ts';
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
import { withoutComments } from '../markdown/sections.ts';
import { fold } from '../model/ids.ts';
import type { Decision } from '../model/records.ts';
import { BUILD } from '../model/version.ts';
import { conceptReader } from '../search/analysis/concepts.ts';
import { ConflictIndex, type ConflictReason, type Gist, gistOf, type Neighbour } from '../search/conflicts.ts';
import type { Similarities } from '../search/similarities.ts';
import { JsonLines } from '../store/json-lines.ts';
import type { Workgraph } from '../store/workgraph.ts';

/** With more suspects than this, a decision is one of a series, such as one rule for each site. */
const MAX_RIVALS = 3;
/** After a large import, each call analyses only the newest few, so that none is slow. `tidy` analyses all. */
const MAX_ANALYSED_A_CALL = 200;
const MAX_BODY_CHARACTERS = 4000;
/** On the scale of `Similarities`. Decisions of one store are far closer to each other than chance. */
const MIN_SIMILARITY = 4;

export interface Conflict {
  /** In id order. */
  readonly pair: readonly [Decision, Decision];
  readonly reason: ConflictReason | 'same predecessor';
}

interface CachedGist extends Gist {
  /** Of the decision's file and of the vocabulary. */
  readonly hash: string;
}

/** Every suspected pair, duplicates included. */
export function findConflicts(workgraph: Workgraph): Conflict[] {
  const { graph } = workgraph;
  graph.cached(indexHolder).index = buildIndex(workgraph, [], Number.POSITIVE_INFINITY);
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
  const { graph } = workgraph;
  const holder = graph.cached(indexHolder);
  if (!holder.index?.has(decision)) holder.index = buildIndex(workgraph, [decision], MAX_ANALYSED_A_CALL);
  return holder.index.neighboursOf(decision, openPairTest(graph, decision, hosts));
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
  const suspectsOf = (each: Decision): Neighbour[] =>
    neighboursOf(workgraph, each, hosts).filter(({ reason }) => reason);
  const suspects = suspectsOf(decision);
  const isClear = (other: Decision): boolean => suspects.length <= MAX_RIVALS && suspectsOf(other).length <= MAX_RIVALS;
  const reasons = new Map<Decision, Conflict['reason']>();
  for (const { decision: other, reason } of suspects.slice(0, MAX_RIVALS)) {
    if (reason && (reason === 'duplicate' || isClear(other))) reasons.set(other, reason);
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

/** The graph drops it at every change. */
function indexHolder(): { index?: ConflictIndex } {
  return {};
}

function buildIndex(workgraph: Workgraph, wanted: readonly Decision[], most: number): ConflictIndex {
  const { graph, place, vocabulary, config } = workgraph;
  const file = new JsonLines<CachedGist>(place, 'gists', isCachedGist);
  const language = hashName(JSON.stringify([BUILD, config.glossary, vocabulary]));
  const hashOf = ({ hash, id }: Decision): string => `${hash} ${id} ${language}`;
  const rows = file.read();
  const cached = new Map(rows.map((row) => [row.hash, row]));
  const decisions = [...graph.records()].filter((record) => record.kind === 'decision');
  const missing = inIdOrder(decisions.filter((each) => !cached.has(hashOf(each))));
  const due = new Set([...missing.slice(-most), ...wanted.filter((each) => missing.includes(each))]);
  const read = due.size > 0 ? conceptReader(workgraph) : undefined;
  const fresh = read
    ? [...due].map((each) => ({ hash: hashOf(each), ...gistOf(each, bodyOf(workgraph, each), read) }))
    : [];
  for (const row of fresh) cached.set(row.hash, row);
  const gists = new Map<Decision, CachedGist>();
  for (const decision of decisions) {
    const gist = cached.get(hashOf(decision));
    if (gist) gists.set(decision, gist);
  }
  if (rows.length > 2 * gists.size) file.replace([...gists.values()]);
  else file.append(fresh);
  return new ConflictIndex(gists);
}

function isCachedGist({ title, when, keywords, opening, amounts, rejects }: Partial<CachedGist>): boolean {
  return [title, when, keywords, opening, amounts, rejects].every(Array.isArray);
}

function bodyOf(workgraph: Workgraph, decision: Decision): string {
  try {
    return withoutComments(workgraph.body(decision)).slice(0, MAX_BODY_CHARACTERS);
  } catch {
    // The file has just gone or broken, which must not stop other decisions from being served.
    return '';
  }
}
