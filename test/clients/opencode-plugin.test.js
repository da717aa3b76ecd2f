import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { markdown } from '../support/scratch.js';
import { machine } from './machine.js';

const sessionID = 'ses_1';

afterEach(() => vi.unstubAllEnvs());

/** Loads the file that setup installed, and calls it as opencode does. It runs the built command. */
async function loadPlugin() {
  const here = machine();
  here.write({
    'config.yaml': 'budgets: {index: 0}\n',
    'decisions/D1.md': markdown({ title: 'Test first', keywords: ['nginx'] }, 'Check the syntax.'),
    'decisions/D2.md': markdown({ title: 'Answer in Korean', always: true }),
    'decisions/D3.md': markdown({ title: 'Keep a copy', paths: ['sites/**'] }),
    'decisions/D4.md': markdown({ title: 'Never reboot', commands: ['reboot'], enforce: 'deny' }),
  });
  await here.setup({ client: 'opencode' });
  for (const name of ['CTXSTORE_HOME', 'CTXSTORE_ROOT', 'CLAUDE_PROJECT_DIR', 'XDG_CONFIG_HOME']) vi.stubEnv(name, '');
  for (const [name, value] of Object.entries(here.env)) vi.stubEnv(name, value);
  const exported = Object.values(await import(join(here.root, '.opencode/plugins/ctxstore.js')));
  expect(exported).toHaveLength(1);
  const hooks = await exported[0]({ directory: here.root, worktree: here.root });
  return {
    here,
    hooks,
    async system(input = { sessionID }) {
      const output = { system: ['Base.'] };
      await hooks['experimental.chat.system.transform'](input, output);
      return output.system.slice(1);
    },
    async prompt(text) {
      const output = { message: { id: 'msg_1' }, parts: [{ id: 'prt_1', type: 'text', text }] };
      await hooks['chat.message']({ sessionID }, output);
      return output.parts.slice(1);
    },
    async tool(tool, args, output) {
      await hooks['tool.execute.before']({ sessionID, tool, callID: 'c' }, { args });
      if (output) await hooks['tool.execute.after']({ sessionID, tool, callID: 'c', args }, output);
      return output;
    },
  };
}

test('the briefing stays the same until a compaction, and a prompt gains a part once', async () => {
  const { here, hooks, system, prompt } = await loadPlugin();
  const text = expect.stringContaining('[D1] Test first');
  const part = { id: 'prt_1c', sessionID, messageID: 'msg_1', type: 'text', text, synthetic: true };
  expect(await prompt('reload nginx')).toEqual([part]);
  const briefing = await system();
  expect(briefing).toEqual([expect.stringContaining('[D2] Answer in Korean')]);
  here.write({ 'tasks/T1/task.md': '# New work\n' });
  expect([await system(), await system({}), await prompt('reload nginx')]).toEqual([briefing, [], []]);
  await hooks.event({ event: { type: 'session.idle', properties: { sessionID } } });
  await hooks['experimental.session.compacting']({ sessionID }, { context: [] });
  expect([await system(), await prompt('reload nginx')]).toEqual([[expect.stringContaining('[T1]')], [part]]);
});

test("a decision follows the tool's output, and a guard fails the call", async () => {
  const { tool } = await loadPlugin();
  expect((await tool('write', { filePath: 'sites/a' }, { output: 'Done.' })).output).toMatch(
    /^Done\.\n\n[\s\S]*\[D3\]/,
  );
  await expect(tool('bash', { command: 'sudo reboot' })).rejects.toThrow('[D4] Never reboot');
});

test("what was due to a call that failed comes with the next result, also an MCP tool's", async () => {
  const { tool, prompt } = await loadPlugin();
  await prompt('hello');
  await tool('edit', { filePath: 'sites/a' });
  const answer = { type: 'text', text: '[D1] Test first\nCheck the syntax.' };
  const { content } = await tool('ctxstore_get_context', { query: 'nginx' }, { content: [answer] });
  expect(content).toEqual([answer, { type: 'text', text: expect.stringContaining('[D3]') }]);
  expect(await prompt('reload nginx')).toEqual([]);
});

test('without the command, nothing fails and nothing is added', async () => {
  const { here, system, prompt, tool } = await loadPlugin();
  rmSync(join(here.env.PATH, 'ctxstore'));
  const results = [await system(), await prompt('nginx'), await tool('bash', { command: 'reboot' }, { output: 'ok' })];
  expect(results).toEqual([[], [], { output: 'ok' }]);
});
