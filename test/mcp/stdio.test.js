import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { expect, onTestFinished, test } from 'vitest';
import { BIN, cli, connect } from '../support/drive.js';
import { fixtureProject } from '../support/fixtures.js';
import { scratchFolder, scratchProject } from '../support/scratch.js';

const CORE_TOOLS = [
  'check_workgraph_updates',
  'get_context',
  'search_workgraph',
  'read_records',
  'create_tasks',
  'update_task',
  'save_decision',
  'save_topic',
  'add_synonyms',
  'remove_record',
  'import_folder',
  'tidy',
];

const toolsOf = async (project, options) => (await (await connect(project, options)).client.listTools()).tools;

function expectPlain(schema) {
  expect(['type', 'description', 'enum', 'items', 'properties', 'required']).toEqual(
    expect.arrayContaining(Object.keys(schema)),
  );
  expect(['object', 'array', 'string', 'boolean', 'integer', 'number']).toContain(schema.type);
  for (const part of [schema.items ?? [], Object.values(schema.properties ?? {})].flat()) expectPlain(part);
}

test('every tool has a plain schema, a short name and explicit hints, as all four clients need', async () => {
  const tools = await toolsOf(scratchProject(), { args: ['--toolsets', 'thinking,diagnosis,team'] });
  expect(tools.map((tool) => tool.name)).toEqual([...CORE_TOOLS, 'think', 'triage', 'investigate', 'report']);
  for (const { name, description, inputSchema, outputSchema, annotations } of tools) {
    expect(name).toMatch(/^[a-z0-9_]{1,40}$/);
    expect(description.length).toBeLessThan(2000);
    expect(Buffer.byteLength(JSON.stringify(inputSchema))).toBeLessThan(5000);
    expect(inputSchema.type).toBe('object');
    expectPlain(inputSchema);
    expect(outputSchema).toBeUndefined();
    const readOnlyHint = CORE_TOOLS.slice(0, 4).includes(name);
    expect(annotations).toEqual({ readOnlyHint, destructiveHint: name === 'remove_record', openWorldHint: false });
  }
});

test('a toolset is off until the config names it', async () => {
  const project = scratchProject();
  const agent = await connect(project);
  expect((await agent.client.listTools()).tools.map((tool) => tool.name)).toEqual(CORE_TOOLS);
  expect(await agent.call('think')).toMatchObject({ isError: true, text: expect.stringContaining('which is off') });
  project.write({ 'config.yaml': 'toolsets: thinking\n' });
  expect((await toolsOf(project)).map((tool) => tool.name)).toEqual([...CORE_TOOLS, 'think']);
});

test.each([
  ['nginx', 'D41'],
  ['tls', 'D75'],
  ['방화벽을 열어줘', 'D89'],
])('"%s" brings %s from the ops store', async (query, id) => {
  expect((await (await connect(fixtureProject('ops'))).call('get_context', { query })).ids).toContain(id);
});

test.each([undefined, { mode: 'auto' }])(
  "the SDK's second generation of client works, negotiating %j",
  async (versionNegotiation) => {
    const { root, env } = fixtureProject('example');
    const client = new Client({ name: 'test', version: '1' }, { versionNegotiation });
    await client.connect(new StdioClientTransport({ command: process.execPath, args: [BIN, 'mcp'], cwd: root, env }));
    onTestFinished(() => client.close());
    const result = await client.callTool({ name: 'get_context', arguments: { query: 'renew the tls cert' } });
    const { _meta, ...answer } = result;
    expect(answer).toEqual({ content: [{ type: 'text', text: expect.stringMatching(/^\[D2\] /m) }] });
    expect(client.getNegotiatedProtocolVersion()).toBe(versionNegotiation ? '2026-07-28' : '2025-11-25');
  },
);

test('with no store it connects, says how to make one, creates nothing, and notices when one is made', async () => {
  const [root, home] = [scratchFolder(), scratchFolder()];
  const project = { root, env: { PATH: process.env.PATH, HOME: home } };
  const { client, call } = await connect(project);
  await client.listTools();
  for (const [tool, input] of [
    ['check_workgraph_updates'],
    ['get_context', { query: 'x' }],
    ['create_tasks', { tasks: ['a'] }],
  ]) {
    expect(await call(tool, input)).toMatchObject({ isError: true, text: expect.stringContaining('ctxstore init') });
  }
  expect([...readdirSync(root), ...readdirSync(home)]).toEqual([]);
  cli(project, ['init']);
  expect((await call('create_tasks', { tasks: ['a'] })).ids).toEqual(['T1']);
});

test('when the client closes its input, the server finishes its writes in order and exits', () => {
  const project = scratchProject();
  const hello = { protocolVersion: '2025-06-18', capabilities: {}, clientInfo: { name: 'test', version: '1' } };
  const calls = Array.from({ length: 20 }, (_, at) => ({
    id: at + 1,
    method: 'tools/call',
    params: { name: 'create_tasks', arguments: { tasks: [{ title: `Task ${at + 1}` }] } },
  }));
  const messages = [{ id: 0, method: 'initialize', params: hello }, { method: 'notifications/initialized' }, ...calls];
  const input = messages.map((message) => `${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`).join('');
  const { status, stdout } = spawnSync(process.execPath, [BIN, 'mcp'], {
    cwd: project.root,
    env: project.env,
    input,
    timeout: 60_000,
    killSignal: 'SIGKILL',
  });
  expect(status).toBe(0);
  expect(String(stdout).trim().split('\n')).toHaveLength(21);
  expect(project.read('tasks/T20/task.md')).toContain('title: Task 20');
});
