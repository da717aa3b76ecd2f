import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Place } from '../../store/place.ts';

const KEPT_OUTPUT_CHARACTERS = 4000;
/** A command that started a service leaves its output open, so its last words are waited for only this long. */
const OUTPUT_GRACE_MS = 200;

export interface Run {
  /** How it failed, as in "exited with 1". Absent when it passed. */
  readonly failure?: string;
  /** The end of what it printed. */
  readonly output: string;
}

/** Runs a command in the checkout. At the timeout, or an interrupt, everything that it started is killed. */
export async function runInShell(command: string, place: Place, timeoutSeconds: number): Promise<Run> {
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
