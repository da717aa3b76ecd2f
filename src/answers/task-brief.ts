import type { Graph } from '../graph/graph.ts';
import { ancestorsOf, dependenciesOf, isOpen, isSupersededTask, parentOf, turnsOf } from '../graph/task-relations.ts';
import { findSection, sectionNames, standardRank } from '../markdown/sections.ts';
import { fold } from '../model/ids.ts';
import type { Task } from '../model/records.ts';
import type { Workgraph } from '../store/workgraph.ts';
import type { Budget } from './budget.ts';
import { type Served, servedText, withBody } from './decisions.ts';
import { belowTitle, headed, listed, oneLine, quote, type Summary, summarise, summaryLine } from './lines.ts';

const MAX_NAMES_CHARACTERS = 200;
/** A parent's sections that bind its turns. */
export const CONSTRAINT_HEADINGS = ['Constraints', '제약', '제약 조건', '제약 사항', '제약조건', '제약사항', '制約'];
const INVARIANT_HEADINGS = ['Invariants', '불변식', '불변 조건', '불변조건', '不変条件'];

/** What someone who takes up a task needs around it. */
export interface TaskSurroundings {
  /** The parent first, each with its goal and what must stay true. */
  readonly parents: readonly Served[];
  /** Earlier turns and dependencies, the latest first, each with its outcome and its handoff. */
  readonly earlier: readonly Served[];
  /** Its own turns, and its parent's other turns, that are still open. */
  readonly openTurns: readonly Summary[];
  readonly omitted: number;
}

/** "Goal: …" for the first of these sections that has any text. */
export function labelledSection(body: string, ...names: string[]): string {
  for (const name of names) {
    const text = quote(findSection(body, name) ?? '');
    if (text) return `${name}:${text.includes('\n') ? '\n' : ' '}${text}`;
  }
  return '';
}

/** A task written by hand may have no Goal section, and then its opening text says what it is for. */
export function goalOf(task: Task, body: string): string {
  return labelledSection(body, 'Goal') || (belowTitle(body, task.title).split(/^#{1,6} /m, 1)[0] ?? '').trimEnd();
}

/** `inherited` are the parents' sections to pass on besides their goals and invariants. */
export function surroundingsOf(
  workgraph: Workgraph,
  task: Task,
  budget: Budget,
  inherited: readonly string[] = CONSTRAINT_HEADINGS,
): TaskSurroundings {
  const { graph } = workgraph;
  const serve = (records: Task[], textOf: (each: Task) => string, room: Budget): Served[] => {
    const summaries = room.part(0.5).takeEach(records, (each) => summaryLine(summarise(graph, each)));
    return summaries.map((each) => withBody(summarise(graph, each), textOf(each), room, 0.7));
  };
  const resultOf = (each: Task): string => passedOn(workgraph.body(each), ['Outcome', 'Handoff']);
  const hasResult = (each: Task): boolean => labelledSection(workgraph.body(each), 'Outcome', 'Handoff') !== '';
  const before = earlierWork(graph, task).filter((each) => !isOpen(graph, each) || hasResult(each));
  const purposeOf = (each: Task): string => {
    const body = workgraph.body(each);
    return [goalOf(each, body), passedOn(body, [...INVARIANT_HEADINGS, ...inherited])].filter(Boolean).join('\n');
  };
  const open = [...turnsOf(graph, task), ...siblingsOf(graph, task)].filter(
    (each) => each !== task && isOpen(graph, each) && !before.includes(each),
  );
  const parents = serve(ancestorsOf(graph, task), purposeOf, budget.part(0.4));
  const earlier = serve(before, resultOf, budget.part(0.75));
  const openTurns = budget.takeEach(
    open.map((each) => summarise(graph, each)),
    summaryLine,
  );
  return { parents, earlier, openTurns, omitted: before.length + open.length - earlier.length - openTurns.length };
}

export function surroundingsLines({ parents, earlier, openTurns, omitted }: TaskSurroundings): string[] {
  const isCut = omitted > 0 || [...parents, ...earlier].some((each) => each.cut);
  return [
    ...headed('Part of:', parents.map(servedText)),
    ...headed('Before it:', earlier.map(servedText)),
    ...headed('Turns left open:', openTurns.map(summaryLine)),
    ...(isCut
      ? [`Shortened${omitted > 0 ? `, and ${omitted} turns left out` : ''}: read_records gives the rest.`]
      : []),
  ];
}

/** These sections in full, then the names of the other ones that a person or an agent added, such as Findings. */
function passedOn(body: string, names: readonly string[]): string {
  const shown = new Set(names.map(fold));
  const others = sectionNames(body).filter(
    (name) => standardRank(name) < 0 && !shown.has(fold(name)) && findSection(body, name),
  );
  return [
    ...names.map((name) => labelledSection(body, name)),
    others.length > 0 ? oneLine(`More in read_records, by section: ${listed(others)}`, MAX_NAMES_CHARACTERS) : '',
  ]
    .filter(Boolean)
    .join('\n');
}

function siblingsOf(graph: Graph, task: Task): Task[] {
  const parent = parentOf(graph, task);
  return parent ? turnsOf(graph, parent) : [];
}

function earlierWork(graph: Graph, task: Task): Task[] {
  const siblings = siblingsOf(graph, task);
  const turns = [...siblings.slice(0, Math.max(0, siblings.indexOf(task))), ...turnsOf(graph, task)].reverse();
  const dependencies = [task, ...ancestorsOf(graph, task)].flatMap((each) => dependenciesOf(graph, each));
  return [...new Set([...turns, ...dependencies])].filter((each) => !isSupersededTask(graph, each));
}
