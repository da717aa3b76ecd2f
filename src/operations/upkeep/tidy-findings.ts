import { statSync } from 'node:fs';
import { idsOf, listed, oneLine } from '../../answers/lines.ts';
import type { Graph } from '../../graph/graph.ts';
import { isInForce, standingOf } from '../../graph/standing.ts';
import { isOpen, isSupersededTask, turnsOf } from '../../graph/task-relations.ts';
import { reach } from '../../graph/walk.ts';
import { hasCheckBoxes } from '../../markdown/plan.ts';
import { dayOf, daysBetween } from '../../model/dates.ts';
import { compareIds } from '../../model/ids.ts';
import type { Decision, Task } from '../../model/records.ts';
import { pathOf } from '../../store/place.ts';
import type { Workgraph } from '../../store/workgraph.ts';
import { findDeadLinks, findMissingSources } from '../doctor/link-checks.ts';
import { uncarriedItems } from '../tasks/closing.ts';
import { commitsAbout, readCommits } from './commits.ts';
import type { Finding } from './tidy.ts';

const STALE_DAYS = 7;
const MAX_COMMITS_SHOWN = 3;

export function findUntidiness(workgraph: Workgraph): Finding[] {
  const { graph } = workgraph;
  const inForce = graph.all('decision').filter((decision) => isInForce(standingOf(graph, decision)));
  return [
    ...duplicates(workgraph, inForce),
    ...overlaps(graph, inForce),
    ...deadEnds(workgraph),
    ...undefinedTopics(graph),
    ...staleTasks(workgraph),
    ...buriedItems(workgraph),
  ];
}

function isDeclaredPair(graph: Graph, a: Decision, b: Decision): boolean {
  return graph.targets(a, 'refines').includes(b) || graph.targets(b, 'refines').includes(a);
}

/** Each must resemble the other: the few words of a short title turn up in many a longer decision. */
function duplicates(workgraph: Workgraph, inForce: readonly Decision[]): Finding[] {
  const similar = new Map(inForce.map((each) => [each, workgraph.search.findSimilar(each, workgraph.body(each))]));
  const pairs = new Map<string, Finding>();
  for (const [decision, others] of similar) {
    for (const other of others) {
      if (!similar.get(other)?.includes(decision) || isDeclaredPair(workgraph.graph, decision, other)) continue;
      const pair = [decision, other].sort((a, b) => compareIds(a.id, b.id));
      const text = pair.map(({ id, title }) => `${id} "${title}"`).join(' and ');
      pairs.set(text, { kind: 'duplicate', ids: idsOf(pair), text });
    }
  }
  return [...pairs.values()];
}

/** Decisions that fire on the same pattern are always read together, so they had better agree. */
function overlaps(graph: Graph, inForce: readonly Decision[]): Finding[] {
  const sharing = new Map<string, Decision[]>();
  for (const decision of inForce) {
    const keywords = decision.keywords.length > 0 ? [decision.keywords.toSorted().join(', ')] : [];
    for (const trigger of new Set([...decision.paths, ...decision.commands, ...keywords])) {
      sharing.set(trigger, [...(sharing.get(trigger) ?? []), decision]);
    }
  }
  return [...sharing]
    .filter(([, [first, ...others]]) => first && others.some((other) => !isDeclaredPair(graph, first, other)))
    .map(([trigger, group]) => ({
      kind: 'overlap',
      ids: idsOf(group),
      text: `${listed(idsOf(group))} fire on \`${trigger}\``,
    }));
}

function deadEnds({ graph, place }: Workgraph): Finding[] {
  return [...graph.all('task'), ...graph.all('decision'), ...graph.all('topic')].flatMap((record) => {
    const isHistory =
      record.kind === 'decision' ||
      (record.kind === 'task' && (record.status === 'obsolete' || isSupersededTask(graph, record)));
    const problems = [...findDeadLinks(graph, record), ...(isHistory ? [] : findMissingSources(place, record))];
    return problems.map(
      ({ message }): Finding => ({ kind: 'dead-link', ids: [record.id], text: `${record.id}: ${message}` }),
    );
  });
}

function undefinedTopics(graph: Graph): Finding[] {
  const names = new Set([...graph.topicNames(), ...graph.all('topic').flatMap((topic) => topic.related)]);
  return [...names]
    .filter((name) => graph.topicFiles(name).length === 0)
    .map((name) => {
      const ids = [...new Set(graph.edgesToTopic(name).map((edge) => edge.source.id))].sort(compareIds);
      return { kind: 'undefined-topic', ids, text: `${name}, named by ${listed(ids)}` };
    });
}

function staleTasks(workgraph: Workgraph): Finding[] {
  const { graph } = workgraph;
  const stale = graph
    .all('task')
    .filter((task) => task.scope === 'project' && isOpen(graph, task))
    .map((task) => ({ task, since: lastTouched(workgraph, task) }))
    .filter(({ since }) => daysBetween(since, dayOf()) >= STALE_DAYS);
  const commits = stale.length > 0 ? readCommits(workgraph.place) : [];
  return stale.map(({ task, since }) => {
    const about = commitsAbout(commits, task, since).slice(0, MAX_COMMITS_SHOWN);
    const details = about.map(
      ({ hash, day, message }) => `${hash} ${day} ${oneLine(message.split('\n')[0] ?? '', 100)}`,
    );
    return {
      kind: 'stale-task',
      ids: [task.id],
      text: `${task.id} "${task.title}", ${task.status} since ${since}`,
      details,
    };
  });
}

/** Work on a turn counts for its parent. A sync resets file times, so those are used only for a file with no dates. */
function lastTouched(workgraph: Workgraph, task: Task): string {
  const days = [task, ...reach(task, (each) => turnsOf(workgraph.graph, each))].flatMap((each) => [
    each.updated ??
      each.created ??
      dayOf(statSync(pathOf(workgraph.place, each.key), { throwIfNoEntry: false })?.mtime),
    ...workgraph.log(each).map((entry) => entry.time.slice(0, 10)),
  ]);
  return days.sort().at(-1) ?? dayOf();
}

function buriedItems(workgraph: Workgraph): Finding[] {
  const { graph } = workgraph;
  return graph.all('task').flatMap((task): Finding[] => {
    const details = isOpen(graph, task) || isSupersededTask(graph, task) ? [] : uncarriedItems(workgraph, task);
    const text = `${task.id} "${task.title}", ${task.status}`;
    return details.length > 0 && hasCheckBoxes(workgraph.body(task))
      ? [{ kind: 'unticked', ids: [task.id], text, details }]
      : [];
  });
}
