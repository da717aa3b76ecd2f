import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { dispatch } from '../../src/operations/dispatch.ts';
import { Session } from '../../src/operations/session.ts';
import { tidy } from '../../src/operations/tidy/tidy.ts';
import { cli, ctxstore, open } from '../support/drive.js';
import { markdown, scratchProject } from '../support/scratch.js';
import { findings as queueOf, runPrinted } from './support.js';

test('tidy finds each kind of untidiness, with the commits about a stale task, and changes no record', () => {
  const rule = 'Run nginx -t before every reload of the proxy.';
  const project = scratchProject({
    'decisions/D1.md': markdown({ title: 'Test the config before a reload', paths: ['conf/**'] }, rule),
    'decisions/D2.md': markdown({ title: 'Test the config before each reload' }, rule),
    'decisions/D3.md': markdown({ title: 'Indent with tabs', paths: ['conf/**'], topics: ['style'] }, 'See [[D9]].'),
    'tasks/T1/task.md': markdown({ title: 'Old', updated: '2020-01-01', sources: ['conf/a.conf', 'gone.txt'] }),
    'tasks/T2/task.md': markdown({ title: 'Old, with a fresh turn', updated: '2020-01-01' }),
    'tasks/T2/1/task.md': '# Saved just now\n',
    '../conf/a.conf': '',
  });
  const git = (...args) =>
    execFileSync('git', ['-c', 'user.name=t', '-c', 'user.email=t@example.com', ...args], {
      cwd: project.root,
      env: project.env,
    });
  git('init', '-q');
  git('add', '.');
  git('commit', '-qm', 'Touch the source');
  for (const message of ['Finish T1.', 'About T10 and T1.2']) git('commit', '-qm', message, '--allow-empty');

  const { status, stdout } = cli(project, ['tidy', '--json']);
  const { findings } = JSON.parse(stdout);
  expect(status).toBe(0);
  expect(findings.map(({ kind, ids }) => `${kind} ${ids}`)).toEqual([
    'duplicate D1,D2',
    'no-trigger D2',
    'overlap D1,D3',
    'dead-link T1',
    'dead-link D3',
    'undefined-topic D3',
    'stale-task T1',
  ]);
  expect(findings.at(-1).details.map((line) => line.replace(/^\S+ \S+ /, ''))).toEqual([
    'Finish T1.',
    'Touch the source',
  ]);
  expect(String(git('status', '--porcelain'))).toBe('');
});

const untidyProject = () =>
  scratchProject({
    'decisions/D1.md': markdown({ title: 'upload limit is 64m', when: ['uploads'], created: '2025-01-01' }),
    'decisions/D2.md': markdown({ title: 'max upload size is 256m', when: ['videos'], created: '2025-02-01' }),
    'decisions/D3.md': markdown({ title: "Don't $(touch pwned)", topics: ['style'] }),
    'tasks/T1/task.md': markdown({ title: 'Old', updated: '2020-01-01' }),
    'tasks/T2/task.md': markdown({ title: 'Closed', status: 'done' }, '## Plan\n- [ ] Left'),
  });

test('the command of each item settles it', async () => {
  const project = untidyProject();
  const queue = await queueOf(project);
  expect(queue.map(({ kind }) => kind)).toEqual([
    'conflict',
    'no-trigger',
    'undefined-topic',
    'stale-task',
    'unticked',
  ]);
  for (const { command } of queue) expect(await runPrinted(project, command), command).toMatchObject({ status: 0 });
  expect(await queueOf(project)).toEqual([]);
});

test('an agent dismisses an item for good and for every host, and a wrong key dismisses nothing', async () => {
  const project = untidyProject();
  const { call } = open(project);
  const [, key] = /^- D3 .*\(key (\w+)\)/m.exec((await call('tidy')).text);
  expect((await call('tidy', { dismiss: [key, 'abc'] })).text).toContain('has no item "abc"');
  expect((await call('tidy', { dismiss: [key] })).text).toBe(`Dismissed ${key}. 4 items left.`);
  await call('save_decision', { id: 'D3', body: 'Edited since.' });
  const { stdout } = await ctxstore(project, ['tidy'], {
    env: { CTXSTORE_HOST: 'vps', CTXSTORE_HOME: `${project.home}/vps` },
  });
  expect(stdout).toContain('D1 "upload');
  expect(stdout).not.toContain(key);
});

test("an agent's queue keeps to its budget, and says what is left", async () => {
  const many = Array.from({ length: 80 }, (_, at) => [`decisions/D${at + 1}.md`, markdown({ title: `w${at}x` })]);
  const { text } = await open(scratchProject(Object.fromEntries(many))).call('tidy');
  expect(text).toMatch(/\n\d+ less harmful items follow/);
  expect(text.length).toBeLessThan(6000);
});

test('--interactive runs, dismisses or skips each item, asks again after a wrong reply, and needs a terminal', async () => {
  const project = untidyProject();
  expect((await ctxstore(project, ['tidy', '--interactive'])).stderr).toContain('needs a terminal');
  const replies = ['9', '1', '1', 'writing scripts', 'd', '', 'q'];
  const terminal = { ask: async () => replies.shift() };
  const session = new Session(open(project).session.store, { caller: 'person', terminal });
  const { result } = await dispatch(tidy, { interactive: true }, session);
  expect(result.findings.map(({ kind }) => kind)).toEqual(['stale-task', 'unticked']);
  expect(project.read('decisions/D1.md')).toContain('superseded');
  expect(project.read('decisions/D3.md')).toContain('writing scripts');
});
