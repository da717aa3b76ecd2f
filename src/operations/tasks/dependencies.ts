import type { Graph } from '../../graph/graph.ts';
import { ancestorsOf, dependenciesOf, turnsOf } from '../../graph/task-relations.ts';
import type { Task } from '../../model/records.ts';

/** What must be done before this task can be: its own and its parents' dependencies, and its turns. */
export function awaitedBy(graph: Graph, task: Task): Task[] {
  const line = [task, ...ancestorsOf(graph, task)];
  return [...line.flatMap((each) => dependenciesOf(graph, each)), ...turnsOf(graph, task)];
}
