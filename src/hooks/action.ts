import type { Graph } from '../graph/graph.ts';
import {
  appliesOn,
  directSuccessors,
  type Hosts,
  isInForce,
  isRetired,
  standingOf,
  successorsInForce,
} from '../graph/standing.ts';
import { reach } from '../graph/walk.ts';
import { fold, parentId, qualify, scopeOf } from '../model/ids.ts';
import { taskFolder } from '../model/layout.ts';
import type { Decision, WorkRecord } from '../model/records.ts';
import { currentTaskId } from '../store/sync/now.ts';
import type { Workgraph } from '../store/workgraph.ts';
import { type Action, type ActionMatch, matchAction } from '../triggers/actions.ts';
import type { Memory } from './memory.ts';
import type { Message } from './message.ts';

/** Reads the current task and its parents, if their `hosts` could change what the action brings. */
export function readTaskHosts(workgraph: Workgraph, action: Action, memory: Memory): void {
  const current = memory.activated?.id ?? currentTaskId(workgraph.place);
  if (current === undefined || !dependsOnHosts(workgraph.graph, action)) return;
  const ids = [current, ...reach(current, (id) => [parentId(id) ?? []].flat())];
  workgraph.reload(ids.map((id) => qualify(`${taskFolder(id)}/task.md`, scopeOf(id))));
}

/** Whether what this action brings could differ with the current task's `hosts`. */
function dependsOnHosts(graph: Graph, action: Action): boolean {
  const named = onlyDecisions([...graph.records()]).flatMap((decision) => decision.hosts);
  if (named.length === 0) return false;
  const hosts = new Set(named.map(fold));
  const step = (each: Decision): Decision[] => [...directSuccessors(graph, each, hosts), ...relativesOf(graph, each)];
  const involved = matchAction(graph, action, hosts).flatMap(({ decision }) => [decision, ...reach(decision, step)]);
  return involved.some((decision) => decision.hosts.length > 0);
}

export function addForAction(message: Message): void {
  const { action } = message;
  if (!action) return;
  const { graph } = message.workgraph;
  const matches = matchAction(graph, action, message.hosts);
  const heading = `Decisions that apply to this ${action.command === undefined ? 'file' : 'command'}:`;
  message.addNewDecisions(heading, broughtBy(graph, matches), hostsOf(matches));
}

/** The decisions in force that these matches lead to: a retired one's successors, and each with its refinements. */
export function broughtBy(graph: Graph, matches: readonly ActionMatch[]): Decision[] {
  const brought = matches.flatMap(({ decision, hosts }) => {
    const holds = (each: Decision): boolean => appliesOn(each, hosts) && isInForce(standingOf(graph, each, hosts));
    const standing = standingOf(graph, decision, hosts);
    const heads = (isRetired(standing) ? successorsInForce(graph, decision, hosts) : [decision]).filter(holds);
    return heads.flatMap((head) => [head, ...relativesOf(graph, head).filter(holds)]);
  });
  return [...new Set(brought)];
}

/** A decision's exceptions and details, and what it is one of. */
function relativesOf(graph: Graph, decision: Decision): Decision[] {
  const refinements = reach(decision, (each) => onlyDecisions(graph.sources(each, 'refines')));
  return [...refinements, ...onlyDecisions(graph.targets(decision, 'refines'))];
}

function onlyDecisions(records: readonly WorkRecord[]): Decision[] {
  return records.filter((record) => record.kind === 'decision');
}

export function hostsOf(matches: readonly ActionMatch[]): Hosts {
  return new Set(matches.flatMap((match) => [...match.hosts]));
}
