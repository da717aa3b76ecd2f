import type { IncomingMessage, RequestListener, ServerResponse } from 'node:http';
import { type ErrorCode, toStoreError } from '../model/errors.ts';
import { isLoopbackHost } from '../model/loopback.ts';
import type { Asset, Assets } from './assets.ts';
import type { LiveStore } from './live.ts';
import type { Answerer } from './routes.ts';
import type { Failure } from './shapes.ts';

const DATA_PREFIX = '/page-data/';
const STATUS_OF: Partial<Record<ErrorCode, number>> = {
  usage: 400,
  limit: 400,
  'not-found': 404,
  'no-store': 404,
  'broken-file': 422,
};

const HEADERS = new Map([
  [
    'Content-Security-Policy',
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
      "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'",
  ],
  ['Cross-Origin-Resource-Policy', 'same-origin'],
  ['Cross-Origin-Opener-Policy', 'same-origin'],
  ['X-Content-Type-Options', 'nosniff'],
  ['Referrer-Policy', 'no-referrer'],
  ['Cache-Control', 'no-store'],
]);

export function requestListener(assets: Assets, live: LiveStore, answer: Answerer): RequestListener {
  return (request, response) => {
    response.setHeaders(HEADERS);
    // Another site can point a name of its own at this address, and would then count as the page's origin.
    if (!isLoopbackHost(request.headers.host)) return sendText(response, 403, 'Open it as 127.0.0.1 or localhost.');
    if (request.method !== 'GET') return sendText(response.setHeader('Allow', 'GET'), 405, 'This page only reads.');
    const [, path = '', search] = /^([^?]*)(.*)$/s.exec(request.url ?? '') ?? [];
    if (!path.startsWith(DATA_PREFIX)) return sendAsset(response, assets.get(path));
    if (isFromAnotherSite(request)) return sendText(response, 403, 'Only the page may ask for this.');
    const route = path.slice(DATA_PREFIX.length);
    if (route === 'events') return live.addPage(response.writeHead(200, { 'Content-Type': 'text/event-stream' }));
    void sendAnswer(response, answer(route, new URLSearchParams(search)));
  };
}

function sendAsset(response: ServerResponse, asset: Asset | undefined): void {
  if (asset) response.writeHead(200, { 'Content-Type': asset.type }).end(asset.bytes);
  else sendText(response, 404, 'There is no such page.');
}

/** Another site could not read the answer, but it could time it. */
function isFromAnotherSite({ headers }: IncomingMessage): boolean {
  return headers['sec-fetch-site'] === 'cross-site' || headers['sec-fetch-site'] === 'same-site';
}

async function sendAnswer(response: ServerResponse, answer: Promise<unknown>): Promise<void> {
  try {
    sendJson(response, 200, await answer);
  } catch (thrown) {
    const { code, message, next } = toStoreError(thrown);
    sendJson(response, STATUS_OF[code] ?? 500, { message, next } satisfies Failure);
  }
}

function sendJson(response: ServerResponse, status: number, value: unknown): void {
  const json = JSON.stringify(value);
  response.writeHead(status, { 'Content-Type': 'application/json; charset=utf-8' }).end(json);
}

function sendText(response: ServerResponse, status: number, text: string): void {
  response.writeHead(status, { 'Content-Type': 'text/plain; charset=utf-8' }).end(`${text}\n`);
}
