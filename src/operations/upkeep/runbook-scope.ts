import { hostsInPlay } from '../../answers/hosts.ts';
import { type Graph, inIdOrder } from '../../graph/graph.ts';
import {
  ancestorsOf,
  dependenciesOf,
  isSupersededTask,
  parentOf,
  taskSuccessors,
  turnsOf,
} from '../../graph/task-relations.ts';
import { reach, withPrerequisitesFirst } from '../../graph/walk.ts';
import { StoreError } from '../../model/errors.ts';
import { bare, fold, isTaskId, normaliseId, topicName } from '../../model/ids.ts';
import type { Task } from '../../model/records.ts';
import { findTopicName, getTask } from '../lookup.ts';
import type { Session } from '../session.ts';

const MAX_TASKS_BY_WORDS = 10;

/** What a runbook is about. */
export interface RunbookScope {
  /** Without superseded or obsolete work, each after its parent and what it depends on, else in id order. */
  readonly tasks: readonly Task[];
  readonly topic?: string | undefined;
  readonly host?: string | undefined;
  /** The subject, when it names no task, topic or host. */
  readonly words?: string | undefined;
  /** True when it covers all the work, or all of one host's. */
  readonly isWhole: boolean;
}

/** `subject` is a task, a topic or a host, and failing those, words to search for. A host and a topic may share a name. */
export function runbookScope(
  session: Session,
  subject: string | undefined,
  namedHost: string | undefined,
): RunbookScope {
  const { graph } = session;
  const name = subject === undefined ? undefined : bare(topicName(subject));
  const isTopic = name !== undefined && graph.hasTopic(name);
  const isHost = name !== undefined && !(isTopic && namedHost) && isKnownHost(session, name);
  const topic = name === undefined || (isHost && !isTopic) ? undefined : findTopicName(session, name);
  const host = isHost ? name : namedHost && fold(namedHost);
  if (host && !isKnownHost(session, host)) {
    throw new StoreError(
      'not-found',
      `No task names the host "${host}".`,
      'Leave the host out to see the work on all of them.',
    );
  }
  const isWhole = subject === undefined || isHost || (name === 'all' && !topic);
  const chosen = isWhole ? graph.all('task') : tasksAbout(session, subject, topic);
  const words = isWhole || topic || isTaskId(normaliseId(subject)) ? undefined : subject;
  const inTopic = new Set(isHost && topic ? withRelatedWork(graph, tasksIn(graph, topic)) : []);
  const kept = chosen.filter(
    (task) => isStanding(graph, task) && (!host || inTopic.has(task) || isOnHost(session, task, host)),
  );
  return { tasks: inDependencyOrder(graph, kept), topic, host, words, isWhole };
}

function tasksAbout(session: Session, subject: string, topic: string | undefined): Task[] {
  const seeds = isTaskId(normaliseId(subject)) ? [getTask(session, subject)] : tasksNamed(session, subject, topic);
  return withRelatedWork(session.graph, seeds);
}

function tasksIn(graph: Graph, topic: string): Task[] {
  return graph.members(topic).filter((record) => record.kind === 'task');
}

function withRelatedWork(graph: Graph, seeds: readonly Task[]): Task[] {
  const withTurns = seeds.flatMap((task) => [
    task,
    ...reach(task, (each) => [...turnsOf(graph, each), ...taskSuccessors(graph, each)]),
  ]);
  return [...new Set(withTurns.flatMap((task) => [task, ...reach(task, (each) => prerequisitesOf(graph, each))]))];
}

function tasksNamed(session: Session, words: string, topic: string | undefined): Task[] {
  const members = topic ? tasksIn(session.graph, topic) : [];
  if (members.length > 0) return members;
  // Imported tasks have no topics, so only their words can be searched.
  return session.workgraph.search
    .search(words, (record) => record.kind === 'task')
    .slice(0, MAX_TASKS_BY_WORDS) as Task[];
}

/** Where a dependency was redone, the task that redid it takes its place. */
export function prerequisitesOf(graph: Graph, task: Task): Task[] {
  const needed = dependenciesOf(graph, task).flatMap((each) => [
    each,
    ...reach(each, (old) => taskSuccessors(graph, old)),
  ]);
  const parent = parentOf(graph, task);
  return [
    ...(parent ? [parent] : []),
    ...needed.flatMap((each) => [each, ...reach(each, (above) => turnsOf(graph, above))]),
  ];
}

function isStanding(graph: Graph, task: Task): boolean {
  return (
    !isSupersededTask(graph, task) && [task, ...ancestorsOf(graph, task)].every((each) => each.status !== 'obsolete')
  );
}

export function isKnownHost(session: Session, name: string): boolean {
  return (
    hostsInPlay(session.workgraph).has(name) ||
    session.graph.all('task').some((task) => task.hosts.map(fold).includes(name))
  );
}

/** A task that names no host, itself or through a parent, changed this machine or the project's targets. */
function isOnHost(session: Session, task: Task, host: string): boolean {
  const named = [task, ...ancestorsOf(session.graph, task)].find((each) => each.hosts.length > 0);
  return named ? named.hosts.map(fold).includes(host) : hostsInPlay(session.workgraph).has(host);
}

function inDependencyOrder(graph: Graph, tasks: readonly Task[]): Task[] {
  const ordered = withPrerequisitesFirst(inIdOrder(tasks), (task) => inIdOrder(prerequisitesOf(graph, task)));
  const wanted = new Set(tasks);
  return ordered.filter((task) => wanted.has(task));
}
