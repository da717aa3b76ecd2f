import { alwaysOnDecisions } from '../../answers/briefing.ts';
import type { Budget } from '../../answers/budget.ts';
import {
  type Served,
  type ServedDecisions,
  serveDecisions,
  servedLines,
  servedText,
  withBody,
} from '../../answers/decisions.ts';
import { hostsInPlay } from '../../answers/hosts.ts';
import { headed, oneLine, quote, summarise } from '../../answers/lines.ts';
import {
  CONSTRAINT_HEADINGS,
  surroundingsLines,
  surroundingsOf,
  type TaskSurroundings,
} from '../../answers/task-brief.ts';
import { decisionsForTask, taskText } from '../../answers/task-decisions.ts';
import { ancestorsOf } from '../../graph/task-relations.ts';
import { findSection } from '../../markdown/sections.ts';
import type { Task } from '../../model/records.ts';
import type { Workgraph } from '../../store/workgraph.ts';
import { type Report, reportLines, reportsOf } from './reports.ts';

const MAX_REPORTS = 8;

/** All that a worker needs, if it has neither the conversation nor the briefing. */
export interface WorkOrder extends TaskSurroundings {
  /** With its whole text: goal, constraints, plan and handoff. */
  readonly task: Served;
  /** Those that it inherits from its parents, and the machines and files that it is about. */
  readonly constraints: readonly string[];
  readonly checks: readonly string[];
  readonly reviewers?: readonly string[];
  /** The latest, for a worker who takes over. */
  readonly reports: readonly Report[];
  readonly applying: ServedDecisions;
}

export function workOrderOf(workgraph: Workgraph, task: Task, budget: Budget): WorkOrder {
  const { graph } = workgraph;
  const hosts = hostsInPlay(workgraph, task);
  const constraints = constraintsOf(workgraph, task, budget.part(0.2));
  budget.spend(
    [...checkLines(task.id, task.doneWhen), ...reviewLines(task.id, task.reviewers), ...reportingLines(task.id)].join(
      '\n',
    ),
  );
  const served = withBody(summarise(graph, task), taskText(workgraph, task, hosts), budget.part(0.45), 1);
  const surroundings = surroundingsOf(workgraph, task, budget.part(0.35), []);
  const latest = reportsOf(workgraph.log(task)).filter(({ state }) => state !== 'working' && state !== 'idle');
  const reports = budget
    .part(0.25)
    .takeEach(latest.slice(-MAX_REPORTS).reverse(), (each) => reportLines(each).join('\n'));
  const decisions = [...decisionsForTask(workgraph, task, hosts), ...alwaysOnDecisions(graph, hosts)];
  return {
    task: served,
    constraints,
    checks: task.doneWhen,
    reviewers: task.reviewers.length > 0 ? task.reviewers : undefined,
    ...surroundings,
    reports: reports.reverse(),
    applying: serveDecisions(workgraph, decisions, hosts, budget),
  };
}

export function workOrderLines(order: WorkOrder): string[] {
  const { task, constraints, checks, reports, applying } = order;
  return [
    servedText(task),
    ...(task.cut ? [`\`ctxstore show ${task.id}\` gives the rest.`] : []),
    ...headed('Constraints:', constraints),
    ...checkLines(task.id, checks),
    ...reviewLines(task.id, order.reviewers),
    ...surroundingsLines(order),
    ...headed('Reported so far:', reports.flatMap(reportLines)),
    ...headed('Decisions that apply:', servedLines(applying)),
    ...reportingLines(task.id),
  ];
}

function constraintsOf(workgraph: Workgraph, task: Task, budget: Budget): string[] {
  const parents = ancestorsOf(workgraph.graph, task);
  const inherited = parents.flatMap((parent) => {
    const body = workgraph.body(parent);
    const text = quote(CONSTRAINT_HEADINGS.map((name) => findSection(body, name)).find(Boolean) ?? '');
    return text ? `From ${parent.id}:\n${text}` : [];
  });
  const hosts = [...new Set([task, ...parents].flatMap((each) => each.hosts))];
  const lines = [
    ...(hosts.length > 0 ? [oneLine(`Machines that it changes: ${hosts.join(', ')}`)] : []),
    ...(task.sources.length > 0 ? [oneLine(`Files that it is about: ${task.sources.join(', ')}`)] : []),
    ...inherited,
  ];
  const text = lines.join('\n');
  const start = budget.takeStart(text);
  return start === text ? lines : [`${start}… \`ctxstore show\` gives the rest.`];
}

function checkLines(id: string, checks: readonly string[]): string[] {
  return headed(
    `Checks, which \`ctxstore verify ${id}\` must pass:`,
    checks.map((command) => `- ${oneLine(command)}`),
  );
}

function reviewLines(id: string, reviewers: readonly string[] = []): string[] {
  if (reviewers.length === 0) return [];
  return [
    oneLine(`Reviewers, who must each pass the finished work: ${reviewers.join(', ')}`),
    `- ctxstore report ${id} pass|findings TEXT --reviewer NAME, in the checkout that holds the work`,
  ];
}

function reportingLines(id: string): string[] {
  return [
    'How to report, by command or with the report tool:',
    `- ctxstore report ${id} working|blocked|idle TEXT`,
    `- ctxstore report ${id} consult QUESTION --options A --options B --recommendation TEXT`,
    `  then: ctxstore wait ${id} --until ruling --timeout 600`,
    `- ctxstore task set ${id} --outcome TEXT --section Handoff --text TEXT`,
    `  then: ctxstore report ${id} done --insight "workarounds, friction, surprises, or none"`,
    'The lead closes the task.',
  ];
}
