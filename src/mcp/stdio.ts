import { once } from 'node:events';
import { setImmediate } from 'node:timers/promises';
import type { Toolset } from '../model/config.ts';
import { OpenStore } from '../operations/open-store.ts';
import { Session } from '../operations/session.ts';
import type { PlaceRequest } from '../store/place.ts';
import { connectionFor } from './connection.ts';
import { keepHeapSmall } from './heap.ts';
import { serveOverStdio } from './sdk.ts';

/** Serves one client until it closes standard input, then finishes the calls under way. */
export async function runStdioServer(request: PlaceRequest, toolsets: readonly Toolset[]): Promise<void> {
  keepHeapSmall();
  const store = new OpenStore(request, { watch: true });
  const connection = connectionFor(new Session(store, { caller: 'agent' }), toolsets);
  const ended = Promise.race([once(process.stdin, 'end'), once(process, 'SIGTERM'), once(process, 'SIGINT')]);
  await serveOverStdio({
    ...connection,
    listTools() {
      // Listing the tools ends a client's start-up, so indexing from now on delays nothing that it waits for.
      store.warm();
      return connection.listTools();
    },
  });
  await ended.catch(() => undefined);
  // Requests that came with the end of the input are still on their way to the queue.
  await setImmediate();
  await store.close();
  process.stdin.destroy();
}
