import type { Graph } from '../../graph/graph.ts';
import { MultiMap } from '../../graph/multi-map.ts';
import { ancestorsOf, isOpen, turnsOf } from '../../graph/task-relations.ts';
import { planItems } from '../../markdown/plan.ts';
import { findSection } from '../../markdown/sections.ts';
import { compareText } from '../../model/ids.ts';
import { isClosed, TASK_STATUSES, type Task } from '../../model/records.ts';
import { filterOf } from '../../operations/records/filters.ts';
import type { Session } from '../../operations/session.ts';
import { renderExcerpt } from '../prose/render-body.ts';
import type { BoardColumn, Prose, Slice, TaskCard, TreeRow } from '../shapes.ts';
import { Items } from './items.ts';
import { offsetOf, sliceOf } from './slices.ts';

const ROWS_A_PAGE = 100;
const CARDS_A_COLUMN = 30;
/** At the top of the tree, before closed work. Within each, the project's come first, and of those the latest. */
const OPEN_ORDER = ['active', 'blocked', 'todo'];
const TOP = '';

interface PlacedTask {
  readonly task: Task;
  readonly depth: number;
  readonly isExpanded?: boolean;
}

/** The tree as the rows that show. Open work starts expanded, unless the reader has chosen otherwise. */
export function tree(session: Session, query: URLSearchParams): Slice<TreeRow> {
  const { graph } = session;
  const items = new Items(session);
  const status = query.get('status') || undefined;
  const [expanded, collapsed] = [new Set(query.getAll('expanded')), new Set(query.getAll('collapsed'))];
  const children = childrenByParent(graph, graph.all('task').filter(filterOf(session, { status })));
  const branchesOf = (task: Task, depth: number): PlacedTask[] => {
    const turns = children.get(task.key);
    if (turns.length === 0) return [{ task, depth }];
    const ref = items.refOf(task);
    const isExpanded = expanded.has(ref) || (!collapsed.has(ref) && (status !== undefined || isOpen(graph, task)));
    return [{ task, depth, isExpanded }, ...(isExpanded ? turns.flatMap((turn) => branchesOf(turn, depth + 1)) : [])];
  };
  const rank = (task: Task): number => (isOpen(graph, task) ? OPEN_ORDER.indexOf(task.status) : OPEN_ORDER.length);
  const ranked = children.get(TOP).map((task) => ({ task, rank: rank(task) }));
  const isForeign = ({ task }: { task: Task }): number => Number(task.scope !== 'project');
  const tops = ranked.reverse().sort((a, b) => a.rank - b.rank || isForeign(a) - isForeign(b));
  const rowOf = ({ task, ...place }: PlacedTask): TreeRow => {
    const turns = turnsOf(graph, task);
    const closed = turns.filter((turn) => isClosed(turn.status)).length;
    const isCurrent = task === session.currentTask() && !isClosed(task.status);
    return { ...taskCard(session, items, task), ...place, isCurrent, turns: { closed, total: turns.length } };
  };
  const branches = tops.flatMap(({ task }) => branchesOf(task, 0));
  return sliceOf(branches, ROWS_A_PAGE, rowOf, offsetOf(query));
}

/** Work to do stands in id order, and the rest with the latest first. */
export function board(session: Session): BoardColumn[] {
  const items = new Items(session);
  const day = (task: Task): string => task.updated ?? task.created ?? '';
  return TASK_STATUSES.map((status) => {
    const tasks = session.graph.all('task').filter((task) => task.status === status);
    if (status !== 'todo') tasks.reverse().sort((a, b) => compareText(day(b), day(a)));
    return { status, ...sliceOf(tasks, CARDS_A_COLUMN, (task) => taskCard(session, items, task)) };
  });
}

export function taskCard({ workgraph }: Session, items: Items, task: Task): TaskCard {
  const body = workgraph.body(task);
  const excerpt = (name: string): Prose[] => renderExcerpt(findSection(body, name) ?? '', items.linkedFrom(task));
  const plan = planItems(body);
  return {
    ...items.of(task),
    expected: excerpt('Expected'),
    outcome: excerpt('Outcome'),
    plan: { done: plan.filter((item) => item.checked).length, total: plan.length },
    topics: task.topics,
  };
}

/** These tasks and their ancestors, in id order under their parents' keys. */
function childrenByParent(graph: Graph, tasks: readonly Task[]): MultiMap<Task> {
  const parents = new Map<Task, string>();
  for (const task of tasks) {
    const line = [task, ...ancestorsOf(graph, task)];
    // Pins edited by hand can form a loop, whose members would otherwise hang from nothing.
    if (line.length > new Set(line).size) parents.set(task, TOP);
    else for (const [at, each] of line.entries()) parents.set(each, line[at + 1]?.key ?? TOP);
  }
  const children = new MultiMap<Task>();
  for (const task of graph.all('task')) {
    const parent = parents.get(task);
    if (parent !== undefined) children.add(parent, task);
  }
  return children;
}
