import { findStats } from '../../fs/disk.ts';
import { folderOf } from '../../model/layout.ts';
import type { Task } from '../../model/records.ts';
import { type Report, type ReportState, reportsOf } from '../../model/team/reports.ts';
import { standingReports } from '../../model/team/standing.ts';
import { pathOf } from '../../store/place.ts';
import type { Workgraph } from '../../store/workgraph.ts';
import type { Alarm } from './alarm.ts';
import { readSeenReports, reportKey } from './seen-reports.ts';

/** How long a blocked state must last before it is worth the lead's attention. */
const SETTLE_MILLISECONDS = 5000;
/** Network and container mounts give no file events. */
const POLL_MILLISECONDS = 10_000;

export interface Arrival {
  readonly task: Task;
  readonly report: Report;
}

export interface WaitRequest {
  readonly tasks: readonly Task[];
  readonly until: readonly ReportState[];
  readonly timeoutMilliseconds: number;
}

/** The wanted reports that this checkout has not seen, as soon as there are any. None if the time runs out. */
export async function waitForReports(workgraph: Workgraph, request: WaitRequest, alarm: Alarm): Promise<Arrival[]> {
  const deadline = alarm.now() + request.timeoutMilliseconds;
  // Read once, so that two waits under way in one checkout both wake.
  const seen = readSeenReports(workgraph.place);
  const settledAt = new Map<string, number>();
  const dueAt = ({ task, report }: Arrival, now: number): number => {
    if (report.state !== 'blocked') return now;
    const key = reportKey(task, report);
    const due = settledAt.get(key) ?? Math.min(now, arrivalTime(workgraph, task, report) ?? now) + SETTLE_MILLISECONDS;
    settledAt.set(key, due);
    return due;
  };
  for (;;) {
    const now = alarm.now();
    await workgraph.refresh();
    const unseen = wanted(workgraph, request).filter(({ task, report }) => !seen.has(reportKey(task, report)));
    const due = unseen.filter((arrival) => dueAt(arrival, now) <= now);
    if (due.length > 0 || now >= deadline) return due;
    await alarm.sleep(Math.min(deadline, now + POLL_MILLISECONDS, ...unseen.map((each) => dueAt(each, now))) - now);
  }
}

/** The task as it is now: a sync may have moved it to another id. */
export function findAgain({ graph }: Workgraph, task: Task): Task | undefined {
  const record = task.uid ? graph.findByUid(task.uid) : graph.atKey(task.key);
  return record?.kind === 'task' ? record : undefined;
}

/** A task's file that is missing may be in the middle of a save or a sync, so it is only passed over. */
function wanted(workgraph: Workgraph, { tasks, until }: WaitRequest): Arrival[] {
  return tasks
    .flatMap((task) => findAgain(workgraph, task) ?? [])
    .flatMap((task) => standingReports(reportsOf(workgraph.log(task))).map((report) => ({ task, report })))
    .filter(({ report }) => until.includes(report.state));
}

/** A time by which the report was here. The report's own is by another clock, and a sync may keep a file's mtime. */
function arrivalTime({ place }: Workgraph, task: Task, { host }: Report): number | undefined {
  return findStats(pathOf(place, `${folderOf(task.key)}/log.${host}.md`))?.ctimeMs;
}
