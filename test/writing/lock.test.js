import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, readdirSync, renameSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { buildSync } from 'esbuild';
import { expect, onTestFinished, test } from 'vitest';
import { withLock } from '../../src/fs/lock.ts';
import { scratchFolder } from '../support/scratch.js';
import { scratchHost } from './host.js';

/** Another process that takes the lock and then blocks, so that not even a timer of its own runs. */
async function holderOf(folder) {
  const contents = `
    import { writeSync } from 'node:fs';
    import { withLock } from '../../src/fs/lock.ts';
    withLock(process.argv[1], () => {
      writeSync(1, 'held');
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);
    });`;
  const stdin = { contents, resolveDir: fileURLToPath(new URL('.', import.meta.url)) };
  const [script] = buildSync({ stdin, bundle: true, platform: 'node', write: false }).outputFiles;
  const child = spawn(process.execPath, ['-e', script.text, folder], { stdio: ['ignore', 'pipe', 'inherit'] });
  onTestFinished(() => child.kill('SIGKILL'));
  await once(child.stdout, 'data');
  return child;
}

const tryLock = (folder) => withLock(folder, () => 'won', 50);

function changeTicket(folder, field, value) {
  const [name] = readdirSync(folder);
  const changed = join(folder, name.split('-').with(field, value).join('-'));
  renameSync(join(folder, name), changed);
  return changed;
}

test('a live holder keeps the lock however long it takes, and the error names it', async () => {
  const folder = scratchFolder();
  const holder = await holderOf(folder);
  utimesSync(join(folder, readdirSync(folder)[0]), new Date(), new Date(Date.now() - 40_000));
  await expect(tryLock(folder)).rejects.toThrow(`locked by process ${holder.pid}`);
  expect(readdirSync(folder)).toHaveLength(1);
});

test("a dead holder's lock goes to one waiter at a time", async () => {
  const folder = scratchFolder();
  const holder = await holderOf(folder);
  const inside = [];
  // Each spelling of the path has its own line in this process, so these contend on the disk as processes do.
  const waiters = [0, 1, 2, 3, 4, 5].map((waiter) =>
    withLock(folder + '/.'.repeat(waiter), async () => {
      inside.push(waiter);
      await sleep(5);
      return inside.splice(0);
    }),
  );
  holder.kill('SIGKILL');
  expect(await Promise.all(waiters)).toEqual([[0], [1], [2], [3], [4], [5]]);
  expect(readdirSync(folder)).toEqual([]);
});

test('a lock that a sync brought from elsewhere holds nothing, and is left for its owner', async () => {
  const [there, here] = [scratchFolder(), scratchFolder()];
  await holderOf(there);
  cpSync(there, here, { recursive: true });
  expect(await tryLock(here)).toBe('won');
  expect(readdirSync(here)).toEqual(readdirSync(there));
});

test.runIf(process.platform === 'linux')('a later process with the same pid holds nothing', async () => {
  const folder = scratchFolder();
  await holderOf(folder);
  changeTicket(folder, 4, '1');
  expect(await tryLock(folder)).toBe('won');
});

test('a holder in another container keeps the lock until it falls silent', async () => {
  const folder = scratchFolder();
  await holderOf(folder);
  const ticket = changeTicket(folder, 2, '42');
  await expect(tryLock(folder)).rejects.toThrow('locked');
  utimesSync(ticket, new Date(), new Date(Date.now() - 40_000));
  expect(await tryLock(folder)).toBe('won');
});

test('a nested call fails instead of hanging, and a failure frees the lock', async () => {
  const folder = scratchFolder();
  await expect(withLock(folder, () => tryLock(folder))).rejects.toThrow(`process ${process.pid}`);
  expect(await tryLock(folder)).toBe('won');
});

test('callers in one process take turns, in order', async () => {
  const mac = scratchHost();
  const tasks = await Promise.all(Array.from({ length: 30 }, (_, number) => mac.task(`Task ${number + 1}`)));
  expect(tasks.map(({ id }) => `Task ${id.slice(1)}`)).toEqual(tasks.map(({ title }) => title));
});
