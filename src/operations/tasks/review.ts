// Where a task stands with its `reviewers`. Their verdicts are reports in the task's log, which the team toolset writes.
import { readFileSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { labelledSection } from '../../answers/task-brief.ts';
import { findStats } from '../../fs/disk.ts';
import { hashBytes } from '../../fs/hash.ts';
import { StoreError } from '../../model/errors.ts';
import { compareText, fold } from '../../model/ids.ts';
import { type HostEntry, ledgerOf } from '../../model/ledger.ts';
import type { LogEntry, Task } from '../../model/records.ts';
import { fieldsOf, git } from '../../store/git.ts';
import type { Place } from '../../store/place.ts';
import type { Session } from '../session.ts';
import { filesOfSource } from '../source-files.ts';

export const ROUNDS_BEFORE_BLOCKED = 3;
/** After any of these reports the work is no longer what an earlier reviewer saw. */
const CHANGES = ['working', 'done', 'findings'];

/** What a reviewer saw, as the fields of their report. */
export type Reviewed = {
  /** A hash of what the task asks for. */
  readonly asked: string;
  /** A hash of its files. A task has none if it names no sources and is outside git. */
  readonly files?: string;
  /** The name of the checkout that held them. */
  readonly checkout: string;
};

export function reviewedOf({ place, workgraph }: Session, task: Task): Reviewed {
  return { asked: hashAsked(task, workgraph.body(task)), ...filesSeen(place, task) };
}

export function filesSeen(place: Place, task: Task): Omit<Reviewed, 'asked'> {
  const files = hashFiles(place, task);
  return { ...(files && { files }), checkout: basename(place.checkout) };
}

/** `task` and `body` are as they are about to be written. */
export function refuseUnlessReviewed(session: Session, task: Task, body: string): void {
  const reports = ledgerOf(session.workgraph.log(task), ['report']);
  const lastChange = reports.findLastIndex((entry) => CHANGES.includes(stateOf(entry)));
  const awaited = task.reviewers.flatMap((name) => {
    const at = reports.findLastIndex(({ fields }) => fold(fields.reviewer ?? '') === fold(name));
    const verdict = reports[at];
    if (!verdict) return `${name} has not reported`;
    if (stateOf(verdict) !== 'pass') return `${name} reported findings`;
    const change =
      at < lastChange ? `a ${stateOf(reports[lastChange])} report came` : findChange(session, task, body, verdict);
    return change ? `${name} passed it before ${change}` : [];
  });
  if (awaited.length === 0) return;
  throw new StoreError(
    'refused',
    `${task.id} needs a pass from each reviewer since its last change: ${awaited.join('; ')}.`,
    `Each reviews it, then runs \`ctxstore report ${task.id} pass --reviewer NAME\`. Nothing was written.`,
  );
}

/** The log since the task was last sent back. Checks that passed before that were checks of other work. */
export function sinceLastFindings(log: readonly HostEntry[]): readonly HostEntry[] {
  return log.slice(log.findLastIndex((entry) => entry.kind === 'report' && stateOf(entry) === 'findings') + 1);
}

/** The findings that the worker has not yet answered with `done`, and that their reviewer has not withdrawn. */
export function openFindings(log: readonly HostEntry[]): string[] {
  const reports = ledgerOf(log, ['report']);
  const recent = reports.slice(reports.findLastIndex((entry) => stateOf(entry) === 'done') + 1);
  return recent.flatMap((entry, at) => {
    const { reviewer = entry.host } = entry.fields;
    const hasPassed = recent.slice(at).some((later) => stateOf(later) === 'pass' && later.fields.reviewer === reviewer);
    return stateOf(entry) === 'findings' && !hasPassed ? `${reviewer}: ${entry.text}` : [];
  });
}

/** Findings on the same work are one round. */
export function failedRounds(log: readonly HostEntry[]): number {
  let rounds = 0;
  let round: HostEntry['fields'][] = [];
  for (const entry of ledgerOf(log, ['report'])) {
    if (CHANGES.includes(stateOf(entry)) && stateOf(entry) !== 'findings') round = [];
    if (stateOf(entry) !== 'findings') continue;
    const { reviewer, asked, files } = entry.fields;
    // With no files to compare, a reviewer who reports again is the only sign of new work.
    if (round.some((each) => (!files && each.reviewer === reviewer) || each.asked !== asked || each.files !== files))
      round = [];
    if (round.push(entry.fields) === 1) rounds++;
  }
  return rounds;
}

/** Once the person lifts the block, the task has three more rounds. */
export function isLastRound(rounds: number): boolean {
  return rounds > 0 && rounds % ROUNDS_BEFORE_BLOCKED === 0;
}

export function isBlockedByReview({ workgraph }: Session, task: Task): boolean {
  return task.status === 'blocked' && task.reviewers.length > 0 && isLastRound(failedRounds(workgraph.log(task)));
}

export function refuseAsBlocked({ id }: Task): never {
  throw new StoreError(
    'refused',
    `${id} is blocked for the person, after ${ROUNDS_BEFORE_BLOCKED} failed rounds of review.`,
    `Stop and ask them. They lift the block with \`ctxstore task set ${id} --status active\`.`,
  );
}

function stateOf(entry: HostEntry | undefined): string {
  return fold(entry?.fields.state ?? '').trim();
}

/** A pass that a person wrote into the log by hand has no hashes, and only a later report outdates it. */
function findChange({ place }: Session, task: Task, body: string, pass: HostEntry): string | undefined {
  const { asked } = pass.fields;
  if (asked && asked !== hashAsked(task, body)) return 'its Goal, Expected or done_when changed';
  return findFileChange(place, task, pass);
}

/** Since an entry that has the fields of `filesSeen`. */
export function findFileChange(place: Place, task: Task, { fields }: LogEntry): string | undefined {
  const files = fields.files && hashFiles(findCheckout(place, fields.checkout), task);
  if (!files || files === fields.files) return undefined;
  return task.sources.length > 0 ? 'its sources changed' : "the checkout's files changed (`sources` would narrow them)";
}

/** The lead closes a task from the main checkout, while the work may still be in the worktree where it was reviewed. */
function findCheckout(place: Place, name: string | undefined): Place {
  if (name === basename(place.checkout)) return place;
  const worktrees = git(place, ['worktree', 'list', '--porcelain']).text.match(/(?<=^worktree ).+/gm) ?? [];
  const checkout = worktrees.find((path) => basename(path) === name && findStats(path));
  return checkout ? { ...place, checkout } : place;
}

function hashAsked({ doneWhen }: Task, body: string): string {
  return hashBytes(JSON.stringify([labelledSection(body, 'Goal'), labelledSection(body, 'Expected'), doneWhen]));
}

/** By content, so that a commit, a merge or a sync to another host is no change. */
function hashFiles(place: Place, { sources }: Task): string | undefined {
  const paths =
    sources.length > 0
      ? sources.flatMap((source) => filesOfSource(place, source))
      : fieldsOf(git(place, ['ls-files', '-z', '--cached', '--others', '--exclude-standard']));
  const hashes = [...new Set(paths)].sort(compareText).flatMap((path) => {
    const file = resolve(place.checkout, path);
    const isWork = !/(?:^|\/)\.workgraph\//.test(path) && findStats(file)?.isFile();
    return isWork ? `${path.normalize('NFC')} ${hashBytes(readFileSync(file))}` : [];
  });
  return hashes.length + sources.length > 0 ? hashBytes(hashes.join('\n')) : undefined;
}
