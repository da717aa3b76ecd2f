// Measures ctxstore beside its peers, and prints the table in docs/benchmarks.md.
import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { cpus, loadavg, tmpdir, totalmem } from 'node:os';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { fromCaller, PEER_OPTIONS, PEER_USAGE, preparePeers } from '../peers/optional.js';
import { generateRecords, requestsFor } from './corpus.js';
import { ensureCache, PARTS } from './parts.js';
import { backlog, ctxstore, installPeers, PEER_VERSIONS, serverMemory } from './products.js';
import { Quoter, readWords } from './real-text.js';
import { renderCompared, renderTable } from './table.js';

const USAGE = `Usage: npm run bench -- [--sizes 1000,10000,100000] [--parts ${Object.keys(PARTS).join(',')}]
  --text DIR   cut the records and requests from the real text in this folder; may be repeated
  --model NAME also measure with this embedding model: a folder, or a name on Hugging Face
  --edits N    how many edits to check for stale answers (2000)
  --bin FILE   measure another build's bin/ctxstore.js, such as the last release
  --details    also measure and print the rows that docs/benchmarks.md leaves out
  --no-peers   leave out server-memory and Backlog.md
  --keep       leave the generated stores, for profiling
${PEER_USAGE}`;

/** Above this, the peers take many seconds a call, and the long trials many minutes. */
const LARGEST_COMPARED = 10_000;
const LONG_TRIALS = ['freshness', 'endurance'];

function readOptions() {
  const { values } = parseArgs({
    options: {
      sizes: { type: 'string', default: '1000,10000,100000' },
      parts: { type: 'string' },
      text: { type: 'string', multiple: true },
      ...PEER_OPTIONS,
      'no-peers': { type: 'boolean' },
      model: { type: 'string' },
      edits: { type: 'string', default: '2000' },
      bin: { type: 'string' },
      details: { type: 'boolean' },
      help: { type: 'boolean' },
      keep: { type: 'boolean' },
    },
  });
  const sizes = values.sizes.split(',').map(Number);
  const parts = values.parts?.split(',') ?? Object.keys(PARTS).filter((part) => values.details || part !== 'endurance');
  if (!sizes.every((size) => Number.isInteger(size) && size >= 100)) throw new Error('A size is 100 or more.');
  if (!parts.every((part) => Object.hasOwn(PARTS, part)))
    throw new Error(`There is no such part in "${values.parts}".`);
  if (values.parts && parts.includes('with') !== Boolean(values.with))
    throw new Error('The part "with" measures the peers of --with. Give both, or neither.');
  const edits = Number(values.edits);
  if (!(edits > 0 && edits % 2 === 0)) throw new Error('--edits takes an even number.');
  return { ...values, sizes, parts, edits, words: values.text && readWords(values.text) };
}

async function measure(size, folder, peers, optional, { parts, model, words, edits, bin }) {
  console.error(`Generating ${size} records`);
  mkdirSync(folder);
  const records = generateRecords(size, words && new Quoter(size, words));
  const isLarge = size > LARGEST_COMPARED;
  const setting = {
    size,
    folder,
    records,
    optional: isLarge ? [] : optional,
    model,
    edits,
    requests: requestsFor(records, words && new Quoter(size + 1, words)),
    rounds: (usual) => (isLarge ? Math.ceil(usual / 4) : usual),
    ours: ctxstore(folder, records, bin && resolve(bin)),
    ...(peers &&
      !isLarge && { memory: serverMemory(folder, records, peers), backlog: backlog(folder, records, peers) }),
  };
  const figures = {};
  for (const [name, part] of Object.entries(PARTS)) {
    if (!parts.includes(name) || (isLarge && LONG_TRIALS.includes(name))) continue;
    console.error(`  ${name}`);
    if (name !== 'cold') ensureCache(setting);
    Object.assign(figures, await part(setting));
  }
  return figures;
}

function describeRun(load, hasPeers, optional, words) {
  const machine = `${cpus().length} cores (${cpus()[0].model.trim()}), ${Math.round(totalmem() / 2 ** 30)} GB`;
  const peers = [
    ...(hasPeers ? Object.entries(PEER_VERSIONS) : []),
    ...optional.map(({ name, version }) => [name, version]),
  ].map((each) => each.join(' '));
  const system = `${process.platform}, Node ${process.versions.node}, load ${load.toFixed(1)} at the start`;
  const text = words ? `${words.length.toLocaleString('en')} words of real text` : 'generated text';
  return `Measured on ${machine}, ${system}, with ${text}.${peers.length > 0 ? ` Peers: ${peers.join(', ')}.` : ''}`;
}

let options;
try {
  options = readOptions();
} catch (error) {
  console.error(`${error.message}\n${USAGE}`);
  process.exit(2);
}

if (options.help) {
  console.log(USAGE);
  process.exit(0);
}

const [load] = loadavg();
const scratch = mkdtempSync(join(tmpdir(), 'ctxstore-bench-'));
try {
  const folder = fromCaller(options.peers ?? join(scratch, 'peers'));
  const optional = await preparePeers(folder, options).catch((error) => {
    console.error(error.message);
    rmSync(scratch, { recursive: true });
    process.exit(2);
  });
  const peers = options['no-peers'] ? undefined : folder;
  if (peers) installPeers(peers);
  const figures = new Map();
  for (const size of options.sizes) {
    figures.set(size, await measure(size, join(scratch, String(size)), peers, optional, options));
  }
  const tables = [renderTable(figures, options.details), ...[...figures].map((each) => renderCompared(...each))];
  console.log([describeRun(load, peers, optional, options.words), ...tables].filter(Boolean).join('\n\n'));
} finally {
  if (options.keep) console.error(`The stores are in ${scratch}`);
  else rmSync(scratch, { recursive: true, force: true });
}
