import { appendFileSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { serveHooks } from '../../src/hooks/hook-server.ts';
import { askServer } from '../../src/hooks/relay.ts';
import { splitText } from '../../src/inference/semantic/passages.ts';
import { connectionFor } from '../../src/mcp/connection.ts';
import { estimateTokens } from '../../src/model/tokens.ts';
import { OpenStore } from '../../src/operations/open-store.ts';
import { Session } from '../../src/operations/session.ts';
import { readOutput } from '../hooks/conversation.js';
import { ctxstore } from '../support/drive.js';
import { markdown, scratchProject } from '../support/scratch.js';
import { mockVector, useMock } from './mock-server.js';

const PHOTOS = '사진이 자꾸 튕겨요 고쳐줘';
const FILES = {
  'decisions/D1.md': markdown({ title: 'Upload limit is 64m' }, 'Set in the proxy.'),
  'decisions/D2.md': markdown({ title: 'Bank fees are a finance matter' }, 'Ask before any payment.'),
  'decisions/D3.md': markdown({ title: 'Test the config', keywords: ['nginx'] }, 'Run it first.'),
  'tasks/T1/task.md': markdown({ title: 'Nightly backup' }),
};

async function indexed(files = FILES) {
  const project = scratchProject({ 'config.yaml': 'budgets: {index: 0}', ...files });
  const mock = await useMock(project, 'embed');
  const run = async (...args) => (await ctxstore(project, args)).stdout;
  await run('model', 'index');
  return { project, mock, run };
}

function server(project) {
  const store = new OpenStore({ cwd: project.root, env: project.env }, { watch: true });
  const connection = connectionFor(new Session(store, { caller: 'agent' }), []);
  onTestFinished(serveHooks(store));
  onTestFinished(() => store.close());
  return {
    context: async (query) => (await connection.callTool('get_context', { query })).text,
    async hook(prompt, session_id = 's1') {
      const input = JSON.stringify({ session_id, cwd: project.root, hook_event_name: 'UserPromptSubmit', prompt });
      const printed = [];
      await askServer({ client: 'claude', input, cwd: project.root, env: project.env }, async (text) =>
        printed.push(text),
      );
      return readOutput(printed.join('')).text;
    },
  };
}

describe('search by meaning', () => {
  it('names a decision that shares no word with the request, and does not serve it', async () => {
    const { run } = await indexed();
    expect(await run('context', PHOTOS)).toMatch(/^No decision applies\.\nMaybe: D1 Upload limit is 64m/m);
    expect(await run('context', PHOTOS, '--explain', 'D1')).toMatch(/among the near misses\.\n {2}meaning: similarity/);
    expect(await run('search', 'snapshot')).toMatch(/^\[T1\]/);
  });

  it('silences words that mean something else, but never a trigger', async () => {
    const request = 'fishing from the river bank';
    const files = { ...FILES, 'decisions/D2.md': markdown({ title: 'The bank is a finance matter' }) };
    expect((await ctxstore(scratchProject(files), ['context', request])).stdout).toContain('[D2]');
    const { run } = await indexed(files);
    expect(await run('context', request)).not.toContain('[D2]');
    expect(await run('context', request, '--explain', 'D2')).toContain('mean something else');
    expect(await run('context', `${request} near nginx`)).toContain('[D3]');
    expect(await run('context', 'bank')).toContain('[D2]');
  });

  it('shows a new decision the one that says the same in another language', async () => {
    const { run } = await indexed();
    expect(await run('decision', 'add', '사진은 예순네 메가까지')).toMatch(/Nearest in force.*\n\[D1\]/);
  });

  it('leads from a replaced decision to its successor', async () => {
    const { run } = await indexed({ ...FILES, 'decisions/D4.md': markdown({ title: 'No cap', supersedes: ['D1'] }) });
    expect(await run('context', PHOTOS)).toMatch(/^Maybe: D4 No cap(?!.*D1)/m);
  });

  it('finds a long record by one of its sections, and embeds no comment', async () => {
    const body = `## Notes\n${'Nothing of note here. '.repeat(200)}\n## Last\nTake a snapshot. <!-- private -->`;
    const { run, mock } = await indexed({ 'decisions/D1.md': markdown({ title: 'Long' }, body) });
    expect(await run('context', '백업 어떻게 하지')).toContain('D1');
    expect(mock.embedded.filter((text) => text.startsWith('Long\n')).length).toBeGreaterThan(2);
    expect(mock.embedded.join()).not.toContain('private');
  });

  it.each(['가'.repeat(3000), 'word '.repeat(2000), '😀'.repeat(500)])(
    'cuts text %# into whole short parts',
    (text) => {
      const parts = splitText(text, 400);
      expect(parts.join('').replaceAll(' ', '')).toBe(text.replaceAll(' ', ''));
      expect(Math.max(...parts.map(estimateTokens))).toBeLessThanOrEqual(400);
    },
  );

  it('reaches a hook through the server', async () => {
    const { context, hook } = server((await indexed()).project);
    await context('load the model');
    expect(await hook(PHOTOS)).toContain('Maybe: D1');
  });
});

describe('the vectors', () => {
  const cacheOf = ({ home }) => {
    const folder = join(home, '.ctxstore/models/vectors');
    return join(folder, readdirSync(folder)[0]);
  };

  it('are made once for each text', async () => {
    const { project, mock, run } = await indexed();
    mock.embedded.length = 0;
    project.write({ 'decisions/D1.md': markdown({ title: 'Upload limit is 64m', topics: ['web'] }, 'Set in PHP.') });
    expect(await run('model', 'index')).toContain('4 records indexed, 1 of them now');
    expect(mock.embedded.filter((text) => /Upload/.test(text))).toEqual(['Upload limit is 64m\nSet in PHP.']);
  });

  it('of a changed record are dropped at once, and made again in the background', async () => {
    const { project, mock } = await indexed();
    const { context } = server(project);
    expect(await context(PHOTOS)).toContain('D1');
    const held = {};
    const gate = new Promise((release) => Object.assign(held, { release }));
    mock.intercept = ({ input }) => (input.join().includes('offsite') ? gate : undefined);
    project.write({ 'decisions/D1.md': markdown({ title: 'Keep the restic snapshot offsite' }) });
    expect(await context(PHOTOS)).not.toContain('D1');
    expect(await context('where is the restic repository')).toContain('[D1]');
    held.release();
    await expect.poll(() => context('백업 어떻게 하지'), { timeout: 20_000 }).toContain('D1');
  });

  it('are made again where the cache is damaged', async () => {
    const { project, run } = await indexed();
    const bytes = readFileSync(cacheOf(project));
    writeFileSync(cacheOf(project), bytes.fill(7, bytes.length - 400));
    appendFileSync(cacheOf(project), 'cut short');
    expect(await run('context', PHOTOS)).toMatch(/^Maybe: D1 Upload limit is 64m/m);
    expect(await run('model', 'index')).toContain('0 of them now');
  });

  it('are dropped when another model takes the same name', async () => {
    const { mock, run } = await indexed();
    mock.vectorOf = (text) => mockVector(text).reverse();
    expect(await run('model', 'index')).toContain('4 of them now');
  });
});

describe('a model that fails', () => {
  it('costs one warning, and words answer', async () => {
    const { project, mock } = await indexed();
    mock.intercept = () => [404, { error: { message: 'model "tiny" not found' } }];
    const { context } = server(project);
    expect(await context('the upload limit')).toMatch(/^\[D1\].*^! .*words alone.*ollama pull tiny/ms);
    expect(await context('the upload limit')).toMatch(/^\[D1\][^!]*$/);
  });

  it('holds up no hook, and after one call no other call', async () => {
    const { project, mock } = await indexed();
    const { context, hook } = server(project);
    await context('load the model');
    mock.intercept = () => new Promise(() => undefined);
    expect(await hook('restart nginx please')).toContain('[D3]');
    expect(await context('the upload limit')).toMatch(/^\[D1\].*^! The embedding model is slow/ms);
    const asked = mock.requests.length;
    expect(await context('the upload limit')).toMatch(/^\[D1\][^!]*$/);
    expect(mock.requests.length).toBe(asked);
  });

  it('is forgotten by a running server after `model remove`', async () => {
    const { project, run } = await indexed();
    const { context } = server(project);
    expect(await context(PHOTOS)).toContain('D1');
    await run('model', 'remove');
    expect(await context(PHOTOS)).toBe('No decision applies.');
  });

  it('cannot be named by a store, and broken settings can be removed', async () => {
    const { project, mock, run } = await indexed();
    writeFileSync(join(project.home, '.ctxstore/models/settings.json'), '{"embed": 1');
    expect(await run('context', 'the upload limit')).toMatch(/^\[D1\].*settings.json cannot be read/s);
    await run('model', 'remove');
    project.write({ 'config.yaml': `embed: {url: "${mock.url}/v1", name: tiny}` });
    mock.requests.length = 0;
    await run('context', PHOTOS);
    expect(mock.requests).toEqual([]);
  });
});
