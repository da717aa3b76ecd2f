import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { buildProgram } from '../../src/cli/program.ts';
import { coloured } from '../../src/cli/terminal.ts';
import { ALL_OPERATIONS } from '../../src/toolsets/registry.ts';
import { cli, ctxstore } from '../support/drive.js';
import { fixtureProject } from '../support/fixtures.js';
import { markdown, scratchFolder, scratchProject } from '../support/scratch.js';

test('task list draws a tree, without colour when it is piped', async () => {
  const project = fixtureProject('example');
  await ctxstore(project, ['task', 'add', 'Deeper', '--parent', 't3.2']);
  expect(
    (await ctxstore(project, ['task', 'list', '--status', 'open'])).stdout,
  ).toBe(`[T3] Move the blog behind the proxy (active)
├─ [T3.2] Write the blog's server block (active)
│  └─ [T3.2.1] Deeper (todo)
├─ [T3.3] DNS를 프록시로 돌린다 (todo; waits for T3.2)
└─ [T3.4] Close the old port (todo; waits for T3.3)
[T4] Try a restore from last night's backup (blocked)
`);
});

test('a terminal gets colour, unless NO_COLOR is set', () => {
  const line = '└─ [T1] Done (done)';
  expect(coloured(line, { isTTY: true }, {})).toContain('\u001B[36m[T1]');
  expect(coloured(line, { isTTY: true }, { NO_COLOR: '1' })).toBe(line);
});

test('flags take lists, repeated phrases and standard input, and --json works on either side of the command', async () => {
  const project = scratchProject();
  const flags = ['--when', 'first, then', '--when', '둘째', '--paths', 'a/**,{b,c}/*', '--body', '-', '--json'];
  const added = await ctxstore(project, ['decision', 'add', 'A', 'rule', ...flags], { input: 'From a pipe\n' });
  expect(JSON.parse(added.stdout).record).toEqual({ id: 'D1', kind: 'decision', title: 'A rule', status: 'active' });
  const [shown] = JSON.parse((await ctxstore(project, ['--json', 'show', 'd1'])).stdout).records;
  expect(shown.keys).toEqual({ when: ['first, then', '둘째'], paths: ['a/**', '{b,c}/*'] });
  expect(shown.text).toContain('From a pipe');
  await ctxstore(project, ['decision', 'set', 'D1', '--paths', '']);
  expect(project.read('decisions/D1-a-rule.md')).not.toContain('paths');
});

test.each([
  [['tsak', 'list'], 2, 'Did you mean task?'],
  [['task', 'set', 'T1', '--status', 'nope'], 2, 'use one of todo, active'],
  [['task', 'show', 'T1'], 2, 'Did you mean `ctxstore show`?'],
  [['done', 'T1'], 2, 'Did you mean `ctxstore task done`?'],
  [['decision', 'frob'], 2, 'Use one of list, add, set, move.'],
  [['task', 'log', 'T1', 'ran', 'nginx', '-V'], 2, 'put -- before the text'],
  [['task', 'log', 'T1', 'ran', 'df', '-h'], 2, 'put -- before the text'],
  [['topic', 'list'], 2, 'search --kind topic'],
  [['vocab', 'add', 'cert', '인증서'], 2, 'no subcommand "add"'],
  [['task', 'done'], 2, "argument 'id'"],
  [['mcp', '--toolsets', 'nope'], 2, 'thinking, diagnosis, team'],
  [['task', 'done', 'T3'], 1, '[T3.4]'],
  [['show', 'T33'], 1, 'The nearest is T3'],
])('%j exits with %i and says why', async (args, status, said) => {
  const project = fixtureProject('example');
  expect(await ctxstore(project, args)).toEqual({ status, stdout: '', stderr: expect.stringContaining(said) });
  expect(JSON.parse((await ctxstore(project, [...args, '--json'])).stdout).error).toMatchObject({
    code: expect.any(String),
    next: expect.any(String),
  });
});

test('--no-always turns always off, and leaving both flags out keeps it', async () => {
  const project = scratchProject({ 'decisions/D1.md': markdown({ title: 'Rule', always: true }) });
  await ctxstore(project, ['decision', 'set', 'D1', '--when', 'deploying']);
  expect(project.read('decisions/D1.md')).toContain('always');
  await ctxstore(project, ['decision', 'set', 'D1', '--no-always']);
  expect(project.read('decisions/D1.md')).not.toContain('always');
  await ctxstore(project, ['decision', 'set', 'D1', '--when', 'releasing']);
  expect(project.read('decisions/D1.md')).not.toContain('always');
});

test('what a command left out is pointed to by commands, not by tools', () => {
  const long = 'Check the upstream before every reload. '.repeat(900);
  const many = Array.from({ length: 200 }, (_, at) => [
    [`tasks/T${at + 2}/task.md`, '# Open'],
    [`decisions/D${at + 1}.md`, markdown({ title: 'Rule', always: true }, long.slice(0, 400))],
  ]);
  const project = scratchProject({ ...Object.fromEntries(many.flat()), 'tasks/T1/task.md': `# One\n## Goal\n${long}` });
  const text = [['task', 'set', 'T1', '--activate', '--topics', 'new'], ['status']]
    .map((args) => cli(project, args).stdout)
    .join('');
  expect(text).toContain('`ctxstore task list --status open`');
  expect(text).toContain('`ctxstore show T1` gives the rest');
  expect(text).not.toMatch(/[a-z]_[a-z]+ /);
});

