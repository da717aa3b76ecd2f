import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { connect, open } from '../support/drive.js';
import { markdown, scratchProject, writeFiles } from '../support/scratch.js';

const task = (title, keys = {}, body = '') => markdown({ title, ...keys }, body);

test('a task is cut into turns, handed on, and resumed in a new conversation from one call', async () => {
  const project = scratchProject({
    'tasks/T6/task.md': task('Earlier work', { status: 'todo' }),
    'decisions/D1.md': markdown({ title: 'Test before reloading', keywords: ['nginx'] }, 'Run nginx -t first.'),
    'decisions/D2.md': markdown({ title: 'Back up nightly', keywords: ['restic'] }, 'At 03:00.'),
  });
  const agent = await connect(project);
  await agent.call('update_task', { id: 'T6', activate: true });
  expect((await agent.call('create_tasks', { tasks: [{ title: 'Move the blog', goal: 'No downtime' }] })).ids).toEqual([
    'T7',
  ]);
  const titles = ['Move the container', 'Write the nginx block', 'Switch DNS', 'Close the port'];
  const turns = await agent.call('create_tasks', { parent: 'T7', tasks: titles.map((title) => ({ title })) });
  expect(turns.ids).toEqual(['T7.1', 'T7.2', 'T7.3', 'T7.4']);
  expect(project.read('tasks/T7/4/task.md')).toContain('title: Close the port');
  expect((await agent.call('check_workgraph_updates')).text).toContain('Current task:\n[T6] ');

  await agent.call('update_task', {
    id: 'T7.1',
    activate: true,
    section: 'Plan',
    text: '- [ ] Stop it\n- [ ] Start it',
  });
  await agent.call('update_task', { id: 'T7.1', section: 'Findings', text: '8080 is taken' });
  await agent.call('update_task', { id: 'T7.1', section: 'Handoff', text: 'The upstream is on 8081' });
  const next = await agent.call('update_task', {
    id: 'T7.2',
    activate: true,
    section: 'Plan',
    text: '- [x] A\n- [ ] Reload',
  });
  expect(next.ids[0]).toBe('T7.2');
  expect(next.ids).not.toContain('D2');
  expect(next.text).toContain('[T7.1] Move the container (active)\nHandoff: The upstream is on 8081');

  const resumed = await (await connect(project)).call('check_workgraph_updates');
  for (const { text } of [next, resumed]) {
    expect(text).toContain('Goal: No downtime');
    expect(text).toContain('The upstream is on 8081');
    expect(text).toContain('[D1] Test before reloading\nRun nginx -t first.');
  }
  expect(resumed.text).toContain(
    'Current task:\n[T7.2] Write the nginx block (active)\nPlan: 1 of 2 done. Left:\n2. Reload',
  );
  expect(readdirSync(join(project.store, 'tasks/T7/1'))).toEqual(['task.md']);
});

test('each connection keeps its own current task, and a new one starts from the last activated', async () => {
  const project = scratchProject({ 'tasks/T1/task.md': task('One'), 'tasks/T2/task.md': task('Two') });
  const [a, b] = [await connect(project), await connect(project)];
  await a.call('update_task', { id: 'T1', activate: true });
  await b.call('update_task', { id: 'T2', activate: true });
  const current = async (agent) => (await agent.call('check_workgraph_updates', { full: true })).ids[0];
  expect([await current(a), await current(b), await current(open(project))]).toEqual(['T1', 'T2', 'T2']);
  await a.call('save_decision', { title: 'A rule', when: ['always asked'] });
  expect(project.read('decisions/D1-a-rule.md')).toContain('from: T1');
});

test('text is appended to a section, and replaced only when asked', async () => {
  const project = scratchProject({ 'tasks/T1/task.md': task('One') });
  const { call } = open(project);
  const notes = async () => (await call('read_records', { ids: ['T1'], section: 'Notes' })).text;
  await call('update_task', { id: 'T1', section: 'Notes', text: 'one' });
  await call('update_task', { id: 'T1', section: 'Notes', text: 'two' });
  expect(await notes()).toMatch(/one\s+two$/);
  await call('update_task', { id: 'T1', section: 'Notes', text: 'three', replace: true });
  expect(await notes()).toBe('[T1] One (todo)\nthree');
  expect((await call('update_task', { id: 'T1', text: 'lost?' })).text).toContain('text needs a section');
});

