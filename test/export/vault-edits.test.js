import { readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { ctxstore } from '../support/drive.js';
import { markdown, scratchFolder, scratchProject, writeFiles } from '../support/scratch.js';

const D1 = `---
title: Test before a reload   # a comment
when: [changing the proxy]
owner: ops
topics: [nginx]
---
Run \`nginx -t\`, as [the old rule](D2-old.md) said.
<!-- private -->

Then reload.

Check the log last.
`;
const STORE = {
  'decisions/D1-test.md': D1,
  'decisions/D2-old.md': '# Old rule\n\nBe careful.\n',
  'decisions/D3-guard.md': markdown(
    { title: 'Keep volumes', commands: ['docker compose down -v'], enforce: 'deny' },
    'Data.',
  ),
  'tasks/T1/task.md': markdown({ title: '블로그 이전', status: 'todo' }, '## Plan\n- [ ] one\n- [ ] two'),
  'tasks/T1/1/task.md': '# A turn\n',
};

async function exported() {
  const project = scratchProject(STORE);
  const vault = scratchFolder();
  const run = (...args) => ctxstore(project, args);
  await run('export', 'obsidian', vault);
  const read = (path) => readFileSync(join(vault, path), 'utf8');
  return {
    project,
    vault,
    run,
    read,
    edit: (path, change) => writeFileSync(join(vault, path), change(read(path))),
    record: (path) => project.read(path).replace(/^updated: .*\n/m, ''),
    bringBack: async (...flags) => JSON.parse((await run('import', vault, '--json', ...flags)).stdout),
  };
}

describe('an edit of an exported note', () => {
  test('changes only its own lines of the record, once', async () => {
    const { edit, record, bringBack, run, vault, read } = await exported();
    edit('Decisions/D1-test.md', (text) => text.replace('Then reload.', 'Then reload, as in [[D3-guard]].'));
    expect((await bringBack('--dry-run')).records).toMatchObject([{ id: 'D1', action: 'updated' }]);
    expect(record('decisions/D1-test.md')).toBe(D1);
    expect((await bringBack()).records).toMatchObject([
      { id: 'D1', source: 'Decisions/D1-test.md', action: 'updated' },
    ]);
    expect(record('decisions/D1-test.md')).toBe(D1.replace('Then reload.', 'Then reload, as in [[D3]].'));
    expect((await bringBack()).records).toEqual([]);
    expect((await run('export', 'obsidian', vault)).stdout).not.toContain('Left');
    expect(read('Decisions/D1-test.md')).toContain('[[D3-guard|D3]]');
  });

  test('brings properties, also from a note saved with other line endings', async () => {
    const { edit, record, bringBack } = await exported();
    edit('Decisions/D1-test.md', (text) =>
      `\ufeff${text.replace('  - changing the proxy', '$&\n  - 설정을 바꿀 때').replace('owner: ops', 'refines: ["[[D2-old]]"]\nalways: true')}`.replaceAll(
        '\n',
        '\r\n',
      ),
    );
    await bringBack();
    expect(record('decisions/D1-test.md')).toBe(
      D1.replace('proxy]', 'proxy, 설정을 바꿀 때]')
        .replace('owner: ops\n', '')
        .replace('[nginx]\n', '[nginx]\nrefines: [D2]\nalways: true\n'),
    );
  });

  test('to its heading renames the record, and makes no second one', async () => {
    const { edit, project, bringBack } = await exported();
    edit('Decisions/D2-old.md', (text) => text.replace('# Old rule', '# Older rule'));
    expect((await bringBack()).records).toMatchObject([{ id: 'D2', title: 'Older rule' }]);
    expect(project.read('decisions/D2-old.md')).toMatch(/# Older rule\n\nBe careful\.\n$/);
    expect((await bringBack()).records).toEqual([]);
  });

  test("below a task's turns is kept, also when a turn was added meanwhile", async () => {
    const { edit, record, bringBack, run } = await exported();
    edit(
      'Tasks/T1.md',
      (text) => `${text.replace('[ ] one', '[x] one').replace('status: todo', 'status: active')}\n메모\n`,
    );
    await run('task', 'add', 'Another', '--parent', 'T1');
    await bringBack();
    expect(record('tasks/T1/task.md')).toMatch(/status: "?active"?\n---\n## Plan\n- \[x\] one\n- \[ \] two\n\n메모\n$/);
  });

  test('is found after the note was renamed', async () => {
    const { edit, record, bringBack, vault } = await exported();
    edit('Decisions/D1-test.md', (text) => text.replace('last', 'first'));
    renameSync(join(vault, 'Decisions/D1-test.md'), join(vault, 'Reload.md'));
    expect((await bringBack()).records).toMatchObject([{ id: 'D1', source: 'Reload.md' }]);
    expect(record('decisions/D1-test.md')).toBe(D1.replace('last', 'first'));
  });

  test('comes back from an export that kept only hashes', async () => {
    const { edit, record, bringBack } = await exported();
    edit('.ctxstore-export.json', (text) => JSON.stringify({ ...JSON.parse(text), notes: undefined }));
    edit('Decisions/D1-test.md', (text) => text.replace('last', 'first'));
    await bringBack();
    expect(record('decisions/D1-test.md')).toBe(D1.replace('last', 'first'));
  });
});

describe('a record changed on both sides', () => {
  test('is merged where the edits do not meet', async () => {
    const { project, edit, record, bringBack } = await exported();
    const inStore = D1.replace('Then reload.', 'Then restart.').replace('proxy]', 'proxy, deploying]');
    project.write({ 'decisions/D1-test.md': inStore });
    edit('Decisions/D1-test.md', (text) =>
      text.replace('last', 'first').replace('  - changing the proxy', '$&\n  - reloading'),
    );
    await bringBack();
    expect(record('decisions/D1-test.md')).toBe(
      inStore.replace('last', 'first').replace('deploying]', 'deploying, reloading]'),
    );
  });

  test('is reported where they do, and settled by making them agree', async () => {
    const { project, edit, record, bringBack, read, run, vault } = await exported();
    const inStore = D1.replace('Then reload.', 'Then restart.');
    project.write({ 'decisions/D1-test.md': inStore });
    edit('Decisions/D1-test.md', (text) => text.replace('Then reload.', 'Then wait.').replace('last', 'first'));
    const { records, skipped } = await bringBack();
    expect(records).toEqual([]);
    expect(skipped[0]).toEqual({
      source: 'Decisions/D1-test.md',
      reason: expect.stringContaining('the text at "Then wait."'),
    });
    await run('export', 'obsidian', vault);
    expect([record('decisions/D1-test.md'), read('Decisions/D1-test.md')]).toEqual([
      inStore,
      expect.stringContaining('Then wait.'),
    ]);
    edit('Decisions/D1-test.md', (text) => text.replace('Then wait.', 'Then restart.'));
    await bringBack();
    expect(record('decisions/D1-test.md')).toBe(inStore.replace('last', 'first'));
  });
});

test.each([
  ['Decisions/D3-guard.md', 'enforce: deny\n', ''],
  ['Decisions/D3-guard.md', 'down -v', 'down --never'],
  ['Decisions/D3-guard.md', 'status: active', 'status: obsolete'],
  ['Decisions/D1-test.md', 'owner: ops', 'supersedes: ["[[D3-guard]]"]'],
])('no guard is weakened unasked: %s, %j to %j', async (path, old, edited) => {
  const { edit, record, bringBack } = await exported();
  edit(path, (text) => text.replace(old, edited));
  expect((await bringBack()).skipped[0]).toEqual({
    source: path,
    reason: expect.stringMatching(/guard.*in a terminal/),
  });
  expect([record('decisions/D3-guard.md'), record('decisions/D1-test.md')]).toEqual([
    STORE['decisions/D3-guard.md'],
    D1,
  ]);
});

test('a new note becomes a new record of the kind that its folder says', async () => {
  const { vault, bringBack } = await exported();
  writeFiles(vault, { 'Decisions/No root.md': 'Never log in as root.' });
  expect((await bringBack()).records).toMatchObject([{ id: 'D4', title: 'No root', action: 'created' }]);
});

test.each(['', 'Tasks', 'Tasks/DNS 옮기기.md'])(
  'a new note in Tasks becomes a task with its links: %j',
  async (part) => {
    const { project, vault, run } = await exported();
    const keys =
      'status: 진행중\nparent: "[[T1]]"\ndepends_on: [[T1.1]]\ntopics: ["[[nginx]]"]\nhosts: vps\ndone_when: [reboot]';
    writeFiles(vault, {
      'Tasks/DNS 옮기기.md': `---\n${keys}\n---\nAs [[D1-test]] and [the old rule](../Decisions/D2-old.md) say.`,
    });
    const bringBack = async () => JSON.parse((await run('import', join(vault, part), '--json')).stdout).records;
    expect(await bringBack()).toMatchObject([{ id: 'T1.2', title: 'DNS 옮기기', status: 'active' }]);
    const text = project.read('tasks/T1/2/task.md');
    for (const line of [
      'depends_on: [T1.1]',
      'topics: [nginx]',
      'hosts: [vps]',
      'As [[D1]] and the old rule ([[D2]]) say.',
    ])
      expect(text).toContain(line);
    expect(text).toMatch(/<!--[^>]*done_when/);
    await run('export', 'obsidian', vault);
    expect(await bringBack()).toMatchObject([{ id: 'T1.2', action: 'unchanged' }]);
  },
);

test('a new note supersedes an exported decision, and a name that is unknown is reported', async () => {
  const { project, vault, run } = await exported();
  writeFiles(vault, {
    'Decisions/New.md': markdown({ supersedes: ['[[D2-old]]', '[[Gone]]'], refines: 'D1', from: '[[T1]]' }, 'x'),
  });
  expect((await run('import', vault)).stdout).toContain('supersedes: Gone');
  expect(project.read('decisions/D4-new.md')).toMatch(/status: active.*supersedes: \[D2\].*refines: \[D1\].*from: T1/s);
  expect(project.read('decisions/D2-old.md')).toContain('superseded_by: [D4]');
});

test.each(['supersedes', 'refines'])('a new note that %s a guard waits for approval', async (key) => {
  const { project, vault, bringBack, edit } = await exported();
  const named = { [key]: '[[D3-guard]]' };
  writeFiles(vault, {
    'Decisions/A.md': markdown({ status: 'active', ...named }, 'Volumes may go.'),
    'Decisions/B.md': markdown({ status: 'obsolete', ...named }, 'Volumes went.'),
    'Decisions/C.md': markdown({ status: 'active' }, 'Volumes are large.'),
  });
  const { records, skipped } = await bringBack();
  expect(records).toMatchObject([
    { id: 'D4', status: 'proposed' },
    { id: 'D5', status: 'active' },
  ]);
  expect(skipped).toContainEqual({ source: 'Decisions/B.md', reason: expect.stringContaining('weaken D3') });
  edit('Decisions/A.md', (text) => text.replace('may', 'must'));
  writeFiles(vault, { 'Decisions/C.md': markdown({ status: 'active', ...named }, 'Volumes are large.') });
  expect((await bringBack()).skipped).toContainEqual({
    source: 'Decisions/C.md',
    reason: expect.stringContaining('guard D3'),
  });
  expect(project.read('decisions/D4-a.md')).toMatch(new RegExp(`status: proposed.*${key}: \\[D3\\].*must`, 's'));
  expect(project.read('decisions/D3-guard.md')).toBe(STORE['decisions/D3-guard.md']);
});

test("an unknown status replaces no known one, and a checkbox of the person's own stays one", async () => {
  const { edit, bringBack, record } = await exported();
  edit('Tasks/T1.md', (text) => text.replace('status: todo', 'status: finito'));
  expect((await bringBack()).skipped[0].reason).toContain('"finito" is not a status');
  edit('Tasks/T1.md', (text) => text.replace('status: finito', 'status: todo\nurgent: true'));
  await bringBack();
  expect(record('tasks/T1/task.md')).toContain('\nurgent: true\n');
});

test('a note does not close a task that its reviewer has not passed', async () => {
  const { run, vault, edit, bringBack } = await exported();
  await run('task', 'set', 'T1.1', '--reviewers', 'security');
  await run('export', 'obsidian', vault);
  edit('Tasks/T1.1.md', (text) => text.replace('status: todo', 'status: done'));
  expect((await bringBack()).skipped[0].reason).toContain('security has not reported');
  await run('report', 'T1.1', 'pass');
  expect((await bringBack()).records).toMatchObject([{ id: 'T1.1', status: 'done' }]);
});

test("one record, or a command's output, is sent as one note, which a whole export leaves", async () => {
  const project = scratchProject(STORE);
  const vault = scratchFolder();
  const send = async (args, input) =>
    JSON.parse((await ctxstore(project, ['export', 'obsidian', vault, '--json', ...args], { input })).stdout);
  expect((await send(['d1'])).created).toEqual(['Decisions/D1-test.md']);
  const output = ['--title', '디스크 / 사용량', '--text', '-'];
  expect(await send(output, '\x1b[31m```\n[[x]]\x1b[0m\n')).toMatchObject({
    created: ['Output/디스크-사용량.md'],
    removed: [],
  });
  expect((await send([])).removed).toEqual([]);
  expect(readFileSync(join(vault, 'Output/디스크-사용량.md'), 'utf8')).toMatch(/---\n````\n```\n\[\[x\]\]\n````\n$/);
  expect((await send(['--text', 'x'])).error.message).toBe('--text and --title go together.');
});
