import { expect, test } from 'vitest';
import { ctxstore, open } from '../support/drive.js';
import { markdown, scratchProject } from '../support/scratch.js';

const task = (keys, body) => markdown({ title: 'Task', ...keys }, body);

test('a task of four turns, each with a plan, findings, an outcome and a handoff, takes at most 14 calls', async () => {
  const project = scratchProject();
  const agent = open(project);
  let calls = 0;
  const call = async (name, input) => {
    calls += 1;
    const answer = await agent.call(name, input);
    expect(answer, answer.text).toMatchObject({ isError: false });
    return answer.text;
  };
  await call('check_workgraph_updates');
  await call('create_tasks', { tasks: [{ title: 'Move the blog', goal: 'No downtime' }] });
  await call('create_tasks', { parent: 'T1', tasks: ['Measure', 'Write', 'Switch', 'Clean up'] });
  for (const turn of [1, 2, 3, 4]) {
    const id = `T1.${turn}`;
    await call('update_task', { id, activate: turn === 1, plan: ['Look', 'Change'] });
    const next = turn < 4 ? `T1.${turn + 1}` : undefined;
    const texts = { findings: `Found ${turn}`, outcome: `Did ${turn}`, handoff: `Mind ${turn}` };
    const text = await call('update_task', { id, status: 'done', check: [1, 2], ...texts, next });
    if (next) expect(text).toMatch(new RegExp(`Now current:\n\\[${next}\\] .*\\(active\\)[^]*Handoff: Mind ${turn}`));
    expect(project.read(`tasks/T1/${turn}/task.md`).split('---\n').at(-1)).toBe(
      `## Plan\n- [x] Look\n- [x] Change\n\n## Findings\nFound ${turn}\n\n## Outcome\nDid ${turn}\n\n## Handoff\nMind ${turn}\n`,
    );
  }
  expect(await call('update_task', { id: 'T1', status: 'done' })).toBe('[T1] Move the blog (done)');
  expect(calls).toBeLessThanOrEqual(14);
});

test.each([{ next: 'T9' }, { next: 'T1' }, { next: 'T2', activate: true }])('%j writes nothing', async (input) => {
  const project = scratchProject({ 'tasks/T1/task.md': task({}), 'tasks/T2/task.md': task({}) });
  const answer = await open(project).call('update_task', { id: 'T1', status: 'done', ...input });
  expect(answer.isError).toBe(true);
  expect(project.read('tasks/T1/task.md')).toBe(task({}));
});

test('next without a status says that the turn stays open', async () => {
  const project = scratchProject({ 'tasks/T1/task.md': task({ status: 'active' }), 'tasks/T2/task.md': task({}) });
  const { text } = await open(project).call('update_task', { id: 'T1', outcome: 'It works', next: 'T2' });
  expect(text).toContain('T1 is still active');
});

test("a turn gets earlier outcomes and handoffs, its parent's invariants, and the names of other sections", async () => {
  const { call } = open(
    scratchProject({
      'tasks/T1/task.md': task({}, '## Goal\nFaster\n## Invariants\nKeep the URLs\n## 참고\nA wiki page'),
      'tasks/T1/1/task.md': task({ status: 'done' }, '## Findings\nDNS\n## Outcome\nWrong guess\n## Handoff\nTry TLS'),
      'tasks/T1/2/task.md': task({}),
    }),
  );
  const { text } = await call('update_task', { id: 'T1.2', activate: true });
  expect(text).toContain('Goal: Faster\nInvariants: Keep the URLs\nMore in read_records, by section: 참고');
  expect(text).toContain('Outcome: Wrong guess\nHandoff: Try TLS\nMore in read_records, by section: Findings');
});

test('goal and expected replace their sections, and a repeated call adds nothing twice', async () => {
  const project = scratchProject({ 'tasks/T1/task.md': task({}, '## 목표\nOld\n\n## Findings\nFirst') });
  const { call } = open(project);
  for (const _ of [1, 2]) await call('update_task', { id: 'T1', goal: 'New', expected: '200 ms', findings: 'Second' });
  const file = project.read('tasks/T1/task.md');
  expect(file).toMatch(/## 목표\nNew\n/);
  expect(file).toMatch(/## Expected\n200 ms\n/);
  expect(file).toMatch(/## Findings\nFirst\n\nSecond\n(?!\nSecond)/);
});

test.each([
  ['1. x\n2. y', '1. [x] x\n2. y', '1. [x] x\n2. [x] y'],
  ['1) x\n   - a note\n2) y', '1) [x] x\n   - a note\n2) y', '1) [x] x\n   - a note\n2) [x] y'],
  ['- x\n- y', '- [x] x\n- [ ] y', '- [x] x\n- [x] y'],
  ['1. Phase\n   - [ ] x\n   - [ ] y', '1. Phase\n   - [x] x\n   - [ ] y', '1. Phase\n   - [x] x\n   - [x] y'],
])('the items of the plan %j can be ticked in turn', async (plan, ...after) => {
  const project = scratchProject({ 'tasks/T1/task.md': task({}, `## Plan\n${plan}`) });
  for (const [at, expected] of after.entries()) {
    await ctxstore(project, ['task', 'set', 'T1', '--check', String(at + 1)]);
    expect(project.read('tasks/T1/task.md')).toContain(`## Plan\n${expected}\n`);
  }
});

test('a closed task is not the current one: its open parent is, or none', async () => {
  const project = scratchProject({ 'tasks/T7/task.md': task({}), 'tasks/T7/1/task.md': task({}) });
  const run = async (...args) => (await ctxstore(project, args)).stdout;
  await run('task', 'start', 'T7.1');
  await run('task', 'done', 'T7.1', '--handoff', 'Port 8081');
  expect(await run('status')).toMatch(/Current task:\n\[T7\] Task \(active\)[\s\S]*Handoff: Port 8081/);
  await run('task', 'done', 'T7');
  expect(await run('status')).toContain('No current task.');
});
