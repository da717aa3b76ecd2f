import { renameSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { conversation } from '../hooks/conversation.js';
import { ctxstore, open } from '../support/drive.js';
import { markdown, scratchFolder, scratchProject, writeFiles } from '../support/scratch.js';
import { GUARD, stampsIn } from './support.js';

async function linked(files = {}, flags = []) {
  const infra = scratchProject({
    'decisions/D3.md': GUARD,
    'tasks/T7/task.md': markdown({ title: 'Install the proxy', status: 'todo', done_when: ['touch ran'] }),
  });
  const blog = scratchProject(files);
  expect((await ctxstore(blog, ['link', 'infra', infra.root, ...flags])).status).toBe(0);
  return { infra, blog };
}

test('a linked store’s decisions apply, guards included, and reads write nothing there', async () => {
  const { infra, blog } = await linked({ 'decisions/D3.md': markdown({ title: 'Ours' }) });
  const before = stampsIn(infra.store);
  expect((await open(blog).call('get_context', { query: 'change nginx' })).ids).toEqual(['infra:D3']);
  expect(await conversation(blog).shell('sudo systemctl restart nginx')).toMatchObject({
    isRefused: true,
    ids: ['infra:D3'],
  });
  expect((await ctxstore(blog, ['show', 'Infra:d03', 'D3'])).stdout).toMatch(/\[infra:D3\] Never[\s\S]*\[D3\] Ours/);
  expect((await ctxstore(blog, ['doctor', '--fix'])).status).toBe(0);
  expect(stampsIn(infra.store)).toEqual(before);
});

test('a linked task is found and depended on, and a running server sees it finish', async () => {
  const { infra, blog } = await linked();
  const agent = open(blog);
  expect((await agent.call('search_workgraph', { query: 'proxy' })).ids).toEqual(['infra:T7']);
  expect((await agent.call('create_tasks', { tasks: [{ title: 'Move in', depends_on: ['infra:T7'] }] })).ids).toEqual([
    'T1',
  ]);
  expect((await agent.call('search_workgraph', { ready: true })).ids).toEqual(['infra:T7']);
  infra.write({ 'tasks/T7/task.md': markdown({ title: 'Install the proxy', status: 'done' }) });
  expect((await agent.call('search_workgraph', { ready: true })).ids).toEqual(['T1']);
  await ctxstore(blog, ['link', 'infra', '--remove']);
  expect((await agent.call('search_workgraph', {})).ids).toEqual(['T1']);
});

test('every write to a linked record is refused', async () => {
  const { infra, blog } = await linked();
  const before = stampsIn(infra.store);
  for (const args of [
    ['task', 'start', 'infra:T7'],
    ['task', 'add', 'A turn', '--parent', 'infra:T7'],
    ['decision', 'set', 'infra:D3', '--status', 'obsolete'],
    ['decision', 'add', 'Restart freely', '--supersedes', 'infra:D3'],
    ['remove', 'infra:D3'],
    ['verify', 'infra:T7'],
  ]) {
    const { status, stderr } = await ctxstore(blog, args);
    expect([args, status, stderr]).toEqual([args, 1, expect.stringContaining('linked store')]);
  }
  expect(stampsIn(infra.store)).toEqual(before);
});

test('the name is shared and the path is not: a missing store is reported', async () => {
  const { infra, blog } = await linked({ 'config.yaml': '---\r\n# Ours\r\ntargets: [vps] # the server' });
  expect(blog.read('config.yaml')).toBe('---\r\n# Ours\r\ntargets: [vps] # the server\r\nlinks: [infra]\r\n');
  const elsewhere = { env: { HOME: scratchFolder() } };
  expect((await ctxstore(blog, ['context', 'nginx'], elsewhere)).stdout).toMatch(/^! .*"infra" is missing.*no path/m);
  expect((await ctxstore(blog, ['doctor'], elsewhere)).status).toBe(1);
  const moved = join(scratchFolder(), 'copy');
  renameSync(infra.store, moved);
  expect((await conversation(blog).start()).text).toContain(`there is no folder ${infra.store}`);
  expect((await ctxstore(blog, ['show', 'infra:D3'])).stderr).toContain('"infra" is missing');
  await ctxstore(blog, ['link', 'infra', moved]);
  expect((await ctxstore(blog, ['show', 'infra:D3'])).stdout).toContain('Reload it instead.');
});

test('another machine’s host-wide store applies over ssh to that machine alone', async () => {
  const { infra, blog } = await linked();
  expect((await conversation(blog).shell('systemctl restart nginx')).isRefused).toBe(true);
  await ctxstore(blog, ['link', 'infra', infra.root, '--host', 'vps']);
  const isRefused = async (command) => (await conversation(blog).shell(command)).isRefused;
  expect(await isRefused('ssh me@vps "sudo systemctl restart nginx"')).toBe(true);
  expect(await isRefused('ssh other systemctl restart nginx')).toBe(false);
  expect(await isRefused('systemctl restart nginx')).toBe(false);
  infra.write({ 'decisions/D4.md': markdown({ title: 'Say what you change', always: true }) });
  const agent = conversation(blog, 'claude', { session_id: 's2' });
  const brought = [];
  for (const command of ['ls', 'ssh vps ls', 'ssh vps pwd']) brought.push((await agent.shell(command)).ids);
  expect(brought).toEqual([[], ['infra:D4'], []]);
  const onServer = await ctxstore(blog, ['link'], { env: { HOME: scratchFolder(), CTXSTORE_HOST: 'infra' } });
  expect(onServer.stdout).toBe("infra: this machine's host-wide store, whose ids start with global: here.\n");
});

test('a bad name or path links nothing, and a colon in a topic’s name means no store', async () => {
  const blog = scratchProject({
    'topics/k8s:ingress.md': '# Ingress\n',
    'decisions/D1.md': markdown({ topics: ['k8s:ingress'] }, '# Pin it'),
  });
  for (const args of [
    ['global', scratchProject().root],
    ['../x', scratchProject().root],
    ['a', blog.root],
    ['a', scratchFolder()],
    ['a'],
  ])
    expect((await ctxstore(blog, ['link', ...args])).status).not.toBe(0);
  expect((await ctxstore(blog, ['link'])).stdout).toContain('No store is linked');
  expect((await ctxstore(blog, ['show', 'k8s:ingress'])).stdout).toMatch(/\[k8s:ingress\] Ingress[\s\S]*D1/);
});

test('a server’s store stays limited to that server, under all its names, in every project that links it', async () => {
  const blog = scratchProject();
  const shop = scratchProject({}, { home: blog.home });
  const copy = join(blog.home, '.ctxstore/synced/vps');
  const init = () => ctxstore(blog, ['init', '--mutagen', 'me@vps:~/.ctxstore']);
  await init();
  writeFiles(join(copy, '.workgraph'), {
    'decisions/D1.md': markdown({ title: 'Keep the images', commands: ['docker system prune'], enforce: 'deny' }),
    'decisions/D2.md': markdown({ title: 'Stay up', commands: ['reboot'], hosts: ['ubuntu-1'], enforce: 'deny' }),
    'decisions/D3.md': markdown({ title: 'Keep the data', commands: ['dropdb'], hosts: ['db'], enforce: 'deny' }),
    'hosts/ubuntu-1-3fa2.md': '',
  });
  await ctxstore(blog, ['link', 'vps', copy, '--host', '203.0.113.7']);
  await init();
  await ctxstore(shop, ['link', 'vps', copy]);
  const refusals = {
    'docker system prune': false,
    'ssh other docker system prune': false,
    'ssh 203.0.113.7 docker system prune': true,
    'DOCKER_HOST=ssh://me@vps docker system prune': true,
    'export DOCKER_HOST=ssh://vps; docker system prune': true,
    'DOCKER_HOST=ssh://vps reboot': false,
    'ssh vps sudo reboot': true,
    'ssh vps dropdb shop': false,
  };
  for (const project of [blog, shop])
    for (const [line, isRefused] of Object.entries(refusals))
      expect([line, (await conversation(project).shell(line)).isRefused]).toEqual([line, isRefused]);
});

test('removing a link names the records that led there', async () => {
  const { infra, blog } = await linked({ 'decisions/D1.md': GUARD });
  await ctxstore(blog, ['decision', 'move', 'D1', 'infra']);
  const { stdout } = await ctxstore(blog, ['link', 'infra', '--remove']);
  expect(stdout).toContain('now lead nowhere, in D1.');
  expect(stdout).toContain(`ctxstore link infra ${infra.store}`);
});

test('the way back from removing a link keeps its hosts', async () => {
  const { infra, blog } = await linked({ 'decisions/D1.md': '# Ours\nSee [[infra:D3]].' }, ['--host', 'vps']);
  const { stdout } = await ctxstore(blog, ['link', 'infra', '--remove']);
  expect(stdout).toContain(`ctxstore link infra ${infra.store} --host infra --host vps`);
});
