import type { Budget } from '../../answers/budget.ts';
import {
  counted,
  headed,
  idsOf,
  listed,
  recordLine,
  type Summary,
  summarise,
  summaryLine,
} from '../../answers/lines.ts';
import { labelledSection } from '../../answers/task-brief.ts';
import { decisionsFrom } from '../../answers/task-decisions.ts';
import { openItemLines } from '../../answers/task-progress.ts';
import type { Graph } from '../../graph/graph.ts';
import { isInForce, standingOf } from '../../graph/standing.ts';
import { isOpen, isReady, parentOf, turnsOf } from '../../graph/task-relations.ts';
import { reach } from '../../graph/walk.ts';
import { planItems } from '../../markdown/plan.ts';
import { writeSection } from '../../markdown/sections.ts';
import { StoreError } from '../../model/errors.ts';
import { bare } from '../../model/ids.ts';
import { type Decision, isClosed, type Task, type WorkRecord } from '../../model/records.ts';
import { verificationOf } from '../../model/verification.ts';
import type { Workgraph } from '../../store/workgraph.ts';
import type { Writer } from '../../store/write/writer.ts';
import type { Session } from '../session.ts';
import { findFileChange, refuseUnlessReviewed, sinceLastFindings } from './review.ts';

const MAX_REFUSED_TURNS = 30;

/** What closing a task shows, and what it leaves unfinished. */
export interface Closing {
  /** The expectation and the outcome, together. */
  readonly comparison: readonly string[];
  readonly unticked: readonly string[];
  readonly openTurns: readonly Summary[];
  readonly decisionsInForce: readonly Summary[];
  readonly ready: readonly Summary[];
  /** The parent, when this was its last open turn. */
  readonly parentToClose?: string;
  readonly omitted: number;
}

/** `task` and `body` are as they are about to be written. */
export function refuseUnlessDoable(session: Session, task: Task, body: string): void {
  const { doneWhen, reviewers } = task;
  // The graph knows turns only by the record that it holds, and `task` is a draft.
  const open = openTurnsBelow(session.graph, (session.graph.atKey(task.key) ?? task) as Task);
  if (open.length > 0) {
    const lines = open.slice(0, MAX_REFUSED_TURNS).map((turn) => recordLine(session.graph, turn));
    const message = [`${task.id} cannot be done while it has ${counted(open.length, 'open turn')}:`, ...lines].join(
      '\n',
    );
    throw new StoreError('refused', message, 'Close each as done, postponed or obsolete first. Nothing was written.');
  }
  if (labelledSection(body, 'Expected') && !labelledSection(body, 'Outcome')) {
    const message = `${task.id} has an Expected section, so it needs an Outcome to be done.`;
    throw new StoreError('refused', message, 'Say what really happened in `outcome`. Nothing was written.');
  }
  if (doneWhen.length > 0) refuseUnlessVerified(session, task);
  if (reviewers.length > 0) refuseUnlessReviewed(session, task, body);
}

function refuseUnlessVerified({ workgraph, place }: Session, task: Task): void {
  const { hasPassed, lastPass } = verificationOf(sinceLastFindings(workgraph.log(task)), task.doneWhen);
  const change = hasPassed && lastPass && findFileChange(place, task, lastPass);
  if (hasPassed && !change) return;
  const message = `${task.id} has done_when commands that have not passed${change ? ` since ${change}` : ''}.`;
  throw new StoreError('refused', message, `Run \`ctxstore verify ${task.id}\` first. Nothing was written.`);
}

export function closingOf(session: Session, task: Task, budget: Budget): Closing {
  const { graph } = session;
  const body = session.workgraph.body(task);
  const sections = labelledSection(body, 'Expected') ? ['Expected', 'Outcome'] : [];
  const comparison = sections.map((name) => clipped(labelledSection(body, name), budget.part(0.2))).filter(Boolean);
  let omitted = 0;
  const fitting = <Item>(items: Item[], lineOf: (item: Item) => string): Item[] => {
    const taken = budget.part(0.4).takeEach(items, lineOf);
    omitted += items.length - taken.length;
    return taken;
  };
  const summaries = (records: WorkRecord[]): Summary[] =>
    fitting(
      records.map((each) => summarise(graph, each)),
      summaryLine,
    );
  const parent = parentOf(graph, task);
  return {
    comparison,
    unticked: fitting(openItemLines(body), String),
    openTurns: summaries(openTurnsBelow(graph, task)),
    decisionsInForce: summaries(task.status === 'obsolete' ? decisionsStillInForce(session, task) : []),
    ready: summaries(nextUp(graph, task)),
    parentToClose:
      parent && isOpen(graph, parent) && openTurnsBelow(graph, parent).length === 0 ? parent.id : undefined,
    omitted,
  };
}

