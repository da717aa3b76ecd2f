import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { ctxstore } from '../support/drive.js';

const MEANINGS = [/upload|사진|photo/i, /backup|snapshot|백업/i, /river|fishing/i, /finance|payment/i];
const NOISE_DIMENSIONS = 32;

/** Texts that match one of `MEANINGS` are close, and all others are apart by chance. */
export function mockVector(text) {
  const noise = createHash('sha256').update(text).digest().subarray(0, NOISE_DIMENSIONS);
  return [...MEANINGS.map((words) => (words.test(text) ? 3 : 0)), ...Array.from(noise, (byte) => byte / 255 - 0.5)];
}

/** An HTTP server on loopback for the length of a test. Returns its address. */
export async function listen(handle) {
  const server = createServer(handle);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    server.close();
    server.closeAllConnections();
  });
  return `http://127.0.0.1:${server.address().port}`;
}

/**
 * An OpenAI-compatible server. `intercept(body)` may give `[status, reply]`, or a promise that delays the answer.
 * `chat(body)` gives what the chat model writes.
 */
export async function mockEndpoint() {
  const mock = { requests: [], embedded: [], intercept: () => undefined, chat: () => '', vectorOf: mockVector };
  const answer = (path, body) => {
    if (path === '/v1/models') return [200, { data: [{ id: 'tiny' }] }];
    if (path === '/v1/chat/completions') return [200, { choices: [{ message: { content: mock.chat(body) } }] }];
    if (path !== '/v1/embeddings') return [404, '404 page not found'];
    mock.embedded.push(...body.input);
    return [200, { data: body.input.map((text, index) => ({ index, embedding: mock.vectorOf(text) })).reverse() }];
  };
  mock.url = await listen(async (request, response) => {
    const body = request.method === 'POST' ? await json(request).catch(() => ({ input: [] })) : undefined;
    mock.requests.push({ body, key: request.headers.authorization });
    const [status, reply] = (await mock.intercept(body)) ?? answer(request.url, body);
    response.writeHead(status).end(typeof reply === 'string' ? reply : JSON.stringify(reply));
  });
  return mock;
}

/** Makes a new mock the user's model for `job`, which is `embed` or `chat`. */
export async function useMock(project, job) {
  const mock = await mockEndpoint();
  const { status, stderr } = await ctxstore(project, ['model', 'use', mock.url, `--${job}`, 'tiny']);
  if (status !== 0) throw new Error(stderr);
  mock.requests.length = 0;
  return mock;
}
