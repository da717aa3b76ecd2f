import { rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { setKeys } from '../../src/markdown/set-keys.ts';
import { findCurrentTask } from '../../src/store/hosts/now.ts';
import { findSyncProblems } from '../../src/store/sync/problems.ts';
import { restore } from '../../src/store/sync/restore.ts';
import { call, MODES, twoHosts } from './two-hosts.js';

const PATH = 'tasks/T1/task.md';
const QUIET = { mac: '', vps: '' };
const add = (line) => (text) => `${text}${line}\n`;
const status = (word) => (text) => setKeys(text, { status: word });
const byHand = (host, change) => host.put({ [PATH]: change(host.read(PATH)) });

async function sharedTask(mode) {
  const hosts = twoHosts(mode);
  await hosts.mac.task('Shared', { status: 'todo' });
  await hosts.vps.decision('So that both hosts are known');
  await hosts.settle();
  return hosts;
}

async function restoreAsTold(host, told) {
  const [, version] = /ctxstore restore T1 (\w+)/.exec(told);
  await host.write(({ store }) => restore(store, 'T1', version));
}

describe.each(MODES)('in %s', (mode) => {
  test('both hosts hear of a fork on their next call, once', async () => {
    const { mac, vps, sync, settle } = await sharedTask(mode);
    await mac.edit('T1', add('From the laptop.'));
    await vps.edit('T1', add('From the server.'));
    await vps.edit('T1', status('active'));
    sync.flush();
    for (const host of [mac, vps]) {
      expect(await call(host)).toMatch(/^T1 .*fork/);
      expect(findSyncProblems(host.workgraph)).toMatchObject([{ key: PATH, code: 'fork' }]);
      host.restart();
    }
    expect(await settle()).toEqual(QUIET);
  });

  test('taking turns is no fork, whichever file comes first and with hand edits between', async () => {
    const hosts = await sharedTask(mode);
    const edits = [status('active'), add('One.'), status('todo'), status('active'), add('Two.'), status('done')];
    for (const [turn, edit] of [...edits, ...edits].entries()) {
      const [writing, reading] = turn % 2 ? [hosts.mac, hosts.vps] : [hosts.vps, hosts.mac];
      if (turn % 4 === 0) {
        byHand(writing, add(`Typed ${turn}.`));
        hosts.sync.flush();
      }
      await writing.edit('T1', edit);
      hosts.sync.flush((path) => (path === PATH) === (turn % 3 === 0));
      expect(await call(reading)).toBe('');
      expect(await hosts.settle()).toEqual(QUIET);
    }
  });

  test("a hand edit on top of the other host's write is no fork, even if no call saw that write", async () => {
    const { mac, vps, sync, settle } = await sharedTask(mode);
    await vps.edit('T1', (text) => add('Renewed teh certificate.')(status('active')(text)));
    sync.flush();
    byHand(mac, (text) => text.replace('teh', 'the').replace('active', 'done'));
    expect(await settle()).toEqual(QUIET);
  });

  test('a hand edit against a write is a fork', async () => {
    const { mac, vps, settle } = await sharedTask(mode);
    byHand(mac, add('Typed on the train.'));
    await vps.edit('T1', add('Renewed the certificate.'));
    const told = await settle();
    expect(told.mac).toContain('fork');
    if (mode === 'two-way-resolved') await restoreAsTold(vps, told.vps);
    expect(vps.read(PATH)).toContain('Renewed the certificate.');
  });

  test('one topic made on both hosts is a fork', async () => {
    const { mac, vps, settle } = twoHosts(mode);
    for (const [body, host] of Object.entries({ mac, vps }))
      await host.write((writer) => writer.createTopic('tls', { keys: {}, body }));
    expect(await settle()).toEqual({
      mac: expect.stringMatching(/^tls .*fork/),
      vps: expect.stringMatching(/^tls .*fork/),
    });
  });

  test('an edit brings back a removed task, and its log can follow', async () => {
    const { mac, vps, settle } = await sharedTask(mode);
    await mac.write((writer) => writer.appendLog(mac.find('T1'), { kind: 'note', text: 'Kept' }));
    await settle();
    await mac.write((writer) => writer.remove(mac.find('T1')));
    await vps.edit('T1', status('active'));
    expect((await settle()).mac).toContain('T1 was removed here, and is back because vps edited it');
    await mac.write(({ store }) => restore(store, 'T1'));
    expect(mac.find('T1').status).toBe('active');
    expect(mac.workgraph.log(mac.find('T1'))).toMatchObject([{ text: 'Kept' }]);
  });
});

test('a version that the sync replaced stays restorable, however much is written later', async () => {
  const { mac, vps, settle } = await sharedTask('two-way-resolved');
  await mac.edit('T1', add('From the laptop.'));
  await vps.edit('T1', add('From the server.'));
  const told = await settle();
  await vps.write((writer) => {
    for (let edit = 0; edit < 60; edit++) writer.edit(vps.find('T1'), add(`Line ${edit}.`));
  });
  await restoreAsTold(vps, told.vps);
  expect(await settle()).toEqual(QUIET);
  expect(mac.read(PATH)).toContain('From the server.');
  expect([mac, vps].flatMap((host) => findSyncProblems(host.workgraph))).toEqual([]);
});

test.each([false, true])('a hand edit that a call has read survives the sync (new process: %s)', async (isFresh) => {
  const { mac, vps, settle } = await sharedTask('two-way-resolved');
  byHand(vps, add('Typed on the server.'));
  if (isFresh) vps.restart();
  await call(vps);
  await mac.edit('T1', status('active'));
  await restoreAsTold(vps, (await settle()).vps);
  expect(vps.read(PATH)).toContain('Typed on the server.');
});

test.each([
  ['by hand', byHand, ''],
  [
    'through a tool',
    (host, change) => host.edit('T1', change),
    'T1 was edited on two hosts, and now holds both edits.',
  ],
])('a fork is closed by merging %s on one host and deleting on the other', async (_, merge, told) => {
  const { mac, vps, settle } = await sharedTask('two-way-safe');
  await mac.edit('T1', add('From the laptop.'));
  await vps.edit('T1', add('From the server.'));
  await settle();
  await merge(mac, add('From the server.'));
  rmSync(join(vps.store, PATH));
  expect(await settle()).toEqual({ mac: '', vps: told });
  expect([mac, vps].flatMap((host) => findSyncProblems(host.workgraph))).toEqual([]);
});

test.each([
  ['a word differs', [add('Use port 8081.')], [add('Use port 8082.')]],
  ['only the last write was repeated', [add('Use port 8081.'), status('done')], [status('done')]],
  ['a removed line is still there', [(text) => add('New.')(text.replace('status: todo\n', ''))], [add('New.')]],
])('a replaced version does not count as merged when %s', async (_, onVps, onMac) => {
  const { mac, vps, settle } = await sharedTask('two-way-resolved');
  for (const change of onVps) await vps.edit('T1', change);
  for (const change of onMac) await mac.edit('T1', change);
  expect((await settle()).vps).toContain('lacks the edit made here');
  expect(findSyncProblems(vps.workgraph)).toMatchObject([{ code: 'fork' }]);
});

test('the list of recent writes stays small, and keeps the current task', async () => {
  const { mac, settle } = await sharedTask('two-way-safe');
  await mac.write((writer) => writer.setCurrentTask(mac.find('T1')));
  const oldWrites = Array.from(
    { length: 1000 },
    (_, n) => `- T${n + 2} - 2026-01-01T00:00:00.000Z wrote ${n} ${n + 1} +abcd\n`,
  );
  mac.put({ 'hosts/mac.now.md': mac.read('hosts/mac.now.md') + oldWrites.join('') });
  await mac.edit('T1', status('active'));
  expect(statSync(join(mac.store, 'hosts/mac.now.md')).size).toBeLessThan(20_000);
  expect(findCurrentTask(mac.workgraph).id).toBe('T1');
  expect(await settle()).toEqual(QUIET);
});
