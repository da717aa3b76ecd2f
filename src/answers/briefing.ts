import { type Graph, inIdOrder } from '../graph/graph.ts';
import { appliesOn, type Hosts, isInForce, standingOf } from '../graph/standing.ts';
import { isOpen, isSupersededTask } from '../graph/task-relations.ts';
import { isLinked } from '../model/ids.ts';
import { describeProblem, type Problem } from '../model/problems.ts';
import { type Decision, isClosed, type Task } from '../model/records.ts';
import { hostName } from '../store/host.ts';
import { otherHostsWork } from '../store/hosts/now.ts';
import { findUrgentSyncProblems } from '../store/sync/problems.ts';
import type { Workgraph } from '../store/workgraph.ts';
import { Budget } from './budget.ts';
import { buildIndex, type DecisionIndex, indexLines } from './decision-index.ts';
import { type Served, type ServedDecisions, serveDecisions, servedLines, servedText, withBody } from './decisions.ts';
import { hostsInPlay } from './hosts.ts';
import { counted, headed, listed, oneLine, type Summary, summarise, summaryLine, warningLine } from './lines.ts';
import { surroundingsLines, surroundingsOf, type TaskSurroundings } from './task-brief.ts';
import { decisionsForTask } from './task-decisions.ts';
import { progressText } from './task-progress.ts';
import { findTidyMention } from './tidy-report.ts';
import { splitWaitingRules } from './waiting-rules.ts';

const MAX_OPEN_TASKS = 10;
const MAX_TOPICS = 30;
const MAX_PROBLEMS = 3;
const MAX_OTHER_HOSTS = 5;
const MAX_TASK_DECISION_TOKENS = 350;
/** The headings, and the notes of what was left out. */
const FRAME =
  'Current task: Its decisions: Always in force: Open tasks: 1000 more: search_workgraph with status "open".';

export interface CurrentWork extends TaskSurroundings {
  readonly task: Served;
  readonly applying: ServedDecisions;
}

export interface Briefing {
  readonly root: string;
  readonly host: string;
  readonly current?: CurrentWork;
  readonly always: ServedDecisions;
  readonly index: DecisionIndex;
  readonly openTasks: readonly Summary[];
  readonly moreOpenTasks: number;
  readonly topics: readonly string[];
  readonly otherHosts: ReturnType<typeof otherHostsWork>;
  readonly tidy?: string | undefined;
  /** How many decisions wait to be approved or rejected. */
  readonly proposals: number;
  /** A line that says that hooks have not run. Absent if they have. */
  readonly hooks?: string | undefined;
  readonly problems: readonly Problem[];
}

export interface BriefingRequest {
  readonly currentTask: Task | undefined;
  readonly hooks?: Briefing['hooks'];
  /** Decisions that the reader has already. */
  readonly skip?: (decision: Decision) => boolean;
  /** For a hook, whose client limits the bytes of one reply. The index gets what the other parts leave. */
  readonly room?: Budget;
  /** For a hook: whether a later one can bring this decision. */
  readonly mayWait?: (decision: Decision) => boolean;
}

export function buildBriefing(workgraph: Workgraph, request: BriefingRequest): Briefing {
  const { currentTask, skip = () => false, room = new Budget(Number.POSITIVE_INFINITY) } = request;
  const budget = room.part(1, workgraph.config.budgets.briefing);
  const { graph, place } = workgraph;
  const hosts = hostsInPlay(workgraph, currentTask);
  const frame = {
    root: place.root,
    host: hostName(place),
    topics: graph.topicNames(),
    otherHosts: otherHostsWork(workgraph),
    tidy: findTidyMention(workgraph),
    proposals: [...graph.records()].filter(
      (record) => record.kind === 'decision' && !isLinked(record.scope) && standingOf(graph, record) === 'proposed',
    ).length,
    hooks: request.hooks,
    problems: [...findUrgentSyncProblems(workgraph), ...workgraph.problems()],
  };
  budget.spend([headLine(frame), FRAME, ...footLines(frame)].join('\n'));
  const task = currentTask && !isSupersededTask(graph, currentTask) ? currentTask : undefined;
  const alwaysOn = alwaysOnDecisions(graph, hosts).filter((decision) => !skip(decision));
  const forAlways = budget.part(task ? 0.5 : 0.85);
  const { now, waiting } = request.mayWait
    ? splitWaitingRules(workgraph, alwaysOn, hosts, forAlways, request.mayWait)
    : { now: alwaysOn, waiting: [] as Decision[] };
  const always = serveDecisions(workgraph, now, hosts, forAlways);
  const current = task && currentWork(workgraph, task, hosts, skip, budget.part(0.9));
  const shown = new Set(
    current && [current.task, ...current.parents, ...current.earlier, ...current.openTurns].map((each) => each.id),
  );
  const open = openTasks(graph).filter((each) => !shown.has(each.id));
  const summaries = open.slice(0, MAX_OPEN_TASKS).map((each) => summarise(graph, each));
  const listedTasks = budget.takeEach(summaries, summaryLine);
  const named = new Map([...always.decisions, ...(current?.applying.decisions ?? [])].map((each) => [each.id, each]));
  const index = buildIndex(workgraph, {
    hosts,
    task,
    room,
    hasHooks: request.mayWait !== undefined,
    hasText: (decision) => skip(decision) || (named.has(decision.id) && !named.get(decision.id)?.cut),
    hasTitle: (decision) => named.has(decision.id) || waiting.includes(decision),
  });
  // An index of whole decisions also holds those that did not fit above.
  const uncut = (served: ServedDecisions): ServedDecisions =>
    index.whole.length > 0 ? { decisions: served.decisions.filter((each) => !each.cut), omitted: 0 } : served;
  return {
    ...frame,
    current: current && { ...current, applying: uncut(current.applying) },
    always: uncut(always),
    index,
    openTasks: listedTasks,
    moreOpenTasks: open.length - listedTasks.length,
  };
}

