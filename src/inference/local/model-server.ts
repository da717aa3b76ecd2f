import { once } from 'node:events';
import { createServer, type Socket } from 'node:net';
import { setImmediate } from 'node:timers/promises';
import { onMessage, sendMessage } from '../../fs/sockets.ts';
import type { EmbedRequest, TextRole } from '../embedder.ts';
import type { EmbedText } from './onnx.ts';

export type ModelRequest = (EmbedRequest & { readonly id: number }) | { readonly stop: true };
export type ModelReply = { readonly id: number } & ({ readonly vectors: number[][] } | { readonly error: string });

export interface ModelServerOptions {
  readonly socketPath: string;
  readonly load: () => Promise<EmbedText>;
  /** How long to stay after the last client has gone. */
  readonly lingerMs: number;
}

interface Job extends EmbedRequest {
  readonly id: number;
  readonly socket: Socket;
}

/** Servers of one store ask for the same texts at about the same time. */
const REMEMBERED_TEXTS = 64;

/**
 * Serves one loaded model to all of the user's processes, and returns once nobody needs it. An open connection is what
 * keeps it: the system closes that however a client ends, so no process is left behind, even by `kill -9`.
 */
export async function serveModel({ socketPath, load, lingerMs }: ModelServerOptions): Promise<void> {
  const clients = new Set<Socket>();
  const jobs: Job[] = [];
  const server = createServer();
  const stop = (): void => {
    server.close();
    for (const client of clients) client.destroy();
  };
  const linger = setTimeout(() => clients.size === 0 && stop(), lingerMs);
  await once(server.listen(socketPath), 'listening');

  const model = load().then(remembering);
  let hasFailed = false;
  model.catch(() => {
    hasFailed = true;
  });
  let isWorking = false;
  const work = async (): Promise<void> => {
    isWorking = true;
    while (jobs.length > 0) {
      const urgent = jobs.findIndex((each) => each.isUrgent);
      const job = jobs.splice(urgent === -1 ? 0 : urgent, 1)[0] as Job;
      if (!job.socket.destroyed) sendMessage(job.socket, await answer(job, model));
      // Lets an urgent request in before the next text.
      await setImmediate();
    }
    isWorking = false;
  };

  server.on('connection', (socket) => {
    clients.add(socket);
    socket.on('close', () => {
      clients.delete(socket);
      // A model that did not load is tried afresh by the next process.
      if (hasFailed && clients.size === 0) stop();
      else linger.refresh();
    });
    onMessage<ModelRequest>(socket, (request) => {
      if ('stop' in request) return stop();
      jobs.push({ ...request, socket });
      if (!isWorking) void work();
    });
  });
  await once(server, 'close');
  clearTimeout(linger);
}

async function answer({ id, texts, role }: Job, model: Promise<EmbedText>): Promise<ModelReply> {
  try {
    const embed = await model;
    const vectors: number[][] = [];
    for (const text of texts) vectors.push(await embed(text, role));
    return { id, vectors };
  } catch (error) {
    return { id, error: String((error as Error).message ?? error).split('\n')[0] ?? '' };
  }
}

function remembering(embed: EmbedText): EmbedText {
  const recent = new Map<string, number[]>();
  return async (text: string, role: TextRole) => {
    const key = `${role} ${text}`;
    const vector = recent.get(key) ?? (await embed(text, role));
    recent.set(key, vector);
    if (recent.size > REMEMBERED_TEXTS) recent.delete(recent.keys().next().value ?? '');
    return vector;
  };
}
