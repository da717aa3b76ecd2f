// fixtures/format-1 was written by ctxstore on two hosts, and stands for the stores that users have. Never edit it.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fastGlob from 'fast-glob';
import { expect, test } from 'vitest';
import { cli, ctxstore, open } from '../support/drive.js';
import { fixtureProject } from '../support/fixtures.js';

const json = (project, ...words) => JSON.parse(cli(project, [...words, '--json']).stdout);

function filesOf({ store }) {
  const keys = fastGlob.sync('**', { cwd: store, dot: true, ignore: ['.local'] });
  return Object.fromEntries(keys.map((key) => [key, readFileSync(join(store, key), 'latin1')]));
}

test('every record opens with its status, and reading changes no file', () => {
  const project = fixtureProject('format-1');
  const before = filesOf(project);
  const { records } = json(project, 'search');
  expect(Object.fromEntries(records.map(({ id, status }) => [id, status]))).toEqual({
    T1: 'active',
    'T1.1': 'done',
    'T1.2': 'active',
    T2: 'todo',
    T3: 'obsolete',
    T9: 'done',
    T10: 'todo',
    T11: 'active',
    D1: 'active',
    D2: 'superseded',
    D3: 'active',
    D4: 'active',
    D5: 'active',
    D6: 'proposed',
    D8: 'active',
    D9: 'active',
    'No-root-login': 'active',
    nginx: undefined,
    tls: undefined,
  });
  expect(json(project, 'doctor')).toMatchObject({ problems: [], repairable: [] });
  expect(filesOf(project)).toEqual(before);
});

test('links, pins and attachments lead where they did', async () => {
  const project = fixtureProject('format-1');
  const [turn, moved, redone, exception] = json(project, 'show', 'T1.2', 'T11', 'T10', 'D4').records;
  expect(turn).toMatchObject({
    keys: { hosts: ['vps'], done_when: ['true'], sources: ['deploy/reload.sh'] },
    links: { parent: ['T1'], depends_on: ['T1.1'] },
  });
  expect([moved.links.decisions, redone.links.supersedes, exception.links.refines]).toEqual([['D9'], ['T9'], ['D1']]);
  expect((await open(project).call('search_workgraph', { query: 'ruleset' })).ids).toEqual(['T9']);
});

test.each([
  [{ query: 'certbot' }, 'D3'],
  [{ query: '証明書' }, 'D3'],
  [{ query: '엔진엑스' }, 'D1'],
  [{ query: '대문' }, 'D1'],
  [{ paths: ['deploy/nginx/blog.conf'] }, 'D1'],
  [{ command: 'nginx -s reload' }, 'D1'],
])('%j brings %s', async (request, id) => {
  expect((await open(fixtureProject('format-1')).call('get_context', request)).ids[0]).toBe(id);
});

test("the briefing resumes from both hosts' files", async () => {
  const { stdout } = await ctxstore(fixtureProject('format-1'), ['status']);
  for (const line of [
    'Current task:\n[T1.2] Switch DNS',
    'The TTL has run out',
    'The blog stays up',
    'The old zone is saved.',
    'Seen from the server',
    '[D5] Work in small turns',
    'Host vps is on T11',
    'tidy.mac.md',
  ])
    expect(stdout).toContain(line);
});

test("the toolsets' state and a passed check still hold", async () => {
  const project = fixtureProject('format-1');
  const { call } = open(project);
  expect((await call('investigate', { id: 'T2' })).text).toMatch(/H1 .*refuted/);
  expect((await ctxstore(project, ['wait', 'T1.2', '--timeout', '5'])).stdout).toContain('Switch now?');
  expect((await call('update_task', { id: 'T1.2', status: 'done' })).text).toContain('[T1.2] Switch DNS (done)');
});

test('a new record takes an unused id, and the import is not repeated', async () => {
  const project = fixtureProject('format-1');
  expect(json(project, 'import', 'Workspace', '--host', 'vps').records.map(({ action }) => action)).toEqual(
    Array(4).fill('unchanged'),
  );
  const { call } = open(project);
  expect((await call('create_tasks', { tasks: [{ title: 'Next' }] })).ids).toEqual(['T12']);
  expect((await call('save_decision', { title: 'Pin versions', body: 'Always.' })).ids[0]).toBe('D10');
});
