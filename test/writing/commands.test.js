import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { dispatch } from '../../src/operations/dispatch.ts';
import { ALL_OPERATIONS } from '../../src/toolsets/registry.ts';
import { BIN, ctxstore, open } from '../support/drive.js';
import { scratchFolder, scratchProject, writeFiles } from '../support/scratch.js';
import { filesIn, scratchHost } from './host.js';

/** Runs an operation that has a command and no tool. */
function run({ session }, name, input = {}) {
  return dispatch(
    ALL_OPERATIONS.find((operation) => operation.name === name),
    input,
    session,
  );
}

describe('init', () => {
  const emptyProject = () => ({ root: scratchFolder(), env: { HOME: scratchFolder() } });

  test('makes a store, names the host and writes a Mutagen project; a second run changes nothing', async () => {
    const project = emptyProject();
    const args = ['init', '--host', 'Mac', '--mutagen', 'me@vps:~/my blog/'];
    expect(await ctxstore(project, args)).toMatchObject({
      status: 0,
      stdout: expect.stringContaining('This host is "mac"'),
    });
    expect(parse(readFileSync(join(project.root, 'mutagen.yml'), 'utf8')).sync.workgraph).toMatchObject({
      alpha: './.workgraph',
      beta: 'me@vps:~/my blog/.workgraph',
      mode: 'two-way-safe',
      ignore: { paths: expect.arrayContaining(['/.local/', '*.tmp']) },
      permissions: { defaultFileMode: '0644', defaultDirectoryMode: '0755' },
    });
    const files = filesIn(project.root);
    expect(files['.workgraph/.gitattributes']).toContain('/hosts/*.md merge=union');
    expect(JSON.parse((await ctxstore(project, [...args, '--json'])).stdout)).toMatchObject({
      created: false,
      host: 'mac',
    });
    expect(filesIn(project.root)).toEqual(files);
  });

  test.each([{ mutagen: 'vps' }, { mutagen: 'vps:a\nb' }, { host: 'a/b' }])('%j makes nothing', async (input) => {
    const project = emptyProject();
    expect((await run(open(project), 'init', input)).error.code).toBe('usage');
    expect(existsSync(join(project.root, '.workgraph'))).toBe(false);
  });

  test("keeps a person's own mutagen.yml and git rules", async () => {
    const project = scratchProject({ '.gitignore': 'private/\r\n*.tmp' });
    writeFiles(project.root, { 'mutagen.yml': 'sync: {}\n' });
    expect((await run(open(project), 'init', { mutagen: 'vps:/srv' })).text).toContain('beta: "vps:/srv/.workgraph"');
    expect(readFileSync(join(project.root, 'mutagen.yml'), 'utf8')).toBe('sync: {}\n');
    await run(open(project), 'init');
    expect(project.read('.gitignore')).toBe('private/\r\n*.tmp\r\n/.local/\r\n/hosts/*.now.md\r\n');
  });

  test('takes the current task along to a new name', async () => {
    const project = emptyProject();
    const agent = open(project);
    await run(agent, 'init');
    await agent.call('create_tasks', { tasks: [{ title: 'One' }] });
    await agent.call('update_task', { id: 'T1', activate: true });
    await run(agent, 'init', { host: 'vps' });
    expect(Object.keys(filesIn(project.root)).filter((path) => path.endsWith('.now.md'))).toEqual([
      '.workgraph/hosts/vps.now.md',
    ]);
  });
});

