import fc from 'fast-check';
import { expect, test } from 'vitest';
import { edgesOf } from '../../src/model/edges.ts';
import { findSyncProblems } from '../../src/store/sync/problems.ts';
import { planRepairs } from '../../src/store/sync/repairs.ts';
import { runs } from '../support/runs.js';
import { call, MODES, twoHosts } from './two-hosts.js';

const RUNS = runs(15);
const SEED = Number(process.env.PROPERTY_SEED ?? 1);

const pick = (items, number) => items[number % items.length];
const step = fc.record({
  action: fc.constantFrom(
    'task',
    'task',
    'turn',
    'turn',
    'decision',
    'log',
    'attach',
    'call',
    'restart',
    'deliver',
    'deliver',
    'deliver',
  ),
  host: fc.constantFrom('mac', 'vps'),
  number: fc.nat(1000),
});

/** A host refers to any task that it can see, and logs on and attaches to its own. */
async function work(host, { action, number }, made, serial) {
  await call(host);
  const { graph } = host.workgraph;
  const isOwnOnly = action === 'log' || action === 'attach';
  const tasks = made.filter(
    (each) => (each.host === host || !isOwnOnly) && each.kind === 'task' && graph.findByUid(each.uid),
  );
  const target = tasks.length > 0 ? pick(tasks, number) : undefined;
  const task = target && graph.findByUid(target.uid);
  const title = `${action} ${serial}`;
  const remember = ({ uid, kind }, links) => made.push({ host, uid, kind, title, links, logs: [], files: {} });
  const links = target ? [target.uid] : [];
  if (action === 'task') remember(await host.task(title, { depends_on: task ? [task.id] : [] }), links);
  // With one slug for all, two decisions with one id meet in one file, as tasks do.
  if (action === 'decision') remember(await host.decision(number % 2 ? title : 'Same', { from: task?.id }), links);
  if (action === 'decision' && number % 2 === 0) made.at(-1).title = 'Same';
  if (!task) return;
  if (action === 'turn')
    remember(await host.write((writer) => writer.createTask({ keys: { title }, body: '', parent: task })), links);
  if (action === 'log') {
    await host.write((writer) => writer.appendLog(task, { kind: 'note', text: title }));
    target.logs.push(title);
  }
  if (action === 'attach') {
    await host.write((writer) => writer.attach(task, `${serial}.txt`, Buffer.from(title)));
    target.files[`${serial}.txt`] = title;
  }
}

function expectEverythingKept(host, made) {
  const { graph } = host.workgraph;
  expect(graph.size).toBe(made.length);
  for (const { uid, title, links, logs, files } of made) {
    const record = graph.findByUid(uid);
    expect(record?.title).toBe(title);
    expect(graph.withId(record.id)).toHaveLength(1);
    // By id alone, so that the files are right for a person too.
    expect(edgesOf(record).map(({ target }) => graph.find(target)?.uid)).toEqual(links);
    if (record.kind !== 'task') continue;
    expect(host.workgraph.log(record).map(({ text }) => text)).toEqual(logs);
    for (const [name, text] of Object.entries(files))
      expect(host.read(record.key.replace('task.md', `files/${name}`))).toBe(text);
  }
}

test.each(MODES)(
  'two hosts converge with every record kept, whatever order %s delivers in',
  { timeout: 120_000 + RUNS * 6000 },
  async (mode) => {
    const story = fc.tuple(
      fc.array(step, { minLength: 8, maxLength: 30 }),
      fc.array(step, { minLength: 10, maxLength: 30 }),
    );
    const property = fc.asyncProperty(story, async ([working, syncing]) => {
      const hosts = twoHosts(mode);
      const { mac, vps, sync } = hosts;
      const made = [];
      const deliverOne = (number) => {
        const pending = sync.pending();
        if (pending.length > 0) sync.deliver(pick(pending, number));
      };
      for (const [serial, each] of working.entries()) {
        if (each.action === 'deliver') deliverOne(each.number);
        else if (each.action === 'restart') hosts[each.host].restart();
        else await work(hosts[each.host], each, made, serial);
      }
      for (const { action, host, number } of syncing) {
        deliverOne(number);
        if (action === 'restart') hosts[host].restart();
        if (action !== 'deliver') await call(hosts[host]);
      }
      await hosts.settle();
      expect(mac.files()).toEqual(vps.files());
      for (const host of [mac, vps]) {
        expectEverythingKept(host, made);
        expect([
          ...host.workgraph.problems(),
          ...findSyncProblems(host.workgraph),
          ...planRepairs(host.workgraph),
        ]).toEqual([]);
        host.restart();
      }
    });
    await fc.assert(property, { numRuns: RUNS, seed: SEED, endOnFailure: true });
  },
);
