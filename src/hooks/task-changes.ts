import { bodyText, servedText, withBody } from '../answers/decisions.ts';
import { quote, summarise, summaryLine } from '../answers/lines.ts';
import { parentOf } from '../graph/task-relations.ts';
import { findSection, sectionNames } from '../markdown/sections.ts';
import type { Task } from '../model/records.ts';
import type { Workgraph } from '../store/workgraph.ts';
import { findAgain, fingerprint, identityOf, OUTDATED, type Watched } from './memory.ts';
import type { Message } from './message.ts';

const LIST_KEYS = {
  topics: 'topics',
  depends_on: 'dependsOn',
  hosts: 'hosts',
  sources: 'sources',
  done_when: 'doneWhen',
  reviewers: 'reviewers',
} as const;

/** Starts to watch the current task and its parent as they are now, and stops watching others. */
export function watchCurrentTask({ workgraph, memory, task }: Message): void {
  const tasks = task ? [task, parentOf(workgraph.graph, task) ?? []].flat() : [];
  memory.tasks = tasks.map(
    (each) =>
      memory.tasks.find((watched) => findAgain(workgraph.graph, watched) === each) ?? {
        ...identityOf(each),
        parts: versionsOf(partsOf(workgraph, each)),
      },
  );
}

/** Tells what others did to the watched tasks: only the parts that differ. */
export function addTaskChanges(message: Message): void {
  const { workgraph, memory } = message;
  for (const watched of memory.tasks) {
    const task = findTask(workgraph, watched);
    if (task) addChangedParts(message, watched, task);
    else if (workgraph.findFile(watched.key)) return;
    else message.offer(`Task ${watched.id} was removed outside this conversation.`);
  }
  watchCurrentTask(message);
}

/** Before the conversation writes to a task: what differs now was done by others, and is still to be told. */
export function keepOutsideChanges(workgraph: Workgraph, watched: Watched): void {
  const task = findTask(workgraph, watched);
  for (const name of task ? changedNames(watched, partsOf(workgraph, task)) : []) watched.parts[name] = OUTDATED;
}

/** After it: the other differences are its own doing. Returns false if the task is gone. */
export function acceptOwnChanges(workgraph: Workgraph, watched: Watched): boolean {
  const task = findTask(workgraph, watched);
  const untold = Object.entries(watched.parts).filter(([, version]) => version === OUTDATED);
  if (task) watched.parts = { ...versionsOf(partsOf(workgraph, task)), ...Object.fromEntries(untold) };
  return task !== undefined;
}

function addChangedParts(message: Message, watched: Watched, task: Task): void {
  const parts = partsOf(message.workgraph, task);
  const changed = changedNames(watched, parts);
  if (changed.length === 0) return;
  const summary = summarise(message.workgraph.graph, task);
  const heading = 'Changed outside this conversation:';
  message.budget.spend(`${heading}\n${summaryLine(summary)}`);
  const text = changed.map(
    (name) => `${name}:${parts.get(name)?.includes('\n') ? '\n' : ' '}${parts.get(name) || '(none)'}`,
  );
  const served = withBody(summary, text.join('\n'), message.budget.part(0.35), 1);
  message.say(heading, servedText(served), ...(served.cut ? [`read_records ${task.id} gives the rest.`] : []));
  Object.assign(watched, identityOf(task), { parts: versionsOf(parts) });
}

function findTask({ graph }: Workgraph, watched: Watched): Task | undefined {
  const record = findAgain(graph, watched);
  return record?.kind === 'task' ? record : undefined;
}

/** What an agent reads of a task, by name. Dates and pins are not among it. */
function partsOf(workgraph: Workgraph, task: Task): Map<string, string> {
  const body = bodyText(workgraph, task);
  const lastEntry = workgraph.log(task).at(-1);
  return new Map([
    ['id', task.id],
    ['title', task.title],
    ['status', task.status],
    ...Object.entries(LIST_KEYS).map(([name, key]): [string, string] => [name, quote(task[key].join(', '))]),
    ['Opening text', body.split(/^#{1,6} /m, 1)[0]?.trim() ?? ''],
    ...sectionNames(body).map((name): [string, string] => [`Section ${name}`, findSection(body, name)?.trim() ?? '']),
    ['Last log entry', lastEntry ? quote(`${lastEntry.time} ${lastEntry.kind}: ${lastEntry.text}`) : ''],
  ]);
}

function versionsOf(parts: ReadonlyMap<string, string>): Record<string, string> {
  return Object.fromEntries([...parts].map(([name, text]) => [name, fingerprint(text)]));
}

function changedNames(watched: Watched, parts: ReadonlyMap<string, string>): string[] {
  const now = versionsOf(parts);
  return Object.keys({ ...now, ...watched.parts }).filter((name) => now[name] !== watched.parts[name]);
}
