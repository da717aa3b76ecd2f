// What the tests against real sync tools share.

import { setTimeout as sleep } from 'node:timers/promises';
import { expect } from 'vitest';
import { ctxstore } from '../support/drive.js';
import { printed } from '../sync/two-hosts.js';
import { filesIn } from '../writing/host.js';

export async function doctor(host, ...args) {
  return (await ctxstore(host, ['doctor', ...args])).stdout;
}

export async function until(isDone, what, limitMs = 90_000) {
  for (const deadline = Date.now() + limitMs; !(await isDone()); await sleep(250)) {
    if (Date.now() > deadline) throw new Error(`Timed out waiting for ${what}.`);
  }
}

/** The synced files as one text. Nothing, if a sync changed them during the look. */
export function stateOf({ store }) {
  try {
    return JSON.stringify(Object.entries(filesIn(store)).filter(([path]) => !/^\.st|\.tmp$/.test(path)));
  } catch {
    return undefined;
  }
}

/** Syncs, and makes a call on each host, until a whole round changes nothing. */
export async function settle(hosts, sync, call = (host) => printed(host, 'status')) {
  for (let round = 0; round < 40; round++) {
    const before = hosts.map(stateOf).join();
    await sync();
    for (const host of hosts) await call(host);
    if (hosts.map(stateOf).join() === before) return;
  }
  throw new Error('The hosts never came to rest.');
}

/** Each task as its title and its log's entries, in order. */
export async function tasksOf(host) {
  await host.workgraph.refresh();
  const tasks = host.workgraph.graph.all('task');
  return tasks.map((task) => [task.title, ...host.workgraph.log(task).map(({ text }) => text)].join(': ')).sort();
}

/**
 * An agent makes `count` tasks through a running server, and logs to every fifth. Returns what `tasksOf` must give for
 * the writes that were acknowledged.
 */
export async function createLive(agent, name, count, pauseMs = 20) {
  const acknowledged = [];
  for (let number = 0; number < count; number++) {
    const title = `${name} ${number}`;
    const made = await agent.call('create_tasks', { tasks: [{ title }] });
    expect(made.isError, made.text).toBe(false);
    const logged = number % 5 === 0 && (await agent.call('update_task', { id: made.ids[0], log: `on ${title}` }));
    // The id may have changed hands since, and the write is then refused. It must never fail in another way.
    if (logged.isError) expect(logged.text).toMatch(/Nothing was written|There is no task/);
    acknowledged.push(logged && !logged.isError ? `${title}: on ${title}` : title);
    await sleep(Math.random() * pauseMs);
  }
  return acknowledged;
}
