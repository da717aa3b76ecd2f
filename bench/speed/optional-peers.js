// Times ctxstore and the optional peers in turns. They take seconds where it takes milliseconds, so rounds are few.
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { wordFor } from './edits.js';
import { sideBySide, timed, untilIdle, withServers } from './timing.js';

export const HAND_EDITS = 10;
export const GRACE_SECONDS = 10;

/** ctxstore in the shape of an optional peer. */
const asPeer = (ours) => ({
  ...ours,
  label: ours.name,
  idsIn: (answer) => [...answer.matchAll(/^\[([^\]\s]+)\]/gm)].map((match) => match[1]),
  write: (server, draft) => server.call(ours.create(draft)),
});

async function openPeer(peer, { folder, records }) {
  const notes = records.map((record) => ({ ...record, ...record.keys }));
  const started = performance.now();
  const product = await peer.open(join(folder, peer.name), notes);
  const [[mode, search]] = product.modes;
  return { ...product, search, label: `${peer.name} (${mode})`, indexing: performance.now() - started };
}

function firstAnswer(product, request) {
  const spawned = performance.now();
  return withServers([[product]], async (server) => {
    product.idsIn(await server.call(product.search(request)));
    return performance.now() - spawned;
  });
}

async function warmSearch(running, requests) {
  const answers = running.map(() => []);
  const samplers = running.map(({ server, search }, at) => () => {
    return timed(async () => answers[at].push(await server.call(search(requests.short()))));
  });
  const times = await sideBySide(samplers, 50, 20);
  // Finding nothing is quick, so a product that mostly does must not be timed.
  for (const [at, { label, idsIn }] of running.entries()) {
    if (answers[at].filter((answer) => idsIn(answer).length > 0).length < answers[at].length / 2)
      throw new Error(`${label} found nothing for most requests.`);
  }
  return times;
}

/** Adds a new word to some files. Asks for each at once, and again when a watcher has had time to catch up. */
async function staleAnswers({ server, search, idsIn, pathOf }, records) {
  const superseded = new Set(records.flatMap((record) => record.keys.supersedes ?? []));
  const edits = records
    .filter(({ kind, id }) => kind === 'decision' && !superseded.has(id))
    .slice(0, HAND_EDITS)
    .map((record, at) => ({ record, word: wordFor(800_000 + at) }));
  const isStale = async ({ record, word }) => !idsIn(await server.call(search(word))).includes(record.id);
  const counts = { stale: 0, stillStale: 0 };
  for (const edit of edits) {
    appendFileSync(pathOf(edit.record), `\n${edit.word}\n`);
    if (await isStale(edit)) counts.stale++;
  }
  await sleep(GRACE_SECONDS * 1000);
  for (const edit of edits) if (await isStale(edit)) counts.stillStale++;
  return counts;
}

async function measureRunning(running, { requests, records }) {
  // A server may check its whole index after it starts, which would slow everybody's searches.
  for (const { server, search } of running) await server.call(search(requests.short()));
  for (const { server } of running) await untilIdle(server);
  const warm = await warmSearch(running, requests);
  const figures = running.map(({ server }, at) => ({ warm: warm[at], resident: server.residentMegabytes() }));
  for (const [at, product] of running.entries()) Object.assign(figures[at], await staleAnswers(product, records));
  let written = 0;
  const writers = running.map(({ server, write }) => () => {
    return timed(() => write(server, { ...requests.draft(), id: `N${++written}` }));
  });
  const write = await sideBySide(writers, 10, 2);
  return figures.map((each, at) => ({ ...each, write: write[at] }));
}

/** Gives `compared`: the figures of each product, ctxstore first. */
export async function optionalPeers(setting) {
  if (setting.optional.length === 0) return {};
  const opened = [];
  try {
    for (const peer of setting.optional) opened.push(await openPeer(peer, setting));
    const products = [asPeer(setting.ours), ...opened];
    const starters = products.map((product) => () => firstAnswer(product, setting.requests.short()));
    const start = await sideBySide(starters, 3);
    const figures = await withServers(
      products.map((product) => [product]),
      (...servers) =>
        measureRunning(
          products.map((product, at) => ({ ...product, server: servers[at] })),
          setting,
        ),
    );
    return {
      compared: products.map(({ label, indexing }, at) => ({ label, indexing, start: start[at], ...figures[at] })),
    };
  } finally {
    for (const product of opened) product.close();
  }
}
