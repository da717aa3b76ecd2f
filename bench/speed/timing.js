import { execFileSync } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';

const PATIENT = { timeout: 600_000 };

export function median(values) {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

export async function timed(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/**
 * Each sampler returns one figure. They take turns, so that a slow spell of the machine falls on all of them.
 * The first `warmUp` rounds are not counted.
 */
export async function sideBySide(samplers, rounds, warmUp = 0) {
  const samples = samplers.map(() => []);
  for (let round = 0; round < warmUp + rounds; round++) {
    for (const [index, sample] of samplers.entries()) samples[index].push(await sample());
  }
  return samples.map((each) => median(each.slice(warmUp)));
}

/** Starts a product's server as a client does: the handshake, then the list of tools. */
async function start(product, env = {}) {
  const transport = new StdioClientTransport({
    ...product.server,
    env: { ...product.server.env, ...env },
    stderr: 'ignore',
  });
  const client = new Client({ name: 'bench', version: '1' });
  await client.connect(transport, PATIENT);
  await client.listTools(undefined, PATIENT);
  return {
    /** A failed call is quick, so it must not be timed as an answer. */
    async call([name, input]) {
      const { content, isError } = await client.callTool({ name, arguments: input }, undefined, PATIENT);
      const text = content.map((block) => block.text).join('\n');
      if (isError) throw new Error(`${name} failed: ${text}`);
      return text;
    },
    residentMegabytes: () => Number(execFileSync('ps', ['-o', 'rss=', '-p', String(transport.pid)])) / 1024,
    cpuTime: () => execFileSync('ps', ['-o', 'time=', '-p', String(transport.pid)], { encoding: 'utf8' }),
    stop: () => client.close(),
  };
}

/** Runs `work` with these servers, and stops them whatever happens. */
export async function withServers(starting, work) {
  const servers = [];
  try {
    for (const [product, env] of starting) servers.push(await start(product, env));
    return await work(...servers);
  } finally {
    for (const server of servers) await server.stop();
  }
}

/** Waits until a server has done its own work, or ten minutes. `ps` may count only whole seconds, hence the long step. */
export async function untilIdle(server) {
  for (let step = 0; step < 200; step++) {
    const before = server.cpuTime();
    await sleep(3000);
    if (server.cpuTime() === before) return;
  }
}

/** Long enough for an idle ctxstore server to start its upkeep. The call after it waits for that to end. */
export async function rest(server, product, query) {
  await sleep(1300);
  await server.call(product.search(query));
}
