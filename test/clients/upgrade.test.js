import { spawnSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { conversation } from '../hooks/conversation.js';
import { ctxstore } from '../support/drive.js';
import { machine } from './machine.js';

const doctor = async (here) => (await ctxstore(here, ['doctor'])).stdout;

/** Claude Code's files as version 0.1 wrote them. */
function firstRelease(command) {
  const hooks = [{ type: 'command', command, timeout: 20 }];
  const events = {
    SessionStart: [{ hooks }],
    SubagentStart: [{ hooks }],
    UserPromptSubmit: [{ hooks }],
    PreToolUse: [{ matcher: '^(Bash|Edit|MultiEdit|Write|NotebookEdit|Read|mcp__ctxstore__.*)$', hooks }],
    PostToolUse: [{ matcher: '^(Bash|Edit|MultiEdit|Write|NotebookEdit|mcp__ctxstore__.*)$', hooks }],
  };
  return {
    '.claude/settings.json': JSON.stringify({ hooks: events }, null, 2),
    '.mcp.json': JSON.stringify({ mcpServers: { ctxstore: { command: 'ctxstore', args: ['mcp'] } } }),
  };
}

test('doctor tells of hooks from the first release, and setup renews them and leaves the server alone', async () => {
  const files = firstRelease('ctxstore hook claude');
  const [here, fresh] = [machine(files), machine()];
  expect(await doctor(here)).toContain('! .claude/settings.json is incomplete or out of date. `ctxstore setup claude`');
  for (const each of [here, fresh]) await each.setup({ client: 'claude' });
  expect(await doctor(here)).not.toContain('out of date');
  expect(JSON.parse(here.files()['.claude/settings.json'])).toEqual(JSON.parse(fresh.files()['.claude/settings.json']));
  expect(here.files()['.mcp.json']).toBe(files['.mcp.json']);
});

test('a command that the person has changed is kept, and used for the new events', async () => {
  const here = machine(firstRelease('/opt/bin/ctxstore hook claude'));
  await here.setup({ client: 'claude' });
  const commands = Object.values(JSON.parse(here.files()['.claude/settings.json']).hooks).map(
    ([group]) => group.hooks[0].command,
  );
  expect(commands).toEqual(Array(7).fill('/opt/bin/ctxstore hook claude'));
});

test('in a git repository, Claude Code also gets the file that it loads in subfolders', async () => {
  const here = machine({ '.git/HEAD': '' });
  expect((await here.setup({ client: 'claude' })).text).not.toContain('subfolder');
  expect(here.files()['.claude/settings.local.json']).toBe(here.files()['.claude/settings.json']);
  rmSync(join(here.root, '.claude/settings.local.json'));
  expect(await doctor(here)).toContain('! .claude/settings.local.json is incomplete');
  await here.setup({ client: 'claude' });
  await here.setup({ remove: true });
  expect(Object.keys(here.files())).toEqual(['.git/HEAD']);
});

test.each(['claude', 'gemini'])(
  'setup and doctor say where %s would run no hooks, and --user mends it',
  async (client) => {
    const here = machine();
    const warning = /Started in a subfolder.*runs no hooks.*--user/;
    expect((await here.setup({ client })).text).toMatch(warning);
    expect(await doctor(here)).toMatch(warning);
    expect((await here.setup({ client, user: true })).text).not.toMatch(warning);
    expect(await doctor(here)).not.toMatch(warning);
  },
);

test('doctor and status say that hooks have not run, until one has', async () => {
  const here = machine();
  await here.setup({ client: 'codex' });
  expect(await doctor(here)).toMatch(/hooks have not run.*approve the ctxstore hooks in \/hooks/);
  expect((await ctxstore(here, ['status'])).stdout).toContain('Hooks have not run here yet in Codex');
  await conversation(here, 'codex').start();
  expect((await doctor(here)) + (await ctxstore(here, ['status'])).stdout).not.toMatch(/have not run/);
});

test('without ctxstore, each hook exits 0 in silence, and the block says where the decisions are', async () => {
  const here = machine();
  await here.setup({ client: ['claude', 'codex', 'gemini'] });
  rmSync(join(here.env.PATH, 'ctxstore'));
  const files = here.files();
  for (const path of ['.claude/settings.json', '.codex/hooks.json', '.gemini/settings.json']) {
    const { command } = JSON.parse(files[path]).hooks.SessionStart[0].hooks[0];
    const result = spawnSync('/bin/sh', ['-c', command], { env: here.env, encoding: 'utf8' });
    expect(result).toMatchObject({ status: 0, stdout: '', stderr: '' });
  }
  expect(files['CLAUDE.md']).toMatch(/Read \.workgraph\/decisions\/\. To install/);
});
