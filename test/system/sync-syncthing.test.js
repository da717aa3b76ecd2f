// Real Syncthing. Its daemons run in a network namespace that has only loopback, with discovery, relays and reports off.

import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { open } from '../support/drive.js';
import { scratchFolder } from '../support/scratch.js';
import { later, printed } from '../sync/two-hosts.js';
import { scratchHost } from '../writing/host.js';
import { createLive, doctor, settle, stateOf, tasksOf, until } from './real-sync.js';

const LONG = { timeout: 600_000 };
const NAMESPACE = ['--map-root-user', '--net', 'sh', '-ec'];
const OFF = [
  'globalAnnounceEnabled',
  'localAnnounceEnabled',
  'relaysEnabled',
  'natEnabled',
  'crashReportingEnabled',
  'startBrowser',
];

function configOf(device, devices) {
  return `<configuration version="36">
  <folder id="store" path="${device.host.store}" type="sendreceive" rescanIntervalS="2" fsWatcherEnabled="true" fsWatcherDelayS="1">
    ${devices.map(({ id }) => `<device id="${id}"/>`).join('')}
    <minDiskFree unit="%">0</minDiskFree><maxConflicts>10</maxConflicts><pullerPauseS>2</pullerPauseS>
  </folder>
  ${devices.map(({ id, address }) => `<device id="${id}"><address>${address}</address></device>`).join('')}
  <gui enabled="false"/>
  <options>
    <listenAddress>${device.address}</listenAddress>
    ${OFF.map((name) => `<${name}>false</${name}>`).join('')}
    <urAccepted>-1</urAccepted><autoUpgradeIntervalH>0</autoUpgradeIntervalH><stunKeepaliveStartS>0</stunKeepaliveStartS>
    <reconnectionIntervalS>5</reconnectionIntervalS>
  </options>
</configuration>`;
}

function cluster(names) {
  const env = { PATH: `${process.env.PATH}:/usr/sbin:/sbin`, HOME: scratchFolder(), STNOUPGRADE: '1' };
  const devices = names.map((name, number) => {
    const [host, home] = [scratchHost(name), scratchFolder()];
    const script =
      'ip link set lo up; syncthing generate --home "$1" --no-default-folder; syncthing serve --home "$1" --device-id';
    const id = execFileSync('unshare', [...NAMESPACE, script, 'sh', home], { env, encoding: 'utf8', stdio: 'pipe' });
    mkdirSync(join(host.store, '.stfolder'));
    host.put({ '.stignore': '.local\n.ctxstore-*.tmp\n' });
    return { host, home, id: /\S+$/.exec(id.trim())[0], address: `tcp://127.0.0.1:${22001 + number}` };
  });
  for (const device of devices) writeFileSync(join(device.home, 'config.xml'), configOf(device, devices));
  const hosts = devices.map(({ host }) => host);
  const inStep = () => until(() => stateOf(hosts[0]) && new Set(hosts.map(stateOf)).size === 1, 'Syncthing', 180_000);
  let stop;
  onTestFinished(() => stop?.());
  return {
    hosts,
    inStep,
    settle: () => settle(hosts, inStep),
    start() {
      const script =
        'ip link set lo up; for home; do syncthing serve --home "$home" --no-restart --no-browser & done; wait';
      const args = [...NAMESPACE, script, 'sh', ...devices.map(({ home }) => home)];
      const group = spawn('unshare', args, { env, detached: true, stdio: ['ignore', 'pipe', 'ignore'] });
      // The pipe closes when the last daemon has ended.
      const ended = once(group.stdout.resume(), 'close');
      stop = () => {
        stop = undefined;
        process.kill(-group.pid);
        return ended;
      };
    },
    stop: () => stop(),
  };
}

/** Syncthing leaves a conflict copy of each overwritten file, and one host removes those that hold nothing more. */
async function expectClean({ hosts, settle }, tasks) {
  await settle();
  await doctor(hosts[0], '--fix');
  await settle();
  for (const host of hosts) {
    expect(await tasksOf(host)).toEqual(tasks.toSorted());
    expect(await doctor(host)).toContain('No problems');
  }
}

test.each([[['mac', 'vps']], [['mac', 'vps', 'nas']]])(
  '%j lose nothing, apart or while it syncs',
  LONG,
  async (names) => {
    const sync = cluster(names);
    const expected = [];
    for (const [number, host] of sync.hosts.entries()) {
      const name = names[number];
      await printed(host, 'task', 'add', name);
      await printed(host, 'task', 'add', `${name} turn`, '--parent', 'T1');
      await printed(host, 'task', 'log', 'T1.1', name);
      expected.push(name, `${name} turn: ${name}`);
      await later();
    }
    sync.start();
    await expectClean(sync, expected);
    const live = await Promise.all(sync.hosts.map((host, number) => createLive(open(host), names[number], 20, 600)));
    await expectClean(sync, [...expected, ...live.flat()]);
  },
);

test('a removal that meets a log entry is reported on both hosts', LONG, async () => {
  const sync = cluster(['mac', 'vps']);
  const [mac, vps] = sync.hosts;
  await printed(mac, 'task', 'add', 'Renew');
  sync.start();
  await sync.settle();
  await sync.stop();
  await printed(mac, 'remove', 'T1');
  await printed(vps, 'task', 'log', 'T1', 'Meanwhile');
  sync.start();
  await sync.inStep();
  for (const host of sync.hosts) expect(await printed(host, 'status')).toContain('T1 was removed on mac, but');
  await printed(mac, 'restore', 'T1');
  await expectClean(sync, ['Renew: Meanwhile']);
});

test("a collision is repaired after the users' folders were lost", LONG, async () => {
  const sync = cluster(['mac', 'vps']);
  for (const [number, host] of sync.hosts.entries()) {
    await printed(host, 'task', 'add', `Task ${number}`);
    rmSync(join(host.home, '.ctxstore'), { recursive: true });
  }
  sync.start();
  await expectClean(sync, ['Task 0', 'Task 1']);
});