test('closing a task edited by hand changes only its status and date', async () => {
  const before =
    '---\r\ntitle: One   # mine\r\nowner: ops\r\n# a comment\r\nstatus: active\r\ndepends_on: T2\r\n---\r\nText\r\n';
  const project = scratchProject({ 'tasks/T1/task.md': before, 'tasks/T2/task.md': task('Two', { uid: 'abc123' }) });
  await open(project).call('update_task', { id: 't1', status: 'Done' });
  const after = project.read('tasks/T1/task.md');
  expect(after.replace(/updated: \d{4}-\d\d-\d\d\r\n/, '')).toBe(before.replace('active', 'done'));
});

test('a task with an expectation needs an outcome, and closing shows both with the unticked items', async () => {
  const body = '## Expected\nUnder 300 ms\n\n## Plan\n- [ ] Measure\n- [ ] Tell the team';
  const project = scratchProject({ 'tasks/T1/task.md': task('Speed up', {}, body) });
  const { call } = open(project);
  const refused = await call('update_task', { id: 'T1', status: 'done', check: [1] });
  expect(refused).toMatchObject({ isError: true, text: expect.stringContaining('needs an Outcome') });
  expect(project.read('tasks/T1/task.md')).toBe(task('Speed up', {}, body));
  const done = { id: 'T1', status: 'done', outcome: '180 ms', check: [1] };
  expect((await call('update_task', done)).text).toBe(
    '[T1] Speed up (done)\nExpected: Under 300 ms\nOutcome: 180 ms\nUnticked plan items:\n2. Tell the team',
  );
  await call('update_task', done);
  expect(project.read('tasks/T1/task.md').match(/180 ms/g)).toHaveLength(1);
});

test('a parent is done only when each turn is done, postponed or obsolete', async () => {
  const { call } = open(scratchProject());
  await call('create_tasks', { tasks: ['Parent'] });
  await call('create_tasks', { parent: 'T1', tasks: ['a', 'b', 'c'] });
  await call('update_task', { id: 'T1.1', status: 'done' });
  expect(await call('update_task', { id: 'T1', status: 'done' })).toMatchObject({
    isError: true,
    ids: ['T1.2', 'T1.3'],
  });
  await call('update_task', { id: 'T1.2', status: 'postponed' });
  expect((await call('update_task', { id: 'T1.3', status: 'obsolete' })).text).toContain('Every turn of T1 is closed');
  expect((await call('update_task', { id: 'T1', status: 'done' })).text).toBe('[T1] Parent (done)');
});

test('dependencies give the ready list, and closing a task names what it freed', async () => {
  const { call } = open(scratchProject());
  await call('create_tasks', {
    tasks: [{ title: 'a', depends_on: ['T2'] }, { title: 'b' }, { title: 'c', depends_on: 't1' }],
  });
  const ready = async () => (await call('search_workgraph', { ready: true })).ids;
  expect(await ready()).toEqual(['T2']);
  await call('update_task', { id: 'T2', status: 'postponed' });
  expect(await ready()).toEqual([]);
  expect((await call('update_task', { id: 'T2', status: 'done' })).text).toContain('Ready:\n[T1] a');
  expect(await ready()).toEqual(['T1']);
});

