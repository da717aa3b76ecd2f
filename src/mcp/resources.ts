// Records as MCP resources, so that a person can mention one in a prompt.
import { oneLine } from '../answers/lines.ts';
import { inIdOrder } from '../graph/graph.ts';
import { KINDS } from '../model/records.ts';
import { dispatch, withWarnings } from '../operations/dispatch.ts';
import type { OpenStore } from '../operations/open-store.ts';
import { readRecords } from '../operations/records/read-records.ts';
import type { Session } from '../operations/session.ts';
import {
  type Connection,
  INVALID_PARAMS,
  JsonRpcError,
  RESOURCE_NOT_FOUND,
  type ResourceContents,
  type ResourcePage,
  type ResourceTemplates,
} from './protocol.ts';

const SCHEME = 'record://';
const PAGE_SIZE = 1000;
const MAX_TITLE_CHARACTERS = 100;

export function listResourceTemplates(): ResourceTemplates {
  const description = 'A task, decision or topic by its id, as in record://D12';
  return { resourceTemplates: [{ uriTemplate: `${SCHEME}{id}`, name: 'record', description }] };
}

export function listResources(store: OpenStore, cursor = '0'): Promise<ResourcePage> {
  if (!/^\d+$/.test(cursor)) throw new JsonRpcError(INVALID_PARAMS, 'This cursor is not one that the server gave.');
  return store.enqueue(async () => {
    store.relocate();
    await store.workgraph.refresh();
    const records = KINDS.flatMap((kind) => inIdOrder(store.workgraph.graph.all(kind)));
    const end = Number(cursor) + PAGE_SIZE;
    const resources = records.slice(Number(cursor), end).map(({ id, title }) => ({
      uri: SCHEME + encodeURIComponent(id),
      name: id,
      description: oneLine(title, MAX_TITLE_CHARACTERS),
    }));
    return { resources, ...(end < records.length && { nextCursor: String(end) }) };
  });
}

/** The same text as read_records gives, so a replaced decision says what replaced it. */
export async function readResource(session: Session, uri: string): Promise<ResourceContents> {
  if (!uri.startsWith(SCHEME)) {
    throw new JsonRpcError(RESOURCE_NOT_FOUND, `There is no resource ${uri}. A record's address is ${SCHEME}D12.`, {
      uri,
    });
  }
  // Unlike decodeURIComponent, this leaves a stray % as it is.
  const id = process.getBuiltinModule('node:querystring').unescape(uri.slice(SCHEME.length));
  // The person named this record, so the agent's last request did not miss it.
  session.lastRequest = undefined;
  const answer = await dispatch(readRecords, { ids: [id] }, session);
  if (answer.error) throw new JsonRpcError(RESOURCE_NOT_FOUND, withWarnings(answer), { uri });
  return { contents: [{ uri, mimeType: 'text/markdown', text: withWarnings(answer) }] };
}

/**
 * Clients let a person mention only what they have listed, so they must hear of new records. They are told once after
 * each listing, when a call has noticed that a record came, went or got another title.
 */
export function withResourceUpdates(connection: Connection, store: OpenStore): Connection {
  let notify = (): void => undefined;
  let stopFollowing = (): void => undefined;
  return {
    ...connection,
    onResourcesChanged(listener) {
      notify = listener;
    },
    async listResources(cursor) {
      const page = await connection.listResources(cursor);
      stopFollowing();
      stopFollowing = store.workgraph.onChange(({ before, after }) => {
        if (before?.title === after?.title) return;
        stopFollowing();
        notify();
      });
      return page;
    },
  };
}
