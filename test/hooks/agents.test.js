import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { open } from '../support/drive.js';
import { markdown, scratchProject } from '../support/scratch.js';
import { CALLS, conversation } from './conversation.js';

const STORE = {
  'config.yaml': 'budgets: {index: 0}\n',
  'decisions/D1.md': markdown({ title: 'Be brief about nginx', always: true }),
  'decisions/D2.md': markdown({ title: 'Test first', keywords: ['nginx'] }, 'Check the syntax.'),
  'decisions/D3.md': markdown({ title: 'Use ufw', keywords: ['firewall'] }),
  'decisions/D4.md': markdown({ title: 'Mind the kernel', commands: ['uname'] }),
  'decisions/D5.md': markdown({ title: 'Think first', commands: ['reboot'], enforce: 'read-first' }),
  'tasks/T1/task.md': '# Paint the fence\n',
};

async function inTurn(client) {
  const project = scratchProject(STORE);
  const chat = conversation(project, client);
  const ids = [(await chat.start()).ids, (await chat.prompt('reload nginx')).ids, (await chat.shell('uname')).ids];
  expect(ids).toEqual([['D1', 'T1'], ['D2'], ['D4']]);
  return { project, chat };
}

describe.each(Object.keys(CALLS))('in %s', (client) => {
  test("a compaction in mid-turn brings the prompt's decisions with the briefing, and a later one does not", async () => {
    const { chat } = await inTurn(client);
    const compact = async () => {
      if (client !== 'gemini') return (await chat.start('compact')).ids;
      await chat.send('PreCompress', { trigger: 'manual' });
      return (await chat.shell('ls')).ids;
    };
    expect(await compact()).toEqual(['D2', 'D1', 'T1']);
    await chat.answer('Done.');
    expect(await compact()).toEqual(['D1', 'T1']);
  });

  test('a resume repeats only what the client has dropped', async () => {
    const { chat } = await inTurn(client);
    await chat.answer('Done.');
    expect((await chat.start('resume')).ids).toEqual(['gemini', 'opencode'].includes(client) ? ['D1', 'T1'] : []);
    expect([(await chat.prompt('reload nginx')).stdout, (await chat.shell('uname')).stdout]).toEqual(['', '']);
  });

  test('a call through the lean tools is known as the call that it stands for', async () => {
    const { project, chat } = await inTurn(client);
    await chat.tool(CALLS[client].own('write_workgraph', { tool: 'update_task', args: { id: 'T1', activate: true } }));
    await chat.answer('Done.');
    expect((await chat.start('compact')).text).toContain('Current task:\n[T1]');
    expect((await conversation(project, client, { session_id: 's2' }).start()).text).toContain('No current task');
  });
});

describe('a subagent', () => {
  test.each([
    ['claude', 'Agent', { prompt: 'open the firewall' }, ['D1', 'T1', 'D3'], ['D4']],
    [
      'codex',
      'collaborationspawn_agent',
      { task_name: 't', message: 'open the firewall', fork_turns: 'none' },
      ['D1', 'T1', 'D3'],
      ['D4'],
    ],
    ['codex', 'collaborationspawn_agent', { task_name: 't', message: 'open the firewall' }, ['D3'], []],
  ])(
    "of %s, started by %s %j, gets its task's decisions and what it lacks",
    async (client, tool, input, atStart, later) => {
      const { project, chat } = await inTurn(client);
      expect((await chat.tool([tool, input])).stdout).toBe('');
      const subagent = conversation(project, client, { agent_id: 'a1' });
      expect([(await subagent.send('SubagentStart')).ids, (await subagent.shell('uname')).ids]).toEqual([
        atStart,
        later,
      ]);
      expect((await conversation(project, client, { agent_id: 'a2' }).send('SubagentStart')).ids).toEqual(['D1', 'T1']);
      expect((await chat.prompt('open the firewall')).ids).toEqual(['D3']);
    },
  );

  test('of Gemini CLI is briefed in its task, and has its own memory until it returns', async () => {
    const { chat } = await inTurn('gemini');
    const call = { tool_name: 'invoke_agent', tool_input: { agent_name: 'generalist', prompt: 'open the firewall' } };
    const { json, ids } = await chat.send('BeforeTool', call);
    const prompt = expect.stringMatching(/^open the firewall\n\n<hook_context>/);
    expect([json.hookSpecificOutput.tool_input, ids]).toEqual([
      { agent_name: 'generalist', prompt },
      ['D1', 'T1', 'D3'],
    ]);
    expect([(await chat.shell('uname')).ids, (await chat.shell('reboot')).isRefused]).toEqual([['D4'], true]);
    expect((await chat.send('AfterTool', call)).stdout).toBe('');
    expect([(await chat.shell('uname')).ids, (await chat.shell('reboot')).isRefused]).toEqual([[], true]);
  });
});

test.each([
  ['claude', { seconds_since_last_response: 0 }, []],
  ['claude', { seconds_since_last_response: 600 }, ['D1', 'T1', 'D2']],
  ['opencode', { forked_from: 's1' }, ['D1', 'T1']],
])('a fork in %s with %j is told only what its source may lack', async (client, fields, ids) => {
  const { project, chat } = await inTurn(client);
  await chat.answer('Done.');
  const fork = conversation(project, client, { session_id: 's2' });
  const start = await fork.send('SessionStart', { source: 'fork', ...fields });
  expect([...start.ids, ...(await fork.prompt('reload nginx')).ids]).toEqual(ids);
});

describe('Gemini CLI', () => {
  test('gets the briefing after /clear with the next prompt', async () => {
    const { chat } = await inTurn('gemini');
    expect([(await chat.start('clear')).stdout, (await chat.prompt('reload nginx')).ids]).toEqual([
      '',
      ['D1', 'T1', 'D2'],
    ]);
  });

  test('puts the briefing before a prompt with -p: it is not matched, and a resume drops the whole message', async () => {
    const chat = conversation(scratchProject(STORE), 'gemini');
    const briefing = `<hook_context>${(await chat.start()).text}</hook_context>\n\n`;
    expect((await chat.prompt(`${briefing}open the firewall`)).ids).toEqual(['D3']);
    await chat.answer('Done.');
    await chat.start('resume');
    expect((await chat.prompt(`${briefing}open the firewall`)).ids).toEqual(['D3']);
  });
});

test.each([{ decisions: [7] }, { tasks: [{}] }, { owed: 'D1' }, { turn: [null] }, { activated: 3 }, { alwaysOn: {} }])(
  'a memory with %j is begun again',
  async (damage) => {
    const { project, chat } = await inTurn('claude');
    const folder = join(project.home, '.ctxstore/conversations');
    const path = join(folder, readdirSync(folder)[0]);
    writeFileSync(path, JSON.stringify({ ...JSON.parse(readFileSync(path, 'utf8')), ...damage }));
    expect([(await chat.shell('reboot')).isRefused, (await chat.shell('uname')).ids]).toEqual([true, ['D4']]);
  },
);

test("the server's briefing says so until a hook of its own client has run", async () => {
  const project = scratchProject(STORE);
  const isWarned = async (clientName) => {
    const server = open(project);
    server.session.clientName = clientName;
    return /^Hooks have not run.*get_context/m.test((await server.call('check_workgraph_updates')).text);
  };
  expect([await isWarned('codex-mcp-client'), await isWarned('other')]).toEqual([true, true]);
  await conversation(project, 'claude').start();
  expect([await isWarned('codex-mcp-client'), await isWarned('claude-code')]).toEqual([true, false]);
});
