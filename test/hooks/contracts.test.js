import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { describe, expect, test } from 'vitest';
import { answerHook } from '../../src/hooks/run.ts';
import { BIN, cli } from '../support/drive.js';
import { markdown, scratchFolder, scratchProject, writeFiles } from '../support/scratch.js';
import { CALLS, conversation, readOutput } from './conversation.js';

const CLIENTS = Object.keys(CALLS);
const STORE = {
  'decisions/D1.md': markdown({ title: 'Test first', keywords: ['nginx'], paths: ['sites/**'] }, 'Run `nginx -t`.'),
  'decisions/D2.md': markdown({ title: 'Never reboot', commands: ['reboot'], enforce: 'deny' }, 'Ask first.'),
  'decisions/D3.md': markdown({ title: 'Answer in Korean', always: true }, '한국어로 답한다.'),
};
const context = (hookEventName, holding) => ({
  hookSpecificOutput: { hookEventName, additionalContext: expect.stringContaining(holding) },
});
const eventText = (project, fields) => JSON.stringify({ session_id: 's1', cwd: project.root, ...fields });
const PROMPT = { hook_event_name: 'UserPromptSubmit', prompt: 'reload nginx' };

describe.each(CLIENTS)('the output for %s', (client) => {
  const isGemini = client === 'gemini';
  const talk = () => conversation(scratchProject(STORE), client);

  test('at the start is the briefing', async () => {
    expect((await talk().start()).json).toEqual(context('SessionStart', '[D3] Answer in Korean\n한국어로 답한다.'));
  });

  test('at a prompt is the decision, or nothing', async () => {
    const name = isGemini ? 'BeforeAgent' : 'UserPromptSubmit';
    expect((await talk().prompt('reload nginx')).json).toEqual(context(name, '[D1] Test first\nRun `nginx -t`.'));
    expect((await talk().prompt('what should I eat today')).stdout).toBe('');
  });

  test('at an edit or a command on the same file is the decision', async () => {
    const expected = context(isGemini ? 'AfterTool' : 'PreToolUse', '[D1] Test first');
    expect((await talk().edit('sites/a.conf')).json).toEqual(expected);
    expect((await talk().shell('cat sites/a.conf')).json).toEqual(expected);
    expect((await talk().edit('docs/a.md')).stdout).toBe('');
  });

  test('at a guarded command is a refusal', async () => {
    const reason = expect.stringMatching(/\[D2\] Never reboot.*\nAsk first\./);
    const specific = { hookEventName: 'PreToolUse', permissionDecision: 'deny', permissionDecisionReason: reason };
    const expected = isGemini ? { decision: 'deny', reason } : { hookSpecificOutput: specific };
    expect((await talk().shell('ssh vps "sudo reboot"')).json).toEqual(expected);
  });

  test.each([
    ['the usual budgets', {}, 'Keep the rule in mind. '.repeat(20)],
    ['huge budgets and text that grows when escaped', { briefing: 90_000, context: 90_000 }, '"<\\>" '.repeat(60)],
    ['huge budgets and Korean', { briefing: 90_000, context: 90_000 }, '규칙을 지킨다. '.repeat(40)],
  ])('stays under 8,000 bytes and states the omissions, with %s', async (_name, budgets, body) => {
    const decisions = Array.from({ length: 300 }, (_, index) => [
      `decisions/D${index + 1}.md`,
      markdown({ title: `Rule number ${index + 1}`, always: true, paths: ['sites/**'] }, body),
    ]);
    const project = scratchProject({ ...Object.fromEntries(decisions), 'config.yaml': JSON.stringify({ budgets }) });
    const chat = conversation(project, client);
    for (const { stdout, text: said, ids } of [await chat.start(), await chat.edit('sites/a')]) {
      expect(Buffer.byteLength(isGemini ? stdout.replace(/[<>]/g, '&lt;') : stdout)).toBeLessThan(8000);
      expect(ids.length).toBeGreaterThan(0);
      expect(said).toMatch(/2\d\d more left out/);
    }
  });
});

describe('tool input', () => {
  test.each([
    ['claude', 'NotebookEdit', { notebook_path: 'sites/a.ipynb' }],
    ['claude', 'Read', { file_path: 'sites/a.conf' }],
    ['codex', 'apply_patch', { command: '*** Begin Patch\n*** Update File: a\n*** Move to: sites/a\n*** End Patch' }],
    ['codex', 'Bash', { command: ['bash', '-lc', "rm 'sites/a b'"] }],
    ['gemini', 'write_file', { file_path: 'sites/a.conf' }],
    ['gemini', 'run_shell_command', { command: 'rm a.conf', dir_path: 'sites' }],
    ['opencode', 'write', { path: 'sites/a.conf' }],
    ['opencode', 'apply_patch', { patchText: '*** Begin Patch\r\n*** Delete File: sites/a\r\n*** End Patch' }],
    ['opencode', 'bash', { command: 'rm a.conf', workdir: 'sites' }],
  ])('is read from %s %s', async (client, name, input) => {
    expect((await conversation(scratchProject(STORE), client).tool([name, input])).ids).toEqual(['D1']);
  });

  test('is relative to a working folder below the root', async () => {
    const project = scratchProject(STORE);
    writeFiles(project.root, { 'sites/a.conf': '' });
    const chat = conversation(project, 'codex', { cwd: join(project.root, 'sites') });
    expect((await chat.edit('a.conf')).ids).toEqual(['D1']);
  });
});

