import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { createServer, request } from 'node:http';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { serveHttp, TOKEN } from '../support/http.js';
import { scratchFolder, scratchProject } from '../support/scratch.js';

// .ci/install-system-tools puts both there. The suite needs Node 22, while the server runs on the tests' own Node.
const tool = (path) => fileURLToPath(new URL(`../../.tools/${path}`, import.meta.url));
const [NODE_22, SUITE] = [tool('node/bin/node'), tool('conformance/node_modules/.bin/conformance')];

/** The suite cannot send a token, so this adds one and passes every other header on as it came. */
async function withToken(url) {
  const proxy = createServer((incoming, outgoing) => {
    const headers = { ...incoming.headers, authorization: `Bearer ${TOKEN}` };
    const onward = request(url, { method: incoming.method, headers }, (answer) => {
      answer.pipe(outgoing.writeHead(answer.statusCode, answer.headers));
    });
    incoming.pipe(onward.on('error', () => outgoing.destroy()));
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => proxy.close().closeAllConnections());
  return `http://127.0.0.1:${proxy.address().port}/mcp`;
}

test.each(['server-initialize', 'ping', 'tools-list', 'dns-rebinding-protection'])(
  'conformance: %s',
  async (scenario) => {
    const url = await withToken((await serveHttp(scratchProject())).url);
    const args = [SUITE, 'server', '--url', url, '--scenario', scenario];
    const { stdout } = await promisify(execFile)(NODE_22, args, { cwd: scratchFolder() });
    expect(stdout).toMatch(/Passed: ([1-9]\d*)\/\1, 0 failed/);
  },
);