test("every example in the help uses its command's own flags", () => {
  const program = buildProgram();
  for (const { name, examples } of ALL_OPERATIONS.flatMap((operation) => operation.commands)) {
    const command = name
      .split(' ')
      .reduce((parent, word) => parent.commands.find((each) => each.name() === word), program);
    const flags = [...command.options, ...program.options].map((option) => option.long);
    expect(examples.length).toBeGreaterThan(0);
    for (const example of examples) {
      expect(example.startsWith(name), example).toBe(true);
      expect(flags, example).toEqual(expect.arrayContaining(example.replace(/"[^"]*"/g, '').match(/--[a-z-]+/g) ?? []));
    }
  }
});

test('the store is found by flag, then CTXSTORE_ROOT, then CLAUDE_PROJECT_DIR, then upward', async () => {
  const [flag, variable, claude, above] = [scratchProject(), scratchProject(), scratchProject(), scratchProject()];
  const cwd = join(above.root, 'deep/below');
  mkdirSync(cwd, { recursive: true });
  const rootOf = (args, env) => JSON.parse(cli(above, ['status', '--json', ...args], { cwd, env }).stdout).root;
  const env = { CTXSTORE_ROOT: variable.root, CLAUDE_PROJECT_DIR: claude.root };
  expect([
    rootOf(['--root', flag.root], env),
    rootOf([], env),
    rootOf([], { CLAUDE_PROJECT_DIR: claude.root }),
    rootOf([], {}),
  ]).toEqual([flag, variable, claude, above].map((each) => each.root));
  expect(await ctxstore(above, ['status', '--root', cwd])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('ctxstore init'),
  });
});

test('doctor passes the example and the ops store, and takes a linked source as present', async () => {
  const project = fixtureProject('example');
  const elsewhere = join(scratchFolder(), 'real.md');
  project.write({ 'tasks/T9/task.md': markdown({ title: 'Linked', sources: ['AGENTS.md', 'deploy/**/*.conf'] }) });
  symlinkSync(elsewhere, join(project.root, 'AGENTS.md'));
  expect((await ctxstore(project, ['doctor'])).stdout).toContain('Missing source AGENTS.md');
  writeFileSync(elsewhere, 'Rules\n');
  for (const each of [project, fixtureProject('ops')]) {
    expect(await ctxstore(each, ['doctor'])).toMatchObject({
      status: 0,
      stdout: expect.stringContaining('No problems.'),
    });
  }
});

test("a misplaced record or a merge tool's copy is reported, and not served", async () => {
  const misplaced = ['D7.md', 'decision/D8.md', 'decisions/D3.txt', 'decisions/D5.md.txt', 'tasks/T2/task.markdown'];
  const harmless = ['README.md', 'archive/D9.md', 'decisions/README.md', 'decisions/plan.png'];
  const files = [...misplaced, ...harmless, 'decisions/D1_BASE_1234.md'];
  const project = scratchProject(Object.fromEntries(files.map((key) => [key, '# Rule'])));
  const { records, problems } = JSON.parse((await ctxstore(project, ['doctor', '--json'])).stdout);
  expect(records).toEqual({ task: 0, decision: 0, topic: 0 });
  expect(Object.fromEntries(problems.map(({ key, code }) => [key, code]))).toEqual({
    ...Object.fromEntries(misplaced.map((key) => [key, 'stray'])),
    'decisions/D1_BASE_1234.md': 'conflict-copy',
  });
});

test("a footnote is no link, and a link to a topic's alias is told its name", async () => {
  const project = scratchProject({
    'topics/tls.md': markdown({ aliases: ['인증서'] }),
    'tasks/T1/task.md': '# Renew\n\nSee [[인증서]][^1], and call hooks[0](now).\n\n[^1]: The note',
  });
  const { problems } = JSON.parse((await ctxstore(project, ['doctor', '--json'])).stdout);
  expect(problems.map(({ message }) => message)).toEqual([expect.stringContaining('Write [[tls|인증서]].')]);
});

test('a root that does not exist, and an attachment that is not text, are named as such', async () => {
  const project = scratchProject({
    'tasks/T1/task.md': '# Plan',
    'tasks/T1/files/a.png': Buffer.from([0x89, 0, 0xff]),
  });
  expect((await ctxstore(project, ['--root', 'nowhere', 'status'])).stderr).toMatch(/^There is no folder .*nowhere\./);
  expect((await ctxstore(project, ['show', 'T1', '--file', 'a.png'])).stderr).toMatch(
    /^a\.png is not text\. Open it at .*files\/a\.png/,
  );
});

test('doctor finds what hand edits can get wrong between files', async () => {
  const project = scratchProject({
    'config.yaml': 'targets: [vps]\n',
    'tasks/T1/task.md': markdown({ depends_on: ['T2'] }),
    'tasks/T2/task.md': markdown({ depends_on: ['T1'] }),
    'tasks/T3/task.md': markdown({ status: 'done' }, 'See [[D9]].'),
    'tasks/T3/1/task.md': '# Open turn',
    'decisions/D1.md': markdown({ hosts: ['vsp', 'vps'], enforce: 'deny' }),
  });
  const { status, stdout } = await ctxstore(project, ['doctor', '--json']);
  expect(status).toBe(1);
  expect(JSON.parse(stdout).problems.map(({ key, code }) => `${key} ${code}`)).toEqual([
    'decisions/D1.md idle-guard',
    'decisions/D1.md unknown-host',
    'tasks/T1/task.md cycle',
    'tasks/T2/task.md cycle',
    'tasks/T3/task.md dead-link',
    'tasks/T3/task.md open-turns',
  ]);
});

test('help takes a command of two words', async () => {
  expect((await ctxstore(scratchProject(), ['help', 'task', 'add'])).stdout).toMatch(/^Usage: ctxstore task add /);
});
