import { chmodSync, cpSync, existsSync, renameSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { ctxstore, open } from '../support/drive.js';
import { scratchFolder, scratchProject, writeFiles } from '../support/scratch.js';
import { filesIn } from '../writing/host.js';
import { printed, twoHosts } from './two-hosts.js';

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
    expect(host.files()).toEqual(before);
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
    expect(vps.files()).toEqual(before);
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
    expect(vps.files()).toEqual(before);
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
  expect(filesIn(mac.store)).toEqual(files);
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
