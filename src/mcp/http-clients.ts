import { randomUUID } from 'node:crypto';
import type { Toolset } from '../model/config.ts';
import type { OpenStore } from '../operations/open-store.ts';
import { Session } from '../operations/session.ts';
import { connectionFor } from './connection.ts';
import { HttpRefusal } from './http-guard.ts';
import { type HttpChannel, serveOverHttp } from './sdk.ts';

/** Clients seldom end their sessions, so past this many the one unused for longest is dropped. */
const MAX_CLIENTS = 200;

/** The HTTP server's clients, each with a session of its own, and so its own current task. */
export class HttpClients {
  readonly #store: OpenStore;
  readonly #toolsets: readonly Toolset[];
  /** In the order of their last use. */
  readonly #clients = new Map<string, { channel: HttpChannel; session: Session }>();

  constructor(store: OpenStore, toolsets: readonly Toolset[]) {
    this.#store = store;
    this.#toolsets = toolsets;
  }

  async add(): Promise<HttpChannel> {
    const id = randomUUID();
    const session = new Session(this.#store, { caller: 'agent' });
    const channel = await serveOverHttp(connectionFor(session, this.#toolsets), id);
    this.#clients.set(id, { channel, session });
    const [oldest] = this.#clients.keys();
    if (oldest && this.#clients.size > MAX_CLIENTS) await this.remove(oldest);
    return channel;
  }

  get(id: string): HttpChannel {
    const client = this.#clients.get(id);
    if (!client) throw new HttpRefusal(404, 'This session has ended. Initialize a new one.');
    this.#clients.delete(id);
    this.#clients.set(id, client);
    return client.channel;
  }

  async remove(id: string): Promise<void> {
    const client = this.#clients.get(id);
    this.#clients.delete(id);
    client?.session.close();
    await client?.channel.close();
  }
}
