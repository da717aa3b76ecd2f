// The measurements. Each takes one size's products and requests, and returns figures by name: times in ms, memory in MB.
import { spawnSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import fastGlob from 'fast-glob';
import { burst, EDITS, wordFor } from './edits.js';
import { model } from './model.js';
import { optionalPeers } from './optional-peers.js';
import { median, rest, sideBySide, timed, withServers } from './timing.js';

const SWEEP = { CTXSTORE_WATCH: 'off' };
const BURST_CHANGES = 20_000;
const ENDURANCE_CALLS = 10_000;

const present = (...products) => products.filter(Boolean);
const medianOf = (runs, name) => (runs.length > 0 ? median(runs.map((run) => run[name])) : undefined);

/** Finding nothing is quick, so a product that mostly does must not be timed. */
function expectFinds(name, answers, found) {
  if (answers.filter((answer) => found.test(answer)).length < answers.length / 2)
    throw new Error(`${name} found nothing for most requests.`);
}

/** A sampler that also keeps the answers, for `check`. */
function asker(server, product, next) {
  const answers = [];
  const sample = () => timed(async () => answers.push(await server.call(product.search(next()))));
  return Object.assign(sample, { check: () => expectFinds(product.name, answers, product.found) });
}

/** From the spawn to the list of tools, and to the first answer. `after` may add figures of its own. */
function startUp(product, query, after = () => {}) {
  const spawned = performance.now();
  return withServers([[product]], async (server) => {
    const handshake = performance.now() - spawned;
    await server.call(product.search(query));
    return { handshake, answer: performance.now() - spawned, ...(await after(server)) };
  });
}

function runToEnd({ cwd, env }, args, input) {
  const start = performance.now();
  const { status, stdout, stderr } = spawnSync(process.execPath, args, { cwd, env, input, encoding: 'utf8' });
  if (status !== 0 || stderr) throw new Error(`${args.join(' ')} failed: ${stderr}`);
  return { stdout, time: performance.now() - start };
}

/** A command saves the cache as it ends, however long that takes. */
export function ensureCache({ ours }) {
  runToEnd(ours.server, [ours.bin, 'search', 'anything']);
}

async function cold({ ours, backlog, requests, rounds }) {
  const afterSaving = async (server) => {
    await rest(server, ours, requests.short());
    return { memory: server.residentMegabytes() };
  };
  const runs = [];
  const cachedRuns = [];
  const peerRuns = [];
  for (let round = 0; round < rounds(3); round++) {
    // As after an upgrade. The first round is a store's first use, which also makes its backup.
    for (const cache of fastGlob.sync('stores/*/cache', { cwd: ours.state, onlyDirectories: true, absolute: true }))
      rmSync(cache, { recursive: true });
    runs.push(await startUp(ours, requests.short(), afterSaving));
    cachedRuns.push(await startUp(ours, requests.short()));
    if (backlog) peerRuns.push(await startUp(backlog, requests.short()));
  }
  return {
    coldStart: medianOf(runs, 'answer'),
    coldHandshake: medianOf(runs, 'handshake'),
    cachedHandshake: medianOf(cachedRuns, 'handshake'),
    coldMemory: medianOf(runs, 'memory'),
    backlogStart: medianOf(peerRuns, 'answer'),
  };
}

async function start({ ours, memory, requests, rounds }) {
  const runs = [];
  const peerRuns = [];
  for (let round = 0; round < rounds(11); round++) {
    runs.push(await startUp(ours, requests.short()));
    if (memory) peerRuns.push(await startUp(memory, requests.short()));
  }
  return {
    start: medianOf(runs, 'answer'),
    memoryStart: medianOf(peerRuns, 'answer'),
  };
}

function search({ ours, memory, requests, rounds }) {
  return withServers(present([ours], memory && [memory]), async (server, peer) => {
    await server.call(ours.search(requests.short()));
    await rest(server, ours, requests.short());
    const samplers = [requests.short, requests.long].map((next) => asker(server, ours, next));
    if (peer) samplers.push(asker(peer, memory, requests.short));
    const [warm, long, memorySearch] = await sideBySide(samplers, rounds(150), rounds(50));
    for (const sampler of samplers) sampler.check();
    return {
      warm,
      long,
      memorySearch,
      resident: server.residentMegabytes(),
      memoryResident: peer?.residentMegabytes(),
    };
  });
}

function sweep({ ours, backlog, requests, rounds }) {
  return withServers(present([ours, SWEEP], backlog && [backlog]), async (server, peer) => {
    const samplers = present(asker(server, ours, requests.short), peer && asker(peer, backlog, requests.short));
    const [sweep, backlogSearch] = await sideBySide(samplers, rounds(7), 1);
    for (const sampler of samplers) sampler.check();
    return { sweep, backlogSearch };
  });
}

/** With no server, with one that watches, and with one that sweeps. */
async function hooks(setting) {
  const { ours, requests } = setting;
  const served = (env) =>
    withServers([[ours, env]], async (server) => {
      await server.call(ours.search(requests.short()));
      await rest(server, ours, requests.short());
      return timeHooks(setting);
    });
  const modes = { alone: await timeHooks(setting), served: await served({}), swept: await served(SWEEP) };
  return Object.fromEntries(
    Object.entries(modes).flatMap(([mode, times]) => Object.entries(times).map(([name, ms]) => [mode + name, ms])),
  );
}

async function timeHooks({ ours, requests, rounds }) {
  const { cwd } = ours.server;
  const answered = new Set();
  const hook = (event) => {
    const input = JSON.stringify({ session_id: randomUUID(), cwd, ...event });
    const { stdout, time } = runToEnd(ours.server, [ours.bin, 'hook', 'claude'], input);
    if (stdout.includes('[D')) answered.add(event.hook_event_name);
    return time;
  };
  const edit = () => ({ tool_name: 'Edit', tool_input: { file_path: join(cwd, requests.path()) } });
  const [node, prompt, tool] = await sideBySide(
    [
      () => runToEnd(ours.server, ['-e', '0']).time,
      () => hook({ hook_event_name: 'UserPromptSubmit', prompt: requests.short() }),
      () => hook({ hook_event_name: 'PreToolUse', ...edit() }),
    ],
    rounds(21),
    1,
  );
  // A hook that fails says nothing and exits with 0, and would look fast.
  if (answered.size < 2) throw new Error('One of the two hooks never brought a decision.');
  return { Node: node, Prompt: prompt, Tool: tool };
}

function write({ ours, memory, requests, rounds }) {
  return withServers(present([ours], memory && [memory]), async (server, peer) => {
    const writer = (target, create) => () => timed(() => target.call(create(requests.draft())));
    const samplers = present(
      writer(server, ours.create),
      writer(server, ours.createTask),
      peer && writer(peer, memory.create),
    );
    const [write, taskWrite, memoryWrite] = await sideBySide(samplers, rounds(30), 10);
    return { write, taskWrite, memoryWrite };
  });
}

/** Edits in every way in turn, and asks at once for the new word. Returns how many answers were stale. */
async function editAndAsk({ ours, folder }, server, { first, count, afterEach = () => {} }) {
  const outside = join(folder, 'outside');
  mkdirSync(outside, { recursive: true });
  const kinds = Object.values(EDITS);
  let stale = 0;
  for (let trial = first; trial < first + count; trial++) {
    const word = wordFor(trial);
    const round = Math.floor(trial / kinds.length);
    const edit = kinds[trial % kinds.length]({ store: ours.store, outside, round, word });
    if (!(await isFresh(server, ours, edit, word))) stale++;
    await afterEach();
  }
  return stale;
}

/** An id in a request always brings its record, so one that was taken away would show if it lingered. */
async function isFresh(server, ours, { id, gone }, word) {
  const lines = (await server.call(ours.search(gone ? `${word} ${gone}` : word))).split('\n');
  const lineOf = (wanted) => lines.find((line) => line.startsWith(`[${wanted}] `));
  return lineOf(id)?.includes(word) && !lineOf(gone);
}

async function freshness(setting) {
  const { ours, size, edits } = setting;
  const trials = (env, first, count) =>
    withServers([[ours, env]], async (server) => {
      await server.call(ours.search('ready'));
      await rest(server, ours, 'ready');
      const half = await editAndAsk(setting, server, { first, count: count / 2 });
      const word = wordFor(900_000 + first);
      const last = burst({ store: ours.store, word }, BURST_CHANGES);
      const afterBurst = Number(!(await isFresh(server, ours, last, word)));
      return half + afterBurst + (await editAndAsk(setting, server, { first: first + count / 2, count: count / 2 }));
    });
  // Each sweep looks at every file, so the larger store gets fewer trials.
  const sweepTrials = 2 * Math.ceil(Math.min(edits, (edits * 1000) / size) / 2);
  return { stale: (await trials({}, 0, edits)) + (await trials(SWEEP, edits, sweepTrials)) };
}

/** Every fifth call follows an edit. Memory rises and falls between collections, so each figure is a median of ten. */
function endurance(setting) {
  const { ours, requests, edits } = setting;
  return withServers([[ours]], async (server) => {
    const readings = [];
    const afterEach = async () => {
      for (let call = 0; call < 4; call++) await server.call(ours.search(requests.short()));
    };
    const count = ENDURANCE_CALLS / 5 / 50;
    for (let step = 0; step < 50; step++) {
      await editAndAsk(setting, server, { first: 2 * edits + step * count, count, afterEach });
      readings.push(server.residentMegabytes());
    }
    return { earlyResident: median(readings.slice(10, 20)), lateResident: median(readings.slice(40)) };
  });
}

/** In the order in which they run: those that change the store come last. */
export const PARTS = { cold, start, search, sweep, hooks, model, write, with: optionalPeers, freshness, endurance };
