// Scores the built server's get_context beside plain MiniSearch: npm run eval [-- FOLDER...]. With no folder it uses
// fixtures/ops. docs/search.md has the method.
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import MiniSearch from 'minisearch';
import { fromCaller, PEER_OPTIONS, PEER_USAGE, preparePeers } from '../peers/optional.js';
import { playPeer } from './peers.js';
import { decisionsOf, OPS, play, score } from './score.js';
import { readSet } from './sets.js';

const USAGE = `Usage: npm run eval -- [FOLDER...]\n${PEER_USAGE}`;
const BIN = fileURLToPath(new URL('../../bin/ctxstore.js', import.meta.url));

async function playServer(set, { sendsTerms = false } = {}) {
  const scratch = mkdtempSync(join(tmpdir(), 'ctxstore-eval-'));
  const root = join(scratch, 'project');
  for (const [name, text] of set.files) {
    const path = join(root, '.workgraph', name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text);
  }
  const client = new Client({ name: 'eval', version: '1' });
  const env = { CTXSTORE_HOME: join(scratch, 'home'), CTXSTORE_HOST: 'eval' };
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args: [BIN, '--root', root, 'mcp'], env }),
  );
  try {
    return await play(set, async ({ query, paths, terms }) => {
      const input = { query, paths, terms: sendsTerms ? terms : undefined };
      const { content, isError } = await client.callTool({ name: 'get_context', arguments: input });
      if (isError) throw new Error(`get_context failed: ${content[0].text}`);
      return content[0].text;
    });
  } finally {
    await client.close();
    rmSync(scratch, { recursive: true, force: true });
  }
}

function playMiniSearch(set) {
  const index = new MiniSearch({ fields: ['title', 'when', 'keywords', 'topics', 'body'] });
  index.addAll(decisionsOf(set));
  return play(set, ({ query }) =>
    index
      .search(query)
      .map(({ id }) => `[${id}]`)
      .join('\n'),
  );
}

function print(rows) {
  const rounded = (runs) =>
    Object.entries(score(runs)).flatMap(([name, value]) =>
      value === undefined ? [] : [[name, Number(value.toFixed(2))]],
    );
  console.table(Object.fromEntries(rows.map(([name, runs]) => [name, Object.fromEntries(rounded(runs))])));
}

async function evaluate(folder, queries, peers, scratch) {
  const set = readSet(folder, { queries });
  const runs = await playServer(set);
  const kinds = [...new Set(runs.flatMap((run) => run.kind ?? []))];
  const rows = [['ctxstore', runs], ...kinds.map((kind) => [`  ${kind}`, runs.filter((run) => run.kind === kind)])];
  if (runs.some((run) => run.terms)) rows.push(['with terms', await playServer(set, { sendsTerms: true })]);
  if (folder === OPS) rows.push(['with asks', await playServer(readSet(OPS, { queries, asks: true }))]);
  rows.push(['plain MiniSearch', await playMiniSearch(set)]);
  for (const peer of peers) rows.push(...(await playPeer(peer, set, scratch)));
  console.log(`${set.name}, ${queries}`);
  print(rows);
}

async function main(scratch) {
  const options = { ...PEER_OPTIONS, help: { type: 'boolean' } };
  const { values, positionals } = parseArgs({ options, allowPositionals: true });
  if (values.help) return console.log(USAGE);
  const peers = await preparePeers(fromCaller(values.peers ?? join(scratch, 'peers')), values);
  if (peers.length > 0) console.log(`Peers: ${peers.map(({ name, version }) => `${name} ${version}`).join(', ')}.`);
  for (const folder of positionals) await evaluate(fromCaller(folder), 'queries.jsonl', peers, scratch);
  if (positionals.length === 0)
    for (const queries of ['queries.jsonl', 'unseen.jsonl']) await evaluate(OPS, queries, peers, scratch);
}

const scratch = mkdtempSync(join(tmpdir(), 'ctxstore-eval-'));
try {
  await main(scratch);
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
