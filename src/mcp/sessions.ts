// What a server remembers about each caller: its current task, and the ids that it was shown.
import type { OpenStore } from '../operations/open-store.ts';
import type { Session } from '../operations/session.ts';
import type { ToolDefinition } from '../operations/tools/definitions.ts';
import { agentSession } from './connection.ts';
import type { Connection } from './protocol.ts';

/** Clients seldom end their sessions, so past this many the one unused for longest is dropped. */
const MAX_SESSIONS = 200;
const NEW_HANDLE = 'new';
const HANDLE_HELP = 'Omit, unless an answer gave one';

interface OpenSession<Value> {
  readonly session: Session;
  readonly value: Value;
  isReused: boolean;
}

/** Sessions by a random key, each with the value that serves it. */
export class SessionPool<Value> {
  readonly #store: OpenStore;
  readonly #isRemote: boolean;
  /** In the order of their last use. */
  readonly #open = new Map<string, OpenSession<Value>>();

  constructor(store: OpenStore, { isRemote = false } = {}) {
    this.#isRemote = isRemote;
    this.#store = store;
  }

  add(serve: (session: Session, key: string) => Value): { key: string; value: Value } {
    if (this.#open.size >= MAX_SESSIONS) this.#dropOne();
    const key = process.getBuiltinModule('node:crypto').randomBytes(8).toString('hex');
    const session = agentSession(this.#store, { isRemote: this.#isRemote });
    const value = serve(session, key);
    this.#open.set(key, { session, value, isReused: false });
    return { key, value };
  }

  find(key: string): Value | undefined {
    const open = this.#open.get(key);
    if (!open) return undefined;
    this.#open.delete(key);
    this.#open.set(key, { ...open, isReused: true });
    return open.value;
  }

  remove(key: string): void {
    this.#open.get(key)?.session.close();
    this.#open.delete(key);
  }

  /** Callers that never come back must not push out those that do, so the older half gives up an unused one first. */
  #dropOne(): void {
    const older = [...this.#open].slice(0, MAX_SESSIONS / 2);
    const [key = ''] = older.find(([, { isReused }]) => !isReused) ?? older[0] ?? [];
    this.remove(key);
  }
}

/**
 * Revision 2026-07-28 has no connection state, so there every tool takes a `handle` that names a session.
 * A call without one is served by `shared` if `isPrivate`, as on stdio, where the process has one client. Otherwise
 * it starts a session, and its answer gives the handle.
 */
export function withHandles(
  shared: Connection,
  pool: SessionPool<Connection>,
  connect: (session: Session) => Connection,
  { isPrivate }: { isPrivate: boolean },
): Connection {
  return {
    ...shared,
    listTools: () => shared.listTools().map(withHandleArgument),
    async callTool(name, { handle, ...input } = {}) {
      if (!handle && isPrivate) return shared.callTool(name, input);
      if (handle && handle !== NEW_HANDLE) {
        const text = `This handle is unknown or has expired, so nothing was done. Call with handle "${NEW_HANDLE}", and read records again before you change them.`;
        return pool.find(String(handle))?.callTool(name, input) ?? { text, isError: true };
      }
      const { key, value: connection } = pool.add(connect);
      const answer = await connection.callTool(name, input);
      return { ...answer, text: `${answer.text}\nPass handle "${key}" in later calls, to keep your current task.` };
    },
  };
}

/** Only the first tool explains it, since every request pays for each word. */
function withHandleArgument(tool: ToolDefinition, at: number): ToolDefinition {
  const handle = { type: 'string', ...(at === 0 && { description: HANDLE_HELP }) };
  return { ...tool, inputSchema: { ...tool.inputSchema, properties: { ...tool.inputSchema.properties, handle } } };
}
