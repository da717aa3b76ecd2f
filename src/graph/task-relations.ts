import { isClosed, type Task, type WorkRecord } from '../model/records.ts';
import { type Graph, inIdOrder } from './graph.ts';

function onlyTasks(records: readonly WorkRecord[]): Task[] {
  return records.filter((record) => record.kind === 'task');
}

export function parentOf(graph: Graph, task: Task): Task | undefined {
  return onlyTasks(graph.targets(task, 'parent'))[0];
}

/** The parent first, then its parent. */
export function ancestorsOf(graph: Graph, task: Task): Task[] {
  const ancestors = new Set<Task>();
  // Pins edited by hand can form a loop, which ids alone cannot.
  for (let next = parentOf(graph, task); next && !ancestors.has(next); next = parentOf(graph, next))
    ancestors.add(next);
  return [...ancestors];
}

export function turnsOf(graph: Graph, task: Task): Task[] {
  return onlyTasks(graph.sources(task, 'parent'));
}

export function dependenciesOf(graph: Graph, task: Task): Task[] {
  return onlyTasks(graph.targets(task, 'depends_on'));
}

/** The tasks that undid or redid this one's work, whichever file says so. */
export function taskSuccessors(graph: Graph, task: Task): Task[] {
  const stated = [...graph.sources(task, 'supersedes'), ...graph.targets(task, 'superseded_by')];
  return inIdOrder(new Set(onlyTasks(stated).filter((next) => next !== task && next.scope === task.scope)));
}

/** Superseded work, and every turn of it, leaves briefings and runbooks. */
export function isSupersededTask(graph: Graph, task: Task): boolean {
  return [task, ...ancestorsOf(graph, task)].some((each) => taskSuccessors(graph, each).length > 0);
}

export function isOpen(graph: Graph, task: Task): boolean {
  return !isClosed(task.status) && !isSupersededTask(graph, task);
}

/** The ids that this task still waits for. A postponed or missing dependency has not been done, so it counts. */
export function waitingFor(graph: Graph, task: Task): string[] {
  return task.dependsOn.filter((id) => {
    const dependency = graph.resolve(task, id);
    return dependency?.kind !== 'task' || !isSettled(graph, dependency, new Set());
  });
}

function isSettled(graph: Graph, task: Task, seen: Set<Task>): boolean {
  if (seen.has(task)) return false;
  const successors = taskSuccessors(graph, task);
  if (successors.length > 0) return successors.every((next) => isSettled(graph, next, new Set(seen).add(task)));
  return task.status === 'done' || task.status === 'obsolete';
}

/** Not started, and neither it nor a parent waits for anything or has been closed. */
export function isReady(graph: Graph, task: Task): boolean {
  if (task.status !== 'todo' || !isOpen(graph, task)) return false;
  const line = [task, ...ancestorsOf(graph, task)];
  return line.every((each) => !isClosed(each.status) && waitingFor(graph, each).length === 0);
}

/** What must be done before this task can be: its own and its parents' dependencies, and its turns. */
export function awaitedBy(graph: Graph, task: Task): Task[] {
  const line = [task, ...ancestorsOf(graph, task)];
  return [...line.flatMap((each) => dependenciesOf(graph, each)), ...turnsOf(graph, task)];
}

/** The current task, given the one last activated: that one while it is open, then its nearest open parent. */
export function currentTaskFrom(graph: Graph, activated: Task | undefined): Task | undefined {
  return activated && [activated, ...ancestorsOf(graph, activated)].find((each) => isOpen(graph, each));
}
