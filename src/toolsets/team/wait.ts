import { z } from 'zod';
import { type Summary, summarise, summaryLine } from '../../answers/lines.ts';
import { folderOf } from '../../model/layout.ts';
import type { Task } from '../../model/records.ts';
import { getTask } from '../../operations/lookup.ts';
import { defineOperation } from '../../operations/operation.ts';
import type { Session } from '../../operations/session.ts';
import { pathOf } from '../../store/place.ts';
import { findInsight, REPORT_STATES, type Report, type ReportState, reportLines, reportsOf } from './reports.ts';
import { findAgain, markReportsSeen, reportKey, waitForReports, watchFolders } from './waiting.ts';

const WHAT_A_LEAD_AWAITS: readonly ReportState[] = ['done', 'blocked', 'consult', 'pass', 'findings'];

interface TaskReport {
  readonly task: Summary;
  readonly report: Report;
}

interface Waited {
  readonly timedOut: boolean;
  readonly reports: readonly TaskReport[];
}

export const wait = defineOperation({
  name: 'wait',
  effect: 'read',
  input: z.object({
    ids: z.array(z.string()).min(1).describe('The tasks'),
    until: z.array(z.enum(REPORT_STATES)).min(1).optional().describe(`By default ${WHAT_A_LEAD_AWAITS.join()}`),
    timeout: z.number().min(0).optional().describe('Seconds, after which it exits with 1; 0 looks once'),
  }),
  commands: [
    {
      name: 'wait',
      summary: 'Sleep until one of these tasks has a report that this checkout has not seen',
      positional: ['ids...'],
      examples: ['wait T7.2 T7.3 --until done,blocked,consult --timeout 600', 'wait T7.2 --until ruling'],
    },
  ],
  async run({ ids, until = WHAT_A_LEAD_AWAITS, timeout = Number.POSITIVE_INFINITY }, session): Promise<Waited> {
    const { workgraph, place } = session;
    const tasks = [...new Set(ids.map((id) => getTask(session, id)))];
    const alarm = await watchFolders(tasks.map((task) => pathOf(place, folderOf(task.key))));
    const request = { tasks, until, timeoutMilliseconds: timeout * 1000 };
    const arrivals = await waitForReports(workgraph, request, alarm).finally(alarm.close);
    const keys = arrivals.map(({ task, report }) => reportKey(task, report));
    if (keys.length > 0) markReportsSeen(place, keys);
    else for (const task of tasks) session.warn(lastHeardOf(session, task));
    const reports = arrivals.map(({ task, report }) => ({ task: summarise(session.graph, task), report }));
    return { timedOut: reports.length === 0, reports };
  },
  render: ({ timedOut, reports }) =>
    timedOut
      ? 'Timed out with no new report.'
      : reports.flatMap((each) => [summaryLine(each.task), ...reportLines(each.report), ...nextLines(each)]).join('\n'),
  foundProblems: ({ timedOut }) => timedOut,
});

function nextLines({ task: { id, status }, report }: TaskReport): string[] {
  if (report.state === 'consult') return [`Answer it: \`ctxstore report ${id} ruling TEXT\``];
  return [
    ...(findInsight([report]) ? [`To keep the insight: \`ctxstore report ${id} --propose TITLE\``] : []),
    ...(report.state === 'done' && status !== 'done' ? [`Check the work, then: \`ctxstore task done ${id}\``] : []),
  ];
}

function lastHeardOf({ workgraph }: Session, waited: Task): string {
  const task = findAgain(workgraph, waited);
  if (!task) return `${waited.id} was removed, or can no longer be read.`;
  const last = reportsOf(workgraph.log(task)).at(-1);
  return `${task.id} is ${task.status}. ${last ? `Its last report: ${reportLines(last)[0]}` : 'It has no report.'}`;
}
