// A real sync changes the disk in the middle of a call. Here one cycle lands after each file call in turn.

import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { findSyncProblems } from '../../src/store/sync/problems.ts';
import { planRepairs } from '../../src/store/sync/repairs.ts';
import { ctxstore, open } from '../support/drive.js';
import { IS_LONG } from '../support/runs.js';
import { writeFiles } from '../support/scratch.js';
import { later, MODES, printed, twoHosts } from './two-hosts.js';

/** The quick run tries one moment of each story; the long one tries them all. */

const FIRST_MOMENT = IS_LONG ? 0 : 20;

const disk = vi.hoisted(() => ({ afterCall: undefined }));

vi.mock('node:fs', async (importOriginal) => {
  const fs = await importOriginal();
  const paths = new Map();
  const wrap =
    (name, original) =>
    (target, ...rest) => {
      const path = String(paths.get(target) ?? target);
      try {
        const result = original(target, ...rest);
        if (name === 'openSync') paths.set(result, path);
        return result;
      } finally {
        disk.afterCall?.(name, path, rest[0]);
      }
    };
  const names = Object.keys(fs).filter((name) => name.endsWith('Sync') && fs[name]);
  const wrapped = Object.fromEntries(names.map((name) => [name, wrap(name, fs[name])]));
  wrapped.realpathSync.native = wrap('realpathSync', fs.realpathSync.native);
  return { ...fs, ...wrapped };
});

/** An agent on one host, which notes in `expected` what each acknowledged write must leave, by the record's title. */
function agentOn(host, expected) {
  const agent = open(host);
  const ids = {};
  const write = async (tool, input, acknowledge) => {
    const { isError, text, ids: shown } = await agent.call(tool, input);
    if (isError) expect(text).toMatch(/Nothing was written|once had this id|There is no|was removed/);
    else acknowledge(shown[0]);
  };
  const made = (title) => (id) => {
    ids[title] = id;
    expected[title] = { body: [], log: [], files: [] };
  };
  return {
    host,
    ids,
    async look() {
      await agent.session.store.refresh();
      await agent.session.store.reconcile();
    },
    records: () => agent.session.workgraph,
    task: (title, parent) => write('create_tasks', { tasks: [{ title }], parent: ids[parent] }, made(title)),
    decision: (title) => write('save_decision', { title: 'Rule', body: title }, made(title)),
    edit: (title, text) =>
      write('update_task', { id: ids[title], section: 'Notes', text }, () => expected[title].body.push(text)),
    log: (title, log) => write('update_task', { id: ids[title], log }, () => expected[title].log.push(log)),
    attach(title, name) {
      writeFiles(host.root, { [name]: title });
      return write('update_task', { id: ids[title], attach: [name] }, () => expected[title].files.push(name));
    },
    remove: (title) => write('remove_record', { id: ids[title] }, () => delete expected[title]),
  };
}

async function fullTask(agent, title) {
  await agent.task(title);
  await agent.task(`${title} turn`, title);
  await agent.log(`${title} turn`, `${title} turn entry`);
  await agent.log(title, `${title} entry`);
  await agent.attach(title, 'site.conf');
}

/** Both hosts issue T1, `winner` first. Nothing is synced yet. */
async function collide(winner, loser, make = (agent, title) => agent.task(title)) {
  await make(winner, 'first');
  await later();
  await make(loser, 'second');
}

const onlyLists = (path) => path.startsWith('hosts/');

/** Each prepares two hosts, and returns the call of `we` that the sync is to land in. */
const STORIES = {
  async 'a create, as the same id arrives'({ we, they }) {
    await they.task('theirs');
    return () => we.task('ours');
  },
  async 'a new decision, as one of the same name arrives'({ we, they }) {
    await they.decision('theirs');
    return () => we.decision('ours');
  },
  async 'a new turn of a task that must move'({ we, they }) {
    await collide(they, we);
    return () => we.task('turn', 'second');
  },
  async 'an edit of a task that must move'({ we, they }) {
    await collide(they, we);
    return () => we.edit('second', 'Edited.');
  },
  async 'an edit of a task that keeps its id'({ we, they }) {
    await collide(we, they);
    return () => we.edit('first', 'Edited.');
  },
  async 'a log entry'({ we, they }) {
    await collide(they, we, fullTask);
    return () => we.log('second', 'Logged.');
  },
  async 'an attachment'({ we, they }) {
    await collide(they, we);
    await they.attach('first', 'a.txt');
    return () => we.attach('second', 'a.txt');
  },
  async 'a removal'({ we, they }) {
    await collide(we, they);
    await they.log('second', 'Theirs.');
    return () => we.remove('first');
  },
  async 'a move, when only the claims have come'({ we, they, sync }) {
    await collide(they, we, fullTask);
    sync.flush(onlyLists);
    return we.look;
  },
  async 'a move, after a whole cycle'({ we, they, sync }) {
    await collide(they, we, fullTask);
    sync.flush();
    await they.task('takes the next id');
    return we.look;
  },
  async 'the healing of a task that keeps its id'({ we, they, sync }) {
    await collide(we, they, fullTask);
    sync.flush();
    await they.look();
    sync.flush(onlyLists);
    return we.look;
  },
  async 'the return of an overwritten task'({ we, they, sync }) {
    await collide(we, they);
    sync.flush();
    await they.look();
    sync.flush();
    await they.task('takes the next id');
    return we.look;
  },
  async 'a restore'({ we, they, sync, expected }) {
    await we.task('ours');
    await we.log('ours', 'Logged.');
    await they.task('theirs');
    sync.flush(onlyLists);
    const { ours } = expected;
    await we.remove('ours');
    return async () => {
      const { status, stderr } = await ctxstore(we.host, ['restore', 'T1']);
      if (status === 0) expected.ours = ours;
      else expect(stderr).toContain('Nothing was written');
    };
  },
  async 'a restore of everything'({ we, they, sync }) {
    await fullTask(we, 'ours');
    sync.flush();
    await they.task('theirs');
    rmSync(join(we.host.store, 'tasks'), { recursive: true });
    return async () => expect((await ctxstore(we.host, ['restore', '--all'])).status).toBe(0);
  },
};

