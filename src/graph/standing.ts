import { fold } from '../model/ids.ts';
import type { Decision, WorkRecord } from '../model/records.ts';
import { type Graph, inIdOrder } from './graph.ts';
import { ChainEnds } from './walk.ts';

/** The machines that the work at hand affects, as folded names. */
export type Hosts = ReadonlySet<string>;

export const NO_HOSTS: Hosts = new Set();

/** `disputed` is a member of a supersession cycle: nobody can tell which one holds, so each is served as such. */
export type Standing = 'active' | 'disputed' | 'proposed' | 'rejected' | 'superseded' | 'obsolete';

export function appliesOn(decision: Decision, hosts: Hosts): boolean {
  return decision.hosts.length === 0 || decision.hosts.some((host) => hosts.has(fold(host)));
}

/** Whether a decision holds on these hosts, given what it and the other files say. */
export function standingOf(graph: Graph, decision: Decision, hosts: Hosts = NO_HOSTS): Standing {
  if (decision.status !== 'active' && decision.status !== 'superseded') return decision.status;
  if (directSuccessors(graph, decision, hosts).length === 0) return decision.status;
  return supersessionEnds(graph, decision, hosts).has(decision) ? 'disputed' : 'superseded';
}

export function isInForce(standing: Standing): boolean {
  return standing === 'active' || standing === 'disputed';
}

/** It once held and no longer does, unlike a proposal or a rejected one, which never did. */
export function isRetired(standing: Standing): boolean {
  return standing === 'superseded' || standing === 'obsolete';
}

/** The decisions in force at the ends of the chains that replaced this one. Its words lead to these. */
export function successorsInForce(graph: Graph, decision: Decision, hosts: Hosts = NO_HOSTS): Decision[] {
  const ends = supersessionEnds(graph, decision, hosts);
  return inIdOrder([...ends].filter((each) => each !== decision && isInForce(standingOf(graph, each, hosts))));
}

/** The decisions that this one replaces directly, whichever file says so. */
export function directPredecessors(graph: Graph, decision: Decision): Decision[] {
  const stated = [...graph.targets(decision, 'supersedes'), ...graph.sources(decision, 'superseded_by')];
  return inIdOrder(new Set(stated.filter((old) => mayReplace(decision, old)) as Decision[]));
}

/** The decisions that replace this one directly and have taken effect on these hosts. */
export function directSuccessors(graph: Graph, decision: Decision, hosts: Hosts = NO_HOSTS): Decision[] {
  const named = graph.targets(decision, 'superseded_by');
  const stated = new Set([...graph.sources(decision, 'supersedes'), ...named]);
  // A decision that was moved to another store points there itself.
  const hasMovedTo = (next: Decision): boolean =>
    decision.status === 'superseded' && next !== decision && named.includes(next);
  return [...stated].filter(
    (next): next is Decision =>
      next.kind === 'decision' &&
      (mayReplace(next, decision) || hasMovedTo(next)) &&
      hasTakenEffect(next) &&
      appliesOn(next, hosts),
  );
}

export function hasTakenEffect(successor: Pick<Decision, 'status'>): boolean {
  return successor.status !== 'proposed' && successor.status !== 'rejected';
}

/** A project cannot retire a decision that binds every project. */
function mayReplace(successor: Decision, old: WorkRecord): boolean {
  return old.kind === 'decision' && old !== successor && successor.scope === old.scope;
}

/** The chains of supersession that were last followed, and the hosts that they were followed on. */
function lastChains(): { hosts?: Hosts; ends?: ChainEnds<Decision> } {
  return {};
}

/** Where the chains that replace a decision end. It is among them itself if it is in a cycle that nothing settles. */
function supersessionEnds(graph: Graph, decision: Decision, hosts: Hosts): ReadonlySet<Decision> {
  const last = graph.cached(lastChains);
  const isSame =
    last.hosts === hosts || (last.hosts?.size === hosts.size && [...last.hosts].every((each) => hosts.has(each)));
  if (!last.ends || !isSame) last.ends = new ChainEnds((each) => directSuccessors(graph, each, hosts));
  last.hosts = hosts;
  return last.ends.of(decision);
}
