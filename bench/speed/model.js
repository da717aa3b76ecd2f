// What an embedding model adds to a warm call. Requests go through the real model. The records get random vectors,
// since embedding 10,000 of them takes half an hour, and comparing takes the same time whatever the values are.
import { execFileSync } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { buildSync } from 'esbuild';
import { BIN } from './products.js';
import { sideBySide, timed, withServers } from './timing.js';

function loadSource(folder) {
  const files = ['local/local-embedder', 'semantic/vector-index', 'settings', '../store/place', '../store/workgraph'];
  const contents = files.map((file) => `export * from './${file}.ts';`).join('\n');
  const resolveDir = fileURLToPath(new URL('../../src/inference', import.meta.url));
  const outfile = join(folder, 'inference.cjs');
  const options = { bundle: true, platform: 'node', mainFields: ['module', 'main'], logLevel: 'error' };
  // The model's process is started from the script beside this one.
  const define = { 'import.meta.url': JSON.stringify(new URL('../../dist/main.cjs', import.meta.url).href) };
  buildSync({ ...options, define, stdin: { contents, resolveDir }, outfile });
  return createRequire(import.meta.url)(outfile);
}

async function giveRandomVectors(source, request) {
  const workgraph = new source.Workgraph(source.findPlace(request));
  const { home } = workgraph.place;
  const real = new source.LocalEmbedder(home, source.readModelSettings(home).installed);
  const [sample] = await real.embed({ texts: ['A sample.'], role: 'query' });
  const embed = async (call) =>
    call.role === 'query' ? real.embed(call) : call.texts.map(() => sample.map(() => Math.random() - 0.5));
  await workgraph.refresh();
  await (await source.VectorIndex.open(workgraph, { id: real.id, batchSize: 64, embed })).embedMissing();
  workgraph.close();
  real.close();
}

/** Only the model can find anything for a word that no record has. By chance it does, about once in ten. */
async function untilLoaded(server) {
  for (let attempt = 0; attempt < 1000; attempt++) {
    if (/^\[/m.test(await server.call(['search_workgraph', { query: `qqxq${attempt}qq` }]))) return;
    await sleep(200);
  }
  throw new Error('The model did not load.');
}

export async function model({ ours, folder, requests, rounds, model: name }) {
  if (!name) return {};
  const { cwd } = ours.server;
  const env = { CTXSTORE_HOME: join(folder, 'model-home') };
  mkdirSync(env.CTXSTORE_HOME);
  const run = (...args) =>
    execFileSync(process.execPath, [BIN, '--root', cwd, 'model', ...args], { env: { ...process.env, ...env } });
  const source = loadSource(resolve(folder));
  run('install', name);
  try {
    await giveRandomVectors(source, { cwd, env });
    return await withServers([[ours, env], [ours]], async (...servers) => {
      await untilLoaded(servers[0]);
      const samplers = servers.map((server) => () => {
        return timed(async () => {
          if (/^! /m.test(await server.call(ours.search(requests.short()))))
            throw new Error('The model did not answer.');
        });
      });
      const [withModel, withoutModel] = await sideBySide(samplers, rounds(200), 30);
      return { withModel, withoutModel };
    });
  } finally {
    run('remove');
  }
}