/** Whether it matters if a cycle that changed these paths comes before this file call or after it. */
function mattersTo(changed, name, path, flags) {
  const isOwnTemporary = path.endsWith('.tmp') && /^(?:writeFile|fchmod|lchown|fsync|close)/.test(name);
  if (isOwnTemporary || /^(?:close|fsync|fdatasync|readSync)/.test(name)) return false;
  const isRead =
    /^(?:[fl]?stat|exists|access|realpath|read)/.test(name) || (name === 'openSync' && !/[wa]/.test(flags));
  if (!isRead) return true;
  return changed.some((each) => each === path || (each.startsWith(`${path}/`) && !name.startsWith('realpath')));
}

/**
 * Plays a story with a cycle after file call number `moment`. Returns the next moment that could end differently, or
 * nothing if there is none.
 */
async function play(story, mode, actor, moment) {
  const { mac, vps, sync } = twoHosts(mode);
  const expected = {};
  const agents = (actor === 'alpha' ? [mac, vps] : [vps, mac]).map((host) => agentOn(host, expected));
  const [we, they] = agents;
  const act = await story({ we, they, sync, expected });
  let [calls, changed, next, isSyncing] = [0, undefined, undefined, false];
  disk.afterCall = (name, path, flags) => {
    if (isSyncing || !path.startsWith(we.host.store) || path.includes('/.local')) return;
    if (changed && mattersTo(changed, name, path, flags)) next ??= calls;
    if (calls++ !== moment) return;
    isSyncing = true;
    const changes = sync.pending();
    for (const change of changes) sync.deliver(change);
    changed = changes.filter(({ to }) => to === we.host).map((change) => join(we.host.store, change.path));
    isSyncing = false;
  };
  await act().finally(() => {
    disk.afterCall = undefined;
  });
  if (moment === FIRST_MOMENT) expect(changed).toBeDefined();
  for (let round = 0, isMoving = true; isMoving; round++) {
    expect(round).toBeLessThan(12);
    for (const agent of agents) await agent.look();
    isMoving = sync.flush();
  }
  expect(mac.files()).toEqual(vps.files());
  for (const agent of agents) {
    const workgraph = agent.records();
    expectAllKept(workgraph, expected);
    expect([...workgraph.problems(), ...findSyncProblems(workgraph), ...planRepairs(workgraph)]).toEqual([]);
    if (moment === FIRST_MOMENT) await printed(agent.host, 'doctor');
  }
  return next;
}

function expectAllKept(workgraph, expected) {
  const nameOf = (record) => (record.kind === 'task' ? record.title : workgraph.body(record).trim());
  const records = [...workgraph.graph.records()];
  expect(records.map(nameOf).sort()).toEqual(Object.keys(expected).sort());
  for (const task of records.filter(({ kind }) => kind === 'task')) {
    const { body, log, files } = expected[task.title];
    for (const text of body) expect(workgraph.body(task)).toContain(text);
    expect(workgraph.log(task).map(({ text }) => text)).toEqual(log);
    for (const name of files) expect(workgraph.text(task.key.replace('task.md', `files/${name}`))).toBe(task.title);
    const parent = workgraph.graph.find(task.id.split('.')[0]);
    if (task !== parent) expect(parent.title).toBe(task.title === 'turn' ? 'second' : task.title.replace(' turn', ''));
  }
}

describe.each(MODES)('a %s cycle that lands during', (mode) => {
  const cases = Object.keys(STORIES).flatMap((name) => ['alpha', 'beta'].map((actor) => [name, actor]));
  // Only beta's files are ever overwritten, so that is where the quick run looks.
  const quick = cases.filter(
    ([, actor], index) => actor === 'beta' && (mode === 'two-way-resolved' || index % 8 === 1),
  );
  test.each(IS_LONG ? cases : quick)('%s on %s loses nothing', { timeout: 3_600_000 }, async (name, actor) => {
    let [moment, plays] = [FIRST_MOMENT, 0];
    do {
      plays++;
      moment = await play(STORIES[name], mode, actor, moment).catch((error) => {
        error.message = `After file call ${moment}: ${error.message}`;
        throw error;
      });
    } while (IS_LONG && moment !== undefined);
    if (IS_LONG) console.info(`${plays} moments.`);
  });
});
