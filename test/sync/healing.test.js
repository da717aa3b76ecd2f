import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { setKeys } from '../../src/markdown/set-keys.ts';
import { currentTaskId, findCurrentTask, otherHostsWork } from '../../src/store/hosts/now.ts';
import { findSyncProblems } from '../../src/store/sync/problems.ts';
import { restore } from '../../src/store/sync/restore.ts';
import { open } from '../support/drive.js';
import { markdown } from '../support/scratch.js';
import { scratchHost } from '../writing/host.js';
import { call, later, MODES, titlesById, twoHosts } from './two-hosts.js';

const SEVEN = { 'tasks/T7/task.md': markdown({ title: 'Seven' }) };
const ORDERS = MODES.flatMap((mode) => [
  [mode, 'mac', 'vps'],
  [mode, 'vps', 'mac'],
]);

describe.each(ORDERS)('in %s, with %s first', (mode, firstName, secondName) => {
  async function collide(make, files = SEVEN) {
    const hosts = twoHosts(mode, files);
    const [first, second] = [hosts[firstName], hosts[secondName]];
    await make(first, 'first');
    await later();
    await make(second, 'second');
    const told = await hosts.settle();
    expect(first.files()).toEqual(second.files());
    return { ...hosts, first, second, told: told[secondName] };
  }

  test('both tasks survive under different ids, and the agent is told once', async () => {
    const { first, second, told } = await collide((host, name) => host.task(name));
    expect(titlesById(first)).toEqual({ T7: 'Seven', T8: 'first', T9: 'second' });
    expect(first.read('tasks/T9/task.md')).toContain('formerly: T8\n');
    expect(told).toContain(`T8 "second" is now T9: ${firstName} issued T8 first.`);
    second.restart();
    expect(await call(second)).toBe('');
  });

  test('each decision still comes from its own turn', async () => {
    const { first } = await collide(
      async (host, name) => {
        await host.task(`${name} turn`, {}, 'T7');
        await host.decision(`${name} rule`, { from: 'T7.2' });
      },
      { ...SEVEN, 'tasks/T7/1/task.md': '# One\n' },
    );
    expect(titlesById(first)).toMatchObject({ 'T7.2': 'first turn', 'T7.3': 'second turn' });
    expect(first.find('D1')).toMatchObject({ title: 'first rule', from: 'T7.2' });
    expect(first.find('D2')).toMatchObject({ title: 'second rule', from: 'T7.3' });
  });

  test('relative links still lead to the records that they meant', async () => {
    const links = (task, decision) => `[task](../tasks/${task}/task.md) [rule](${decision}-second.md)`;
    const { first } = await collide(async (host, name) => {
      await host.task(name);
      await host.decision(name);
      if (name === 'second') await host.decision('Links', {}, links('T8', 'D1'));
    });
    expect(first.read('decisions/D2-links.md')).toContain(links('T9', 'D3'));
    expect(first.find('D3').key).toBe('decisions/D3-second.md');
  });

  test('turns, logs, attachments and the current task go with their own task', async () => {
    const { first, second } = await collide(async (host, name) => {
      const task = await host.task(name);
      const turn = await host.task(`${name} turn`, {}, 'T8');
      await host.write((writer) => {
        writer.appendLog(task, { kind: 'note', text: name });
        writer.attach(task, 'site.conf', Buffer.from(name));
        writer.setCurrentTask(turn);
      });
    });
    expect(titlesById(first)).toMatchObject({ 'T8.1': 'first turn', 'T9.1': 'second turn' });
    for (const [id, name] of Object.entries({ T8: 'first', T9: 'second' })) {
      expect(first.workgraph.log(first.find(id)).map(({ text }) => text)).toEqual([name]);
      expect(first.read(`tasks/${id}/files/site.conf`)).toBe(name);
    }
    expect([findCurrentTask(second.workgraph).id, currentTaskId(second.place)]).toEqual(['T9.1', 'T9.1']);
    expect(otherHostsWork(first.workgraph)).toMatchObject([{ host: secondName, task: 'T9.1', title: 'second turn' }]);
  });

  test('an attachment of unknown owner is copied, and an unpinned reference is reported', async () => {
    const { first, told } = await collide(async (host, name) => {
      await host.task(name);
      if (name === 'second') host.put({ 'tasks/T8/files/a.txt': 'mine?', 'decisions/D1.md': '# Rule\nSee [[T8]].\n' });
    });
    expect([first.read('tasks/T8/files/a.txt'), first.read('tasks/T9/files/a.txt')]).toEqual(['mine?', 'mine?']);
    expect(first.read('decisions/D1.md')).toBe('# Rule\nSee [[T8]].\n');
    expect(told).toContain('unpinned references to T8 in D1');
  });

  test('a file that goes after the healing comes back, until its record is removed', async () => {
    const { first, settle } = await collide((host, name) => host.task(name));
    rmSync(join(first.store, 'tasks/T8'), { recursive: true });
    first.restart();
    expect((await settle())[firstName]).toContain('T8 "first" is back');
    await first.write((writer) => writer.remove(first.find('T8')));
    await settle();
    expect(titlesById(first)).toEqual({ T7: 'Seven', T9: 'second' });
  });

  test("an agent's first write to an id that changed hands is refused, naming the new id", async () => {
    const hosts = twoHosts(mode, SEVEN);
    const [first, second] = [open(hosts[firstName]), open(hosts[secondName])];
    await first.call('create_tasks', { tasks: [{ title: 'first' }] });
    await later();
    expect((await second.call('create_tasks', { tasks: [{ title: 'second' }] })).ids).toEqual(['T8']);
    const told = [];
    for (let round = 0; round < 3; round++) {
      hosts.sync.flush();
      for (const agent of [second, first]) told.push((await agent.call('get_context', { query: 'weather' })).text);
    }
    expect(told.join('\n')).toMatch(/^! T8 "second" is now T9/m);
    const refused = await second.call('update_task', { id: 'T8', status: 'done' });
    expect(refused).toMatchObject({ isError: true, text: expect.stringContaining('is now T9') });
    expect(hosts[secondName].read('tasks/T8/task.md')).not.toContain('done');
    expect((await second.call('update_task', { id: 'T9', status: 'done' })).isError).toBe(false);
  });
});

