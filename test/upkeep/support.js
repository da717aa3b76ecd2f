import { execFileSync } from 'node:child_process';
import { claude } from '../../src/clients/claude.ts';
import { readEvent } from '../../src/hooks/events.ts';
import { respond } from '../../src/hooks/respond.ts';
import { findPlace } from '../../src/store/place.ts';
import { ctxstore } from '../support/drive.js';

/** The text that Claude Code's hook adds for one event, run in this process. */
export async function hook(project, name, fields = {}) {
  const input = JSON.stringify({ hook_event_name: name, session_id: 'one', cwd: project.root, ...fields });
  let output = '';
  const print = async (text) => {
    output = text;
  };
  await respond(findPlace({ cwd: project.root, env: project.env }), readEvent(claude, input), print);
  return output && JSON.parse(output).hookSpecificOutput.additionalContext;
}

/** Makes the project a repository with everything committed, and gives the way to run git in it. */
export function repository(project) {
  const options = { cwd: project.root, env: project.env, encoding: 'utf8' };
  const git = (...args) =>
    execFileSync('git', ['-c', 'user.name=t', '-c', 'user.email=t@example.com', ...args], options);
  git('init', '-qb', 'main');
  git('add', '.');
  git('commit', '-qm', 'Start');
  return git;
}

/** The queue's findings of these kinds, or all of them. */
export async function findings(project, ...kinds) {
  const all = JSON.parse((await ctxstore(project, ['tidy', '--json'])).stdout).findings;
  return all.filter(({ kind }) => kinds.length === 0 || kinds.includes(kind));
}

/** Runs a command as `tidy` prints it. A real shell splits it into words. */
export function runPrinted(project, command) {
  const words = execFileSync('sh', ['-c', `printf '%s\\0' ${command}`], { cwd: project.root, encoding: 'utf8' });
  return ctxstore(project, words.split('\0').slice(1, -1));
}
