// The peers that run only when asked for, since each needs another runtime and most of a gigabyte. The speed benchmark
// and the recall evaluation both take them, and their options, from here.
import { resolve } from 'node:path';
import { prepareBasicMemory } from './basic-memory.js';
import { prepareQmd } from './qmd.js';

const PEERS = { qmd: prepareQmd, 'basic-memory': prepareBasicMemory };

export const PEER_USAGE = `  --peers DIR  install the peers here and keep them, for the next run
  --with NAMES also measure these peers: ${Object.keys(PEERS).join(',')}
  --node FILE  Node 22 or later, for qmd (the one that runs this)
  --python FILE  Python 3.12 or later, to install basic-memory (python3.12)
  --qmd-model FILE  a GGUF embedding model, which adds qmd's vector search
  --embed-url URL --embed-model NAME  an OpenAI-compatible endpoint, up to /v1, which adds basic-memory's hybrid search`;

export const PEER_OPTIONS = Object.fromEntries(
  ['peers', 'with', 'node', 'python', 'qmd-model', 'embed-url', 'embed-model'].map((name) => [
    name,
    { type: 'string' },
  ]),
);

/** npm runs a script in the package's root, and names the caller's folder in INIT_CWD. */
export const fromCaller = (path) => resolve(process.env.INIT_CWD ?? '', path);

/**
 * Installs the peers of `--with` in `folder`, unless they are there. Each has a `name`, a `version` and
 * `open(home, records)`, which indexes the records under a scratch home and gives:
 *
 * - `server`: how to start its MCP server
 * - `modes`: pairs of a label and a function from a request to a tool call. The first is how it is usually asked
 * - `idsIn(answer)`, best first; `pathOf(record)`; `write(server, record)`; and `close()`
 */
export async function preparePeers(folder, options) {
  const names = [...new Set(options.with?.split(','))];
  const unknown = names.find((name) => !Object.hasOwn(PEERS, name));
  if (unknown !== undefined) throw new Error(`There is no peer "${unknown}". --with takes ${Object.keys(PEERS)}.`);
  // A program's bare name is left for PATH to find.
  const program = (file) => (file?.includes('/') ? fromCaller(file) : file);
  const model = options['qmd-model'] && fromCaller(options['qmd-model']);
  const settings = { ...options, node: program(options.node), python: program(options.python), 'qmd-model': model };
  const peers = [];
  for (const name of names) peers.push(await PEERS[name](folder, settings));
  return peers;
}
