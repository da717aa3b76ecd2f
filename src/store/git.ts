// Asks git about the project's own files. It only reads.
import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Place } from './place.ts';

const MAX_OUTPUT_BYTES = 1 << 27;
/** A repository's config must not make a read start a program or write the index. */
const OPTIONS = ['--no-optional-locks', '-c', 'core.fsmonitor=false', '-c', 'core.quotePath=false'];

export interface GitOutput {
  /** What it printed, even if it then failed or ran out of time. */
  readonly text: string;
  /** Why it failed. Absent when it succeeded. */
  readonly failure?: string;
}

/** Runs git in the checkout. It never throws: git may be missing, and the folder may be no repository. */
export function git({ checkout, env }: Place, args: readonly string[], timeoutMilliseconds?: number): GitOutput {
  // Loaded here, because most hooks start no process.
  const { spawnSync } = process.getBuiltinModule('node:child_process');
  const { stdout, stderr, status, error } = spawnSync('git', [...OPTIONS, ...args], {
    cwd: checkout,
    env: { ...env, GIT_NO_LAZY_FETCH: '1' },
    encoding: 'utf8',
    maxBuffer: MAX_OUTPUT_BYTES,
    timeout: timeoutMilliseconds,
  });
  const text = stdout ?? '';
  return status === 0 ? { text } : { text, failure: error?.message ?? (stderr.trim() || `git exited with ${status}`) };
}

/** The items of an output that `-z` separated. */
export function fieldsOf({ text }: GitOutput): string[] {
  return text.split('\0').filter(Boolean);
}

/** The top folder of the repository that holds the checkout, found without starting git. */
export function findRepository({ checkout }: Place): string | undefined {
  for (let folder = checkout; ; folder = dirname(folder)) {
    if (existsSync(join(folder, '.git'))) return folder;
    if (folder === dirname(folder)) return undefined;
  }
}
