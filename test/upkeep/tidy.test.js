import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { cli } from '../support/drive.js';
import { markdown, scratchProject } from '../support/scratch.js';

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
