import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { fileURLToPath } from 'node:url';
import { StoreError, systemCode } from '../model/errors.ts';
import { OpenStore } from '../operations/open-store.ts';
import { noStoreError, type PlaceRequest } from '../store/place.ts';
import { loadAssets } from './assets.ts';
import { LiveStore } from './live.ts';
import { requestListener } from './requests.ts';
import { answersFrom } from './routes.ts';

const ADDRESS = '127.0.0.1';
/** Next to the port of `mcp --http`, which must find its own free: its clients are configured with it. */
const DEFAULT_PORT = 7438;
const ANY_FREE_PORT = 0;
/** A request being tried travels in the URL, where a Korean syllable takes nine bytes. */
const MAX_HEADER_BYTES = 256 * 1024;

export interface Ui {
  readonly url: string;
  close(): Promise<void>;
}

/** Prints the page's address, and serves it until interrupted. */
export async function runUi(request: PlaceRequest, options: { port?: number; json?: boolean }): Promise<void> {
  // This module is bundled into dist/, beside the page.
  const { url, close } = await startUi(request, fileURLToPath(new URL('page', import.meta.url)), options.port);
  const interrupted = Promise.race([once(process, 'SIGINT'), once(process, 'SIGTERM')]);
  process.stdout.write(options.json ? `${JSON.stringify({ url })}\n` : `${url}\nRead-only. Press Ctrl+C to stop.\n`);
  await interrupted;
  await close();
}

export async function startUi(request: PlaceRequest, pageFolder: string, port?: number): Promise<Ui> {
  const store = new OpenStore(request, { watch: true });
  if (!store.place.hasStore) throw noStoreError(store.place);
  const assets = loadAssets(pageFolder);
  const server = createServer({ maxHeaderSize: MAX_HEADER_BYTES });
  await listen(server, port);
  const live = new LiveStore(store);
  server.on('request', requestListener(assets, live, answersFrom(store, live)));
  // After the address is printed: the store is read while the browser opens.
  setImmediate(() => store.warm());
  return {
    url: `http://${ADDRESS}:${(server.address() as AddressInfo).port}/`,
    async close() {
      server.close();
      server.closeAllConnections();
      await live.close();
    },
  };
}

async function listen(server: Server, port: number | undefined): Promise<void> {
  try {
    await once(server.listen(port ?? DEFAULT_PORT, ADDRESS), 'listening');
  } catch (error) {
    const code = systemCode(error);
    if (code !== 'EADDRINUSE' && code !== 'EACCES') throw error;
    if (port === undefined) return listen(server, ANY_FREE_PORT);
    const cause = code === 'EADDRINUSE' ? 'is in use' : 'is not open to this user';
    throw new StoreError('refused', `Port ${port} ${cause}.`, 'Choose another, or leave --port out to get a free one.');
  }
}
