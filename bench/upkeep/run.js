// Measures how well the built command finds conflicts and stated rules. docs/upkeep.md has the method.
// Usage: node bench/upkeep/run.js [--adr FOLDER] [--requests FILE]... [--bin OTHER_BUILD] [--verbose]
import { execFileSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { buildSync } from 'esbuild';
import matter from 'gray-matter';

const inRepository = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));
const { values } = parseArgs({
  options: {
    adr: { type: 'string' },
    requests: { type: 'string', multiple: true, default: [inRepository('fixtures/ops/queries.jsonl')] },
    bin: { type: 'string', default: inRepository('bin/ctxstore.js') },
    verbose: { type: 'boolean' },
  },
});
const scratch = mkdtempSync(join(tmpdir(), 'ctxstore-upkeep-'));
const env = { PATH: process.env.PATH, CTXSTORE_HOME: join(scratch, 'home'), CTXSTORE_HOST: 'bench' };
const rowsOf = (file) => readFileSync(file, 'utf8').trim().split('\n').map(JSON.parse);
const run = (root, ...args) =>
  JSON.parse(execFileSync(process.execPath, [values.bin, '--root', root, ...args, '--json'], { env, stdio: 'pipe' }));

/** Takes the links and statuses out of the files, so that all are in force, and gives the decisions as they were. */
function removeLinks(root) {
  const folder = join(root, '.workgraph/decisions');
  return readdirSync(folder).map((name) => {
    const { data, content } = matter(readFileSync(join(folder, name), 'utf8'));
    const { supersedes, superseded_by, refines, refs, status, ...keys } = data;
    const body = content.replace(/^.*(?:supersed|\[\[D\d).*$/gim, '');
    writeFileSync(join(folder, name), matter.stringify(body, keys));
    return { id: /^[^-.]+/.exec(name)[0], ...data };
  });
}

/** `pairs` are [old, new] ids. Two decisions of one chain of replacements are no false alarm. */
function measure(name, root, decisions, pairs) {
  const { findings } = run(root, 'tidy');
  const alarms = findings.filter(({ kind }) => kind === 'conflict' || kind === 'duplicate');
  const successors = new Map(pairs);
  const lastOf = (id) => (successors.has(id) ? lastOf(successors.get(id)) : id);
  const wrong = alarms.filter(({ ids: [a, b] }) => lastOf(a) !== lastOf(b));
  const shown = pairs.filter(([old, id]) => {
    const { title } = decisions.find((each) => each.id === id);
    const { nearest, duplicates } = run(root, 'decision', 'set', id, '--title', title);
    return (nearest ?? duplicates).some((each) => each.id === old);
  });
  const found = pairs.filter((pair) => alarms.some(({ ids }) => pair.every((id) => ids.includes(id))));
  console.log(
    `| ${[name, decisions.length, pairs.length, shown.length, found.length, alarms.length, wrong.length].join(' | ')} |`,
  );
  if (values.verbose) for (const { text } of wrong) console.log(`    ${text}`);
}

function measureOps() {
  const root = join(scratch, 'ops');
  cpSync(inRepository('fixtures/ops/.workgraph'), join(root, '.workgraph'), { recursive: true });
  const decisions = removeLinks(root);
  const pairs = decisions.flatMap(({ id, supersedes = [] }) => supersedes.map((old) => [old, id]));
  measure('ops', root, decisions, pairs);
}

/** The folder has `corpus/PROJECT/*.md`, and `truth.jsonl` with `file` and `superseded_by` for each. */
function measureRecords(folder) {
  const truth = rowsOf(join(folder, 'truth.jsonl')).filter((row) => row.superseded_by);
  for (const project of readdirSync(join(folder, 'corpus'))) {
    const root = join(scratch, project);
    mkdirSync(root);
    const { records } = run(root, 'import', resolve(folder, 'corpus', project));
    const idOf = (file) => records.find(({ source }) => source === basename(file)).id;
    const pairs = truth
      .filter(({ file }) => dirname(file) === project)
      .map((row) => [row.file, row.superseded_by].map(idOf));
    measure(project, root, removeLinks(root), pairs);
  }
}

async function measureRules() {
  const outfile = join(scratch, 'rules.mjs');
  buildSync({ entryPoints: [inRepository('src/triggers/lasting-rules.ts')], bundle: true, format: 'esm', outfile });
  const { findLastingRule } = await import(outfile);
  console.log('\n| Requests | Count | Taken for a rule |\n|---|--:|--:|');
  for (const file of values.requests) {
    const requests = rowsOf(file);
    const rules = requests.flatMap(({ query }) => findLastingRule(query) ?? []);
    console.log(`| ${basename(dirname(file))} | ${requests.length} | ${rules.length} |`);
    if (values.verbose) for (const rule of rules) console.log(`    ${rule}`);
  }
}

try {
  console.log(
    '| Store | Decisions | Pairs | Shown at the save | Found | Alarms | False |\n|---|--:|--:|--:|--:|--:|--:|',
  );
  measureOps();
  if (values.adr) measureRecords(values.adr);
  await measureRules();
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
