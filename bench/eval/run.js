// Scores the built server's get_context on fixtures/ops, beside plain MiniSearch. docs/search.md has the method.
import { cpSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import MiniSearch from 'minisearch';
import { OPS_STORE, play, readDecisions, score } from './score.js';

const BIN = fileURLToPath(new URL('../../bin/ctxstore.js', import.meta.url));

/** `alter` may change the copy of the store before the server starts. */
async function playServer(set, alter = () => {}) {
  const scratch = mkdtempSync(join(tmpdir(), 'ctxstore-eval-'));
  const root = join(scratch, 'ops');
  cpSync(OPS_STORE, join(root, '.workgraph'), { recursive: true });
  alter(join(root, '.workgraph'));
  const client = new Client({ name: 'eval', version: '1' });
  const env = { CTXSTORE_HOME: join(scratch, 'home'), CTXSTORE_HOST: 'eval' };
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args: [BIN, '--root', root, 'mcp'], env }),
  );
  try {
    return await play(async ({ query, paths }) => {
      const { content, isError } = await client.callTool({ name: 'get_context', arguments: { query, paths } });
      if (isError) throw new Error(`get_context failed: ${content[0].text}`);
      return [...content[0].text.matchAll(/^\[([^\]\s]+)\]/gm)].map((match) => match[1]);
    }, set);
  } finally {
    await client.close();
    rmSync(scratch, { recursive: true, force: true });
  }
}

function playMiniSearch(set, options) {
  const index = new MiniSearch({ fields: ['title', 'when', 'keywords', 'topics', 'body'] });
  index.addAll(readDecisions());
  return play(({ query }) => index.search(query, options).map(({ id }) => id), set);
}

function print(rows) {
  const rounded = (runs) =>
    Object.entries(score(runs)).flatMap(([name, value]) =>
      value === undefined ? [] : [[name, Number(value.toFixed(2))]],
    );
  console.table(Object.fromEntries(rows.map(([name, runs]) => [name, Object.fromEntries(rounded(runs))])));
}

const withoutGlossary = (store) => writeFileSync(join(store, 'config.yaml'), 'glossary: false\n');
const withoutVocabulary = (store) => rmSync(join(store, 'vocabulary.md'));

for (const set of ['queries', 'unseen']) {
  console.log(`${set}.jsonl`);
  const runs = await playServer(set);
  print([
    ['ctxstore', runs],
    ['  glossary off', await playServer(set, withoutGlossary)],
    ['  no vocabulary', await playServer(set, withoutVocabulary)],
    ['MiniSearch', await playMiniSearch(set, {})],
    ['MiniSearch, prefix and fuzzy', await playMiniSearch(set, { prefix: true, fuzzy: 0.2 })],
  ]);
  print([...new Set(runs.map((run) => run.kind))].map((kind) => [kind, runs.filter((run) => run.kind === kind)]));
}
