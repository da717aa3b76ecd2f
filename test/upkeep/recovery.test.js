import { expect, test } from 'vitest';
import { cli, connect, open } from '../support/drive.js';
import { fixtureProject } from '../support/fixtures.js';
import { markdown, scratchProject } from '../support/scratch.js';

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
