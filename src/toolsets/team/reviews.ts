import { listed } from '../../answers/lines.ts';
import { setKeys } from '../../markdown/set-keys.ts';
import { fold } from '../../model/ids.ts';
import { withEntry } from '../../model/ledger.ts';
import type { Task } from '../../model/records.ts';
import type { Session } from '../../operations/session.ts';
import { filesOfSource } from '../../operations/source-files.ts';
import {
  failedRounds,
  isBlockedByReview,
  isLastRound,
  ROUNDS_BEFORE_BLOCKED,
  refuseAsBlocked,
  reviewedOf,
} from '../../operations/tasks/review.ts';
import { otherCheckoutsOn } from '../../store/hosts/now.ts';
import { refuse } from '../checks.ts';
import type { TaskLog } from '../task-log.ts';
import { type NewReport, reportEntry } from './reports.ts';

/** Logs a reviewer's pass or findings. Findings send the task back, or block it. Returns the task as it then is. */
export function addReview(session: Session, { task, log, host, writer }: TaskLog, report: NewReport): Task {
  const reviewed = reviewedOf(session, task);
  const entry = reportEntry(log, { ...report, reviewer: getReviewer(task, report.reviewer) }, reviewed);
  const [before, rounds] = [failedRounds(log), failedRounds(withEntry(log, host, entry))];
  // The other reviewers of the last round may still add their findings, which the person will want to read.
  if (isBlockedByReview(session, task) && (report.state === 'pass' || rounds > before)) refuseAsBlocked(task);
  writer.appendLog(task, entry);
  if (report.state === 'pass') {
    if (reviewed.files) warnOfUnseenFiles(session, task);
    else session.warn(`${task.id} names no sources, so only a later report will outdate this pass.`);
    return task;
  }
  const blocks = rounds > before && isLastRound(rounds);
  if (blocks) session.warn(`${ROUNDS_BEFORE_BLOCKED} failed rounds: ${task.id} is blocked. Stop and ask the person.`);
  const status = blocks ? 'blocked' : task.status === 'done' || task.status === 'todo' ? 'active' : task.status;
  return status === task.status ? task : writer.edit(task, (file) => setKeys(file, { status }));
}

/** Only an edit to the files that the pass saw outdates it. */
function warnOfUnseenFiles(session: Session, task: Task): void {
  const missing = task.sources.filter((source) => filesOfSource(session.place, source).length === 0);
  if (missing.length > 0)
    session.warn(
      `This pass covers no file at ${listed(missing)}. If that is a mistake, correct the sources of ${task.id}.`,
    );
  const worktrees = otherCheckoutsOn(session.workgraph, task).filter((path) => path !== '.');
  if (worktrees.length > 0)
    session.warn(
      `This pass covers this checkout's files, but ${task.id} is worked on in ${listed(worktrees)}. Unless that work is merged, report from there.`,
    );
}

/** The name as the task spells it. It may be left out where there is only one. */
function getReviewer({ id, reviewers }: Task, typed: string | undefined): string {
  if (reviewers.length === 0)
    refuse(`${id} names no reviewers.`, `Name them with \`ctxstore task set ${id} --reviewers NAME\`.`);
  const only = reviewers.length === 1 ? reviewers[0] : undefined;
  const name = typed ? reviewers.find((each) => fold(each) === fold(typed.trim())) : only;
  const message = typed ? `"${typed}" is not a reviewer of ${id}.` : `${id} has several reviewers.`;
  return name ?? refuse(message, `Give reviewer: one of ${reviewers.join(', ')}.`);
}
