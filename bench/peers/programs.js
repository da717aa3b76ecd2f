// Runs the peers' installers and commands.
import { execFile, spawnSync } from 'node:child_process';
import { promisify } from 'node:util';

/** Does not block, because a peer may be calling an endpoint in this process. */
export async function run(command, args, options) {
  const running = promisify(execFile)(command, args, { maxBuffer: 2 ** 28, ...options });
  running.child.stdin.end();
  return (await running).stdout;
}

/** What `--version` prints, as numbers. Empty if there is no such program. */
export function versionOf(command) {
  const { status, stdout } = spawnSync(command, ['--version'], { encoding: 'utf8' });
  return (status === 0 && /\d+(\.\d+)+/.exec(stdout)?.[0].split('.').map(Number)) || [];
}

export function install(name, command, args) {
  const { status } = spawnSync(command, args, { stdio: ['ignore', process.stderr, process.stderr] });
  if (status !== 0) throw new Error(`Installing ${name} failed. Mend the cause above, or leave it out of --with.`);
}
