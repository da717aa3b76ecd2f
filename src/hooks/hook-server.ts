import { existsSync, rmSync } from 'node:fs';
import { createServer, type Socket } from 'node:net';
import { join } from 'node:path';
import { namesIn } from '../fs/disk.ts';
import { connectTo, makeSocketFolder, onMessage, sendMessage } from '../fs/sockets.ts';
import type { OpenStore } from '../operations/open-store.ts';
import type { Compare } from './context.ts';
import { type HookCall, type HookMessage, SOCKET_KIND, socketPrefix } from './hook-socket.ts';

/** Other calls wait meanwhile, so a hook that has been suspended is dropped. */
const CONFIRM_WAIT_MS = 2000;
/** For the embedding model, over all the texts of one event. */
const MODEL_WAIT_MS = 300;

/**
 * Answers the hooks of this store from the server's own index and model, and returns the way to stop. Where there can
 * be no socket, or an answer fails, the hook answers by itself.
 */
export function serveHooks(store: OpenStore): () => void {
  const { place } = store;
  const server = createServer((socket) => listenTo(socket, store)).on('error', () => undefined);
  try {
    if (place.hasStore || existsSync(place.home)) {
      const folder = makeSocketFolder(place.home);
      const path = join(folder, `${socketPrefix(place)}${process.pid}.sock`);
      rmSync(path, { force: true });
      server.listen(path).unref();
      removeDeadSockets(folder).catch(() => undefined);
    }
  } catch {
    // The user's folder cannot be written, and reads must work all the same.
  }
  return () => void server.close();
}

/** Removes the sockets of servers that were killed. */
async function removeDeadSockets(folder: string): Promise<void> {
  for (const name of namesIn(folder).filter((each) => each.startsWith(SOCKET_KIND))) {
    const socket = await connectTo(join(folder, name));
    if (socket) socket.destroy();
    else rmSync(join(folder, name), { force: true });
  }
}

function comparerFor({ semantic }: OpenStore): Compare {
  let deadline: number | undefined;
  return (text) => {
    deadline ??= performance.now() + MODEL_WAIT_MS;
    return semantic.compare(text, { among: 'decisions', waitMs: Math.max(0, deadline - performance.now()) });
  };
}

function listenTo(socket: Socket, store: OpenStore): void {
  let confirm = (): void => undefined;
  let hasPrinted = false;
  const print = (output: string): Promise<void> =>
    new Promise((resolve, reject) => {
      const fail = (): void => reject(new Error('the hook has gone'));
      if (socket.destroyed) return fail();
      [confirm, hasPrinted] = [resolve, true];
      socket.setTimeout(CONFIRM_WAIT_MS, () => socket.destroy()).on('close', fail);
      sendMessage(socket, { output });
    });
  const answer = async (call: HookCall): Promise<void> => {
    if (socket.destroyed) return;
    sendMessage(socket, { accepted: true });
    const { answerHook } = await import('./run.ts');
    store.relocate();
    await answerHook({ ...call, print, workgraph: store.workgraph, compare: comparerFor(store) });
    if (!hasPrinted) sendMessage(socket, { output: '' });
  };
  onMessage<HookMessage>(socket.unref(), (message) => {
    if ('printed' in message) return confirm();
    store
      .enqueue(() => answer(message))
      .catch(() => undefined)
      .then(() => socket.end());
  });
}
