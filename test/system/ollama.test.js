// The chat model here writes nonsense. It tests the protocol, and what is done with whatever comes back.
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { afterAll, beforeAll, expect, it, vi } from 'vitest';
import { ctxstore } from '../support/drive.js';
import { markdown, scratchProject } from '../support/scratch.js';

const TOOLS = fileURLToPath(new URL('../../.tools', import.meta.url));
const OLLAMA = join(TOOLS, 'ollama/bin/ollama');
const home = mkdtempSync(join(tmpdir(), 'ctxstore-ollama-'));
let address;
let server;

/** Ollama's import loses subfolders, so the pooling settings go into the model's own config. */
function flatEmbeddingModel() {
  const folder = join(home, 'flat');
  cpSync(join(TOOLS, 'models/embed'), folder, { recursive: true });
  const config = JSON.parse(readFileSync(join(folder, 'config.json'), 'utf8'));
  writeFileSync(join(folder, 'config.json'), JSON.stringify({ ...config, pooling_mode_mean_tokens: true }));
  writeFileSync(join(folder, 'modules.json'), '[{"type": "sentence_transformers.models.Pooling", "path": "."}]');
  return folder;
}

beforeAll(async () => {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  address = `127.0.0.1:${probe.address().port}`;
  await once(probe.close(), 'close');
  const env = { PATH: process.env.PATH, HOME: home, OLLAMA_HOST: address, OLLAMA_NO_CLOUD: '1' };
  server = spawn(OLLAMA, ['serve'], { env, stdio: 'ignore' });
  await vi.waitFor(() => fetch(`http://${address}`), { timeout: 60_000, interval: 250 });
  for (const [name, folder] of Object.entries({ chat: join(TOOLS, 'models/chat'), embed: flatEmbeddingModel() })) {
    writeFileSync(join(home, name), `FROM ${folder}\nPARAMETER num_thread 1\n`);
    await promisify(execFile)(OLLAMA, ['create', name, '--file', join(home, name)], { env });
  }
}, 600_000);

afterAll(async () => {
  if (server?.kill()) await once(server, 'exit');
  rmSync(home, { recursive: true, force: true });
});

const UPLOADS = markdown({ title: 'Uploads are limited to 64 megabytes' }, 'Raise the size limit for large files.');
const model = (project, ...args) => ctxstore(project, ['model', ...args]);

it('says how to get a model that Ollama has not pulled', async () => {
  const { status, stderr } = await model(scratchProject(), 'use', address, '--embed', 'absent');
  expect([status, stderr]).toEqual([1, expect.stringContaining('ollama pull absent')]);
});

it("finds a decision by meaning with Ollama's embeddings", async () => {
  const project = scratchProject({
    'decisions/D1.md': UPLOADS,
    'decisions/D2.md': markdown({ title: 'Rotate the SSH keys' }, '서버에 접속하는 열쇠는 해마다 바꾼다. '.repeat(60)),
  });
  expect((await model(project, 'use', address, '--embed', 'embed')).status).toBe(0);
  expect((await model(project, 'index')).stdout).toContain('2 records indexed');
  const { stdout } = await ctxstore(project, ['context', 'my video attachment is too big to send']);
  expect(stdout).toMatch(/^(?:Maybe: |\[)D1/m);
}, 600_000);

it('writes only what fits the schema, and leaves the rest of the file alone', async () => {
  const project = scratchProject({ 'decisions/D1.md': UPLOADS });
  expect((await model(project, 'use', address, '--chat', 'chat')).status).toBe(0);
  const { status, stdout } = await model(project, 'suggest', '--yes');
  const text = project.read('decisions/D1.md');
  if (status === 0) expect(text).toMatch(/when:.*asks:/s);
  else expect([stdout, text]).toEqual([expect.stringContaining('What chat wrote cannot be used'), UPLOADS]);
  for (const line of UPLOADS.split('\n')) expect(text).toContain(line);
  expect((await ctxstore(project, ['doctor'])).status).toBe(0);
}, 600_000);
