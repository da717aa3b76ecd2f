import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { onTestFinished } from 'vitest';
import { BIN } from './drive.js';

export const TOKEN = 'a-token-for-the-tests';

/** Starts the built HTTP server on a free port of loopback. */
export async function serveHttp(project, { args = [], env = { CTXSTORE_TOKEN: TOKEN } } = {}) {
  const options = { cwd: project.root, env: { ...project.env, ...env }, stdio: ['ignore', 'pipe', 'inherit'] };
  const child = spawn(process.execPath, [BIN, 'mcp', '--http', '--port', '0', '--json', ...args], options);
  const exited = once(child, 'exit');
  const stop = async () => {
    child.kill();
    return (await exited)[0];
  };
  onTestFinished(stop);
  const [line] = await once(createInterface({ input: child.stdout }), 'line');
  return { url: new URL(JSON.parse(line).url), stop };
}
