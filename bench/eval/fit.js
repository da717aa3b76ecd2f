// Fits CONFIDENCE_WEIGHTS (src/search/constants.ts) and prints them: node bench/eval/fit.js FOLDER...
// It always uses fixtures/ops too. Every third request is held out, to show whether the weights carry over.
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { OPS } from './score.js';
import { decisionIdOf, readSet } from './sets.js';

/** How much more a missed decision costs than a needless one. High, since many of the wrong examples are guessed. */
const MISS_COST = 12;
const RIDGE = 0.002;
/** Most real stores are small, so each set is also cut into stores of these sizes. */
const SMALL_STORES = [4, 12, 40];
const CHATTER = ['off-topic', 'follow-up'];
/** A group of examples, or a set of requests, with fewer than this counts less. */
const HANDFUL = 60;

const MODULES = [
  'graph/graph',
  'markdown/parse-record',
  'markdown/vocabulary',
  'search/search-index',
  'search/ranking/confidence',
];
const { outputFiles } = await build({
  stdin: {
    contents: MODULES.map((name) => `export * from './${name}.ts';`).join('\n'),
    resolveDir: fileURLToPath(new URL('../../src', import.meta.url)),
  },
  bundle: true,
  mainFields: ['module', 'main'],
  platform: 'node',
  format: 'cjs',
  write: false,
});
const product = { exports: {} };
new Function('module', 'require', outputFiles[0].text)(product, process.getBuiltinModule);
const { Confidence, Graph, parseRecord, parseVocabulary, SearchIndex } = product.exports;

function indexOf(files) {
  const graph = new Graph();
  const index = new SearchIndex(graph);
  for (const [path, text] of files) {
    if (path === 'vocabulary.md') index.configure({ vocabulary: parseVocabulary(path, text).groups, glossary: true });
    if (!/^(?:decisions|topics)\//.test(path)) continue;
    const { record, body } = parseRecord(path, text, text);
    graph.set(record);
    index.set(record, body);
  }
  index.snapshot();
  return index;
}

/** One example for each request whose answer depends on the confidence. */
function examplesOf(group, files, requests) {
  const index = indexOf(files);
  return requests.flatMap(({ query, paths, relevant, isHeldOut }) => {
    const { query: parsed, ranking } = index.rank({ query, paths, hosts: new Set() });
    const leaders = ranking.candidates.slice(0, 5);
    const isRight = leaders.some(({ decision }) => relevant.includes(decision.id));
    if (!leaders[0] || leaders.some((each) => each.triggerHits.length > 0) || (relevant.length > 0 && !isRight))
      return [];
    const confidence = new Confidence(ranking.text, parsed);
    const { key } = leaders[0].matched;
    if (confidence.findPlainVerdict(key)) return [];
    return { group: `${group} ${isRight}`, features: confidence.featuresOf(key), isRight, isHeldOut };
  });
}

function smallStoreExamples({ name, files, requests }, unrelated, size) {
  const decisions = [...files].filter(([path]) => decisionIdOf(path));
  const count = Math.floor(decisions.length / size);
  return Array.from({ length: Math.min(count, 12) }, (_, store) => {
    const own = decisions.filter((_, at) => at % count === store);
    const ids = own.map(([path]) => decisionIdOf(path));
    const answerable = requests.filter(({ relevant }) => ids.includes(relevant[0]));
    const others = [...files].filter(([path]) => !decisionIdOf(path));
    return examplesOf(
      `${name} small`,
      [...own, ...others],
      [...answerable, ...unrelated.filter((_, at) => at % 3 === store % 3)],
    );
  }).flat();
}

const dot = (weights, features) => Object.entries(features).reduce((sum, [name, x]) => sum + weights[name] * x, 0);

/** Gauss-Jordan elimination. Each row ends with its right-hand side. */
function solve(rows) {
  for (const [i, pivot] of rows.entries()) {
    for (const row of rows.filter((each) => each !== pivot)) {
      const factor = row[i] / pivot[i];
      for (const j of row.keys()) row[j] -= factor * pivot[j];
    }
  }
  return rows.map((row, i) => row.at(-1) / row[i]);
}

/** Logistic regression, by Newton's method. */
function fit(examples) {
  const names = Object.keys(examples[0].features);
  const weights = Object.fromEntries(names.map((name) => [name, 0]));
  for (let step = 0; step < 10; step++) {
    const rows = names.map((row) => [...names.map((name) => (name === row ? RIDGE : 0)), -RIDGE * weights[row]]);
    for (const { features, isRight, cost } of examples) {
      const p = 1 / (1 + Math.exp(-dot(weights, features)));
      const terms = [...names.map((name) => p * (1 - p) * features[name]), isRight - p];
      for (const [i, row] of rows.entries())
        for (const [j, x] of terms.entries()) row[j] += cost * features[names[i]] * x;
    }
    for (const [i, change] of solve(rows).entries()) weights[names[i]] += change;
  }
  return weights;
}

function meanLoss(weights, examples) {
  const lossOf = ({ features, isRight }) => Math.log1p(Math.exp(dot(weights, features) * (isRight ? -1 : 1)));
  const total = examples.reduce((sum, each) => sum + each.cost * lossOf(each), 0);
  return (total / examples.reduce((sum, { cost }) => sum + cost, 0)).toFixed(3);
}

const sets = [
  readSet(OPS),
  { ...readSet(OPS, { asks: true }), name: 'asks' },
  ...process.argv.slice(2).map((each) => readSet(each)),
];
for (const { requests } of sets) for (const [at, request] of requests.entries()) request.isHeldOut = at % 3 === 2;

/** What a large set asks for is technical, and to a store with other records it is mostly about other work. */
function otherWork({ files }) {
  const texts = new Set(files.values());
  return sets
    .filter((other) => other.requests.length > HANDFUL && ![...other.files.values()].some((text) => texts.has(text)))
    .flatMap(({ requests }) => requests.filter(({ relevant }) => relevant.length > 0))
    .map((request) => ({ ...request, relevant: [] }));
}

const chatter = sets.flatMap(({ requests }) => requests.filter(({ kind }) => CHATTER.includes(kind)));
const examples = sets.flatMap((set) => {
  const unrelated = [...new Set([...set.requests.filter(({ relevant }) => relevant.length === 0), ...chatter])];
  const ofSet = [
    ...examplesOf(set.name, set.files, set.requests),
    ...examplesOf(`${set.name} chatter`, set.files, chatter),
    ...examplesOf(`${set.name} other work`, set.files, otherWork(set)),
    ...SMALL_STORES.flatMap((size) => smallStoreExamples(set, unrelated, size)),
  ];
  // Each group of examples counts the same, whatever its size, but a handful must not decide. Nor must a small set.
  const sizes = new Map();
  for (const { group } of ofSet) sizes.set(group, (sizes.get(group) ?? 0) + 1);
  const share = Math.min(1, set.requests.length / HANDFUL);
  return ofSet.map((each) => {
    const size = sizes.get(each.group);
    return { ...each, cost: each.isRight ? MISS_COST / Math.max(HANDFUL, size) : share / Math.max(HANDFUL, size) };
  });
});
const training = examples.filter((each) => !each.isHeldOut);
const weights = fit(training);
console.log(Object.fromEntries(Object.entries(weights).map(([name, weight]) => [name, Number(weight.toFixed(2))])));
console.log(
  `Log loss: ${meanLoss(weights, training)} fitted, ${meanLoss(
    weights,
    examples.filter((each) => each.isHeldOut),
  )} held out`,
);
