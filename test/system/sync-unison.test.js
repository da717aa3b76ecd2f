import { spawnSync } from 'node:child_process';
import { describe, expect, test } from 'vitest';
import { cli } from '../support/drive.js';
import { scratchFolder } from '../support/scratch.js';
import { later, titlesById } from '../sync/two-hosts.js';
import { scratchHost } from '../writing/host.js';

const POLICIES = {
  'leaves conflicts alone': () => [],
  'prefers the first host': (mac) => ['-prefer', mac.store],
  'prefers the second host': (_, vps) => ['-prefer', vps.store],
  'keeps conflict copies': (mac) => ['-prefer', mac.store, '-copyonconflict'],
};

function run(host, ...args) {
  const { status, stdout, stderr } = cli(host, args);
  expect(status, stdout + stderr).toBe(0);
  return stdout + stderr;
}

describe.each(Object.entries(POLICIES))('when Unison %s', (_, policy) => {
  function pair() {
    const [mac, vps] = [scratchHost('mac'), scratchHost('vps')];
    const env = { PATH: process.env.PATH, HOME: scratchFolder() };
    // `.local` is synced too, as it would be by someone who set no ignores.
    const args = [
      mac.store,
      vps.store,
      '-batch',
      '-silent',
      '-fastcheck',
      'false',
      '-confirmbigdel=false',
      ...policy(mac, vps),
    ];
    const sync = () => {
      const { status, error, stderr } = spawnSync('unison', args, { env, encoding: 'utf8' });
      // 1 means that a conflict was skipped.
      expect([0, 1], error?.message ?? stderr).toContain(status);
    };
    run(mac, 'task', 'add', 'Shared');
    sync();
    return { mac, vps, sync };
  }

  test('tasks, turns and decisions that both hosts made all survive, with their references', async () => {
    const { mac, vps, sync } = pair();
    for (const [name, host] of Object.entries({ mac, vps })) {
      await host.task(`${name} task`);
      const turn = await host.task(`${name} turn`, {}, 'T2');
      await host.decision('Rule', { from: 'T2.1' }, `Made on ${name}.`);
      await host.write((writer) => writer.appendLog(turn, { kind: 'note', text: name }));
      await later();
    }
    for (let round = 0; round < 3; round++) {
      sync();
      for (const host of [mac, vps]) run(host, 'status');
    }
    cli(mac, ['doctor', '--fix']);
    sync();
    expect(vps.files()).toEqual(mac.files());
    await mac.workgraph.refresh();
    expect(mac.workgraph.problems()).toEqual([]);
    expect(titlesById(mac)).toEqual({
      T1: 'Shared',
      T2: 'mac task',
      'T2.1': 'mac turn',
      T3: 'vps task',
      'T3.1': 'vps turn',
      D1: 'Rule',
      D2: 'Rule',
    });
    expect(mac.read('decisions/D2-rule.md')).toMatch(/from: T3\.1\n[\s\S]*Made on vps/);
    expect(mac.workgraph.log(mac.find('T3.1'))).toMatchObject([{ text: 'vps' }]);
  });

  test('a task that both hosts made reaches each, with no other file to hold its folder in place', async () => {
    const { mac, vps, sync } = pair();
    for (const [name, host] of Object.entries({ mac, vps })) {
      await host.task(`${name} task`);
      await host.task(`${name} turn`, {}, 'T2');
      await later();
    }
    for (let round = 0; round < 3; round++) {
      sync();
      for (const host of [mac, vps]) run(host, 'status');
    }
    await vps.workgraph.refresh();
    expect(titlesById(vps)).toMatchObject({ T2: 'mac task', 'T2.1': 'mac turn', T3: 'vps task', 'T3.1': 'vps turn' });
  });

  test('one task edited on both hosts is reported on each, and both versions can be had', () => {
    const { mac, vps, sync } = pair();
    for (const [name, host] of Object.entries({ mac, vps }))
      run(host, 'task', 'set', 'T1', '--outcome', `Finished on ${name}`);
    sync();
    for (const [name, host] of Object.entries({ mac, vps })) {
      const told = run(host, 'status');
      expect(told).toMatch(/! (?:tasks\/T1\/task\.md: )?T1 .*fork/);
      if (told.includes('ctxstore restore')) run(host, 'restore', 'T1');
      expect(host.read('tasks/T1/task.md')).toContain(`Finished on ${name}`);
    }
  });
});
