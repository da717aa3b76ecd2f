import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { networkInterfaces } from 'node:os';
import { join } from 'node:path';
import { text as readText } from 'node:stream/consumers';
import { setTimeout } from 'node:timers/promises';
import { stripVTControlCharacters } from 'node:util';
import { expect, onTestFailed, onTestFinished, vi } from 'vitest';
import { BIN, cli } from '../support/drive.js';
import { serveHttp, TOKEN } from '../support/http.js';
import { scratchFolder, scratchProject, writeFiles } from '../support/scratch.js';
import { INSTALL_FOLDER } from './clients.js';
import { startMockModel } from './mock-model.js';

/** Only to catch a hang: a turn takes seconds on an idle machine, and minutes on a busy one. */
const TURN_TIMEOUT_MS = 600_000;
const STILL_MS = 3000;
/** A process namespace of its own ends all that a client started when the client ends. */
const OWN_PROCESSES = ['--pid', '--fork', '--mount-proc', '--kill-child'];
const SERVER_FILES = ['.mcp.json', '.codex/config.toml', '.gemini/settings.json', 'opencode.json'];

/** A scratch home and a git repository with these records, wired by `ctxstore setup`, and a mock model for the client. */
export async function machineWith(client, records, { profile = 'lean', overHttp = false, setupArgs = [] } = {}) {
  expect(Object.keys(networkInterfaces()), 'Run these with `npm run test:clients`').toEqual(['lo']);
  const project = scratchProject(records);
  const { root, home } = project;
  const model = await startMockModel(client, root);
  const bin = scratchFolder();
  symlinkSync(process.execPath, join(bin, 'node'));
  symlinkSync(BIN, join(bin, 'ctxstore'));
  const settings = client.configure({ root, url: model.url });
  writeFiles(home, settings.files);
  project.env = { HOME: home, PATH: `${bin}:/usr/bin:/bin`, ...settings.env };
  execFileSync('git', ['init', '-q'], { cwd: root, env: project.env });
  if (overHttp) {
    project.env.CTXSTORE_TOKEN = TOKEN;
    writeFiles(root, client.httpEntry((await serveHttp(project)).url.href, { Authorization: `Bearer ${TOKEN}` }));
  }
  const setup = cli(project, ['setup', client.name, '--host', 'mac', ...setupArgs]);
  expect(setup).toMatchObject({ status: 0 });
  if (profile === 'plain') dropLeanFlag(root);

  const commandLine = (prompt, options) => [
    ...OWN_PROCESSES,
    join(INSTALL_FOLDER, 'node_modules', client.program),
    ...client.args(prompt, options),
  ];
  const startIn = (folder = '') => {
    const cwd = join(root, folder);
    mkdirSync(cwd, { recursive: true });
    return { cwd, env: { ...project.env, PWD: cwd } };
  };
  const output = [];
  onTestFailed(({ task }) => keepForReading(`${client.name} ${task.name}`, model.requests, output));
  const play = async (script, act) => {
    const from = model.requests.length;
    for (const kind of ['main', 'subagent'])
      model.script[kind] = (script[kind] ?? []).flatMap(client.expand ?? ((step) => step));
    await act();
    expect(model.script, `Steps that were never asked for. ${output.at(-1)}`).toEqual({ main: [], subagent: [] });
    const requests = model.requests.slice(from);
    const ofKind = (kind) => requests.filter((each) => each.kind === kind);
    return { requests, ofKind, first: ofKind('main')[0], last: ofKind('main').at(-1), after: model.after };
  };

  return {
    project,
    setup,
    has: (path) => existsSync(join(root, path)),
    uninstall: () => rmSync(join(bin, 'ctxstore')),

    /** Runs the client for one prompt, with the model following `script`. Gives the requests that reached the model. */
    async turn(prompt, script, options = {}) {
      const played = await play(script, async () => {
        const limits = { timeout: TURN_TIMEOUT_MS, killSignal: 'SIGKILL', stdio: ['ignore', 'pipe', 'pipe'] };
        const child = spawn('unshare', commandLine(prompt, options), { ...startIn(options.folder), ...limits });
        const [[status], ...printed] = await Promise.all([
          once(child, 'exit'),
          readText(child.stdout),
          readText(child.stderr),
        ]);
        output.push(printed.join('\n'));
        expect(status, output.at(-1)).toBe(0);
      });
      return { ...played, output: output.at(-1) };
    },

    /** Starts the interactive client in a terminal, and waits until it shows `ready`. */
    async interactive(ready) {
      const { spawn: spawnInTerminal } = createRequire(`${INSTALL_FOLDER}/`)('@lydell/node-pty');
      const { cwd, env } = startIn();
      const terminal = spawnInTerminal('unshare', commandLine('', {}), {
        cwd,
        env,
        name: 'xterm-256color',
        cols: 160,
        rows: 50,
      });
      onTestFinished(() => terminal.kill('SIGKILL'));
      const at = output.push('') - 1;
      terminal.onData((data) => {
        output[at] += stripVTControlCharacters(data);
        if (data.includes('\u001B[6n')) terminal.write('\u001B[1;1R');
      });
      const shown = (text, from) =>
        vi.waitFor(() => expect(output[at].slice(from)).toMatch(text), { timeout: TURN_TIMEOUT_MS / 3, interval: 250 });
      // Keys are lost while the client is busy, and a return that follows text at once counts as part of a paste.
      const untilStill = async () => {
        for (let seen = -1; seen < output[at].length; await setTimeout(STILL_MS)) seen = output[at].length;
      };
      await shown(ready, 0);
      /** Types a line, and waits until the screen shows `done`. */
      return (line, script, done) =>
        play(script, async () => {
          await untilStill();
          const from = output[at].length;
          terminal.write(line);
          await shown(line.split(' ').at(-1), from);
          await untilStill();
          terminal.write('\r');
          await shown(done, from);
        });
    },
  };
}

/** Makes the server's entry what an earlier release wrote. */
function dropLeanFlag(root) {
  const path = SERVER_FILES.map((file) => join(root, file)).find(existsSync);
  writeFileSync(path, readFileSync(path, 'utf8').replace(/,\s*"--lean"/, ''));
}

function keepForReading(name, requests, output) {
  const path = join(INSTALL_FOLDER, 'failures', `${name.replace(/\W+/g, '-').slice(0, 60)}.json`);
  writeFiles('/', {
    [path]: JSON.stringify({ output, requests: requests.map(({ kind, body }) => ({ kind, body })) }, null, 1),
  });
  console.error(`The requests and the client's output are in ${path}`);
}
