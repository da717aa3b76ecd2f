import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { open } from '../support/drive.js';
import { markdown, scratchProject, writeFiles } from '../support/scratch.js';
import { CALLS, conversation } from './conversation.js';

const rule = (keys, body = 'The reason.') => markdown({ title: 'A rule', ...keys }, body);
const projectOf = (...rules) =>
  scratchProject(Object.fromEntries(rules.map((keys, index) => [`decisions/D${index + 1}.md`, rule(keys)])));
const DENY = { paths: ['secrets/**'], enforce: 'deny' };
const READ_FIRST = { commands: ['nginx -s reload'], enforce: 'read-first' };

describe.each(Object.keys(CALLS))('in %s', (client) => {
  test('deny refuses every edit, and only informs on a read', async () => {
    const chat = conversation(projectOf(DENY), client);
    expect(await chat.shell('cat secrets/a')).toMatchObject({ isRefused: false, ids: ['D1'] });
    for (const answer of [await chat.edit('secrets/a'), await chat.shell('cat secrets/a | tee secrets/b')]) {
      expect(answer).toMatchObject({ isRefused: true, text: expect.stringContaining('The reason.') });
    }
  });

  test('read-first refuses once, and again after the decision changes', async () => {
    const project = projectOf(READ_FIRST, { commands: ['nginx'] });
    const reload = () => conversation(project, client).shell('sudo nginx -s reload');
    expect(await reload()).toMatchObject({ isRefused: true, ids: ['D1', 'D2'] });
    expect((await reload()).stdout).toBe('');
    project.write({ 'decisions/D1.md': rule(READ_FIRST, 'A new reason.') });
    expect([(await reload()).isRefused, (await reload()).isRefused]).toEqual([true, false]);
  });

  test("where the user's folder cannot be written, read-first lets the call pass and deny does not", async () => {
    const project = projectOf(READ_FIRST, DENY);
    writeFileSync(join(project.home, '.ctxstore'), 'a file in the way');
    const chat = conversation(project, client);
    expect(await chat.shell('nginx -s reload')).toMatchObject({ isRefused: false, ids: ['D1'] });
    expect((await chat.edit('secrets/a')).isRefused).toBe(true);
  });
});

test('read-first lets the call pass when there is no session id to remember it by', async () => {
  const chat = conversation(projectOf(READ_FIRST), 'claude', { session_id: undefined });
  expect(await chat.shell('nginx -s reload')).toMatchObject({ isRefused: false, ids: ['D1'] });
});

test.each(['proposed', 'rejected', 'obsolete', 'superseded'])('a guard that is %s refuses nothing', async (status) => {
  expect((await conversation(projectOf({ ...DENY, status })).edit('secrets/a')).stdout).toBe('');
});

test("a replaced decision's triggers lead to its successor, without a guard", async () => {
  const chat = conversation(projectOf(DENY, { supersedes: ['D1'] }, { supersedes: ['D2'], enforce: 'deny' }));
  expect(await chat.edit('secrets/a')).toMatchObject({ isRefused: false, ids: ['D3'] });
});

test('refinements come with what they refine, also in a refusal', async () => {
  const project = projectOf(DENY, { refines: ['D1'], paths: ['keys'] }, { refines: ['D1'], status: 'proposed' });
  expect(await conversation(project).edit('secrets/a')).toMatchObject({ isRefused: true, ids: ['D1', 'D2'] });
  expect(await conversation(project, 'codex').edit('keys')).toMatchObject({ isRefused: false, ids: ['D2', 'D1'] });
});

test('a successor limited to a host lifts the guard only there', async () => {
  const chat = conversation(
    projectOf({ commands: ['reboot'], enforce: 'deny' }, { supersedes: ['D1'], hosts: ['lab'] }),
  );
  expect(await chat.shell('ssh lab reboot')).toMatchObject({ isRefused: false, ids: ['D2'] });
  expect((await chat.shell('ssh vps reboot')).isRefused).toBe(true);
  expect((await chat.shell('ssh lab reboot; ssh vps reboot')).isRefused).toBe(true);
});

test("a guard limited to a host applies through the current task's parent", async () => {
  const project = projectOf({ commands: ['reboot'], enforce: 'deny', hosts: ['vps'] });
  project.write({ 'tasks/T1/task.md': markdown({ hosts: ['vps'] }, '# Patch'), 'tasks/T1/1/task.md': '# Turn\n' });
  expect((await conversation(project).shell('reboot')).stdout).toBe('');
  await open(project).call('update_task', { id: 'T1.1', activate: true });
  expect((await conversation(project).shell('reboot')).isRefused).toBe(true);
});

test('a link hides no file from a guard', async () => {
  const project = projectOf(DENY);
  mkdirSync(join(project.root, 'secrets'));
  symlinkSync('secrets', join(project.root, 'alias'));
  symlinkSync(project.root, join(project.home, 'site'));
  const chat = conversation(project);
  expect((await chat.edit('alias/new.key')).isRefused).toBe(true);
  expect((await chat.shell('rm ~/site/secrets/a')).isRefused).toBe(true);
});

test('paths are relative to the worktree that the conversation has moved into', async () => {
  const project = projectOf(DENY);
  const tree = join(project.root, 'trees/one');
  writeFiles(project.root, {
    '.git/worktrees/one/commondir': '../..\n',
    'trees/one/.git': `gitdir: ${project.root}/.git/worktrees/one\n`,
  });
  const inTree = { root: tree, env: { ...project.env, CLAUDE_PROJECT_DIR: project.root } };
  expect((await conversation(inTree).edit('secrets/a')).isRefused).toBe(true);
});

test("editing a topic's source names, once, what else depends on the topic", async () => {
  const project = projectOf({ topics: ['tls'] }, { topics: ['tls'], status: 'obsolete' });
  project.write({
    'topics/tls.md': markdown({ title: 'TLS', sources: ['ssl.conf', 'certs/'] }),
    'topics/mail.md': markdown({ related: ['tls'] }),
    'tasks/T1/task.md': markdown({ title: 'Renew', topics: ['tls'] }),
    'tasks/T2/task.md': markdown({ title: 'Issue', topics: ['tls'], status: 'done' }),
  });
  const chat = conversation(project);
  expect([(await chat.shell('cat ssl.conf')).stdout, (await chat.edit('old/ssl.conf')).stdout]).toEqual(['', '']);
  expect((await chat.edit('certs/a.pem')).text).toContain(
    '[tls] TLS\nRelated topics: mail\nIts sources: ssl.conf, certs/\nIts decisions: D1\nIts open tasks: T1',
  );
  expect((await chat.edit('ssl.conf')).stdout).toBe('');
});
