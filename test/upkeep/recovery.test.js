import { expect, test } from 'vitest';
import { cli, connect, ctxstore, open } from '../support/drive.js';
import { fixtureProject } from '../support/fixtures.js';
import { markdown, scratchProject, writeFiles } from '../support/scratch.js';
import { hook } from './support.js';

const task = (keys, body) => markdown({ title: 'Task', status: 'done', ...keys }, body);

test('over MCP alone, an agent imports old folders and gets from a request to the reload script', async () => {
  const { call } = await connect(fixtureProject('legacy'));
  await call('import_folder', { path: 'Workspace' });
  expect((await call('get_context', { query: '재부팅 후 nginx 복구해줘' })).ids).toContain('T1');
  for (const subject of ['T1', 'nginx']) {
    const { text } = await call('read_records', { ids: [subject], view: 'runbook' });
    expect(text).toMatch(/^\[T1\] .*\nOutcome: 첫 응답이.*\nScript: reload\.sh/m);
    expect(text).toContain('`nginx -t`');
  }
  expect((await call('read_records', { ids: ['T1'], file: 'reload.sh' })).text).toContain('systemctl reload nginx');
});

test('a runbook is in dependency order, for one host, without undone work', async () => {
  const { call } = open(
    scratchProject({
      'tasks/T1/task.md': task({ hosts: ['vps'], depends_on: ['T2'] }),
      'tasks/T2/task.md': task({ hosts: ['vps'] }),
      'tasks/T2/1/task.md': task({}),
      'tasks/T3/task.md': task({ hosts: ['nas'] }),
      'tasks/T4/task.md': task({ hosts: ['vps'], status: 'obsolete' }),
      'tasks/T5/task.md': task({ hosts: ['vps'], status: 'todo' }),
      'tasks/T6/task.md': task({ hosts: ['vps'], supersedes: ['T2'] }),
      'tasks/T6/1/task.md': task({}),
      'decisions/D1.md': markdown({ title: 'Old', from: 'T1' }),
      'decisions/D2.md': markdown({ title: 'New', supersedes: ['D1'] }),
      'decisions/D3.md': markdown({ title: 'Elsewhere', hosts: ['nas'] }),
    }),
  );
  expect((await call('read_records', { ids: ['vps'], view: 'runbook' })).ids).toEqual(['T6', 'T6.1', 'T1', 'D2']);
});

test("a decision's impact reaches what relied on those it replaced, and the files that it covers", () => {
  const project = scratchProject({
    'decisions/D1.md': markdown({ title: 'Old' }),
    'decisions/D2.md': markdown({ title: 'New', supersedes: ['D1'], paths: ['conf/**'] }),
    'decisions/D3.md': markdown({ title: 'Exception', refines: ['D2'] }),
    'tasks/T1/task.md': task({}, 'Follows [[D1]].'),
    'tasks/T2/task.md': task({ sources: ['conf/a.conf'] }),
    'tasks/T3/task.md': task({}),
    '../conf/a.conf': '',
  });
  const impact = (...flags) => JSON.parse(cli(project, ['impact', 'd2', '--json', ...flags]).stdout);
  const { records, files, planned } = impact('--plan');
  expect(records.map(({ id, via }) => [...via, id].join(' '))).toEqual(['D2 D3', 'D2 T2', 'D2 D1 T1']);
  expect(files).toEqual([{ path: 'conf/a.conf', via: ['D2'] }]);
  expect(planned).toHaveLength(5);
  expect(impact('--plan').planned).toHaveLength(5);
});

test('a runbook leaves out a script that was never run, and has the decisions about recovery', async () => {
  const project = scratchProject({
    'tasks/T1/task.md': task({ status: 'todo' }),
    'tasks/T1/files/swap.sh': 'swapon -a',
    'decisions/D1.md': markdown({ title: 'Start the database first', when: ['after a reboot'] }),
    'decisions/D2.md': markdown({ title: 'Indent with tabs', when: ['writing PHP'] }),
  });
  for (const words of [[], ['reboot']]) {
    expect((await ctxstore(project, ['runbook', ...words])).stdout).toBe(
      'Decisions in force:\n[D1] Start the database first\n',
    );
  }
});

