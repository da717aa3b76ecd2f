// The whole path with a small English model: the hub, npm, ONNX Runtime and the shared process.
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { cli, connect } from '../support/drive.js';
import { NETWORK } from '../support/network.js';
import { markdown, scratchProject } from '../support/scratch.js';

const REQUEST = { query: 'my video attachment is too big to send' };
const FOUND = /^(?:Maybe: |\[)D1/m;

/** The processes that have this user's runtime loaded. */
function modelProcesses({ home }) {
  return readdirSync('/proc').filter((pid) => {
    try {
      return /^\d+$/.test(pid) && readFileSync(`/proc/${pid}/maps`, 'utf8').includes(home);
    } catch {
      return false;
    }
  });
}

it('installs a model, shares it between servers, survives its end, and removes it', async () => {
  const project = scratchProject({
    'decisions/D1.md': markdown(
      { title: 'Uploads are limited to 64 megabytes' },
      'Raise the size limit for large files.',
    ),
    'decisions/D2.md': markdown({ title: 'Rotate the SSH keys every year' }),
  });
  const model = (...args) => cli(project, ['model', ...args], { env: NETWORK });
  onTestFinished(() => void model('remove'));
  expect(model('install', 'Xenova/all-MiniLM-L6-v2').stdout).toContain('onnx/model_quantized.onnx');
  expect(model('index').stdout).toContain('2 records indexed');

  const servers = await Promise.all([1, 2, 3].map(() => connect(project)));
  for (const server of servers) expect((await server.call('get_context', REQUEST)).text).toMatch(FOUND);
  const [pid, ...others] = modelProcesses(project);
  expect(others).toEqual([]);

  process.kill(Number(pid), 'SIGKILL');
  await expect.poll(() => modelProcesses(project)).toEqual([]);
  await expect
    .poll(async () => (await servers[0].call('get_context', REQUEST)).text, { timeout: 60_000 })
    .toMatch(FOUND);

  const folder = join(project.home, '.ctxstore/models');
  const { id, weights } = JSON.parse(readFileSync(join(folder, 'settings.json'), 'utf8')).installed;
  process.kill(Number(modelProcesses(project)[0]), 'SIGKILL');
  writeFileSync(join(folder, id, weights), 'damaged');
  expect(cli(project, ['context', 'rotate the ssh keys']).stdout).toMatch(/^\[D2\].*^! The model .* cannot be used/ms);
  const { status, stdout } = model('status');
  expect(status).toBe(1);

  // The advice repairs it, and leaves a sound runtime alone.
  const advised = /`ctxstore model (install [^`]+)`/.exec(stdout)[1].split(' ');
  const marker = join(folder, 'runtime/untouched');
  writeFileSync(marker, '');
  expect([model(...advised).status, model('status').status, existsSync(marker)]).toEqual([0, 0, true]);
  writeFileSync(join(folder, 'runtime/node_modules/onnxruntime-node/package.json'), 'damaged');
  expect([model(...advised).status, model('status').status, existsSync(marker)]).toEqual([0, 0, false]);

  expect(model('remove').status).toBe(0);
  expect([existsSync(folder), modelProcesses(project)]).toEqual([false, []]);
}, 600_000);
