import { spawnSync } from 'node:child_process';
import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { findCurrentTask } from '../../src/store/hosts/now.ts';
import { findWorktreeEdits } from '../../src/store/sync/worktree.ts';
import { createStore } from '../../src/store/write/create-store.ts';
import { cli } from '../support/drive.js';
import { markdown, scratchFolder, writeFiles } from '../support/scratch.js';
import { later, titlesById } from '../sync/two-hosts.js';
import { hostOf, scratchHost } from '../writing/host.js';

function git({ root, env }, ...args) {
  const identity = ['-c', 'user.name=Test', '-c', 'user.email=test@example.invalid'];
  return spawnSync('git', [...identity, ...args], {
    cwd: root,
    env: { ...env, GIT_CONFIG_NOSYSTEM: '1' },
    encoding: 'utf8',
  });
}

function commit(host) {
  git(host, 'add', '-A');
  expect(git(host, 'commit', '-m', 'Work').status).toBe(0);
}

function repository({ withRules = true } = {}) {
  const mac = scratchHost('mac', {
    'tasks/T7/task.md': markdown({ title: 'Seven' }),
    'decisions/D12.md': '# Twelve\n',
  });
  createStore(mac.place);
  if (!withRules) rmSync(join(mac.store, '.gitattributes'));
  git(mac, 'init', '-b', 'main');
  commit(mac);
  return mac;
}

/** A new process each time, as after a change of branch in a terminal. */
async function work(host, name) {
  host.restart();
  await later();
  const task = await host.task(`${name} task`);
  await host.task(`${name} turn`, {}, 'T8');
  await host.decision(`${name} rule`, { from: 'T8.1' });
  await host.write((writer) => {
    writer.appendLog(task, { kind: 'note', text: name });
    writer.appendLog(host.find('T7'), { kind: 'note', text: name });
  });
  commit(host);
}

const MERGES = {
  async 'two branches on one host'(mac, style) {
    await work(mac, 'first');
    git(mac, 'checkout', '-b', 'other', 'HEAD~1');
    await work(mac, 'second');
    git(mac, 'checkout', 'main');
    return git(mac, '-c', `merge.conflictStyle=${style}`, 'merge', 'other');
  },
  async 'two hosts'(mac, style) {
    const vps = scratchHost('vps');
    git(vps, 'init', '-b', 'main');
    git(vps, 'pull', mac.root, 'main');
    await work(mac, 'first');
    await work(vps, 'second');
    return git(mac, '-c', `merge.conflictStyle=${style}`, 'pull', '--no-rebase', vps.root, 'main');
  },
};

describe.each(Object.entries(MERGES))('after a merge of %s that each made a T8 and a D13', (_, merge) => {
  test.each([
    ['merge', true],
    ['diff3', false],
  ])('doctor --fix keeps both (%s markers, union rules: %s)', async (style, withRules) => {
    const mac = repository({ withRules });
    expect((await merge(mac, style)).stdout).toContain('CONFLICT (add/add)');
    const conflicted = mac.read('tasks/T8/task.md');
    expect(cli(mac, ['doctor']).status).toBe(1);
    expect(cli(mac, ['doctor', '--fix', '--dry-run']).stdout).toContain('Move T8 "second task"');
    expect(mac.read('tasks/T8/task.md')).toBe(conflicted);
    cli(mac, ['doctor', '--fix']);
    await mac.workgraph.refresh();
    expect(mac.workgraph.problems()).toEqual([]);
    expect(titlesById(mac)).toEqual({
      T7: 'Seven',
      T8: 'first task',
      'T8.1': 'first turn',
      T9: 'second task',
      'T9.1': 'second turn',
      D12: 'Twelve',
      D13: 'first rule',
      D14: 'second rule',
    });
    expect([mac.find('D13').from, mac.find('D14').from]).toEqual(['T8.1', 'T9.1']);
    expect(mac.workgraph.log(mac.find('T7')).map(({ text }) => text)).toEqual(['first', 'second']);
    expect(mac.workgraph.log(mac.find('T9')).map(({ text }) => text)).toContain('second');
    expect(Object.values(mac.files()).join('')).not.toContain('<<<<<<<');
    expect((await mac.task('Next')).id).toBe('T10');
  });
});

test('one record edited on both branches is reported, and left to a person', async () => {
  const mac = repository();
  await mac.task('Eight');
  commit(mac);
  for (const branch of ['one', 'two']) {
    git(mac, 'checkout', '-b', branch, 'main');
    await mac.edit('T8', (text) => `${text}From ${branch}.\n`);
    commit(mac);
  }
  git(mac, 'merge', 'one');
  const conflicted = mac.read('tasks/T8/task.md');
  expect(cli(mac, ['doctor', '--fix'])).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('conflict markers'),
  });
  expect(mac.read('tasks/T8/task.md')).toBe(conflicted);
});

test('git sees neither the locks nor the current work, and a change of branch restores nothing', async () => {
  const mac = repository();
  git(mac, 'checkout', '-b', 'other');
  const task = await mac.task('Eight');
  await mac.write((writer) => writer.setCurrentTask(task));
  commit(mac);
  expect(git(mac, 'ls-files').stdout).not.toMatch(/\.local|\.now\./);
  git(mac, 'checkout', 'main');
  expect(cli(mac, ['status']).stdout).not.toContain('!');
  expect(git(mac, 'status', '--porcelain').stdout).toBe('');
});

test('a linked worktree shares the store, has its own current task, and is warned of edits to its own copy', async () => {
  const mac = repository();
  const folder = join(scratchFolder(), 'linked');
  git(mac, 'worktree', 'add', folder);
  const linked = hostOf({ ...mac, write: mac.put }, folder);
  const task = await linked.task('Eight');
  await linked.write((writer) => writer.setCurrentTask(task));
  await mac.write((writer) => writer.setCurrentTask(mac.find('T7')));
  await mac.edit('T7', (text) => `${text}The shared store moves on.\n`);
  expect([mac, linked].map(({ workgraph }) => findCurrentTask(workgraph).id)).toEqual(['T7', 'T8']);
  expect(existsSync(join(folder, '.workgraph/tasks/T8'))).toBe(false);
  expect(findWorktreeEdits(linked.place)).toEqual([]);
  writeFiles(folder, { '.workgraph/decisions/D12.md': '# Edited in the wrong place\n' });
  expect(findWorktreeEdits(linked.place)).toMatchObject([{ key: 'decisions/D12.md', code: 'worktree-copy' }]);
  expect(cli(mac, ['doctor'], { cwd: folder }).stdout).toContain("worktree's own copy");
});
