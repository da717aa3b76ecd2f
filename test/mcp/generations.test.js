import { spawnSync } from 'node:child_process';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { Client as FirstClient } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport as FirstStdio } from '@modelcontextprotocol/sdk/client/stdio.js';
import { StreamableHTTPClientTransport as FirstHttp } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { expect, onTestFinished, test, vi } from 'vitest';
import { BIN } from '../support/drive.js';
import { serveHttp, TOKEN } from '../support/http.js';
import { markdown, scratchProject } from '../support/scratch.js';

const PINNED = { versionNegotiation: { mode: { pin: '2026-07-28' } } };
const PACKAGES = {
  handshake: { Client: FirstClient, stdio: FirstStdio, http: FirstHttp, options: {} },
  stateless: { Client, stdio: StdioClientTransport, http: StreamableHTTPClientTransport, options: PINNED },
};
const FILES = {
  'decisions/D1.md': markdown({ title: 'Use certbot' }, 'Old.'),
  'decisions/D2.md': markdown({ title: 'Use acme.sh', keywords: ['tls'], supersedes: ['D1'] }, 'Port 80 is closed.'),
  'topics/인증서.md': '# 인증서\n갱신 절차',
  'tasks/T1/task.md': markdown({ title: 'First', depends_on: ['T9'] }),
  'tasks/T2/task.md': markdown({ title: 'Second' }),
};

async function clientOf(project, generation, transport, { name = 'test', options } = {}) {
  const used = PACKAGES[generation];
  const client = new used.Client({ name, version: '1' }, { ...used.options, ...options });
  await client.connect(
    transport === 'stdio'
      ? new used.stdio({ command: process.execPath, args: [BIN, 'mcp'], cwd: project.root, env: project.env })
      : new used.http((await serveHttp(project)).url, {
          requestInit: { headers: { authorization: `Bearer ${TOKEN}` } },
        }),
  );
  onTestFinished(() => client.close());
  const call = async (name, input = {}) => (await client.callTool({ name, arguments: input })).content[0].text;
  return { client, call };
}

async function expectHandlesToWork({ client, call }, transport) {
  for (const { inputSchema } of (await client.listTools()).tools) {
    expect(inputSchema.properties.handle.type).toBe('string');
    expect(inputSchema.required ?? []).not.toContain('handle');
  }
  const start = async (id, handle) =>
    /handle "(\w+)"/.exec(await call('update_task', { id, activate: true, handle }))[1];
  const [first, second] = [await start('T1', 'new'), await start('T2', transport === 'http' ? undefined : 'new')];
  expect(await call('check_workgraph_updates', { handle: first })).toContain('Current task:\n[T1] First');
  expect(await call('check_workgraph_updates', { handle: second })).toContain('Current task:\n[T2] Second');
  expect(await call('check_workgraph_updates', { handle: first })).toBe('Nothing changed.');
  expect(await client.callTool({ name: 'remove_record', arguments: { id: 'T2', handle: 'lost' } })).toMatchObject({
    isError: true,
    content: [{ text: expect.stringContaining('nothing was done') }],
  });
  expect(await call('read_records', { ids: ['T2'] })).toMatch(/^\[T2\] Second/);
}

test.each([
  ['handshake', 'stdio', -32002],
  ['handshake', 'http', -32002],
  ['stateless', 'stdio', -32602],
  ['stateless', 'http', -32602],
])('the %s generation has tools, resources and prompts over %s', async (generation, transport, notFound) => {
  const agent = await clientOf(scratchProject(FILES), generation, transport, { name: 'codex-mcp-client' });
  const { client, call } = agent;
  expect(client.getInstructions()).toMatch(/^.{100,250}$/);
  expect(await call('get_context', { query: 'tls' })).toMatch(/^\[D2\] Use acme.sh/);
  await expect(call('get_contxt')).rejects.toMatchObject({ code: -32602, message: /get_context/ });

  const { resources } = await client.listResources();
  expect(resources.map(({ name }) => name).sort()).toEqual(['D1', 'D2', 'T1', 'T2', '인증서']);
  const read = async (uri) => (await client.readResource({ uri })).contents[0].text;
  expect(await read(resources.find(({ name }) => name === '인증서').uri)).toContain('갱신 절차');
  expect(await read('record://d2')).toContain('Port 80 is closed.');
  expect(await read('record://D1')).toContain('superseded by D2');
  for (const uri of ['record://D9', 'record://%', 'file:///D1'])
    await expect(read(uri)).rejects.toHaveProperty('code', notFound);
  expect((await client.listResourceTemplates()).resourceTemplates[0].uriTemplate).toBe('record://{id}');

  expect((await client.listPrompts()).prompts.map(({ name }) => name)).toEqual(['tidy']);
  expect((await client.getPrompt({ name: 'tidy' })).messages[0].content.text).toContain('T9');
  await expect(client.getPrompt({ name: 'other' })).rejects.toHaveProperty('code', -32602);
  if (generation === 'stateless') await expectHandlesToWork(agent, transport);
});

test('on stdio, calls without a handle share a session, and a client hears of new records', async () => {
  const onChanged = vi.fn();
  const options = { listChanged: { resources: { onChanged, debounceMs: 0 } } };
  const { client, call } = await clientOf(scratchProject(FILES), 'stateless', 'stdio', { options });
  await client.listResources();
  expect(await call('check_workgraph_updates')).not.toContain('handle');
  await call('save_decision', { title: 'Newer' });
  expect(await call('check_workgraph_updates')).toBe('Nothing changed.');
  await vi.waitFor(() => expect(onChanged).toHaveBeenCalled(), { timeout: 60_000 });
  expect(onChanged.mock.calls[0][1].map(({ name }) => name)).toContain('D3');
});

test('a client may ask server/discover, and then go on with the handshake on the same input', () => {
  const { root, env } = scratchProject(FILES);
  const _meta = {
    'io.modelcontextprotocol/protocolVersion': '2026-07-28',
    'io.modelcontextprotocol/clientCapabilities': {},
  };
  const hello = { protocolVersion: '2025-06-18', capabilities: {}, clientInfo: { name: 'test', version: '1' } };
  const messages = [
    { method: 'server/discover', params: { _meta } },
    { method: 'initialize', params: hello },
    { method: 'tools/call', params: { name: 'get_context', arguments: { query: 'tls\u2028' } } },
  ];
  const lines = messages.map((message, id) => JSON.stringify({ jsonrpc: '2.0', id, ...message }));
  const input = ['', 'not JSON', ...lines, ''].join('\n');
  const { status, stdout } = spawnSync(process.execPath, [BIN, 'mcp'], { cwd: root, env, input, encoding: 'utf8' });
  const answers = stdout.trim().split('\n').map(JSON.parse);
  const [discovered, initialized, called] = answers.sort((a, b) => a.id - b.id).map(({ result }) => result);
  expect(discovered.supportedVersions).toEqual(['2026-07-28']);
  expect(initialized.protocolVersion).toBe('2025-06-18');
  expect(called.content[0].text).toMatch(/^\[D2\]/);
  expect(status).toBe(0);
});