describe('the command', () => {
  test('answers on standard output', () => {
    const project = scratchProject(STORE);
    const { status, stdout, stderr } = cli(project, ['hook', 'claude'], { input: eventText(project, PROMPT) });
    expect([status, readOutput(stdout).ids, stderr]).toEqual([0, ['D1'], '']);
  });

  test.each([
    '',
    'not json',
    'null',
    '[]',
    '{"hook_event_name":"Stop"}',
    '{"hook_event_name":"SessionEnd"}',
    '{"hook_event_name":"PreToolUse","tool_name":"constructor","tool_input":7}',
    '{"hook_event_name":"UserPromptSubmit","prompt":{},"cwd":3,"session_id":[]}',
  ])('exits 0 in silence on the input %j', (input) => {
    expect(cli(scratchProject(STORE), ['hook', 'codex'], { input })).toEqual({ status: 0, stdout: '', stderr: '' });
  });

  test('exits 0 for a client that it does not know, and says so aside', () => {
    const result = cli(scratchProject(STORE), ['hook', 'cursor'], { input: '{}' });
    expect(result).toEqual({ status: 0, stdout: '', stderr: expect.stringContaining('"cursor" is not one of') });
  });

  test('says nothing and makes nothing where there is no store', () => {
    const [root, home] = [scratchFolder(), scratchFolder()];
    const input = eventText({ root }, { hook_event_name: 'SessionStart' });
    expect(cli({ root, env: { HOME: home } }, ['hook', 'claude'], { input })).toMatchObject({ status: 0, stdout: '' });
    expect([readdirSync(root), readdirSync(home)]).toEqual([[], []]);
  });

  test('reads a large event, and exits 0 when the client has stopped listening', async () => {
    const project = scratchProject(STORE);
    const write = { tool_name: 'Write', tool_input: { content: '한'.repeat(500_000), file_path: 'sites/a' } };
    const input = eventText(project, { hook_event_name: 'PreToolUse', ...write });
    const child = spawn(process.execPath, [BIN, 'hook', 'claude'], { env: project.env, cwd: project.root });
    child.stdout.destroy();
    child.stdin.end(input);
    expect((await once(child, 'close'))[0]).toBe(0);
    expect(readOutput(cli(project, ['hook', 'claude'], { input }).stdout).ids).toEqual(['D1']);
  });

  test('gives a decision to only one of several hooks that run at once', async () => {
    const project = scratchProject(STORE);
    const run = async () => {
      const child = spawn(process.execPath, [BIN, 'hook', 'claude'], { env: project.env, cwd: project.root });
      child.stdin.end(eventText(project, PROMPT));
      const [stdout] = await Promise.all([text(child.stdout), once(child, 'close')]);
      return readOutput(stdout).ids;
    };
    expect((await Promise.all([run(), run(), run(), run()])).flat()).toEqual(['D1']);
  });
});

describe("a conversation's memory", () => {
  const folderOf = (project) => join(project.home, '.ctxstore', 'conversations');

  test('is not changed by output that could not be printed', async () => {
    const project = scratchProject(STORE);
    const print = () => Promise.reject(new Error('closed'));
    const request = { client: 'claude', input: eventText(project, PROMPT), cwd: project.root, env: project.env, print };
    await expect(answerHook(request)).rejects.toThrow('closed');
    expect((await conversation(project).prompt('reload nginx')).ids).toEqual(['D1']);
  });

  test.each(['../../outside', 'a'.repeat(5000), '세션/\0'])('stays in its folder whatever the id (%#)', async (id) => {
    const project = scratchProject(STORE);
    const chat = conversation(project, 'claude', { session_id: id });
    expect([(await chat.prompt('nginx')).ids, (await chat.prompt('nginx')).ids]).toEqual([['D1'], []]);
    expect(readdirSync(folderOf(project))).toEqual([expect.stringMatching(/^claude-\w+\.json$/)]);
  });

  test('is begun again when damaged, and a lock that was left behind is taken over', async () => {
    const project = scratchProject(STORE);
    await conversation(project).prompt('nginx');
    const path = join(folderOf(project), readdirSync(folderOf(project))[0]);
    writeFileSync(path, '{"decisions": [nu');
    writeFileSync(`${path}.lock`, '');
    utimesSync(`${path}.lock`, 1, 1);
    expect((await conversation(project).prompt('nginx')).ids).toEqual(['D1']);
  });

  test('is removed after a month of silence', async () => {
    const project = scratchProject(STORE);
    await conversation(project, 'codex').start();
    await conversation(project, 'gemini').start();
    utimesSync(join(folderOf(project), readdirSync(folderOf(project)).sort()[0]), 1, 1);
    await conversation(project, 'claude').start();
    expect(readdirSync(folderOf(project)).map((name) => name.split('-')[0])).toEqual(['claude', 'gemini']);
  });

  test('is never kept in the store', async () => {
    const project = scratchProject(STORE);
    const listing = () => readdirSync(project.store, { recursive: true }).sort();
    const before = listing();
    const chat = conversation(project);
    await chat.start();
    await chat.prompt('nginx');
    await chat.edit('sites/a');
    expect(listing()).toEqual(before);
  });
});