export function closingLines(closing: Closing): string[] {
  return [
    ...closing.comparison,
    ...headed('Unticked plan items:', closing.unticked),
    ...headed('Its turns still open:', closing.openTurns.map(summaryLine)),
    ...headed(
      'Its decisions still in force; retire those that no longer hold:',
      closing.decisionsInForce.map(summaryLine),
    ),
    ...headed('Ready:', closing.ready.map(summaryLine)),
    ...(closing.parentToClose ? [`Every turn of ${closing.parentToClose} is closed, so it can be closed too.`] : []),
    ...(closing.omitted > 0 ? [`${closing.omitted} more lines left out: read_records has them.`] : []),
  ];
}

/** For a turn that is new, or open again. */
export function warnOfClosedParent(session: Session, parent: Task | undefined): void {
  if (parent && isClosed(parent.status))
    session.warn(`${parent.id} is ${parent.status} but has open turns now: set its status to active.`);
}

/** Undoing a task's work does not withdraw the decisions that it made. */
export function warnOfSupersededWork(session: Session, superseded: readonly Task[]): void {
  for (const task of superseded) {
    const ids = idsOf(decisionsStillInForce(session, task));
    if (ids.length > 0) session.warn(`${task.id} is superseded, but its decisions are still in force: ${listed(ids)}.`);
  }
}

function clipped(text: string, budget: Budget): string {
  const start = budget.takeStart(text);
  return start === text ? text : `${start}…`;
}

function withTurns(graph: Graph, task: Task): Task[] {
  return [...new Set([task, ...reach(task, (each) => turnsOf(graph, each))])];
}

function openTurnsBelow(graph: Graph, task: Task): Task[] {
  return withTurns(graph, task).filter((turn) => turn !== task && isOpen(graph, turn));
}

function decisionsStillInForce(session: Session, task: Task): Decision[] {
  const { graph } = session;
  const decisions = withTurns(graph, task).flatMap((each) => decisionsFrom(graph, each));
  return decisions.filter((decision) => isInForce(standingOf(graph, decision, session.hosts())));
}

/** The next turn, and the tasks that waited for this one. */
function nextUp(graph: Graph, task: Task): Task[] {
  const parent = parentOf(graph, task);
  const turn = parent && turnsOf(graph, parent).find((each) => isReady(graph, each));
  const freed = graph
    .sources(task, 'depends_on')
    .filter((each): each is Task => each.kind === 'task' && isReady(graph, each));
  return [...new Set([...(turn ? [turn] : []), ...freed])];
}

/** A task's unticked plan items, without those that a task linking to it has taken over. */
export function uncarriedItems(workgraph: Workgraph, task: Task): string[] {
  const unticked = planItems(workgraph.body(task)).filter((item) => !item.checked);
  if (unticked.length === 0) return [];
  const takers = workgraph.graph.sources(task, 'link').filter((record) => record.kind === 'task' && record !== task);
  const taken = new Set(takers.flatMap((taker) => planItems(workgraph.body(taker)).map((item) => item.text)));
  return unticked.map((item) => item.text).filter((text) => !taken.has(text));
}

/** Copies those items into a new task. It is no turn of the old one's parent, which it would keep from closing. */
export function carryOver(workgraph: Workgraph, writer: Writer, task: Task): Task | undefined {
  const items = uncarriedItems(workgraph, task);
  if (items.length === 0) return undefined;
  const goal = writeSection('', 'Goal', `Finish what [[${bare(task.id)}]] left undone.`, 'append');
  const body = writeSection(goal, 'Plan', items.map((text) => `- [ ] ${text}`).join('\n'), 'append');
  const { title, topics, hosts, sources } = task;
  return writer.createTask({
    keys: { title: `Left from ${bare(task.id)}: ${title}`, status: 'todo', topics, hosts, sources },
    body,
  });
}
