// Plays a labelled set against an optional peer.
import { mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { withServers } from '../speed/timing.js';
import { decisionsOf, play } from './score.js';

/** A label and its runs for each of the peer's modes. No mode is best on every set, so all are shown. */
export async function playPeer(peer, set, scratch) {
  const product = await peer.open(mkdtempSync(join(scratch, `${peer.name}-`)), decisionsOf(set));
  try {
    return await withServers([[product]], async (server) => {
      const rows = [];
      for (const [mode, search] of product.modes) {
        const ask = async ({ query }) => product.idsIn(await server.call(search(query)));
        const runs = await play(set, async (request) => (await ask(request)).map((id) => `[${id}]`).join('\n'));
        rows.push([`${peer.name} (${mode})`, runs]);
      }
      return rows;
    });
  } finally {
    product.close();
  }
}
