import { resolve } from 'node:path';
import { userHome } from '../clients/clients.ts';
import { followLinks } from '../fs/disk.ts';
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
import { fold } from '../model/ids.ts';
import type { Decision, WorkRecord } from '../model/records.ts';
import type { Place } from '../store/place.ts';
import { type Action, type ActionMatch, matchAction } from '../triggers/actions.ts';
import type { Folders } from '../triggers/spellings.ts';
import type { ToolCall } from './events.ts';
import type { Message } from './message.ts';

const DENIED = 'This call was refused, and would be again, because of a project decision:';
const READ_FIRST =
  'This call was held back once, so that these decisions are read first. The same call passes next time:';

export function actionOf(place: Place, { paths, isRead, command, folder }: ToolCall): Action {
  return { paths, isRead, command, folders: foldersOf(place, folder) };
}

export function foldersOf(place: Place, folder = '.'): Folders {
  const real = (path: string): string => {
    try {
      return followLinks(path);
    } catch {
      // A word that only looks like a path may be too long for one, or lie in a folder that is closed to us.
      return path;
    }
  };
  return { cwd: real(resolve(place.cwd, folder)), checkout: place.checkout, home: userHome(place), followLinks: real };
}

/** Whether what this action brings could differ with the current task's `hosts`. */
export function dependsOnHosts(graph: Graph, action: Action): boolean {
  const named = onlyDecisions([...graph.records()]).flatMap((decision) => decision.hosts);
  if (named.length === 0) return false;
  const hosts = new Set(named.map(fold));
  const step = (each: Decision): Decision[] => [...directSuccessors(graph, each, hosts), ...relativesOf(graph, each)];
  const involved = matchAction(graph, action, hosts).flatMap(({ decision }) => [decision, ...reach(decision, step)]);
  return involved.some((decision) => decision.hosts.length > 0);
}

/** Says why the action is refused, if a guard refuses it. Where nothing can be remembered, `read-first` never would end. */
export function addRefusal(message: Message, action: Action, canRemember: boolean): boolean {
  const { graph } = message.workgraph;
  const matches = matchAction(graph, action, message.hosts);
  const guards = matches.filter(
    ({ decision, hosts, isRead }) => decision.enforce && !isRead && isInForce(standingOf(graph, decision, hosts)),
  );
  const markOf = ({ decision }: ActionMatch): string => `read-first ${message.deliveries.versionOf(decision)}`;
  const denying = guards.filter(({ decision }) => decision.enforce === 'deny');
  const unread = canRemember ? guards.filter((match) => !message.hasMark(markOf(match))) : [];
  const refusing = denying.length > 0 ? denying : unread;
  if (refusing.length === 0) return false;
  message.addDecisions(denying.length > 0 ? DENIED : READ_FIRST, broughtBy(graph, refusing), hostsOf(refusing));
  if (denying.length === 0) {
    for (const match of unread) message.mark(markOf(match));
    message.addNewDecisions('These apply to it too:', broughtBy(graph, matches), hostsOf(matches));
  }
  return true;
}

export function addForAction(message: Message, action: Action): void {
  const { graph } = message.workgraph;
  const matches = matchAction(graph, action, message.hosts);
  const heading = `Decisions that apply to this ${action.command === undefined ? 'file' : 'command'}:`;
  message.addNewDecisions(heading, broughtBy(graph, matches), hostsOf(matches));
}

/** The decisions in force that these matches lead to: a retired one's successors, and each with its refinements. */
function broughtBy(graph: Graph, matches: readonly ActionMatch[]): Decision[] {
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

function hostsOf(matches: readonly ActionMatch[]): Hosts {
  return new Set(matches.flatMap((match) => [...match.hosts]));
}