test.each([
  ['리부팅 했더니 다 죽었어 복구해줘', true],
  ['everything is down since the power cut', true],
  ['the vps rebooted and nothing answers', true],
  ['restore the old button colour', false],
  ['실수로 지운 함수 복구해줘', false],
])('%s: a pointer to the runbook is %s', async (query, isGiven) => {
  const { call } = open(scratchProject({ 'tasks/T1/task.md': task({}) }));
  expect((await call('get_context', { query })).text.includes('view "runbook"')).toBe(isGiven);
});

const componentProject = () =>
  scratchProject({
    'topics/csv-block.md': markdown({ title: 'CSV block', sources: ['inc/csv-block.php', 'lib/csv/index.ts'] }),
    'decisions/D1.md': markdown({ title: 'Mask phone numbers', paths: ['admin/members.php'], topics: ['csv-block'] }),
    '../inc/csv-block.php': '<?php',
    '../lib/csv/index.ts': '',
    '../admin/members.php': '<?php csv_block();',
    '../admin/stats.php': "<?php require_once __DIR__ . '/../inc/csv-block.php';",
    '../app/export.ts': "import { rows } from '../lib/csv';",
    '../app/own.ts': "import { rows } from './csv/index.ts'; // csv",
    '../admin/other.php': "<?php include 'old/csv-block.php'; include 'my-csv-block.php';",
    '../ignored/copy.php': "<?php include 'inc/csv-block.php';",
    '../.gitignore': 'ignored/\n',
  });

test("a component's impact has the files that include or import its sources", async () => {
  const { files, planned } = JSON.parse(
    (await ctxstore(componentProject(), ['impact', 'csv-block', '--json', '--plan'])).stdout,
  );
  expect(files.slice(2).map(({ path, via }) => `${path} ${via.at(-1)}`)).toEqual([
    'admin/members.php D1',
    'admin/stats.php inc/csv-block.php',
    'app/export.ts lib/csv/index.ts',
  ]);
  expect(planned.map(({ title }) => title)).toContain('Check admin/stats.php');
});

test.each([
  ['admin/members.php', 'admin/stats.php, app/export.ts'],
  ['admin/stats.php', 'admin/members.php, app/export.ts'],
])('work on %s brings its component and the other users', async (path, others) => {
  const project = componentProject();
  const line = `${path} uses the shared component csv-block (inc/csv-block.php, lib/csv/index.ts). Its other users: ${others}.`;
  expect((await open(project).call('get_context', { paths: [path] })).text).toContain(line);
  const edit = () => hook(project, 'PreToolUse', { tool_name: 'Edit', tool_input: { file_path: path } });
  expect(await edit()).toContain(line);
  expect(await edit()).toBe('');
});

test('a rule for all files is no dependent of a component, and an exclusion is no file', async () => {
  const project = scratchProject({
    'topics/csv.md': markdown({ sources: ['www/csv.php'] }),
    'decisions/D1.md': markdown({ title: 'Code style', paths: ['**', '!*.md'] }),
    'decisions/D2.md': markdown({ title: 'Tabs', paths: ['**/*.{php,js}'] }),
    'decisions/D3.md': markdown({ title: 'Escape output', paths: ['www/**', '!*.md'] }),
    'decisions/D4.md': markdown({ title: 'Lint scripts', paths: ['bin/**', '!csv.php'] }),
  });
  writeFiles(project.root, { 'www/csv.php': '', 'www/a.php': '', 'www/notes.md': '', 'bin/run': '' });
  const { records, files } = JSON.parse((await ctxstore(project, ['impact', 'csv', '--json'])).stdout);
  expect(records.map(({ id }) => id)).toEqual(['D3']);
  expect(files.map(({ path }) => path)).toEqual(['www/csv.php', 'www/a.php']);
});
