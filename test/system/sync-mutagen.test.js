// Real Mutagen between two local folders, with a daemon and a data folder of the test's own.

import { execFile, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { describe, expect, onTestFinished, test } from 'vitest';
import { connect, ctxstore } from '../support/drive.js';
import { IS_LONG } from '../support/runs.js';
import { scratchFolder, scratchProject } from '../support/scratch.js';
import { besidesRestoreEntry, MODES, printed } from '../sync/two-hosts.js';
import { hostOf } from '../writing/host.js';
import { createLive, doctor, settle, tasksOf, until } from './real-sync.js';

const LIVE_RUNS = IS_LONG ? 10 : 1;
const LONG = { timeout: 900_000 };

const isInstalled = spawnSync('mutagen', ['version']).status === 0;
if (!isInstalled) console.warn('The tests against real Mutagen are skipped: `mutagen` is not on the PATH.');

/** `mac` is alpha, and only it can ask the daemon. The session is the one that `init --mutagen` writes. */
async function pair(mode = 'two-way-safe') {
  const data = scratchFolder();
  const [macProject, vpsProject] = ['mac', 'vps'].map((host) => scratchProject({}, { host }));
  macProject.env.MUTAGEN_DATA_DIRECTORY = data;
  vpsProject.env.PATH = '';
  const [mac, vps] = [hostOf(macProject), hostOf(vpsProject)];
  const env = { ...mac.env, MUTAGEN_DISABLE_AUTOSTART: '1' };
  const mutagen = (...args) =>
    promisify(execFile)('mutagen', args, { env, cwd: mac.root }).catch((error) => {
      // The command waits only half a second for its daemon, which a busy machine can miss.
      if (daemon.exitCode === null && !daemon.killed && error.stderr.includes('unable to connect to daemon'))
        return mutagen(...args);
      throw error;
    });
  const daemon = spawn('mutagen', ['daemon', 'run'], { env, stdio: 'ignore' });
  const exited = once(daemon, 'exit');
  const stop = () => daemon.kill() && exited;
  onTestFinished(stop);
  await until(() => existsSync(join(data, 'daemon/daemon.sock')), "Mutagen's daemon");
  await printed(mac, 'init', '--mutagen', 'vps:/blog');
  const file = join(mac.root, 'mutagen.yml');
  writeFileSync(file, readFileSync(file, 'utf8').replace('vps:/blog', vps.root).replace('two-way-safe', mode));
  await mutagen('project', 'start');
  const flush = () => mutagen('sync', 'flush', 'workgraph');
  const both = () => settle([mac, vps], flush);
  /** Makes changes that meet in one cycle. */
  const apart = async (change) => {
    await mutagen('sync', 'pause', 'workgraph');
    await change();
    await mutagen('sync', 'resume', 'workgraph');
    await flush();
  };
  return { mac, vps, mutagen, flush, settle: both, apart, stop };
}

async function filledPair(mode) {
  const hosts = await pair(mode);
  const { mac, vps } = hosts;
  mac.put({
    'config.yaml': 'targets: [vps]\n',
    'vocabulary.md': '- certificate: 인증서\n',
    'topics/web.md': '# Web\nport 80\n',
  });
  await printed(mac, 'task', 'add', 'Renew');
  await printed(mac, 'task', 'log', 'T1', 'Started');
  await printed(vps, 'decision', 'add', 'Test first', '--body', 'Run nginx -t.');
  await hosts.settle();
  return hosts;
}

async function expectInStep({ mac, vps }) {
  expect(vps.files()).toEqual(mac.files());
  for (const host of [mac, vps]) expect(await doctor(host)).toContain('No problems');
}

describe.skipIf(!isInstalled)('real Mutagen', () => {
  const runs = MODES.flatMap((mode) => Array.from({ length: LIVE_RUNS }, (_, number) => [mode, number + 1]));
  test.each(runs)('%s loses none of 100 live creates on each host (run %i)', LONG, async (mode) => {
    const hosts = await pair(mode);
    const { mac, vps } = hosts;
    const agents = new Map([
      [mac, await connect(mac)],
      [vps, await connect(vps)],
    ]);
    let isWriting = true;
    // Left alone, Mutagen would run only a few cycles in this time.
    const syncing = (async () => {
      while (isWriting) await hosts.flush();
    })();
    const writing = Promise.all([createLive(agents.get(mac), 'mac', 100), createLive(agents.get(vps), 'vps', 100)]);
    const acknowledged = await writing.finally(() => {
      isWriting = false;
    });
    await syncing;
    await settle([mac, vps], hosts.flush, (host) => agents.get(host).call('check_workgraph_updates'));
    for (const host of [mac, vps]) expect(await tasksOf(host)).toEqual(acknowledged.flat().sort());
    await expectInStep(hosts);
    const moves = (mac.read('hosts/mac.md') + mac.read('hosts/vps.md')).match(/ moved /g) ?? [];
    console.info(`${mode}: ${moves.length} collisions were healed.`);
    expect(moves.length).toBeGreaterThan(0);
  });

  test.each([
    ['mutagen sync reset', ({ mutagen }) => mutagen('sync', 'reset', 'workgraph')],
    ['ctxstore restore --all', ({ mac }) => printed(mac, 'restore', '--all')],
  ])('a deleted store is not made anew, and `%s` brings it back', async (advice, follow) => {
    const hosts = await filledPair();
    const { mac, vps } = hosts;
    const before = vps.files();
    await hosts.apart(() => rmSync(mac.store, { recursive: true }));
    for (const command of ['status', 'init']) expect((await ctxstore(mac, [command])).stderr).toContain(advice);
    expect(existsSync(mac.store)).toBe(false);
    await follow(hosts);
    await hosts.settle();
    expect(advice.includes('restore') ? besidesRestoreEntry(mac.files()) : mac.files()).toEqual(before);
    await expectInStep(hosts);
  });

  test('a store that the sync emptied is reported, and comes back whole on both hosts', async () => {
    const hosts = await filledPair();
    const { mac, vps } = hosts;
    const before = vps.files();
    await hosts.apart(async () => {
      rmSync(mac.store, { recursive: true });
      await printed(mac, 'init', '--fresh');
    });
    expect(await doctor(vps)).toContain('Most of the store is gone');
    await printed(vps, 'restore', '--all');
    await hosts.settle();
    expect(besidesRestoreEntry(mac.files())).toEqual(before);
    await expectInStep(hosts);
  });

  test('a restore from an older copy is reported on the other host, which gets its work back', async () => {
    const hosts = await filledPair();
    const { mac, vps } = hosts;
    await hosts.apart(() => printed(vps, 'task', 'add', 'Made overnight'));
    await hosts.apart(() => rmSync(mac.store, { recursive: true }));
    await hosts.apart(() => printed(mac, 'restore', '--all'));
    expect(await doctor(vps)).toContain('mac restored the store from an older copy');
    await printed(vps, 'restore', '--all');
    await hosts.settle();
    expect(await printed(mac, 'task', 'list')).toContain('Made overnight');
    await expectInStep(hosts);
  });

  test('a fork is settled by following its message', async () => {
    const hosts = await filledPair();
    const { mac, vps } = hosts;
    await hosts.apart(async () => {
      await printed(mac, 'task', 'set', 'T1', '--outcome', 'Renewed');
      await printed(vps, 'task', 'set', 'T1', '--status', 'blocked');
    });
    for (const host of [mac, vps]) expect(await doctor(host)).toContain('run `ctxstore resolve T1` on vps only');
    expect(await doctor(mac)).not.toContain('here to take that one');
    await printed(mac, 'task', 'set', 'T1', '--status', 'blocked');
    await printed(vps, 'resolve', 'T1');
    await hosts.settle();
    expect(vps.read('tasks/T1/task.md')).toMatch(/status: blocked[\s\S]*Renewed/);
    await expectInStep(hosts);
  });

  test('an id that has just been healed is not reported as a conflict to resolve', async () => {
    const hosts = await filledPair();
    const { mac, vps } = hosts;
    await hosts.apart(async () => {
      for (const host of [vps, mac]) await printed(host, 'task', 'add', 'Reload');
    });
    const status = await printed(mac, 'status');
    expect(status).toContain('is now T3');
    expect(status).not.toContain('ctxstore resolve');
  });

  test('a conflict between two hand edits is reported with the command that settles it', async () => {
    const hosts = await filledPair();
    const { mac, vps } = hosts;
    expect((await ctxstore(mac, ['resolve', 'config.yaml'])).stderr).toContain('no conflict');
    await hosts.apart(() => {
      mac.put({ 'config.yaml': 'targets: [a]\n' });
      vps.put({ 'config.yaml': 'targets: [vps, b]\n' });
    });
    for (const text of [await doctor(mac), await printed(mac, 'status')])
      expect(text).toContain('`ctxstore resolve config.yaml`');
    await printed(mac, 'resolve', 'config.yaml');
    await hosts.settle();
    expect(mac.read('config.yaml')).toBe('targets: [vps, b]\n');
    expect(await printed(mac, 'history', 'config.yaml')).toContain('removed');
    await expectInStep(hosts);
  });

  test('a hand edit that two-way-resolved replaced is reported where it was made', async () => {
    const hosts = await pair('two-way-resolved');
    const { mac, vps } = hosts;
    mac.put({ 'decisions/D1.md': '# Port\nUse 80.\n' });
    await hosts.settle();
    await hosts.apart(async () => {
      mac.put({ 'decisions/D1.md': '# Port\nUse 8080.\n' });
      vps.put({ 'decisions/D1.md': '# Port\nUse 9090.\n' });
      await printed(vps, 'status');
    });
    await printed(mac, 'status');
    await hosts.flush();
    const [, version] = /ctxstore restore D1 (\w+)/.exec(await printed(vps, 'status'));
    expect(await doctor(vps)).toContain('lacks the edit made here');
    await printed(vps, 'restore', 'D1', version);
    await hosts.settle();
    expect(mac.read('decisions/D1.md')).toContain('9090');
    await expectInStep(hosts);
  });

  test('a pause, a link that cannot sync and a stopped daemon are reported, and no daemon is started', async () => {
    const { mac, mutagen, flush, stop } = await filledPair();
    symlinkSync(join(mac.root, 'mutagen.yml'), join(mac.store, 'topics/outside.md'));
    await flush();
    expect(await doctor(mac)).toMatch(/^! topics\/outside.md: Mutagen cannot sync this/m);
    await mutagen('sync', 'pause', 'workgraph');
    for (const text of [await doctor(mac), await printed(mac, 'status')])
      expect(text).toContain('`mutagen sync resume workgraph`');
    await stop();
    expect(await doctor(mac)).toContain('`mutagen daemon start`');
    await expect(mutagen('sync', 'list')).rejects.toThrow('unable to connect');
  });

  test('a halted session is reported', async () => {
    const { mac, vps, mutagen } = await filledPair();
    rmSync(join(mac.store, '.local'), { recursive: true });
    await mutagen('sync', 'pause', 'workgraph');
    rmSync(vps.store, { recursive: true });
    await mutagen('sync', 'resume', 'workgraph');
    await until(async () => (await mutagen('sync', 'list')).stdout.includes('Halted'), 'the session to halt');
    expect(await doctor(mac)).toMatch(/halted on root deletion.*`mutagen sync reset workgraph`/);
  });

  test.each(MODES)('a removal that meets a log entry is reported on both hosts in %s', async (mode) => {
    const hosts = await filledPair(mode);
    const { mac, vps } = hosts;
    await hosts.apart(async () => {
      await printed(mac, 'remove', 'T1');
      await printed(vps, 'task', 'log', 'T1', 'Meanwhile');
      vps.put({ 'tasks/T1/.DS_Store': '' });
    });
    for (const host of [mac, vps]) expect(await printed(host, 'status')).toContain('T1 was removed on mac, but');
    await printed(vps, 'restore', 'T1');
    await hosts.settle();
    expect(await tasksOf(mac)).toEqual(['Renew: Started: Meanwhile']);
    rmSync(join(vps.store, 'tasks/T1/.DS_Store'));
    await expectInStep(hosts);
  });
});
