import { applicableDecisions } from '../graph/applicable.ts';
import { type Graph, inIdOrder } from '../graph/graph.ts';
import type { Hosts } from '../graph/standing.ts';
import { ancestorsOf, dependenciesOf, turnsOf } from '../graph/task-relations.ts';
import { findSection } from '../markdown/sections.ts';
import type { Decision, Task } from '../model/records.ts';
import type { Workgraph } from '../store/workgraph.ts';
import { bodyText } from './decisions.ts';
import { listed, oneLine, summarise } from './lines.ts';

/** A goal is a few sentences. Anything past this is pasted material, which would only dilute the query. */
const MAX_GOAL_CHARACTERS = 2000;
const MAX_RETIRED_TITLE_CHARACTERS = 60;

/** The decisions that say they came from this task, whatever their standing. */
export function decisionsFrom(graph: Graph, task: Task): Decision[] {
  return graph.sources(task, 'from').filter((record) => record.kind === 'decision');
}

/** A task's text may still state the decisions that it made, as an imported one does, so the retired ones come first. */
export function taskText(workgraph: Workgraph, task: Task, hosts: Hosts): string {
  const { graph } = workgraph;
  const retired = inIdOrder(decisionsFrom(graph, task))
    .map((decision) => summarise(graph, decision, hosts))
    .filter(({ status }) => status === 'superseded' || status === 'obsolete' || status === 'rejected')
    .map(
      ({ id, title, status, notes }) =>
        `${id} "${oneLine(title, MAX_RETIRED_TITLE_CHARACTERS)}" (${notes?.[0] ?? status})`,
    );
  const note = retired.length > 0 ? oneLine(`Decided here, and not in force: ${listed(retired)}`) : '';
  return [note, bodyText(workgraph, task)].filter(Boolean).join('\n');
}

/**
 * The decisions in force that bind a task, best first: those that it links to, that its words and sources bring, that
 * its family and dependencies made, and its topics' own. Always-on decisions are left to the briefing.
 */
export function decisionsForTask(workgraph: Workgraph, task: Task, hosts: Hosts): Decision[] {
  const { graph, search } = workgraph;
  const line = [task, ...ancestorsOf(graph, task)];
  const ask = (query: string, paths: readonly string[] = []): Decision[] =>
    search.findContext({ query, paths: [...paths], hosts, currentTask: task }).decisions.map((each) => each.decision);
  const relatives = line.flatMap((each) => [each, ...turnsOf(graph, each), ...dependenciesOf(graph, each)]);
  const found = [
    ...line.flatMap((each) => graph.targets(each, 'link')).filter((record) => record.kind === 'decision'),
    ...ask(requestOf(workgraph, task), task.sources),
    ...[...new Set(relatives)].flatMap((each) => decisionsFrom(graph, each)),
    ...line.slice(1).flatMap((each) => ask(requestOf(workgraph, each), each.sources)),
    ...[...new Set(line.flatMap((each) => each.topics))].flatMap((topic) => ask(topic)),
  ];
  return applicableDecisions(graph, found, hosts).filter((decision) => !decision.always);
}

function requestOf(workgraph: Workgraph, task: Task): string {
  return `${task.title}\n${findSection(workgraph.body(task), 'Goal') ?? ''}`.slice(0, MAX_GOAL_CHARACTERS);
}