export function renderBriefing(briefing: Briefing): string {
  const { current, always, index, openTasks, moreOpenTasks } = briefing;
  const topics = briefing.topics.filter((name) => !index.topics.some((topic) => topic.name === name));
  const more = moreOpenTasks > 0 ? [`${moreOpenTasks} more: search_workgraph with status "open".`] : [];
  return [
    headLine(briefing),
    ...(current ? currentLines(current) : ['No current task.']),
    ...headed('Always in force:', servedLines(always)),
    ...indexLines(index),
    ...headed('Open tasks:', [...openTasks.map(summaryLine), ...more]),
    ...footLines({ ...briefing, topics }),
  ].join('\n');
}

export function alwaysOnDecisions(graph: Graph, hosts: Hosts): Decision[] {
  const marked = [...graph.records()].filter(
    (record): record is Decision => record.kind === 'decision' && record.always,
  );
  return inIdOrder(marked.filter((each) => appliesOn(each, hosts) && isInForce(standingOf(graph, each, hosts))));
}

/** The first few, errors before warnings, and how to see the rest. */
export function problemTexts(problems: readonly Problem[]): string[] {
  const worstFirst = problems.toSorted((a, b) => Number(b.severity === 'error') - Number(a.severity === 'error'));
  const more = problems.length - MAX_PROBLEMS;
  return [
    ...worstFirst.slice(0, MAX_PROBLEMS).map(describeProblem),
    ...(more > 0 ? [`${more} more: \`ctxstore doctor\` lists every problem.`] : []),
  ];
}

function currentWork(
  workgraph: Workgraph,
  task: Task,
  hosts: Hosts,
  skip: (decision: Decision) => boolean,
  budget: Budget,
): CurrentWork {
  const summary = summarise(workgraph.graph, task);
  budget.spend(summaryLine(summary));
  const served = withBody(summary, progressText(workgraph, task), budget.part(0.45), 1);
  const surroundings = surroundingsOf(workgraph, task, budget.part(0.7));
  const decisions = isClosed(task.status) ? [] : decisionsForTask(workgraph, task, hosts).filter((each) => !skip(each));
  const applying = serveDecisions(workgraph, decisions, hosts, budget.part(1, MAX_TASK_DECISION_TOKENS));
  return { task: served, ...surroundings, applying };
}

/** Work under way comes before work not begun. */
function openTasks(graph: Graph): Task[] {
  const tasks = [...graph.records()].filter((record): record is Task => record.kind === 'task');
  const open = inIdOrder(tasks.filter((task) => task.scope === 'project' && isOpen(graph, task)));
  return ['active', 'blocked', 'todo'].flatMap((status) => open.filter((task) => task.status === status));
}

function headLine({ root, host }: Pick<Briefing, 'root' | 'host'>): string {
  return `Project ${oneLine(root)}, on host ${host}.`;
}

function currentLines(current: CurrentWork): string[] {
  return [
    'Current task:',
    servedText(current.task),
    ...(current.task.cut ? [`read_records ${current.task.id} gives the rest.`] : []),
    ...surroundingsLines(current),
    ...headed('Its decisions:', servedLines(current.applying)),
  ];
}

function footLines(
  briefing: Pick<Briefing, 'topics' | 'otherHosts' | 'tidy' | 'proposals' | 'hooks' | 'problems'>,
): string[] {
  const { topics, otherHosts, tidy, proposals, hooks, problems } = briefing;
  const work = otherHosts.slice(0, MAX_OTHER_HOSTS);
  return [
    ...(topics.length > 0 ? [oneLine(`Topics: ${listed(topics, MAX_TOPICS)}`, 600)] : []),
    ...work.map(({ host, task, title, time }) =>
      oneLine(`Host ${host} is on ${task} since ${time.slice(0, 10)}: ${title}`, 160),
    ),
    ...(tidy ? [oneLine(tidy)] : []),
    ...(proposals > 0
      ? [`${counted(proposals, 'proposed decision')} waiting: \`ctxstore decision list --status proposed\`.`]
      : []),
    ...(hooks ? [hooks] : []),
    ...problemTexts(problems).map(warningLine),
  ];
}
