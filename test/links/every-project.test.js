import { mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ctxstore, open } from '../support/drive.js';
import { markdown, scratchFolder, writeFiles } from '../support/scratch.js';
import { GUARD, stampsIn } from './support.js';

const done = (title, day, keys = {}) =>
  markdown({ title, status: 'done', hosts: ['vps'], updated: `2026-01-0${day}`, ...keys });
const idsIn = ({ stdout }) => [...stdout.matchAll(/^\[(\S+)\]/gm)].map((match) => match[1]);

async function server() {
  const [home, top] = [scratchFolder(), scratchFolder()];
  writeFiles(join(home, '.ctxstore', '.workgraph'), { 'decisions/D1.md': GUARD });
  const stores = {
    blog: {
      'tasks/T1/task.md': done('Put the blog behind nginx', 1, { depends_on: ['base:T1'], topics: ['proxy'] }),
      'tasks/T2/task.md': done('Add a feed', 5),
    },
    infra: {
      'tasks/T1/task.md': done('Install nginx', 2, { topics: ['proxy'] }),
      'tasks/T2/task.md': done('Open the firewall', 4),
    },
    notes: { 'tasks/T1/task.md': markdown({ title: 'Write about the vps', status: 'active' }, 'See [[global:D1]].') },
  };
  const projects = {};
  for (const [name, files] of Object.entries(stores)) {
    const root = join(top, name);
    mkdirSync(root);
    writeFiles(join(root, '.workgraph'), files);
    projects[name] = { root, home, env: { PATH: process.env.PATH, HOME: home, CTXSTORE_HOST: 'mac' } };
    await ctxstore(projects[name], ['status']);
  }
  await ctxstore(projects.blog, ['link', 'base', projects.infra.root]);
  return { ...projects, top };
}

test('one call gives the whole server’s runbook, by time and by what depends on what', async () => {
  const { notes, top } = await server();
  const before = stampsIn(top);
  const order = ['infra:T1', 'blog:T1', 'infra:T2', 'blog:T2'];
  for (const cwd of [notes.root, top])
    expect(idsIn(await ctxstore(notes, ['runbook', 'vps', '--all'], { cwd })).filter((id) => id.includes('T'))).toEqual(
      order,
    );
  expect(stampsIn(top)).toEqual(before);
});

test('status, search and impact cover every project, and name each record once', async () => {
  const { infra, notes, top } = await server();
  const ids = async (...args) => idsIn(await ctxstore(infra, [...args, '--all']));
  expect(await ids('status')).toEqual(['notes:T1']);
  expect((await ids('search', 'nginx')).sort()).toEqual(['T1', 'blog:T1', 'global:D1']);
  expect(await ids('impact', 'T1')).toEqual(['T1', 'blog:T1']);
  expect(await ids('impact', 'global:D1')).toEqual(['global:D1', 'notes:T1']);
  expect(await ids('impact', 'proxy')).toEqual(['proxy', 'T1', 'blog:T1']);
  expect(await ids('show', 'notes:T1')).toEqual(['notes:T1']);
  rmSync(notes.root, { recursive: true });
  expect((await ctxstore(infra, ['status', '--all'], { cwd: top })).stdout).toMatch(/^! .*notes is gone/m);
  await ctxstore(infra, ['projects', '--hide', 'notes']);
  expect((await ctxstore(infra, ['status', '--all'])).stdout).not.toContain('notes');
});

test('an agent may ask only once the user has allowed it', async () => {
  const { infra } = await server();
  const agent = open(infra);
  const calls = [
    ['check_workgraph_updates', { all: true }],
    ['search_workgraph', { all: true }],
    ['read_records', { ids: ['notes:T1'], all: true }],
    ['read_records', { ids: ['mac'], view: 'runbook', all: true }],
  ];
  for (const call of calls) expect((await agent.call(...call)).text).toContain('has not allowed');
  await ctxstore(infra, ['projects', '--agents', 'allow']);
  for (const call of calls) expect((await agent.call(...call)).ids).toContain('notes:T1');
});

test('a topic with the name of the host adds its work to the host’s', async () => {
  const { infra, notes } = await server();
  writeFiles(join(infra.root, '.workgraph'), {
    'topics/vps.md': markdown({ title: 'Our server' }),
    'tasks/T3/task.md': done('Pay for the server', 6, { hosts: ['mac'], topics: ['vps'] }),
  });
  const tasks = async (...args) => idsIn(await ctxstore(...args)).filter((id) => id.includes('T'));
  expect(await tasks(infra, ['runbook', 'vps'])).toEqual(['T1', 'T2', 'T3']);
  expect(await tasks(infra, ['runbook', 'vps', '--host', 'mac'])).toEqual(['T3']);
  expect(await tasks(notes, ['runbook', 'vps', '--all'])).toEqual([
    'infra:T1',
    'blog:T1',
    'infra:T2',
    'blog:T2',
    'infra:T3',
  ]);
});

test('advice for a wrong name leads to the right one', async () => {
  const { infra, notes, top } = await server();
  const outside = await ctxstore(notes, ['show', 'blgo:T1', '--all'], { cwd: top });
  expect(outside.stderr).toContain("Start T1 with its project's name: blog, infra, notes.");
  expect((await open(infra).call('read_records', { ids: ['blog:T1'] })).text).toContain('pass all');
  await ctxstore(infra, ['projects', '--hide', 'notes']);
  expect((await ctxstore(infra, ['projects', '--show', 'notes'])).stdout).toContain(`notes: ${notes.root}`);
});
