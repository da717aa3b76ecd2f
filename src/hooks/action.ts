import { alwaysOnDecisions } from '../answers/briefing.ts';
import { applicableDecisions } from '../graph/applicable.ts';
import type { Graph } from '../graph/graph.ts';
import { directSuccessors, type Hosts } from '../graph/standing.ts';
import { reach } from '../graph/walk.ts';
import { fold, parentId, qualify, scopeOf } from '../model/ids.ts';
import { taskFolder } from '../model/layout.ts';
import type { Decision } from '../model/records.ts';
import { currentTaskId } from '../store/hosts/now.ts';
import { countServed } from '../store/usage.ts';
import type { Workgraph } from '../store/workgraph.ts';
import { type Action, type ActionMatch, effectsOfAction, matchAction } from '../triggers/actions.ts';
import type { Memory } from './memory.ts';
import type { Message } from './message.ts';

/** Reads the current task and its parents, if their `hosts` could change what the action brings. */
export function readTaskHosts(workgraph: Workgraph, action: Action, memory: Memory): void {
  const current = memory.activated?.id ?? currentTaskId(workgraph.place);
  if (current === undefined || !dependsOnHosts(workgraph.graph, action)) return;
  const ids = [current, ...reach(current, (id) => [parentId(id) ?? []].flat())];
  workgraph.reload(ids.map((id) => qualify(`${taskFolder(id)}/task.md`, scopeOf(id))));
}

/** Every host that a decision is limited to. */
export function namedHosts(graph: Graph): Hosts {
  return new Set([...graph.records()].flatMap((record) => (record.kind === 'decision' ? record.hosts.map(fold) : [])));
}

/** Whether what this action brings could differ with the current task's `hosts`. */
function dependsOnHosts(graph: Graph, action: Action): boolean {
  const hosts = graph.cached(namedHosts);
  if (hosts.size === 0) return false;
  const involved = new Set(matchAction(graph, action, hosts).map((match) => match.decision));
  // The loop also visits what it adds.
  for (const each of involved) {
    if (each.hosts.length > 0) return true;
    const linked = [...graph.sources(each, 'refines'), ...graph.targets(each, 'refines')];
    for (const next of [...directSuccessors(graph, each, hosts), ...linked])
      if (next.kind === 'decision') involved.add(next);
  }
  return false;
}

export function addForAction(message: Message): void {
  const { action } = message;
  if (!action) return;
  const { graph } = message.workgraph;
  const matches = matchAction(graph, action, message.hosts);
  const heading = `Decisions that apply to this ${action.command === undefined ? 'file' : 'command'}:`;
  // The briefing had only the always-on decisions of the hosts then in play.
  const reached = effectsOfAction(action).runs.flatMap((run) => run.hosts.filter((host) => !message.hosts.has(host)));
  const always =
    reached.length > 0 ? alwaysOnDecisions(graph, new Set(reached)).filter(({ hosts }) => hosts.length > 0) : [];
  const decisions = [...new Set([...broughtBy(graph, matches), ...always])];
  countServed(
    message.place,
    'action',
    decisions.filter((each) => !message.deliveries.find(each)),
  );
  message.addNewDecisions(heading, decisions, new Set([...hostsOf(matches), ...reached]));
}

/** The decisions in force that these matches lead to. A match through ssh has hosts of its own. */
export function broughtBy(graph: Graph, matches: readonly ActionMatch[]): Decision[] {
  const byHosts = new Map<Hosts, Decision[]>();
  for (const { decision, hosts } of matches) byHosts.set(hosts, byHosts.get(hosts)?.concat(decision) ?? [decision]);
  return [...new Set([...byHosts].flatMap(([hosts, decisions]) => applicableDecisions(graph, decisions, hosts)))];
}

export function hostsOf(matches: readonly ActionMatch[]): Hosts {
  return new Set(matches.flatMap((match) => [...match.hosts]));
}
