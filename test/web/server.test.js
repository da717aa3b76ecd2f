import { once } from 'node:events';
import { mkdirSync, readFileSync, rmSync } from 'node:fs';
import { get } from 'node:http';
import { Server } from 'node:net';
import { join } from 'node:path';
import fastGlob from 'fast-glob';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { startUi } from '../../src/web/server.ts';
import { cli, open } from '../support/drive.js';
import { markdown, scratchFolder, scratchProject, writeFiles } from '../support/scratch.js';
import { launch, serve } from './serving.js';

const FILES = {
  'tasks/T1/task.md': markdown({ title: 'Move the blog' }),
  'decisions/D1.md': markdown({ title: 'Test before a reload', keywords: ['nginx'] }),
};

/** Unlike fetch, this sends the path and the Host header as they are given. */
async function statusOf(url, path, headers = {}) {
  const [response] = await once(get(url, { path, headers }), 'response');
  response.destroy();
  return response.statusCode;
}

describe('the command', () => {
  test('serves the built page on loopback, and ends cleanly with a page still listening', async () => {
    const { url, stop } = await launch(scratchProject(FILES));
    expect(url).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/$/);
    expect(await (await fetch(url)).text()).toContain('main.js');
    expect((await fetch(`${url}main.js`)).headers.get('content-type')).toContain('javascript');
    await fetch(`${url}page-data/events`);
    expect(await stop()).toBe(0);
  });

  test('says how to make a store where there is none', () => {
    const { status, stderr } = cli(scratchProject(), ['ui', '--port', '0'], { cwd: scratchFolder() });
    expect(status).toBe(1);
    expect(stderr).toContain('ctxstore init');
  });

  test('refuses a port that is taken, or is no port', async () => {
    const project = scratchProject();
    const { port } = new URL((await serve(project)).url);
    expect(cli(project, ['ui', '--port', port])).toMatchObject({
      status: 1,
      stderr: expect.stringContaining(`Port ${port} is in use`),
    });
    for (const typed of ['70000', 'http', '1.5']) {
      expect(cli(project, ['ui', '--port', typed])).toMatchObject({
        status: 2,
        stderr: expect.stringContaining(typed),
      });
    }
  });

  test('takes a free port when the usual one is in use', async () => {
    const project = scratchProject();
    const taken = Number(new URL((await serve(project)).url).port);
    const { listen } = Server.prototype;
    const spy = vi.spyOn(Server.prototype, 'listen').mockImplementationOnce(function (_usual, address) {
      return listen.call(this, taken, address);
    });
    onTestFinished(() => spy.mockRestore());
    const ui = await startUi({ cwd: project.root, env: project.env }, scratchFolder());
    onTestFinished(ui.close);
    expect(spy.mock.calls).toEqual([
      [7438, '127.0.0.1'],
      [0, '127.0.0.1'],
    ]);
    expect((await fetch(`${ui.url}page-data/overview`)).status).toBe(200);
  });
});