test('a cycle is refused and shown, and nothing of the call is written', async () => {
  const project = scratchProject();
  const { call } = open(project);
  const inBatch = await call('create_tasks', {
    tasks: [
      { title: 'a', depends_on: ['T2'] },
      { title: 'b', depends_on: ['T1'] },
    ],
  });
  expect(inBatch.text).toContain('T1 → T2 → T1');
  expect(existsSync(join(project.store, 'tasks/T1'))).toBe(false);
  await call('create_tasks', {
    tasks: [{ title: 'a' }, { title: 'b', depends_on: ['T1'] }, { title: 'c', depends_on: ['T2'] }],
  });
  expect((await call('update_task', { id: 'T1', depends_on: ['T3'] })).text).toContain('T1 → T3 → T2 → T1');
  // The parent waits for its turns, so a turn that waited for the parent could never start.
  expect((await call('create_tasks', { parent: 'T1', tasks: [{ title: 'd', depends_on: ['T1'] }] })).text).toContain(
    'T1.1 → T1 → T1.1',
  );
});

test('making a task obsolete lists the decisions of it and its turns that are still in force', async () => {
  const { call } = open(
    scratchProject({
      'tasks/T1/task.md': task('Old way'),
      'tasks/T1/1/task.md': task('Its turn', { status: 'done' }),
      'decisions/D1.md': markdown({ title: 'Still holds', from: 'T1.1' }),
      'decisions/D2.md': markdown({ title: 'Withdrawn', from: 'T1', status: 'obsolete' }),
    }),
  );
  expect((await call('update_task', { id: 'T1', status: 'obsolete' })).ids).toEqual(['T1', 'D1']);
});

test('a superseded task and its turns leave the briefing, and its dependents wait for the successor', async () => {
  const { call } = open(
    scratchProject({
      'tasks/T1/task.md': task('First try', { status: 'done' }),
      'tasks/T1/1/task.md': task('Its turn'),
      'tasks/T2/task.md': task('Second try'),
      'tasks/T3/task.md': task('Builds on it', { depends_on: ['T1'] }),
    }),
  );
  await call('update_task', { id: 'T2', supersedes: ['T1'] });
  expect((await call('check_workgraph_updates')).ids).toEqual(['T2', 'T3']);
  expect((await call('search_workgraph', { ready: true })).ids).toEqual(['T2']);
  expect((await call('read_records', { ids: ['T1'] })).text).toContain('[T1] First try (done; superseded by T2)');
});

test('logs and attachments are kept with the task, searched, and read back', async () => {
  const project = scratchProject({ 'tasks/T1/task.md': task('One'), '../deploy/reload.sh': '[ -f x ] && zanzibar\n' });
  const { call } = open(project);
  await call('update_task', {
    id: 'T1',
    activate: true,
    attach: 'deploy/reload.sh',
    log: 'Saved',
    log_kind: 'checkpoint',
  });
  expect((await call('search_workgraph', { query: 'zanzibar' })).ids).toEqual(['T1']);
  expect((await call('read_records', { ids: 'T1', file: 'reload.sh' })).text).toContain('\n [ -f x ] && zanzibar');
  expect((await open(project).call('check_workgraph_updates')).text).toContain('Last checkpoint: Saved');
  expect((await call('update_task', { id: 'T1', attach: [project.home] })).text).toContain('outside the project');
});

test('a wrong supersedes can be taken back', async () => {
  const { call } = open(scratchProject({ 'tasks/T1/task.md': task('One'), 'tasks/T2/task.md': task('Two') }));
  await call('update_task', { id: 'T2', supersedes: ['T1'] });
  await call('update_task', { id: 'T2', supersedes: [] });
  expect((await call('search_workgraph', { status: 'open' })).ids).toEqual(['T1', 'T2']);
});

test('reopening a turn of a closed task, and attaching over a file, are pointed out', async () => {
  const done = task('Done', { status: 'done' });
  const project = scratchProject({
    'tasks/T1/task.md': done,
    'tasks/T1/1/task.md': done,
    'tasks/T1/1/files/a.conf': 'old',
  });
  writeFiles(project.root, { 'edge/a.conf': 'new' });
  const { text } = await open(project).call('update_task', { id: 'T1.1', status: 'active', attach: ['edge/a.conf'] });
  expect(text).toContain('! T1 is done but has open turns now');
  expect(text).toContain('! a.conf replaced the attachment');
});
