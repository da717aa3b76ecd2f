import { expect, onTestFinished, test } from 'vitest';
import { GUIDE, withBlock } from '../../src/clients/instructions/block.ts';
import { agentSession, connectionFor } from '../../src/mcp/connection.ts';
import { SessionPool, withHandles } from '../../src/mcp/sessions.ts';
import { TOOLSETS } from '../../src/model/config.ts';
import { OpenStore } from '../../src/operations/open-store.ts';
import { contextCost } from '../../src/operations/tools/cost.ts';
import { fixtureProject, tokensOf } from '../support/fixtures.js';
import { markdown, scratchProject } from '../support/scratch.js';

function serve(project, profile, toolsets = []) {
  const store = new OpenStore({ cwd: project.root, env: project.env });
  onTestFinished(() => store.close());
  const connect = (session) => connectionFor(session, toolsets, profile);
  const session = agentSession(store);
  const connection = connect(session);
  const stateless = withHandles(connection, new SessionPool(store), connect, { isPrivate: false });
  return { ...connection, session, stateless };
}

/** What reaches the model: clients keep the annotations for themselves. */
const toolTokens = (connection) =>
  tokensOf(JSON.stringify(connection.listTools().map(({ annotations, ...tool }) => tool)));

test('the plain tools cost at most 1,900 tokens, and the lean ones 900 with the instructions and the block', () => {
  const [plain, lean] = ['plain', 'lean'].map((profile) => serve(scratchProject(), profile));
  const block = withBlock('', { marks: [], content: GUIDE }, 'AGENTS.md');
  expect(toolTokens(plain.stateless)).toBeLessThanOrEqual(1900);
  const withAnnotations = tokensOf(JSON.stringify(lean.stateless.listTools()));
  expect(withAnnotations + tokensOf(lean.instructions) + tokensOf(block)).toBeLessThanOrEqual(900);
  expect(plain.instructions.length).toBeLessThan(1500);
  expect(plain.instructions.indexOf('\n\n')).toBeLessThanOrEqual(512);
});

test("doctor's estimates are within a tenth of the tokenizer's counts", async () => {
  const project = fixtureProject('example');
  for (const profile of ['plain', 'lean']) {
    const server = serve(project, profile);
    await server.session.workgraph.refresh();
    const counted = toolTokens(server) + tokensOf(server.instructions);
    expect(Math.abs(contextCost(server.session).server[profile] / counted - 1), profile).toBeLessThan(0.1);
  }
});

test('the lean tools reach every operation, each only through a tool with the same permissions', async () => {
  const project = scratchProject();
  const [plain, lean] = ['plain', 'lean'].map((profile) => serve(project, profile, TOOLSETS));
  const tools = lean.listTools();
  expect(tools.map(({ name }) => name)).toEqual(['get_context', 'remove_record', 'read_workgraph', 'write_workgraph']);
  for (const { name, annotations, inputSchema } of plain.listTools()) {
    const own = tools.find((tool) => tool.name === name || tool.description.includes(` ${name}(`));
    expect(own.annotations, name).toEqual(annotations);
    for (const gateway of tools.slice(2)) {
      const { text } = await lean.callTool(gateway.name, { tool: name });
      expect(text.includes('does not run'), `${gateway.name} ${name}`).toBe(gateway !== own);
    }
    const help = await lean.callTool('read_workgraph', { tool: 'help', args: { tool: name } });
    expect(help.text).toContain(JSON.stringify(inputSchema));
  }
});

test('a gateway takes args as an object, as JSON text or beside the tool, and refuses anything else', async () => {
  const { callTool } = serve(scratchProject(), 'lean');
  const save = (input) => callTool('write_workgraph', { tool: 'save_decision', ...input });
  expect((await save({ args: { title: 'One', keywords: 'nginx' } })).text).toMatch(/^\[D1\] One/);
  expect((await save({ args: '{"title": "Two"}' })).text).toMatch(/^\[D2\] Two/);
  expect((await save({ title: 'Three' })).text).toMatch(/^\[D3\] Three/);
  for (const args of ['{"title": ', ['Four'], 4]) {
    expect(await save({ title: 'Four', args })).toMatchObject({
      isError: true,
      text: expect.stringContaining('args must be'),
    });
  }
  expect((await callTool('get_context', { query: 'nginx' })).text).toMatch(/^\[D1\] One/);
  expect((await callTool('read_workgraph', { tool: 'search_workgraph' })).text).not.toContain('Four');
  expect((await callTool('read_workgraph', { tool: 'search' })).text).toContain(
    'use one of check_workgraph_updates, search_workgraph',
  );
  expect((await callTool('write_workgraph', { tool: 'think' })).text).toContain('which is off');
  await expect(callTool('save_decision', {})).rejects.toThrow('Call write_workgraph with tool "save_decision"');
});

test('a handle remembers the ids that it was shown, and outlives callers that never come back', async () => {
  const project = scratchProject({ 'tasks/T1/task.md': markdown({ title: 'Mine', uid: 'aaaaaaaaaa' }) });
  const { callTool } = serve(project, 'plain').stateless;
  const [, handle] = /handle "(\w+)"/.exec((await callTool('read_records', { ids: ['T1'] })).text);
  await callTool('search_workgraph', { handle });
  for (let call = 0; call < 250; call++) await callTool('think');
  project.write({
    'tasks/T1/task.md': markdown({ title: 'Theirs', uid: 'bbbbbbbbbb' }),
    'tasks/T2/task.md': markdown({ title: 'Mine', uid: 'aaaaaaaaaa', formerly: 'T1' }),
  });
  expect(await callTool('update_task', { id: 'T1', status: 'obsolete', handle })).toMatchObject({
    isError: true,
    text: expect.stringContaining('T2'),
  });
});

test('resources come in pages', async () => {
  const files = Array.from({ length: 1001 }, (_, at) => [`decisions/D${at + 1}.md`, `# Rule ${at + 1}`]);
  const { listResources } = serve(scratchProject(Object.fromEntries(files)), 'plain');
  const first = await listResources();
  expect(first.resources).toHaveLength(1000);
  expect(await listResources(first.nextCursor)).toEqual({
    resources: [{ uri: 'record://D1001', name: 'D1001', description: 'Rule 1001' }],
  });
});
