import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, statSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { expect, onTestFinished, test } from 'vitest';
import { BIN, cli } from '../support/drive.js';
import { serveHttp, TOKEN } from '../support/http.js';
import { scratchFolder, scratchProject } from '../support/scratch.js';

const HELLO = JSON.stringify({
  jsonrpc: '2.0',
  id: 1,
  method: 'initialize',
  params: { protocolVersion: '2025-06-18', capabilities: {}, clientInfo: { name: 'test', version: '1' } },
});

async function clientOf(url, token = TOKEN) {
  const client = new Client({ name: 'test', version: '1' });
  const transport = new StreamableHTTPClientTransport(url, {
    requestInit: { headers: { authorization: `Bearer ${token}` } },
  });
  await client.connect(transport);
  onTestFinished(() => client.close());
  return {
    transport,
    call: async (name, input = {}) => (await client.callTool({ name, arguments: input })).content[0].text,
  };
}

function statusOf(url, headers, body = HELLO) {
  const usual = {
    authorization: `Bearer ${TOKEN}`,
    accept: 'application/json, text/event-stream',
    'content-type': 'application/json',
  };
  return new Promise((resolve, reject) => {
    const options = { method: 'POST', headers: { ...usual, ...headers }, agent: false };
    request(url, options, (response) => resolve(response.resume().statusCode))
      .on('error', reject)
      .end(body);
  });
}

test('twenty clients at once each get their own task, and keep it as their current one', async () => {
  const { url, stop } = await serveHttp(scratchProject());
  expect(url.hostname).toBe('127.0.0.1');
  const clients = await Promise.all(Array.from({ length: 20 }, () => clientOf(url)));
  const ids = await Promise.all(
    clients.map(async ({ call }, at) => {
      const [, id] = /^\[(T\d+)\]/.exec(await call('create_tasks', { tasks: [{ title: `Client ${at}` }] }));
      await call('update_task', { id, activate: true });
      return id;
    }),
  );
  expect(new Set(ids).size).toBe(20);
  for (const [at, { call }] of clients.entries()) {
    expect(await call('check_workgraph_updates')).toContain(`Current task:\n[${ids[at]}] Client ${at} (active)`);
  }
  await clients[0].call('save_decision', { title: 'From the first' });
  expect(await clients[0].call('check_workgraph_updates')).toBe('Nothing changed.');
  expect(await clients[1].call('check_workgraph_updates')).toContain('[D1] From the first (new)');
  expect(await stop()).toBe(0);
});

test('the token, Host, Origin, size and session of each request are checked', async () => {
  const { url } = await serveHttp(scratchProject(), { args: ['--allow-host', 'host.docker.internal'] });
  const ended = await clientOf(url);
  const session = ended.transport.sessionId;
  await ended.transport.terminateSession();
  expect({
    fine: await statusOf(url, {}),
    ownOrigin: await statusOf(url, { origin: url.origin }),
    allowedHost: await statusOf(url, { host: 'host.docker.internal:7437' }),
    noToken: await statusOf(url, { authorization: '' }),
    wrongToken: await statusOf(url, { authorization: `Bearer ${TOKEN}x` }),
    otherHost: await statusOf(url, { host: 'localhost.example.com' }),
    otherOrigin: await statusOf(url, { origin: 'https://example.com' }),
    nullOrigin: await statusOf(url, { origin: 'null' }),
    tooLarge: await statusOf(url, { connection: 'keep-alive' }, ' '.repeat(5 * 1024 * 1024)),
    notJson: await statusOf(url, {}, '{'),
    noSession: await statusOf(url, {}, '{"jsonrpc":"2.0","id":1,"method":"tools/list"}'),
    endedSession: await statusOf(url, { 'mcp-session-id': session }),
  }).toEqual({
    fine: 200,
    ownOrigin: 200,
    allowedHost: 200,
    noToken: 401,
    wrongToken: 401,
    otherHost: 403,
    otherOrigin: 403,
    nullOrigin: 403,
    tooLarge: 413,
    notJson: 400,
    noSession: 400,
    endedSession: 404,
  });
});

test('an allowed host may be typed with a port, as a URL or in Korean, but not as a pattern', async () => {
  const project = scratchProject();
  const typed = 'VPS.example:8080,https://box.example/mcp,fd00::7,서버.example';
  const { url } = await serveHttp(project, { args: ['--allow-host', typed] });
  for (const host of ['vps.example:8080', 'box.example', '[fd00::7]:7437', new URL('http://서버.example').host]) {
    expect(await statusOf(url, { host }), host).toBe(200);
  }
  expect(await statusOf(url, { host: 'other.example:8080' })).toBe(403);
  expect(cli(project, ['mcp', '--http', '--port', '0', '--allow-host', '*.example'])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('"*.example" is not a host name'),
  });
});

test('started where there is no store, it tells the person at the terminal', async () => {
  const options = { cwd: scratchFolder(), env: scratchProject().env };
  const server = spawn(process.execPath, [BIN, 'mcp', '--http', '--port', '0'], options);
  const exited = once(server, 'exit');
  onTestFinished(() => server.kill() && exited);
  expect(String(await once(server.stderr, 'data'))).toMatch(/^! There is no \.workgraph folder.*ctxstore init/);
});

test('with no token given it makes one that only the user can read, and refuses a short one', async () => {
  const project = scratchProject();
  const { url } = await serveHttp(project, { env: {} });
  const file = join(project.home, '.ctxstore/http-token');
  expect(statSync(file).mode & 0o777).toBe(0o600);
  expect(await statusOf(url, {})).toBe(401);
  expect(await (await clientOf(url, readFileSync(file, 'utf8').trim())).call('search_workgraph')).toBe(
    'Nothing found.',
  );
  expect(cli(project, ['mcp', '--http'], { env: { CTXSTORE_TOKEN: 'short' } }).status).toBe(2);
  expect(cli(project, ['mcp', '--http', '--port', url.port])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('it is in use'),
  });
});

test('other projects are never read over HTTP, even where agents may read them', async () => {
  const project = scratchProject();
  expect(cli(project, ['projects', '--agents', 'allow']).status).toBe(0);
  const { call } = await clientOf((await serveHttp(project)).url);
  expect(await call('search_workgraph', { all: true })).toContain('never read over HTTP');
});
