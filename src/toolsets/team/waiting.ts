import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { findBytes, findStats } from '../../fs/disk.ts';
import { hashBytes } from '../../fs/hash.ts';
import { folderOf } from '../../model/layout.ts';
import type { Task } from '../../model/records.ts';
import { type Place, pathOf } from '../../store/place.ts';
import type { Workgraph } from '../../store/workgraph.ts';
import { localFolders, writeLocally } from '../../store/write/local-state.ts';
import { type Report, type ReportState, reportsOf, standingReports } from './reports.ts';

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

// The reports that `wait` has shown in a checkout, a line each. They are kept one by one, and not as a time to read on
// from: a sync can bring a report that is older than those already seen.
const FOLDER = 'seen-reports';

/** It survives the task's move to another id, and an edit of the report's text. */
export function reportKey(task: Task, { host, time, state }: Report): string {
  return `${task.uid ?? task.id} ${host} ${time} ${state}`;
}

function readSeenReports(place: Place): Set<string> {
  const files = localFolders(place, 'project', FOLDER).map((folder) => findBytes(fileIn(folder, place)));
  return new Set(files.flatMap((bytes) => bytes?.toString().split('\n') ?? []));
}

export function markReportsSeen(place: Place, keys: readonly string[]): void {
  const lines = keys.map((key) => `${key}\n`).join('');
  writeLocally(place, 'project', FOLDER, (folder) => appendFileSync(fileIn(folder, place), lines));
}

function fileIn(folder: string, place: Place): string {
  return join(folder, hashBytes(place.checkout));
}

/** A clock, and a sleep that ends early when something may have happened. */
export interface Alarm {
  now(): number;
  sleep(milliseconds: number): Promise<void>;
  close(): Promise<void>;
}

/** Rings when a file directly in one of these folders changes. A change between two sleeps ends the second at once. */
export async function watchFolders(folders: readonly string[]): Promise<Alarm> {
  const { watch } = await import('chokidar');
  let hasRung = false;
  let wake = (): void => undefined;
  const ring = (): void => {
    hasRung = true;
    wake();
  };
  // chokidar drops a change that closely follows another, but not its raw event. Errors leave the caller's poll.
  const watcher = watch([...folders], { depth: 0, ignoreInitial: true })
    .on('all', ring)
    .on('raw', ring)
    .on('ready', ring)
    .on('error', () => undefined);
  return {
    now: Date.now,
    async sleep(milliseconds) {
      let timer: NodeJS.Timeout | undefined;
      await new Promise<void>((resolve) => {
        wake = resolve;
        timer = setTimeout(resolve, hasRung ? 0 : milliseconds);
      });
      clearTimeout(timer);
      hasRung = false;
    },
    close: () => watcher.close(),
  };
}
