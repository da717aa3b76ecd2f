import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { rmSync } from 'node:fs';
import type { Socket } from 'node:net';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { exists } from '../../fs/disk.ts';
import { withLock } from '../../fs/lock.ts';
import {
  connectTo,
  isPrivateFolder,
  makeSocketFolder,
  onMessage,
  sendMessage,
  socketFolder,
} from '../../fs/sockets.ts';
import { StoreError } from '../../model/errors.ts';
import { shellWord } from '../../model/shell-word.ts';
import type { Embedder, EmbedRequest } from '../embedder.ts';
import { type InstalledModel, installedFolder, runtimeFolder } from '../settings.ts';
import type { ModelReply } from './model-server.ts';

const START_POLL_MS = 20;
/** These make V8 and glibc give freed memory back, which saves about 100 MB. */
const NODE_FLAGS = ['--expose-gc', '--optimize-for-size', '--max-semi-space-size=2'];
const PROCESS_ENV = { MALLOC_MMAP_THRESHOLD_: '1048576', LD_LIBRARY_PATH: process.env.LD_LIBRARY_PATH };

/** The installed model, reached through the one process that holds it. The process stays while this is open. */
export class LocalEmbedder implements Embedder {
  readonly id: string;
  readonly batchSize = 1;
  readonly #home: string;
  readonly #model: InstalledModel;
  readonly #waiting = new Map<number, (reply: ModelReply) => void>();
  #socket: Promise<Socket> | undefined;
  #lastId = 0;
  #isClosed = false;

  constructor(home: string, model: InstalledModel) {
    this.id = model.id;
    this.#home = home;
    this.#model = model;
  }

  async embed(request: EmbedRequest): Promise<number[][]> {
    this.#socket ??= this.#open();
    const socket = await this.#socket;
    if (this.#isClosed || socket.destroyed) throw this.#failure('its process has stopped');
    const id = ++this.#lastId;
    const reply = await new Promise<ModelReply>((resolve) => {
      this.#waiting.set(id, resolve);
      sendMessage(socket, { ...request, id });
    });
    this.#waiting.delete(id);
    if ('error' in reply) throw this.#failure(reply.error);
    return reply.vectors;
  }

  close(): void {
    this.#isClosed = true;
    this.#socket?.then((socket) => socket.destroy()).catch(() => undefined);
  }

  async #open(): Promise<Socket> {
    // Under the lock, only the first of many servers that start together starts a process.
    const socket =
      (await connectToModel(this.#home, this.#model)) ??
      (await withLock(
        makeSocketFolder(this.#home),
        async () => (await connectToModel(this.#home, this.#model)) ?? this.#startProcess(),
      ));
    onMessage<ModelReply>(socket, (reply) => this.#waiting.get(reply.id)?.(reply));
    return socket.on('close', () => {
      if (!this.#isClosed) this.#socket = undefined;
      for (const [id, settle] of this.#waiting) settle({ id, error: 'its process has stopped' });
    });
  }

  async #startProcess(): Promise<Socket> {
    const [home, model] = [this.#home, this.#model];
    const [path, folder] = [socketPath(home, model), installedFolder(home, model)];
    if (!exists(join(folder, model.weights))) throw this.#failure(`${join(folder, model.weights)} is missing`);
    // A process that was killed leaves its socket behind.
    rmSync(path, { force: true });
    const script = fileURLToPath(new URL('model-process.cjs', import.meta.url));
    const args = [...NODE_FLAGS, script, path, runtimeFolder(home), folder, model.weights];
    const child = spawn(process.execPath, args, { cwd: '/', env: PROCESS_ENV, detached: true, stdio: 'ignore' });
    child.unref();
    await once(child, 'spawn');
    while (child.exitCode === null && child.signalCode === null && !this.#isClosed) {
      const socket = await connectTo(path);
      if (socket) return socket;
      await sleep(START_POLL_MS);
    }
    throw this.#failure('its process did not start');
  }

  #failure(cause: string): StoreError {
    return new StoreError(
      'io',
      `The model ${this.#model.name} cannot be used: ${cause.replace(/\.$/, '')}.`,
      `Run \`ctxstore model install ${shellWord(this.#model.name)}\` to repair it, or \`ctxstore model remove\`.`,
    );
  }
}

function socketPath(home: string, { id }: InstalledModel): string {
  return join(socketFolder(home), `model-${id}.sock`);
}

async function connectToModel(home: string, model: InstalledModel): Promise<Socket | undefined> {
  return isPrivateFolder(socketFolder(home)) ? connectTo(socketPath(home, model)) : undefined;
}

/** Ends the model's process, if it runs. */
export async function unloadModel(home: string, model: InstalledModel): Promise<void> {
  const socket = await connectToModel(home, model);
  if (!socket) return;
  sendMessage(socket, { stop: true });
  await new Promise((resolve) =>
    socket
      .resume()
      .setTimeout(10_000, () => socket.destroy())
      .on('close', resolve),
  );
}