describe('history and restore', () => {
  test('bring back a removed task with its log and attachments, byte for byte', async () => {
    const mac = scratchHost('mac', { 'tasks/T1/task.md': '# By hand\r\n', 'tasks/T1/log.vps.md': '' });
    await mac.write((writer) => writer.attach(mac.find('T1'), 'bin/run', Buffer.from([0, 255]), { executable: true }));
    const before = mac.files();
    await mac.write((writer) => writer.remove(mac.find('T1')));
    expect(existsSync(join(mac.store, 'tasks/T1'))).toBe(false);
    expect((await ctxstore(mac, ['history', 't1'])).stdout).toMatch(/removed +By hand\n/);
    expect(await ctxstore(mac, ['restore', 'T1'])).toMatchObject({
      status: 0,
      stdout: expect.stringMatching(/^\[T1\] By hand/),
    });
    expect(mac.files()).toMatchObject(before);
    expect(statSync(join(mac.store, 'tasks/T1/files/bin/run')).mode & 0o100).toBe(0o100);
  });

  test('go back to an earlier version without losing the current one', async () => {
    const project = scratchProject();
    const agent = open(project);
    await agent.call('save_decision', { title: 'Rule', body: 'First.' });
    await agent.call('save_decision', { id: 'D1', body: 'Second.' });
    project.write({ 'decisions/D1-rule.md': project.read('decisions/D1-rule.md').replace('Second', 'Third') });
    const { versions } = (await run(agent, 'history', { id: 'D1' })).result;
    expect(versions.map(({ event, current }) => [event, current])).toEqual([
      ['found', true],
      ['written', false],
      ['written', false],
    ]);
    expect((await run(agent, 'history', { id: 'D1', version: versions[2].version })).text).toMatch(/\nFirst\.$/);
    const { replaced } = (await run(agent, 'restore', { id: 'D1' })).result;
    expect(project.read('decisions/D1-rule.md')).toContain('Second.');
    await run(agent, 'restore', { id: 'D1', version: replaced });
    expect(project.read('decisions/D1-rule.md')).toContain('Third.');
  });

  test.each([
    ['deleted', (project) => rmSync(join(project.store, 'topics'), { recursive: true })],
    ['broken', (project) => project.write({ 'topics/인증서.md': '---\naliases: [a\n---\n' })],
  ])('bring back a file that was %s by hand', async (_, damage) => {
    const project = scratchProject();
    const agent = open(project);
    await agent.call('save_topic', { name: '인증서', body: 'Renew monthly.' });
    damage(project);
    expect((await run(agent, 'restore', { id: '인증서'.normalize('NFD') })).error).toBeUndefined();
    expect(project.read('topics/인증서.md')).toContain('Renew monthly.');
  });

  test('work in the host-wide store', async () => {
    const agent = open(scratchProject());
    await agent.call('save_decision', { title: 'Everywhere', body: 'Yes.', global: true });
    await agent.call('remove_record', { id: 'global:D1' });
    expect((await run(agent, 'restore', { id: 'global:D1' })).text).toMatch(/^\[global:D1\] Everywhere/);
  });

  test('name what is missing', async () => {
    const agent = open(scratchProject({ 'tasks/T1/task.md': '# One\n' }));
    expect((await run(agent, 'history', { id: '../../T2' })).error.code).toBe('not-found');
    expect((await run(agent, 'restore', { id: 'T1' })).text).toContain('no other version of T1');
    expect((await run(agent, 'restore', { id: 'T1', version: 'fffffff' })).text).toContain('no version "fffffff"');
  });

  test('keep a bounded number of versions, and always the last one written here', async () => {
    const project = scratchProject();
    const agent = open(project);
    await agent.call('create_tasks', { tasks: [{ title: 'Written' }] });
    const text = project.read('tasks/T1/task.md');
    for (let edit = 0; edit < 60; edit++) {
      project.write({ 'tasks/T1/task.md': `${text}Edit ${edit}.\n` });
      await agent.call('read_records', { ids: ['T1'] });
    }
    const { versions } = (await run(agent, 'history', { id: 'T1' })).result;
    expect(versions).toHaveLength(51);
    expect(versions.at(-1).event).toBe('written');
  });
});

test('the server finishes its writes when the client closes its input', () => {
  const project = scratchProject();
  const hello = { protocolVersion: '2025-06-18', capabilities: {}, clientInfo: { name: 'test', version: '1' } };
  const creates = Array.from({ length: 20 }, (_, number) => ({
    id: number + 1,
    method: 'tools/call',
    params: { name: 'create_tasks', arguments: { tasks: [{ title: `Task ${number}` }] } },
  }));
  const messages = [
    { id: 0, method: 'initialize', params: hello },
    { method: 'notifications/initialized' },
    ...creates,
  ];
  const input = messages.map((message) => `${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`).join('');
  const { status } = spawnSync(process.execPath, [BIN, 'mcp'], { cwd: project.root, env: project.env, input });
  expect(status).toBe(0);
  expect(Object.keys(filesIn(project.store)).filter((path) => path.endsWith('task.md'))).toHaveLength(20);
});
