import { chmodSync, cpSync, existsSync, renameSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { conversation } from '../hooks/conversation.js';
import { ctxstore, open } from '../support/drive.js';
import { scratchFolder, scratchProject, writeFiles } from '../support/scratch.js';
import { filesIn } from '../writing/host.js';
import { besidesRestoreEntry, printed, twoHosts } from './two-hosts.js';

const BY_HAND = {
  'config.yaml': 'targets: [vps]\n',
  'vocabulary.md': '- certificate: 인증서\n',
  'README.md': 'Notes on this store.\n',
  'decisions/D5-by-hand.md': '# By hand\nA rule.\n',
  'decisions/picture.png': Buffer.from([0x89, 0, 0xff]),
  'topics/tls.md': '# TLS\n',
};

const remove = ({ store }, ...paths) => {
  for (const path of paths) rmSync(join(store, path), { recursive: true });
};
const empty = (host) => remove(host, ...new Set(Object.keys(filesIn(host.store)).map((path) => path.split('/')[0])));

const withoutRecentWrites = (files) =>
  Object.fromEntries(Object.entries(files).filter(([key]) => !key.endsWith('.now.md')));

/** `mac` wrote everything, and `vps` has only looked. */
async function sharedStore() {
  const hosts = twoHosts('two-way-safe', BY_HAND);
  const { mac, vps, sync } = hosts;
  writeFiles(mac.root, { 'run.sh': 'true\n' });
  chmodSync(join(mac.root, 'run.sh'), 0o700);
  await printed(mac, 'init');
  await printed(mac, 'task', 'add', 'Renew');
  await printed(mac, 'task', 'add', 'Check', '--parent', 'T1');
  await printed(mac, 'task', 'set', 'T1', '--attach', 'run.sh');
  await printed(mac, 'task', 'log', 'T1', 'Started');
  sync.flush();
  await printed(vps, 'status');
  return { ...hosts, before: mac.files() };
}

describe('the loss of most of a store', () => {
  test.each(['mac', 'vps'])('is told at once on %s, and undone to the byte', async (name) => {
    const { [name]: host, before } = await sharedStore();
    const agent = open(host);
    await agent.call('get_context', { query: 'weather' });
    empty(host);
    expect((await agent.call('get_context', { query: 'weather' })).text).toMatch(/^! .*Most of the store is gone/m);
    expect((await printed(host, 'status')).match(/restore --all/g)).toHaveLength(1);
    expect(await ctxstore(host, ['doctor'])).toMatchObject({
      status: 1,
      stdout: expect.stringContaining('restore --all'),
    });
    expect(await printed(host, 'restore', '--all')).not.toContain('is gone');
    expect(besidesRestoreEntry(host.files())).toEqual(before);
    expect(statSync(join(host.store, 'tasks/T1/files/run.sh')).mode & 0o777).toBe(0o700);
    expect(await printed(host, 'doctor')).toContain('No problems');
    expect((await agent.call('get_context', { query: 'weather' })).text).not.toContain('gone');
  });

  test('is undone after more was written, with no id issued twice', async () => {
    const { mac, before } = await sharedStore();
    empty(mac);
    expect(await printed(mac, 'task', 'add', 'Afterwards')).toMatch(/^\[T2\]/);
    await printed(mac, 'restore', '--all');
    expect(mac.files()).toMatchObject({ ...before, 'hosts/mac.md': expect.stringMatching(/T1 .*T1\.1 .*T2 /s) });
    expect(await printed(mac, 'doctor')).toContain('No problems');
  });

  test('does not bring back what was removed before it', async () => {
    const { mac, vps, sync } = await sharedStore();
    await printed(mac, 'remove', 'T1.1');
    await printed(mac, 'remove', 'tls');
    remove(mac, 'decisions/D5-by-hand.md');
    sync.flush();
    await printed(vps, 'status');
    const before = vps.files();
    empty(vps);
    expect(await printed(vps, 'restore', '--all')).toContain('Left out: 1 file');
    expect(besidesRestoreEntry(vps.files())).toEqual(before);
  });

  test('can be accepted', async () => {
    const { mac } = await sharedStore();
    empty(mac);
    expect(await printed(mac, 'init', '--fresh')).not.toContain('is gone');
    expect(await printed(mac, 'doctor')).toContain('No problems');
    expect(await printed(mac, 'restore', 'D5')).toContain('By hand');
  });
});

describe('a deleted store', () => {
  test('that was shared is not made anew', async () => {
    const { vps, before } = await sharedStore();
    writeFiles(vps.root, { 'AGENTS.md': '# Rules\n- Never reload without a test.\n' });
    remove(vps, '');
    for (const args of [['status'], ['init'], ['setup', 'claude'], ['import', 'AGENTS.md']]) {
      const { status, stderr } = await ctxstore(vps, args);
      expect([status, stderr]).toEqual([1, expect.stringMatching(/mutagen sync reset.*restore --all.*init --fresh/)]);
      expect(existsSync(vps.store)).toBe(false);
    }
    await printed(vps, 'restore', '--all');
    expect(besidesRestoreEntry(vps.files())).toEqual(before);
    remove(vps, '');
    await printed(vps, 'init', '--fresh');
    expect(await printed(vps, 'doctor')).toContain('No problems');
  });

  test('that was never shared can be made anew', async () => {
    const mac = scratchProject(BY_HAND);
    await printed(mac, 'status');
    remove(mac, '');
    expect((await ctxstore(mac, ['status'])).stderr).toContain('restore --all');
    expect(await printed(mac, 'init')).toContain('Made');
  });
});

test.each([
  ['T1', ['tasks/T1']],
  ['D5', ['decisions/D5-by-hand.md']],
  ['config.yaml', ['config.yaml']],
  ['.workgraph/tasks/T1/log.mac.md', ['tasks/T1/log.mac.md']],
])('`restore %s` works on a host that has only seen it', async (name, paths) => {
  const { vps, before } = await sharedStore();
  remove(vps, ...paths);
  await printed(vps, 'restore', name);
  const { 'hosts/vps.now.md': _announcement, ...files } = vps.files();
  expect(files).toEqual(before);
});

test('a large store that was seen only once is restorable', async () => {
  const files = Object.fromEntries(Array.from({ length: 250 }, (_, n) => [`decisions/D${n + 1}.md`, `# Rule ${n}\n`]));
  const mac = scratchProject(files);
  await printed(mac, 'search', 'rule');
  remove(mac, 'decisions');
  await printed(mac, 'restore', '--all');
  expect(besidesRestoreEntry(filesIn(mac.store))).toEqual(files);
});

test('a record deleted by hand is reported until its removal is confirmed', async () => {
  const { mac } = await sharedStore();
  remove(mac, 'tasks/T1/1');
  expect((await ctxstore(mac, ['doctor'])).stdout).toContain('T1.1 "Check" is gone');
  expect(await printed(mac, 'remove', 'T1.1')).toContain('Check');
  expect(await printed(mac, 'doctor')).toContain('No problems');
  expect(await printed(mac, 'restore', 'T1.1')).toContain('[T1.1]');
});

test.each([
  ['moved', renameSync],
  ['copied', (from, to) => cpSync(from, to, { recursive: true })],
])('the history follows a project that is %s', async (_, move) => {
  const mac = scratchProject();
  await printed(mac, 'task', 'add', 'Renew');
  await printed(mac, 'remove', 'T1');
  const root = join(scratchFolder(), 'elsewhere');
  move(mac.root, root);
  expect(await printed({ ...mac, root }, 'restore', 'T1')).toContain('[T1] Renew');
});

describe("a restore from an older copy than the other host's", () => {
  /** `vps` has worked since the last call on `mac`, which then loses its store and restores it. */
  async function rolledBack(lose) {
    const hosts = await sharedStore();
    const { mac, vps, sync } = hosts;
    await printed(vps, 'task', 'log', 'T1', 'First');
    sync.flush();
    await printed(mac, 'status');
    await printed(vps, 'task', 'log', 'T1', 'Second');
    await printed(vps, 'task', 'set', 'T1', '--goal', 'A new certificate');
    await printed(vps, 'task', 'add', 'Reload');
    await printed(vps, 'task', 'start', 'T2');
    vps.put({ 'config.yaml': 'targets: [vps, db]\n', 'decisions/D5-by-hand.md': '# By hand\nA later rule.\n' });
    await printed(vps, 'status');
    sync.flush();
    const latest = withoutRecentWrites(vps.files());
    lose(mac);
    await printed(mac, 'restore', '--all');
    sync.flush();
    return { ...hosts, latest };
  }

  test.each([
    ['its files', empty],
    ['its folder', (host) => rmSync(host.store, { recursive: true })],
  ])('after the loss of %s is told there, and undone', async (_name, lose) => {
    const { mac, vps, settle, latest } = await rolledBack(lose);
    const told = 'mac restored the store from an older copy';
    expect((await conversation(vps).start()).text).toContain(told);
    expect((await ctxstore(vps, ['doctor'])).stdout).toContain(told);
    expect(await printed(vps, 'task', 'list')).toContain(told);
    await printed(vps, 'restore', '--all');
    await settle();
    for (const host of [mac, vps]) {
      expect(withoutRecentWrites(host.files())).toEqual(latest);
      expect((await ctxstore(host, ['doctor'])).stdout).toContain('No problems');
    }
    expect(await printed(vps, 'status')).toContain('Current task:\n[T2]');
  });

  test('can be accepted', async () => {
    const { vps } = await rolledBack(empty);
    await printed(vps, 'init', '--fresh');
    expect(await printed(vps, 'status')).not.toContain('older copy');
  });
});

test('hooks say once that a shared store is gone, and its guards with it', async () => {
  const { vps } = await sharedStore();
  const agent = conversation(vps);
  await agent.start();
  rmSync(vps.store, { recursive: true });
  expect((await agent.shell('ls')).text).toContain('none of its decisions or guards apply');
  expect((await agent.shell('ls')).text).toBe('');
  expect((await conversation(vps, 'claude', { session_id: 's2' }).start()).text).toContain('restore --all');
  expect(existsSync(vps.store)).toBe(false);
});

test('restoring a file by its path changes that file alone', async () => {
  const { mac } = await sharedStore();
  await printed(mac, 'task', 'set', 'T1', '--goal', 'A new certificate');
  expect((await ctxstore(mac, ['restore', 'tasks/T1/files/run.sh'])).stderr).toContain('no other version');
  expect(mac.read('tasks/T1/task.md')).toContain('A new certificate');
  mac.put({ 'config.yaml': 'targets: [db]\n' });
  await printed(mac, 'restore', 'config.yaml');
  expect(mac.read('config.yaml')).toBe(BY_HAND['config.yaml']);
});
