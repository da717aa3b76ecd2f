import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import { asText, oneLine, summarise, summaryLine } from '../../answers/lines.ts';
import { findCredential } from '../../markdown/secrets.ts';
import { setKeys } from '../../markdown/set-keys.ts';
import { StoreError } from '../../model/errors.ts';
import { isClosed, type Task, type TaskStatus } from '../../model/records.ts';
import { FAILURES_BEFORE_BLOCKED, verificationEntry, verificationOf } from '../../model/verification.ts';
import { refuseIfLinked } from '../../store/links.ts';
import type { Place } from '../../store/place.ts';
import { getTask } from '../lookup.ts';
import { defineOperation } from '../operation.ts';
import type { Session } from '../session.ts';
import { filesSeen, isBlockedByReview } from '../tasks/review.ts';

const DEFAULT_TIMEOUT_SECONDS = 300;
const MAX_TIMEOUT_SECONDS = 86_400;
const SHOWN_OUTPUT_LINES = 30;
const LOGGED_OUTPUT_CHARACTERS = 300;

interface CommandResult extends ShellRun {
  readonly command: string;
}

export const verify = defineOperation({
  name: 'verify',
  effect: 'write',
  input: z.object({
    id: z.string().describe('The task'),
    timeout: z
      .number()
      .positive()
      .max(MAX_TIMEOUT_SECONDS)
      .default(DEFAULT_TIMEOUT_SECONDS)
      .describe(`Seconds for each command; ${DEFAULT_TIMEOUT_SECONDS} by default`),
  }),
  commands: [
    {
      name: 'verify',
      summary: "Run a task's done_when commands, and log the result",
      positional: ['id'],
      examples: ['verify T7.2', 'verify T7.2 --timeout 30'],
    },
  ],
  async run({ id, timeout }, session) {
    const task = getTask(session, id);
    refuseIfLinked(session.place, task.scope);
    if (task.doneWhen.length === 0) {
      const next = `Add some with \`ctxstore task set ${task.id} --done-when "nginx -t"\`.`;
      throw new StoreError('refused', `${task.id} has no done_when commands.`, next);
    }
    const checks = await runUntilFailure(session, task.doneWhen, timeout);
    const failed = checks.find((check) => check.failure);
    const record = summarise(session.graph, await logResult(session, task, failed));
    return { record, passed: !failed, checks };
  },
  render: ({ record, checks }) => [summaryLine(record), ...checks.map(checkText)].join('\n'),
  foundProblems: ({ passed }) => !passed,
});

/** A later command may count on an earlier one, as a reload counts on a config test. */
async function runUntilFailure(
  session: Session,
  commands: readonly string[],
  timeout: number,
): Promise<CommandResult[]> {
  const checks: CommandResult[] = [];
  for (const command of commands) {
    session.progress(`Running ${oneLine(command, 70)}`);
    checks.push({ command, ...(await runInShell(command, session.place, timeout)) });
    if (checks.at(-1)?.failure) break;
  }
  return checks;
}

function logResult(session: Session, verified: Task, failed: CommandResult | undefined): Promise<Task> {
  return session.write(verified.scope, (writer) => {
    const task = getTask(session, (verified.uid && session.graph.findByUid(verified.uid)?.id) || verified.id);
    const { failuresInARow } = verificationOf(session.workgraph.log(task), task.doneWhen);
    const work = failed || task.reviewers.length === 0 ? undefined : filesSeen(session.place, task);
    writer.appendLog(task, verificationEntry(verified.doneWhen, failed && loggedFailure(failed), work));
    const status = statusAfter(task.status, failuresInARow, !failed);
    if (status === task.status || isBlockedByReview(session, task)) return task;
    if (status === 'blocked')
      session.warn(`${FAILURES_BEFORE_BLOCKED} failures in a row: ${task.id} is blocked. Stop and ask the person.`);
    return writer.edit(task, (file) => setKeys(file, { status }));
  });
}

/** A pass lifts only the block that failures set. */
function statusAfter(status: TaskStatus, earlierFailures: number, passed: boolean): TaskStatus {
  if (passed) return status === 'blocked' && earlierFailures >= FAILURES_BEFORE_BLOCKED ? 'active' : status;
  return earlierFailures + 1 >= FAILURES_BEFORE_BLOCKED && !isClosed(status) ? 'blocked' : status;
}

/** The log is committed and synced, so output that may hold a secret stays out of it. */
function loggedFailure({ command, failure, output }: CommandResult): string {
  const end = findCredential(output) ? '' : oneLine(output.slice(-LOGGED_OUTPUT_CHARACTERS));
  return `\`${oneLine(command)}\` ${failure}${end ? `: ${end}` : '.'}`;
}

function checkText({ command, failure, output }: CommandResult): string {
  if (!failure) return `pass ${oneLine(command)}`;
  const lines = asText(output).split('\n');
  const shown = lines.length > SHOWN_OUTPUT_LINES ? ['…', ...lines.slice(-SHOWN_OUTPUT_LINES)] : lines;
  return [`FAIL ${oneLine(command)}: ${failure}`, ...shown].join('\n').trimEnd();
}

const KEPT_OUTPUT_CHARACTERS = 4000;
/** A command that started a service leaves its output open, so its last words are waited for only this long. */
const OUTPUT_GRACE_MS = 200;

interface ShellRun {
  /** How it failed, as in "exited with 1". Absent when it passed. */
  readonly failure?: string;
  /** The end of what it printed. */
  readonly output: string;
}

/** Runs a command in the checkout. At the timeout, or an interrupt, everything that it started is killed. */
async function runInShell(command: string, place: Place, timeoutSeconds: number): Promise<ShellRun> {
  const child = spawn(command, {
    shell: true,
    cwd: place.checkout,
    env: place.env,
    detached: true,
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  let output = '';
  let stopped: string | undefined;
  for (const stream of [child.stdout, child.stderr]) {
    stream.setEncoding('utf8').on('data', (chunk: string) => {
      output = (output + chunk).slice(-KEPT_OUTPUT_CHARACTERS);
    });
  }
  const stop = (reason: string): void => {
    stopped = reason;
    if (child.pid && child.exitCode === null) process.kill(-child.pid, 'SIGKILL');
  };
  const interrupt = (): void => stop('was interrupted');
  const timer = setTimeout(() => stop(`timed out after ${timeoutSeconds} s`), timeoutSeconds * 1000);
  process.once('SIGINT', interrupt).once('SIGTERM', interrupt);
  const closed = once(child, 'close').catch(() => undefined);
  try {
    const [code, signal] = await once(child, 'exit');
    clearTimeout(timer);
    await Promise.race([closed, sleep(OUTPUT_GRACE_MS)]);
    const failure = stopped ?? (code === 0 ? undefined : signal ? `was killed by ${signal}` : `exited with ${code}`);
    return { failure, output: output.trim() };
  } finally {
    clearTimeout(timer);
    process.off('SIGINT', interrupt).off('SIGTERM', interrupt);
    child.stdout.destroy();
    child.stderr.destroy();
  }
}
