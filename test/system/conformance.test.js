import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { createServer, request } from 'node:http';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { serveHttp, TOKEN } from '../support/http.js';
import { scratchFolder, scratchProject } from '../support/scratch.js';

// .ci/install-node-tools puts both there. The suite needs Node 22, while the server runs on the tests' own Node.
const tool = (path) => fileURLToPath(new URL(`../../.tools/${path}`, import.meta.url));
const [NODE_22, SUITE] = [tool('node-22/bin/node'), tool('conformance/node_modules/.bin/conformance')];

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

const BOTH = ['tools-list', 'resources-list', 'prompts-list', 'dns-rebinding-protection'];
const SCENARIOS = {
  '2025-11-25': ['server-initialize', 'server-session-lifecycle', 'ping', ...BOTH],
  '2026-07-28': ['caching', 'http-header-validation', 'sep-2164-resource-not-found', ...BOTH],
};

async function outputOf(url, version, scenario) {
  const args = [SUITE, 'server', '--url', url, '--spec-version', version, '--scenario', scenario];
  // It exits with 1 when a check fails. The tests read the reason from its output.
  return (await promisify(execFile)(NODE_22, args, { cwd: scratchFolder() }).catch((failed) => failed)).stdout;
}

const serve = async () => withToken((await serveHttp(scratchProject({ 'decisions/D1.md': '# A rule' }))).url);

test.each(Object.entries(SCENARIOS))('conformance to %s', { timeout: 600_000 }, async (version, scenarios) => {
  const url = await serve();
  for (const scenario of scenarios) {
    expect
      .soft(await outputOf(url, version, scenario), scenario)
      .toMatch(/Passed: ([1-9]\d*)\/\1, 0 failed, 0 warnings/);
  }
});

test("server-stateless passes every check that does not need the suite's own tools", async () => {
  const output = await outputOf(await serve(), '2026-07-28', 'server-stateless');
  expect(output).toContain('Passed: 24/28, 4 failed, 0 warnings');
  expect(output.match(/Not testable: server does not list the diagnostic tool/g)).toHaveLength(4);
});
