import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { onTestFinished } from 'vitest';
import { startUi } from '../../src/web/server.ts';
import { BIN } from '../support/drive.js';
import { scratchFolder, writeFiles } from '../support/scratch.js';

/** The server in this process, with a stand-in for the page. `get` gives a view's answer, or its failure. */
export async function serve(project) {
  const page = scratchFolder();
  writeFiles(page, { 'index.html': '<title>page</title>' });
  const { url, close } = await startUi({ cwd: project.root, env: project.env }, page, 0);
  onTestFinished(close);
  const get = async (route, query = {}) =>
    (await fetch(`${url}page-data/${route}?${new URLSearchParams(query)}`)).json();
  return { url, get };
}

/** The built command. `stop` interrupts it, and gives its exit code. */
export async function launch(project, port = 0) {
  const options = { cwd: project.root, env: project.env, stdio: ['ignore', 'pipe', 'inherit'] };
  const child = spawn(process.execPath, [BIN, 'ui', '--json', '--port', String(port)], options);
  const exited = once(child, 'exit');
  const stop = async () => {
    child.kill('SIGINT');
    return (await exited)[0];
  };
  onTestFinished(stop);
  const [printed] = await Promise.race([once(child.stdout, 'data'), exited]);
  return { url: JSON.parse(printed).url, stop };
}
