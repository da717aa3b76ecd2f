import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { findBytes } from '../../fs/disk.ts';
import { hashBytes } from '../../fs/hash.ts';
import type { Task } from '../../model/records.ts';
import type { Report } from '../../model/team/reports.ts';
import type { Place } from '../../store/place.ts';
import { localFolders, writeLocally } from '../../store/write/local-state.ts';

// The reports that `wait` has shown in a checkout, a line each. They are kept one by one, and not as a time to read on
// from: a sync can bring a report that is older than those already seen.
const FOLDER = 'seen-reports';

/** It survives the task's move to another id, and an edit of the report's text. */
export function reportKey(task: Task, { host, time, state }: Report): string {
  return `${task.uid ?? task.id} ${host} ${time} ${state}`;
}

export function readSeenReports(place: Place): Set<string> {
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
