import { once } from 'node:events';
import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import { type AddressInfo, isIPv6 } from 'node:net';
import { setImmediate } from 'node:timers/promises';
import type { Toolset } from '../model/config.ts';
import { StoreError, systemCode } from '../model/errors.ts';
import { isLoopbackHost } from '../model/loopback.ts';
import { OpenStore } from '../operations/open-store.ts';
import { noStoreError, type Place, type PlaceRequest } from '../store/place.ts';
import { keepHeapSmall } from './heap.ts';
import { HttpClients } from './http-clients.ts';
import { type Access, HttpRefusal, readHostName, readJsonBody, readToken, refuseStrangers } from './http-guard.ts';

const ROUTE = '/mcp';

export interface HttpOptions {
  readonly bind: string;
  readonly port: number;
  readonly allowedHosts: readonly string[];
  readonly toolsets: readonly Toolset[];
  readonly json: boolean;
}

/** Serves Streamable HTTP until interrupted, then finishes the calls under way. */
export async function runHttpServer(place: PlaceRequest, options: HttpOptions): Promise<void> {
  keepHeapSmall();
  const hosts = [options.bind.toLowerCase(), ...options.allowedHosts.map(readHostName)];
  const store = new OpenStore(place, { watch: true });
  const { token, source } = readToken(store.place);
  const address = isIPv6(options.bind) ? `[${options.bind}]` : options.bind;
  const access = { token, hosts, anyAddress: !isLoopbackHost(address) };
  const clients = new HttpClients(store, options.toolsets);
  const server = createServer((request, response) => {
    answer(request, response, access, clients).catch((error) => sendRefusal(request, response, error));
  });
  const stopped = Promise.race([once(process, 'SIGTERM'), once(process, 'SIGINT')]);
  const url = `http://${address}:${await listen(server, options)}${ROUTE}`;
  const greeting = `Serving ${store.place.root} at ${url}\nThe bearer token is in ${source}.`;
  for (const warning of warningsAtStart(store.place, access)) console.error(`! ${warning}`);
  console.log(options.json ? JSON.stringify({ url }) : greeting);
  store.warm();
  await stopped;
  server.close();
  await store.close();
  await setImmediate();
  server.closeAllConnections();
}

/** For the person who starts the server: a client on another machine can mend neither. */
function warningsAtStart(place: Place, { anyAddress }: Access): string[] {
  const { message, next } = noStoreError(place);
  return [
    ...(place.hasStore ? [] : [`${message} ${next}`]),
    ...(anyAddress ? ['This is plain HTTP beyond loopback: keep it to a private network or a tunnel.'] : []),
  ];
}

async function listen(server: Server, { bind, port }: HttpOptions): Promise<number> {
  try {
    await once(server.listen(port, bind), 'listening');
    return (server.address() as AddressInfo).port;
  } catch (error) {
    const cause = systemCode(error) === 'EADDRINUSE' ? 'it is in use' : (systemCode(error) ?? String(error));
    throw new StoreError(
      'io',
      `Cannot listen on port ${port} of ${bind}: ${cause}.`,
      'Choose another --port or --bind.',
    );
  }
}

async function answer(
  request: IncomingMessage,
  response: ServerResponse,
  access: Access,
  clients: HttpClients,
): Promise<void> {
  refuseStrangers(request, access);
  if (request.url?.split('?')[0] !== ROUTE) throw new HttpRefusal(404, `The server is at ${ROUTE}.`);
  // The server never speaks first, so it offers no stream to GET.
  if (request.method !== 'POST' && request.method !== 'DELETE') throw new HttpRefusal(405, 'Use POST.');
  const body = request.method === 'POST' ? await readJsonBody(request) : undefined;
  const id = request.headers['mcp-session-id']?.toString();
  if (id === undefined && (body as { method?: unknown } | null | undefined)?.method !== 'initialize') {
    throw new HttpRefusal(400, 'Send initialize first, and then its Mcp-Session-Id with every request.');
  }
  const channel = id === undefined ? await clients.add() : clients.get(id);
  await channel.handle(request, response, body);
  if (id !== undefined && request.method === 'DELETE') await clients.remove(id);
}

function sendRefusal(request: IncomingMessage, response: ServerResponse, error: unknown): void {
  const { status, message } = error instanceof HttpRefusal ? error : { status: 500, message: 'The request failed.' };
  if (status === 500) console.error(error);
  request.resume();
  if (response.headersSent) return void response.end();
  response.writeHead(status, {
    'content-type': 'application/json',
    ...(status === 401 && { 'www-authenticate': 'Bearer' }),
    ...(status === 405 && { allow: 'POST, DELETE' }),
  });
  response.end(JSON.stringify({ jsonrpc: '2.0', id: null, error: { code: -32000, message } }));
}
