import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { ctxstore, open } from '../support/drive.js';
import { markdown, scratchFolder, scratchProject } from '../support/scratch.js';

function reviewed(keys = { sources: ['login.php'] }) {
  const task = markdown(
    { title: 'Login', status: 'active', reviewers: ['security', '디자인'], ...keys },
    '## Goal\nA form',
  );
  const project = scratchProject({ 'tasks/T1/task.md': task });
  const edit = (text, folder = project.root) => writeFileSync(join(folder, 'login.php'), text);
  edit('first');
  const { call } = open(project);
  const say = async (name, input) => (await call(name, { id: 'T1', ...input })).text;
  const pass = (reviewer) => say('report', { state: 'pass', reviewer });
  return {
    project,
    edit,
    say,
    pass,
    passAll: async () => [await pass('Security'), await pass('디자인')],
    findings: (reviewer) => say('report', { state: 'findings', reviewer, text: 'It leaks' }),
    close: (input) => say('update_task', { status: 'done', ...input }),
  };
}

it('is done only when the checks and every reviewer have passed, and findings undo all of that', async () => {
  const { project, pass, passAll, findings, close } = reviewed({ sources: ['login.php'], done_when: ['true'] });
  await ctxstore(project, ['verify', 'T1']);
  expect(await pass('security')).toContain('디자인 has not reported');
  expect(await close()).toContain('디자인 has not reported');
  await pass('디자인');
  expect(await close({ outcome: 'It works' })).toMatch(/^\[T1\] Login \(done\)/);
  expect(await findings('디자인')).toMatch(/^\[T1\] Login \(active\)/);
  expect(await close()).toContain('done_when commands that have not passed');
  await ctxstore(project, ['verify', 'T1']);
  expect(await close()).toContain('security passed it before a findings report came; 디자인 reported findings');
  await passAll();
  expect(await close()).toMatch(/^\[T1\] Login \(done\)/);
});

it.each([
  ['its sources changed', ({ edit }) => edit('second')],
  ['a working report came', ({ say }) => say('report', { state: 'working' })],
  ['its Goal, Expected or done_when changed', ({ say }) => say('update_task', { goal: 'Two forms' })],
])('a pass no longer counts once %s', async (cause, change) => {
  const task = reviewed();
  await task.passAll();
  await change(task);
  expect(await task.close()).toContain(`security passed it before ${cause}`);
});

it("follows a worktree's files from the main checkout, where a commit is no change", async () => {
  const { project, edit, close } = reviewed({ reviewers: ['security'] });
  const git = (cwd, ...args) =>
    execFileSync('git', ['-c', 'user.name=a', '-c', 'user.email=a@example.com', ...args], { cwd });
  const worker = join(scratchFolder(), 'worker');
  git(project.root, 'init', '-q');
  git(project.root, 'add', 'login.php');
  git(project.root, 'commit', '-qm', 'Start');
  git(project.root, 'worktree', 'add', '-q', worker);
  await ctxstore(project, ['task', 'start', 'T1'], { cwd: worker });
  expect((await ctxstore(project, ['report', 'T1', 'pass'])).stdout).toMatch(/T1 is worked on in \S*worker/);
  edit('second', worker);
  expect((await ctxstore(project, ['report', 'T1', 'pass'], { cwd: worker })).status).toBe(0);
  edit('third', worker);
  expect(await close()).toContain("the checkout's files changed");
  edit('second', worker);
  git(worker, 'commit', '-qam', 'Work');
  expect(await close()).toMatch(/^\[T1\] Login \(done\)/);
});

it('blocks for the person at the third failed round, however many reviewers failed each', async () => {
  const { project, edit, say, pass, findings } = reviewed();
  for (const round of [1, 2]) {
    edit(`round ${round}`);
    for (const name of ['security', '디자인']) expect(await findings(name)).toContain('(active)');
  }
  edit('round 3');
  expect(await findings('security')).toMatch(/\(blocked\).*ask the person/s);
  expect(await findings('디자인')).toContain('Reported findings');
  edit('round 4');
  const refusals = [await pass('security'), await findings('security'), await say('update_task', { status: 'active' })];
  for (const text of refusals) expect(text).toContain('blocked for the person');
  await ctxstore(project, ['task', 'set', 'T1', '--status', 'active']);
  expect(await findings('security')).toContain('(active)');
});

it('refuses an unknown reviewer, empty findings, and a tool that drops a reviewer', async () => {
  const { say, pass, close } = reviewed();
  expect(await pass('legal')).toContain('one of security, 디자인');
  expect(await pass()).toContain('several reviewers');
  expect(await say('report', { state: 'findings', reviewer: 'security' })).toContain('what must change');
  expect(await close({ reviewers: [] })).toContain('cannot take away a reviewer');
});

it('needs its checks to pass again after an edit', async () => {
  const { project, edit, passAll, close } = reviewed({ sources: ['login.php'], done_when: ['grep -q s login.php'] });
  await ctxstore(project, ['verify', 'T1']);
  edit('second');
  await passAll();
  expect(await close()).toContain('have not passed since its sources changed');
  await ctxstore(project, ['verify', 'T1']);
  expect(await close()).toMatch(/^\[T1\] Login \(done\)/);
});

it("counts one reviewer's findings on the same files as one round, and gives them to the next worker", async () => {
  const { say, pass, findings } = reviewed();
  for (let count = 0; count < 3; count++) expect(await findings('security')).toContain('(active)');
  expect(await say('update_task', { activate: true })).toContain('Findings to mend:\n- security: It leaks');
  await pass('security');
  expect(await say('update_task', { activate: true })).not.toContain('It leaks');
});

it('counts each report of findings as a round where there are no files to compare', async () => {
  const { findings } = reviewed({});
  for (const status of ['active', 'active', 'blocked']) expect(await findings('security')).toContain(`(${status})`);
});

it('warns of a pass that covers no file', async () => {
  expect(await reviewed({ sources: ['logni.php'] }).pass('security')).toContain('covers no file at logni.php');
});
