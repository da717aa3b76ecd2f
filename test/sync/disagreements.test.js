import { execFileSync } from 'node:child_process';
import { chmodSync, readFileSync, rmSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { answerHook } from '../../src/hooks/run.ts';
import { getForWrite } from '../../src/operations/lookup.ts';
import { conversation } from '../hooks/conversation.js';
import { ctxstore, open } from '../support/drive.js';
import { markdown, scratchFolder, scratchProject, writeFiles } from '../support/scratch.js';
import { scratchHost } from '../writing/host.js';
import { MutagenModel } from './mutagen-model.js';
import { later, MODES, printed, titlesById, twoHosts } from './two-hosts.js';

const doctor = async (host, ...args) => (await ctxstore(host, ['doctor', ...args])).stdout;

async function expectNoProblems({ mac, vps, settle }) {
  await settle();
  expect(mac.files()).toEqual(vps.files());
  for (const host of [mac, vps]) expect(await doctor(host)).toContain('No problems');
}

describe('an id that only a hook showed, and that then changed hands', () => {
  async function shownByHook() {
    const hosts = twoHosts('two-way-safe');
    for (const name of ['mac', 'vps']) {
      await hosts[name].task(`${name} task`);
      await hosts[name].decision(`${name} rule`, { always: true });
      await later();
    }
    const { root, env } = hosts.vps;
    const input = JSON.stringify({ hook_event_name: 'SessionStart', source: 'startup', session_id: 'a', cwd: root });
    await answerHook({ client: 'claude', input, cwd: root, env, print: async () => {} });
    await hosts.settle();
    return hosts;
  }

  test('is refused once on each open connection, with the new id', async () => {
    const { vps } = await shownByHook();
    const agents = [open(vps), open(vps)];
    await later();
    for (const agent of agents) {
      await agent.call('read_records', { ids: ['T1'] });
      expect(await agent.call('update_task', { id: 'T1', status: 'done' })).toMatchObject({
        isError: true,
        text: expect.stringContaining('is now T2'),
      });
    }
    const replacing = await agents[0].call('save_decision', { title: 'New', body: 'Why.', supersedes: ['D1'] });
    expect(replacing.text).toContain('("vps rule") is now D2');
    expect(vps.read('tasks/T1/task.md')).not.toContain('done');
    expect((await agents[0].call('update_task', { id: 'T1', log: 'Meant.' })).isError).toBe(false);
  });

  test('is refused once on the command line', async () => {
    const { vps } = await shownByHook();
    expect((await ctxstore(vps, ['task', 'done', 'T1'])).stderr).toContain('is now T2');
    await later();
    await printed(vps, 'task', 'done', 'T1');
  });
});

describe.each(MODES)('in %s', (mode) => {
  test.each([
    ['restore', true],
    ['remove', false],
  ])(
    'a removal that meets a log entry is reported on both hosts until `%s` (host known: %s)',
    async (command, isKnown) => {
      const hosts = twoHosts(mode);
      const { mac, vps, settle } = hosts;
      await mac.task('Renew');
      if (isKnown) await vps.decision('Rule');
      await settle();
      await printed(mac, 'remove', 'T1');
      await printed(vps, 'task', 'log', 'T1', 'Meanwhile');
      const reported = expect.stringContaining('T1 was removed on mac, but');
      expect(await settle()).toEqual({ mac: reported, vps: reported });
      expect(await doctor(vps)).toEqual(reported);
      await printed(vps, command, 'T1');
      await expectNoProblems(hosts);
      expect('tasks/T1/log.vps.md' in mac.files()).toBe(command === 'restore');
    },
  );
});

test.each([
  ['--supersedes', 'D1,D2'],
  ['--refines', 'D2'],
])('two successors of one decision are reported until %s', async (...args) => {
  const { mac, vps, settle } = twoHosts('two-way-resolved');
  await mac.decision('Use port 80');
  await settle();
  await printed(mac, 'decision', 'add', 'Use port 8080', '--body', 'Free.', '--supersedes', 'D1');
  await printed(vps, 'decision', 'add', 'Use port 9090', '--body', 'Free.', '--supersedes', 'D1');
  const reported = expect.stringContaining('Two hosts each replaced D1, with D2 "Use port 8080" and D3');
  expect(await settle()).toEqual({ mac: reported, vps: reported });
  expect(await doctor(mac)).toContain(`ctxstore decision set D3 ${args.join(' ')}`);
  await printed(mac, 'decision', 'set', 'D3', ...args);
  expect(await doctor(mac)).not.toEqual(reported);
});

test('a fork is settled by the advice that both hosts give', async () => {
  const hosts = twoHosts('two-way-safe');
  const { mac, vps, settle } = hosts;
  await mac.task('Renew');
  await settle();
  expect((await ctxstore(vps, ['resolve', 'T1'])).stderr).toContain('no conflict');
  await mac.edit('T1', (text) => `${text}From the laptop.\n`);
  await vps.edit('T1', (text) => `${text}From the server.\n`);
  const advice = expect.stringContaining('to the copy on mac, then run `ctxstore resolve T1` on vps only');
  expect(await settle()).toEqual({ mac: advice, vps: advice });
  expect((await conversation(vps).start()).text).toEqual(advice);
  mac.put({ 'tasks/T1/task.md': `${mac.read('tasks/T1/task.md')}Also from the server.\n` });
  const [, version] = /ctxstore history T1 (\w+)/.exec(await printed(vps, 'resolve', 'T1'));
  await expectNoProblems(hosts);
  expect(await printed(vps, 'history', 'T1', version)).toContain('From the server.');
});

test('a hand edit that another replaced in the sync is reported, and one that another built on is not', async () => {
  const hosts = twoHosts('two-way-resolved', { 'decisions/D1.md': '# Port\nUse 80.\n' });
  const { mac, vps, settle } = hosts;
  const type = async (host, text) => {
    host.put({ 'decisions/D1.md': `# Port\n${text}\n` });
    await printed(host, 'status');
  };
  await mac.task('One');
  await settle();
  await vps.task('Two');
  await settle();
  for (const [host, text] of [
    [vps, 'Use 81.'],
    [mac, 'Use 82.'],
    [mac, 'Use 83.'],
  ]) {
    await type(host, text);
    expect(await settle()).toEqual({ mac: '', vps: '' });
  }
  await type(vps, 'Use 9090.');
  await type(mac, 'Use 8080.');
  const [, version] = /ctxstore restore D1 (\w+)/.exec((await settle()).vps);
  expect(await doctor(vps)).toContain('lacks the edit made here');
  expect(await printed(vps, 'history', 'D1', version)).toContain('9090');
  await printed(vps, 'resolve', 'D1');
  await expectNoProblems(hosts);
});

test("a task that is left only in a conflict copy, after the user's folder was lost, is repaired", async () => {
  const [old, mac] = [scratchHost('old-name'), scratchHost('mac')];
  await old.task('Earlier');
  await mac.task('Later');
  mac.put({
    'hosts/old-name.md': old.read('hosts/old-name.md'),
    'tasks/T1/task.sync-conflict-20260101-000000-ABC.md': old.read('tasks/T1/task.md'),
  });
  expect(await doctor(mac, '--fix')).toMatch(/folder \(~\/.ctxstore\) is lost[\s\S]*No problems/);
  await mac.workgraph.refresh();
  expect(Object.values(titlesById(mac)).sort()).toEqual(['Earlier', 'Later']);
});

test('two machines with one host name are told so, and the overwritten task is repaired', async () => {
  const [alpha, beta] = [scratchHost('mac'), scratchHost('mac')];
  await printed(alpha, 'task', 'add', 'On alpha');
  await printed(beta, 'task', 'add', 'On beta');
  new MutagenModel(alpha, beta, 'two-way-resolved').flush();
  expect(await printed(beta, 'status')).toContain('Two machines both use the host name "mac"');
  expect(await doctor(beta, '--fix')).toContain('No problems');
  await beta.workgraph.refresh();
  expect(titlesById(beta)).toEqual({ T1: 'On alpha', T2: 'On beta' });
});

test("a claim that a crash left with no file does not hold up the other host's task", async () => {
  const hosts = twoHosts('two-way-safe');
  await hosts.vps.task('Real');
  hosts.mac.put({ 'hosts/mac.md': '- T1 neverwritten 2030-01-01T00:00:00.000Z\n' });
  await expectNoProblems(hosts);
});

test("Obsidian's links are read in every key, and follow a move", async () => {
  const mac = scratchHost('mac', {
    'decisions/D1-old.md': '# Old\n',
    'decisions/no number.md': '# Named\n',
    'decisions/D2.md': markdown({
      supersedes: ['[[decisions/D1-old|D1]]'],
      refines: ['[[.workgraph/decisions/no number.md|That rule]]'],
      topics: ['[[topics/tls|TLS]]'],
    }),
  });
  await mac.task('One');
  await mac.task('Turn', {}, 'T1');
  await mac.decision('Rule', { from: '[[tasks/T1/1/task|T1.1]]' });
  expect(mac.find('D2')).toMatchObject({ supersedes: ['D1'], refines: ['no-number'], topics: ['tls'] });
  mac.put({ 'hosts/vps.md': '- T1 rivalrival 2020-01-01T00:00:00.000Z\n' });
  await printed(mac, 'status');
  expect(mac.read('decisions/D3-rule.md')).toContain('[[tasks/T2/1/task|T2.1]]');
});

test('`init --mutagen` and `doctor` name what Mutagen will not sync, and git ignores its lock', async () => {
  const mac = scratchProject({ 'decisions/D1.md': '# Inside\n' });
  writeFiles(mac.root, { 'shared.md': '# Outside\n', '.git/HEAD': '', '.gitignore': 'node_modules' });
  symlinkSync('../../shared.md', join(mac.store, 'decisions/D2.md'));
  expect(await printed(mac, 'init', '--mutagen', 'vps:blog')).toMatch(/decisions\/D2.md: Mutagen syncs only/);
  expect(readFileSync(join(mac.root, '.gitignore'), 'utf8')).toBe('node_modules\n/mutagen.yml.lock\n');
  rmSync(join(mac.root, '.gitignore'));
  expect(await doctor(mac)).toMatch(/mutagen.yml.lock: Committed[\s\S]*D2.md: Mutagen syncs only/);
  rmSync(mac.store, { recursive: true });
  symlinkSync(scratchFolder(), mac.store);
  expect(await doctor(mac)).toContain('It is a symbolic link');
});

describe('git worktrees', () => {
  async function repository() {
    const mac = scratchProject();
    const identity = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com'];
    const git = (...args) =>
      execFileSync('git', [...identity, ...args], { cwd: mac.root, env: mac.env, stdio: 'pipe' });
    await printed(mac, 'task', 'add', 'One');
    for (const args of [['init'], ['add', '.'], ['commit', '-m', 'Start']]) git(...args);
    return { mac, git, folder: scratchFolder() };
  }

  test('a write says once that it went to the main checkout', async () => {
    const { mac, git, folder } = await repository();
    git('worktree', 'add', join(folder, 'feature'));
    const agent = open(mac, { cwd: join(folder, 'feature') });
    const save = async (title) => (await agent.call('save_decision', { title, body: 'Why.' })).text;
    expect(await save('First')).toContain(`git -C ${mac.root} add .workgraph`);
    expect(await save('Second')).not.toContain('main checkout');
  });

  test('those of a bare repository are warned that each has its own store', async () => {
    const { mac, git, folder } = await repository();
    git('clone', '--bare', '.', join(folder, '.bare'));
    for (const name of ['a', 'b']) git('-C', join(folder, '.bare'), 'worktree', 'add', join(folder, name));
    const inA = { ...mac, root: join(folder, 'a') };
    for (const text of [await printed(inA, 'task', 'add', 'Two'), await printed(inA, 'status'), await doctor(inA)])
      expect(text).toContain(`${join(folder, 'b')} has a store of its own`);
  });
});

test('an attachment is never more readable than its source, also when it is replaced, moved or restored', async () => {
  const mac = scratchHost();
  const modeOf = (id) => statSync(join(mac.store, `tasks/${id}/files/key.pem`)).mode & 0o777;
  await mac.task('One');
  for (const mode of [0o640, 0o600]) {
    writeFiles(mac.root, { 'key.pem': `mode ${mode}` });
    chmodSync(join(mac.root, 'key.pem'), mode);
    await printed(mac, 'task', 'set', 'T1', '--attach', 'key.pem');
    expect(modeOf('T1') & ~mode).toBe(0);
  }
  mac.put({ 'hosts/vps.md': '- T1 rivalrival 2020-01-01T00:00:00.000Z\n' });
  await printed(mac, 'remove', 'T2');
  await printed(mac, 'restore', 'T2');
  expect(modeOf('T2')).toBe(0o600);
});

test('a list is shielded from Prettier from its first entry that looks like markup', async () => {
  const mac = scratchHost();
  await mac.task('One');
  for (const text of ['plain_name', '__init__', '*.log']) await printed(mac, 'task', 'log', 'T1', text);
  await printed(mac, 'vocab', '__init__', 'constructor');
  expect(mac.read('tasks/T1/log.mac.md')).toMatch(/^- .*\n<!-- prettier-ignore -->\n- .*__init__\n- .*\*\.log\n$/);
  expect(mac.read('vocabulary.mac.md')).toMatch(/^<!-- prettier-ignore -->\n- /);
  await mac.workgraph.refresh();
  expect(mac.workgraph.log(mac.find('T1')).map(({ text }) => text)).toEqual(['plain_name', '__init__', '*.log']);
  expect(mac.workgraph.vocabulary).toEqual([{ term: '__init__', aliases: ['constructor'] }]);
});

test("no write goes to the other host's task in the place of ours, even before its claim has come", async () => {
  const { mac, vps, sync } = twoHosts('two-way-resolved');
  await mac.task('Theirs');
  await vps.task('Ours');
  const { session } = open(vps);
  sync.flush((path) => path.startsWith('tasks/'));
  // As when the sync lands after a call's healing and before its write.
  await session.store.refresh();
  expect(() => getForWrite(session, 'T1')).toThrow('Two hosts issued T1');
});
