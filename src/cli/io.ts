import { readFileSync } from 'node:fs';
import { systemCode } from '../model/errors.ts';
import type { Terminal } from '../operations/session.ts';
import { findTerminal } from './terminal.ts';

export interface OutputStream {
  readonly isTTY?: boolean;
  write(text: string): unknown;
}

/** What a command takes from its process. Tests pass their own, and so need no new process. */
export interface Io {
  readonly cwd: string;
  readonly env: NodeJS.ProcessEnv;
  readonly stdout: OutputStream;
  readonly stderr: OutputStream;
  readStdin(): Buffer;
  findTerminal(): Terminal | undefined;
}

export function processIo(): Io {
  // A reader such as `head`, or an agent that has gone, may close the pipe early. Writes under way still finish.
  process.stdout.on('error', (error) => {
    if (systemCode(error) !== 'EPIPE') throw error;
  });
  return {
    // A getter, so that a deleted working folder is reported like any other error.
    get cwd() {
      return process.cwd();
    },
    env: process.env,
    stdout: process.stdout,
    stderr: process.stderr,
    readStdin: () => readFileSync(0),
    findTerminal,
  };
}
