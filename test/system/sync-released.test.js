// Hosts are upgraded one at a time, so this build must share a store with the released one.

import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { later, MODES, printed, twoHosts } from '../sync/two-hosts.js';
import { doctor, settle, tasksOf } from './real-sync.js';

const RELEASE = 'd473776';
const REPOSITORY = fileURLToPath(new URL('../..', import.meta.url));
const folder = mkdtempSync(join(tmpdir(), 'ctxstore-released-'));

beforeAll(() => {
  const archive = execFileSync('git', ['archive', RELEASE], { cwd: REPOSITORY, maxBuffer: 1 << 28 });
  execFileSync('tar', ['-x'], { cwd: folder, input: archive });
  execFileSync('npm', ['ci', '--ignore-scripts', '--no-audit', '--no-fund', '--prefer-offline'], { cwd: folder });
  execFileSync('npm', ['run', 'build'], { cwd: folder });
}, 600_000);
afterAll(() => rmSync(folder, { recursive: true, force: true }));

/** It throws if the command fails. */
function runReleased({ root, env }, ...args) {
  return execFileSync(process.execPath, [join(folder, 'bin/ctxstore.js'), ...args], {
    cwd: root,
    env,
    encoding: 'utf8',
  });
}

describe.each(MODES.flatMap((mode) => ['mac', 'vps'].map((old) => [mode, old])))(
  'in %s, with the release on %s',
  (mode, oldName) => {
    function pair() {
      const hosts = twoHosts(mode);
      const [old, current] = oldName === 'mac' ? [hosts.mac, hosts.vps] : [hosts.vps, hosts.mac];
      const command = (host, ...args) => (host === old ? runReleased : printed)(host, ...args);
      const both = () =>
        settle(
          [old, current],
          () => hosts.sync.flush(),
          (host) => command(host, 'status'),
        );
      return { old, current, command, settle: both };
    }

    test('collisions are healed whichever host must move, and each reads all that the other wrote', async () => {
      const { old, current, command, settle } = pair();
      for (const [host, title] of [
        [old, 'a'],
        [current, 'b'],
        [current, 'c'],
        [old, 'd'],
      ]) {
        const [, id] = /^\[(\S+)\]/.exec(await command(host, 'task', 'add', title));
        await command(host, 'task', 'log', id, `${title}.__init__`);
        await later();
      }
      await printed(current, 'vocab', '__init__', 'constructor');
      await settle();
      expect(old.files()).toEqual(current.files());
      expect(await tasksOf(old)).toEqual(['a', 'b', 'c', 'd'].map((title) => `${title}: ${title}.__init__`));
      expect(runReleased(old, 'show', 'T2')).toContain('c.__init__');
      current.put({ 'tasks/T1/task.md': `${current.read('tasks/T1/task.md')}Typed.\n` });
      await printed(current, 'remove', 'T2');
      runReleased(old, 'remove', 'T3');
      await settle();
      expect(await tasksOf(current)).toHaveLength(2);
      expect(runReleased(old, 'doctor')).toContain('No problems');
      expect(await doctor(current)).toContain('No problems');
    });

    test('an upgrade keeps the history', async () => {
      const { old } = pair();
      runReleased(old, 'task', 'add', 'Renew');
      runReleased(old, 'task', 'log', 'T1', 'Started');
      runReleased(old, 'remove', 'T1');
      await printed(old, 'restore', 'T1');
      expect(await tasksOf(old)).toEqual(['Renew: Started']);
    });
  },
);
