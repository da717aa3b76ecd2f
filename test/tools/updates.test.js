import { renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { connect, open } from '../support/drive.js';
import { markdown, scratchProject } from '../support/scratch.js';

const FILES = {
  'decisions/D1.md': markdown({ title: 'One', keywords: ['nginx'] }, 'First text.'),
  'decisions/D2.md': markdown({ title: 'Two' }),
  'tasks/T1/task.md': markdown({ title: 'Work', status: 'active' }),
};

async function looking() {
  const project = scratchProject(FILES);
  const agent = open(project);
  await agent.call('check_workgraph_updates');
  return { project, agent, check: async () => (await agent.call('check_workgraph_updates')).text };
}

test('a hand edit shows in the very next call of a running server', async () => {
  const project = scratchProject(FILES);
  const { call } = await connect(project);
  for (const word of ['first', 'other', 'third']) {
    project.write({ 'decisions/D1.md': markdown({ title: 'One', keywords: ['nginx'] }, word) });
    expect((await call('get_context', { query: 'nginx' })).text).toBe(`[D1] One\n${word}`);
  }
});

test("a connection's own writes, and a file saved unchanged, are no news", async () => {
  const { project, agent, check } = await looking();
  await agent.call('save_decision', { title: 'Mine', supersedes: ['D2'] });
  await agent.call('update_task', { id: 'T1', log: 'note' });
  project.write({ 'decisions/D1.md': FILES['decisions/D1.md'] });
  expect(await check()).toBe('Nothing changed.');
});

test("a person's and another agent's changes are reported once, even if other calls came between", async () => {
  const { project, agent, check } = await looking();
  project.write({ 'decisions/D1.md': markdown({ title: 'One' }, 'Second text.'), 'vocabulary.md': '- a1: b1\n' });
  await open(project).call('update_task', { id: 'T1', status: 'done' });
  await agent.call('save_decision', { id: 'D1', keywords: ['proxy'] });
  expect(await check()).toBe(
    'Changed by others:\n[D1] One (edited)\nSecond text.\n[T1] Work (done; was active)\nEdited: vocabulary.',
  );
  expect(await check()).toBe('Nothing changed.');
});

test.each([
  [
    'its status',
    (p) => p.write({ 'decisions/D2.md': markdown({ title: 'Two', status: 'obsolete' }) }),
    '(obsolete; withdrawn)',
  ],
  ['removal', (p) => rmSync(join(p.store, 'decisions/D2.md')), '(withdrawn: removed)'],
  ['a syntax error', (p) => p.write({ 'decisions/D2.md': '---\ntopics: [a\n---\n' }), '(withdrawn: cannot be read)'],
  [
    'a successor',
    (p) => p.write({ 'decisions/D3.md': markdown({ supersedes: ['D2'] }) }),
    '(superseded by D3; withdrawn)',
  ],
])('a decision withdrawn by %s is reported first', async (_, withdraw, marks) => {
  const { project, check } = await looking();
  project.write({ 'decisions/D1.md': markdown({ title: 'One' }, 'Edited.') });
  withdraw(project);
  expect((await check()).split('\n')[1]).toBe(`[D2] Two ${marks}`);
});

test('renaming a file withdraws nothing', async () => {
  const { project, check } = await looking();
  renameSync(join(project.store, 'decisions/D2.md'), join(project.store, 'decisions/D2-with-a-slug.md'));
  expect(await check()).toBe('Nothing changed.');
});

test("another host's log entry is reported on its task", async () => {
  const { project, check } = await looking();
  await open(project, { env: { CTXSTORE_HOST: 'vps' } }).call('update_task', { id: 'T1', log: 'Rebooted' });
  expect(await check()).toContain('[T1] Work (active; new log entries)');
});
