import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { cli, ctxstore, open } from '../support/drive.js';
import { markdown, scratchProject } from '../support/scratch.js';

const projectWith = (done_when) =>
  scratchProject({ 'tasks/T1/task.md': markdown({ title: 'One', status: 'active', done_when }) });

test('no tool and no read runs the commands, and a tool cannot get round them', async () => {
  const project = projectWith(['touch ran']);
  const { call } = open(project);
  await call('update_task', { id: 'T1', activate: true });
  await call('read_records', { ids: ['T1'] });
  await ctxstore(project, ['doctor']);
  for (const input of [{ status: 'done' }, { status: 'done', done_when: [] }, { log: 'Passed.', log_kind: 'verify' }]) {
    expect((await call('update_task', { id: 'T1', ...input })).isError).toBe(true);
  }
  expect(existsSync(join(project.root, 'ran'))).toBe(false);
  expect((await ctxstore(project, ['verify', 'T1'])).status).toBe(0);
  expect((await call('update_task', { id: 'T1', status: 'done', done_when: ['other'] })).isError).toBe(true);
  expect((await call('update_task', { id: 'T1', status: 'done' })).text).toBe('[T1] One (done)');
});

test('three failures in a row block the task, and a pass lifts the block', () => {
  const project = projectWith(['cat ready', 'touch second']);
  const verify = () => JSON.parse(cli(project, ['verify', 'T1', '--json']).stdout).record.status;
  expect([verify(), verify(), verify()]).toEqual(['active', 'active', 'blocked']);
  expect(existsSync(join(project.root, 'second'))).toBe(false);
  expect(project.read('tasks/T1/log.mac.md')).toContain('`cat ready` exited with 1: cat: ready');
  writeFileSync(join(project.root, 'ready'), '');
  expect(verify()).toBe('active');
});

test('a command that hangs is killed at the timeout, with what it started', async () => {
  const { status, stdout } = await ctxstore(projectWith(['sleep 600 | cat']), ['verify', 'T1', '--timeout', '0.2']);
  expect({ status, stdout }).toEqual({ status: 1, stdout: expect.stringContaining('timed out after 0.2 s') });
});

test('a failure shows only the end of a long output', async () => {
  const lines = (await ctxstore(projectWith(['seq 500; false']), ['verify', 'T1'])).stdout.trimEnd().split('\n');
  expect([lines.length, ...lines.slice(2, 4), lines.at(-1)]).toEqual([33, '…', '471', '500']);
});
