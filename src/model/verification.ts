import type { LogEntry } from './records.ts';

export const FAILURES_BEFORE_BLOCKED = 3;
const KIND = 'verify';

/** Where a task stands with its `done_when` commands. */
export interface Verification {
  readonly hasPassed: boolean;
  readonly failuresInARow: number;
  readonly lastPass?: LogEntry | undefined;
}

/** A pass counts only for the commands that it ran, and only until a later failure. */
export function verificationOf(log: readonly LogEntry[], commands: readonly string[]): Verification {
  const runs = log.filter((entry) => entry.kind === KIND);
  const lastPass = runs.findLastIndex((entry) => entry.fields.result === 'pass');
  const failuresInARow = runs.length - 1 - lastPass;
  return {
    hasPassed: failuresInARow === 0 && runs[lastPass]?.fields.commands === JSON.stringify(commands),
    failuresInARow,
    lastPass: runs[lastPass],
  };
}

/** `work` tells which files a pass was for. */
export function verificationEntry(
  commands: readonly string[],
  failure?: string,
  work?: LogEntry['fields'],
): Omit<LogEntry, 'time'> {
  const fields: LogEntry['fields'] = failure
    ? { result: 'fail' }
    : { result: 'pass', commands: JSON.stringify(commands), ...work };
  return { kind: KIND, text: failure ?? 'Passed.', fields };
}
