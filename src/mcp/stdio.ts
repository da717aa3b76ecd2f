import { once } from 'node:events';
import { PassThrough, type Readable, type Writable } from 'node:stream';
import { setImmediate } from 'node:timers/promises';
import { OpenStore } from '../operations/open-store.ts';
import type { Session } from '../operations/session.ts';
import type { PlaceRequest } from '../store/place.ts';
import { agentSession, type Companion, connectionFor, keepHeapSmall, loadSdk, type McpOptions } from './connection.ts';
import { type Connection, type Generation, type Opening, readOpening } from './protocol.ts';
import { withResourceUpdates } from './resources.ts';
import { SessionPool, withHandles } from './sessions.ts';

/** The SDKs refuse a longer message, so there is no use in waiting for the end of one. */
const MAX_MESSAGE_BYTES = 10 * 1024 * 1024;

/** Serves one client until it closes standard input, then finishes the calls under way. */
export async function runStdioServer(request: PlaceRequest, options: McpOptions, companion?: Companion): Promise<void> {
  const store = new OpenStore(request, { watch: true });
  const stopCompanion = companion?.(store);
  const inputs = new Map<Generation, PassThrough>();
  const inputFor = async (opening: Opening): Promise<Writable> => {
    const started = inputs.get(opening.generation);
    if (started) return started;
    const input = new PassThrough();
    inputs.set(opening.generation, input);
    await (await loadSdk(opening.generation)).serveStream(stdioConnection(store, options, opening), input);
    keepHeapSmall();
    return input;
  };
  try {
    await Promise.race([routeMessages(process.stdin, inputFor), once(process, 'SIGTERM'), once(process, 'SIGINT')]);
  } finally {
    stopCompanion?.();
    // Requests that came with the end of the input are still on their way to the queue.
    await setImmediate();
    await store.close();
    process.stdin.destroy();
  }
}

/**
 * Sends the input to the SDK of the client's generation, and returns when it ends. `server/discover` does not settle
 * the generation, because a client may still go on with the handshake. The first other message does.
 */
async function routeMessages(stdin: Readable, inputFor: (opening: Opening) => Promise<Writable>): Promise<void> {
  let settled: Writable | undefined;
  let unread = Buffer.alloc(0);
  for await (const chunk of stdin) {
    if (settled) {
      settled.write(chunk);
      continue;
    }
    unread = Buffer.concat([unread, chunk]);
    while (!settled && (unread.includes('\n') || unread.length > MAX_MESSAGE_BYTES)) {
      const line = unread.subarray(0, unread.indexOf('\n') + 1 || unread.length);
      unread = unread.subarray(line.length);
      const opening = readOpening(parseMessage(line));
      if (opening.method === undefined) continue;
      const input = await inputFor(opening);
      input.write(line);
      if (opening.method !== 'server/discover') settled = input;
    }
    settled?.write(unread);
  }
}

function parseMessage(line: Buffer): unknown {
  try {
    return JSON.parse(line.toString());
  } catch {
    // The SDKs pass over a line that is not JSON too.
    return undefined;
  }
}

function stdioConnection(store: OpenStore, { toolsets, profile }: McpOptions, opening: Opening): Connection {
  const connect = (session: Session): Connection => connectionFor(session, toolsets, profile, opening.clientName);
  const own = withResourceUpdates(connect(agentSession(store)), store);
  const connection =
    opening.generation === 'stateless' ? withHandles(own, new SessionPool(store), connect, { isPrivate: true }) : own;
  return {
    ...connection,
    listTools() {
      // Listing the tools ends a client's start-up, so indexing from now on delays nothing that it waits for.
      store.warm();
      return connection.listTools();
    },
  };
}
