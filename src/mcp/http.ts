import { once } from 'node:events';
import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import { type AddressInfo, isIPv6 } from 'node:net';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { setImmediate } from 'node:timers/promises';
import { StoreError, systemCode } from '../model/errors.ts';
import { isLoopbackHost } from '../model/loopback.ts';
import { OpenStore } from '../operations/open-store.ts';
import type { Session } from '../operations/session.ts';
import { noStoreError, type Place, type PlaceRequest } from '../store/place.ts';
import { agentSession, type Companion, connectionFor, keepHeapSmall, loadSdk, type McpOptions } from './connection.ts';
import { type Access, checkAccess, HttpRefusal, readHostName, readJsonBody, readToken } from './http-guard.ts';
import { type Connection, type HttpChannel, readOpening } from './protocol.ts';
import { SessionPool, withHandles } from './sessions.ts';

const ROUTE = '/mcp';
const FIRST_STATELESS_REVISION = '2026-07-28';

export interface HttpOptions extends McpOptions {
  readonly bind: string;
  readonly port: number;
  readonly allowedHosts: readonly string[];
  readonly json: boolean;
}

/** Serves Streamable HTTP until interrupted, then finishes the calls under way. */
export async function runHttpServer(place: PlaceRequest, options: HttpOptions, companion?: Companion): Promise<void> {
  const hosts = [options.bind.toLowerCase(), ...options.allowedHosts.map(readHostName)];
  keepHeapSmall();
  const store = new OpenStore(place, { watch: true });
  const { token, source } = readToken(store.place);
  const address = isIPv6(options.bind) ? `[${options.bind}]` : options.bind;
  const access = { token, hosts, anyAddress: !isLoopbackHost(address) };
  const clients = new HttpClients(store, options);
  const server = createServer((request, response) => {
    answer(request, response, access, clients).catch((error) => sendRefusal(request, response, error));
  });
  const stopped = Promise.race([once(process, 'SIGTERM'), once(process, 'SIGINT')]);
  const url = `http://${address}:${await listen(server, options)}${ROUTE}`;
  const greeting = `Serving ${store.place.root} at ${url}\nThe bearer token is in ${source}.`;
  for (const warning of warningsAtStart(store.place, access)) console.error(`! ${warning}`);
  console.log(options.json ? JSON.stringify({ url }) : greeting);
  store.warm();
  const stopCompanion = companion?.(store);
  await stopped;
  stopCompanion?.();
  server.close();
  await store.close();
  await setImmediate();
  server.closeAllConnections();
}

/** For the person who starts the server: a client on another machine cannot fix these. */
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
  checkAccess(request, access);
  if (request.url?.split('?')[0] !== ROUTE) throw new HttpRefusal(404, `The server is at ${ROUTE}.`);
  // The server sends nothing unless it is asked, so it offers no stream to GET.
  if (request.method !== 'POST' && request.method !== 'DELETE') throw new HttpRefusal(405, 'Use POST.');
  const body = request.method === 'POST' ? await readJsonBody(request) : undefined;
  const headers = Object.entries(request.headers).map(([name, value]): [string, string] => [name, String(value)]);
  const reply = await clients.answer(
    new Request(`http://localhost${ROUTE}`, { method: request.method, headers }),
    body,
  );
  response.writeHead(reply.status, Object.fromEntries(reply.headers));
  // A client may hang up in the middle of a stream.
  await pipeline(reply.body ? Readable.fromWeb(reply.body) : Readable.from([]), response).catch(() => undefined);
}

/** Gives each request to the SDK of its generation, and each client a session of its own. */
class HttpClients {
  readonly #store: OpenStore;
  readonly #options: McpOptions;
  readonly #bySessionId: SessionPool<Promise<HttpChannel>>;
  readonly #byHandle: SessionPool<Connection>;

  constructor(store: OpenStore, options: McpOptions) {
    this.#store = store;
    this.#options = options;
    this.#bySessionId = new SessionPool(store, { isRemote: true });
    this.#byHandle = new SessionPool(store, { isRemote: true });
  }

  async answer(request: Request, body: unknown): Promise<Response> {
    const { generation, method, clientName } = readOpening(body);
    const { toolsets, profile } = this.#options;
    const connect = (session: Session): Connection => connectionFor(session, toolsets, profile, clientName);
    const revision = request.headers.get('mcp-protocol-version') ?? '';
    const id = request.headers.get('mcp-session-id');
    if (
      generation === 'stateless' ||
      (id === null && method !== 'initialize' && revision >= FIRST_STATELESS_REVISION)
    ) {
      const shared = connect(agentSession(this.#store, { isRemote: true }));
      const connection = withHandles(shared, this.#byHandle, connect, { isPrivate: false });
      return (await (await loadSdk('stateless')).openHttp(connection))(request, body);
    }
    if (id === null) {
      if (method !== 'initialize') {
        throw new HttpRefusal(400, 'Send initialize first, and then its Mcp-Session-Id with every request.');
      }
      const sdk = await loadSdk('handshake');
      return (await this.#bySessionId.add((session, key) => sdk.openHttp(connect(session), key)).value)(request, body);
    }
    const channel = await this.#bySessionId.find(id);
    if (!channel) throw new HttpRefusal(404, 'This session has ended. Initialize a new one.');
    if (request.method === 'DELETE') this.#bySessionId.remove(id);
    return channel(request, body);
  }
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