describe('a record that the sync overwrote', () => {
  async function overwritten() {
    const hosts = twoHosts('two-way-resolved', SEVEN);
    await hosts.vps.task('Ours');
    await later();
    await hosts.mac.task('Theirs');
    hosts.sync.flush();
    return hosts;
  }

  test('waits for its id, and says so once', async () => {
    const { vps } = await overwritten();
    expect(await call(vps)).toMatch(/T8 "Ours" was overwritten by mac's T8 "Theirs"/);
    expect(await call(vps)).toBe('');
    expect(vps.find('T8').title).toBe('Theirs');
    expect(findSyncProblems(vps.workgraph)).toMatchObject([{ code: 'unhealed-id' }]);
  });

  test('can be had at once under a new id', async () => {
    const { vps, mac, settle } = await overwritten();
    expect((await vps.write(({ store }) => restore(store, 'T8'))).record).toMatchObject({ id: 'T9', title: 'Ours' });
    await settle();
    expect(titlesById(mac)).toEqual({ T7: 'Seven', T8: 'Theirs', T9: 'Ours' });
  });

  test('comes back even if the other one is edited in its place meanwhile, and that edit is kept', async () => {
    const { vps, mac, settle } = await overwritten();
    await call(vps);
    await call(mac);
    await vps.edit('T8', (text) => `${text}Late edit.\n`);
    const told = await settle();
    expect(titlesById(mac)).toEqual({ T7: 'Seven', T8: 'Ours', T9: 'Theirs' });
    const [, version] = /ctxstore restore T9 (\w+)/.exec(told.vps);
    await vps.write(({ store }) => restore(store, 'T9', version));
    expect(vps.read('tasks/T9/task.md')).toMatch(/formerly: T8[\s\S]*Late edit/);
  });

  test('takes a new id when the file in its place has no claim', async () => {
    const vps = scratchHost('vps');
    await vps.task('Ours');
    vps.put({ 'tasks/T1/task.md': markdown({ title: 'Theirs', uid: 'foreign123' }) });
    expect(await call(vps)).toContain('T1 "Ours" is now T2');
    expect(titlesById(vps)).toEqual({ T1: 'Theirs', T2: 'Ours' });
  });

  test('is only reported when that file has no uid, since it may be a rewrite', async () => {
    const vps = scratchHost('vps');
    await vps.task('Ours');
    vps.put({ 'tasks/T1/task.md': '# Ours\nRewritten.\n' });
    expect(await call(vps)).toBe('');
    vps.put({ 'tasks/T1/task.md': '# Theirs\n' });
    expect(await call(vps)).toContain('`ctxstore restore T1`');
    await vps.write(({ store }) => restore(store, 'T1'));
    expect(titlesById(vps)).toEqual({ T1: 'Theirs', T2: 'Ours' });
  });
});

test('a reference is rewritten when the old file goes, even if the new one came long before', async () => {
  const { mac, vps, sync } = twoHosts('two-way-safe');
  await mac.task('Moves');
  sync.flush();
  await vps.decision('Rule', { from: 'T1' });
  mac.put({ 'hosts/nas.md': '- T1 rivalrival 2020-01-01T00:00:00.000Z\n' });
  await call(mac);
  for (const folder of ['tasks/T2', 'tasks/T1']) {
    sync.flush((path) => path.startsWith(folder));
    await call(vps);
  }
  expect(vps.read('decisions/D1-rule.md')).toContain('from: T2\n');
});

test("a move leaves the folders that the other host's files are to come to, and no others", async () => {
  const { mac, vps, sync } = twoHosts('two-way-safe', SEVEN);
  await mac.task('first');
  await later();
  await vps.task('second');
  await vps.task('second turn', {}, 'T8');
  sync.flush();
  await call(vps);
  expect(readdirSync(join(vps.store, 'tasks/T8'))).toEqual([]);
});

describe('a record that began as a copy', () => {
  test.each([false, true])(
    'takes neither the pins nor the history of its original (new process: %s)',
    async (isFresh) => {
      const { mac, vps, sync, settle } = twoHosts('two-way-safe');
      await mac.task('One');
      await mac.decision('Rule', { from: 'T1' });
      await settle();
      mac.put({ 'tasks/T20/task.md': mac.read('tasks/T1/task.md') });
      sync.flush();
      if (isFresh) mac.restart();
      for (const host of [mac, vps]) expect(await call(host)).toContain('T20 began as a copy of T1');
      expect(mac.read('tasks/T20/task.md')).toBe(mac.read('tasks/T1/task.md').replace(/^uid: .*\n/m, ''));
      await mac.edit('T20', (text) => setKeys(text, { title: 'Twenty' }));
      expect(await settle()).toEqual({ mac: '', vps: '' });
      await mac.write((writer) => writer.remove(mac.find('T1')));
      expect(mac.workgraph.graph.resolve(mac.find('D1'), 'T1')).toBeUndefined();
      await mac.write(({ store }) => restore(store, 'T1'));
      expect(titlesById(mac)).toEqual({ T1: 'One', T20: 'Twenty', D1: 'Rule' });
    },
  );

  test('is told from one that was renamed by hand, or whose move has not all arrived', async () => {
    const mac = scratchHost();
    await mac.task('One');
    await mac.task('Two');
    const files = {
      'tasks/T20/task.md': mac.read('tasks/T1/task.md'),
      'tasks/T21/task.md': setKeys(mac.read('tasks/T2/task.md'), { title: 'Retitled', formerly: 'T2' }),
    };
    rmSync(join(mac.store, 'tasks/T1'), { recursive: true });
    mac.put(files);
    expect(await call(mac)).toBe('');
    expect(mac.files()).toMatchObject(files);
  });
});

test('mere absence restores nothing, and is reported once', async () => {
  const mac = scratchHost();
  await mac.task('One');
  await call(mac);
  rmSync(join(mac.store, 'tasks'), { recursive: true });
  expect(await call(mac)).toMatch(/^T1 "One" is gone/);
  mac.restart();
  expect(await call(mac)).toBe('');
  expect(titlesById(mac)).toEqual({});
});

test.each([
  ['0000000000', 'T2'],
  ['zzzzzzzzzzz', 'T1'],
])('on a tie with uid %s, the higher uid moves', async (uid, id) => {
  const mac = scratchHost();
  const task = await mac.task('Ours');
  mac.put({ 'hosts/vps.md': mac.read('hosts/mac.md').replace(task.uid, uid) });
  await call(mac);
  expect(titlesById(mac)).toEqual({ [id]: 'Ours' });
});

test.each(MODES)('logs and synonyms from both hosts never meet in %s', async (mode) => {
  const { mac, vps, settle } = twoHosts(mode, SEVEN);
  for (const [name, host] of Object.entries({ mac, vps })) {
    await host.write((writer) => {
      for (let note = 0; note < 20; note++)
        writer.appendLog(host.find('T7'), { kind: 'note', text: `${name} ${note}` });
      writer.addSynonyms({ term: name, aliases: ['기계'] });
    });
  }
  expect(await settle()).toEqual({ mac: '', vps: '' });
  expect(new Set(mac.workgraph.log(mac.find('T7')).map(({ text }) => text)).size).toBe(40);
  expect(vps.workgraph.vocabulary.map(({ term }) => term)).toEqual(['mac', 'vps']);
});

test("a host sees another's work before the task's file has come, and until the task is closed", async () => {
  const { mac, vps, sync, settle } = twoHosts('two-way-safe');
  const task = await vps.task('인증서 갱신');
  await vps.write((writer) => writer.setCurrentTask(task));
  sync.flush((path) => path.startsWith('hosts/'));
  await call(mac);
  expect(otherHostsWork(mac.workgraph)).toMatchObject([{ host: 'vps', task: 'T1', title: '인증서 갱신' }]);
  expect(findCurrentTask(mac.workgraph)).toBeUndefined();
  await vps.edit('T1', (text) => setKeys(text, { status: 'done' }));
  await settle();
  expect(otherHostsWork(mac.workgraph)).toEqual([]);
});