describe('requests', () => {
  test('are answered only under a loopback name, whatever port a tunnel gives it', async () => {
    const { url } = await serve(scratchProject(FILES));
    for (const path of ['/', '/page-data/tree', '/page-data/events']) {
      expect(await statusOf(url, path, { host: 'localhost:9000' })).toBe(200);
      expect(await statusOf(url, path, { host: 'example.com' })).toBe(403);
      expect(await statusOf(url, path, { host: '127.0.0.1.example.com' })).toBe(403);
    }
  });

  test('from another site may open the page, but not ask for its data', async () => {
    const { url } = await serve(scratchProject(FILES));
    expect(await statusOf(url, '/', { 'sec-fetch-site': 'cross-site' })).toBe(200);
    expect(await statusOf(url, '/page-data/tree', { 'sec-fetch-site': 'cross-site' })).toBe(403);
    expect(await statusOf(url, '/page-data/tree', { 'sec-fetch-site': 'same-site' })).toBe(403);
  });

  test('can only read, under a policy that allows no inline or remote code', async () => {
    const { url } = await serve(scratchProject(FILES));
    for (const method of ['POST', 'PUT', 'DELETE', 'OPTIONS']) {
      expect((await fetch(`${url}page-data/tree`, { method })).status).toBe(405);
    }
    const policy = (await fetch(url)).headers.get('content-security-policy');
    expect(policy).toContain("default-src 'none'; script-src 'self';");
    expect(policy).not.toMatch(/unsafe|\*|https?:|data:/);
  });

  test('reach no file but the page and the records', async () => {
    const project = scratchProject(FILES);
    writeFiles(project.root, { 'notes.md': '# Private' });
    const { url } = await serve(project);
    const paths = [
      '/../notes.md',
      '/%2e%2e/notes.md',
      '/.workgraph/tasks/T1/task.md',
      '//',
      '/%',
      '/page-data/toString',
    ];
    for (const path of [...paths, '/page-data/record?ref=../notes.md', '/page-data/record']) {
      expect(await statusOf(url, path), path).toBe(404);
    }
  });

  test('leave the store as it is, even where a command would heal it', async () => {
    const project = scratchProject();
    await open(project).call('create_tasks', { tasks: [{ title: 'Made on the Mac' }] });
    project.write({
      'hosts/vps.md': '- T1 aaaaaaaaaa 2001-01-01T00:00:00.000Z\n',
      'tasks/T1/task.md': markdown({ title: 'Made on the server', uid: 'aaaaaaaaaa' }),
    });
    const contents = () =>
      fastGlob
        .sync('**', { cwd: project.root, dot: true })
        .map((file) => [file, readFileSync(join(project.root, file), 'utf8')]);
    const before = contents();
    const { get } = await serve(project);
    for (const route of ['overview', 'tree', 'board', 'decisions', 'record', 'graph', 'search', 'trial', 'problems']) {
      expect(await get(route, { ref: 'T1', words: 'made', query: 'made' })).not.toHaveProperty('next');
    }
    expect(contents()).toEqual(before);
    await open(project).call('search_workgraph');
    expect(contents()).not.toEqual(before);
  });
});

describe('following the files', () => {
  async function listen(url) {
    const reader = (await fetch(`${url}page-data/events`)).body.pipeThrough(new TextDecoderStream()).getReader();
    const next = async () => (await reader.read()).value;
    expect(await next()).toContain('data: connected');
    return next;
  }

  test('announces edits, new folders, removals and a change of task, by watching alone', async () => {
    // With the regular check stopped, only the watcher can notice.
    vi.useFakeTimers({ toFake: ['setInterval'] });
    onTestFinished(() => vi.useRealTimers());
    const project = scratchProject(FILES);
    const { url, get } = await serve(project);
    await get('overview');
    const next = await listen(url);
    const edits = [
      () => project.write({ 'decisions/D1.md': '# Edited' }),
      () => project.write({ 'decisions/D1.md': '# Edited again' }),
      () => project.write({ 'tasks/T2/1/task.md': '# In a new folder' }),
      () => project.write({ 'tasks/T2/1/task.md': '# Edited in the new folder' }),
      () => project.write({ 'hosts/vps.now.md': '- T1 - 2026-01-05T00:00:00.000Z working . Move the blog\n' }),
      () => rmSync(join(project.store, 'tasks/T1/task.md')),
    ];
    for (const edit of edits) {
      edit();
      expect(await next()).toContain('data: changed');
    }
  });

  test('says so when the store is removed, and follows the one made in its place', async () => {
    const project = scratchProject(FILES);
    const { url, get } = await serve(project);
    await get('overview');
    const next = await listen(url);
    rmSync(project.store, { recursive: true });
    await next();
    expect((await get('tree')).next).toContain('ctxstore init');
    mkdirSync(project.store);
    project.write({ 'tasks/T9/task.md': '# Again' });
    await next();
    expect((await get('tree')).rows).toMatchObject([{ id: 'T9' }]);
  });
});
