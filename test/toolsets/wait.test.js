import { appendFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { formatLogEntry } from '../../src/markdown/log.ts';
import { waitForReports, watchFolders } from '../../src/toolsets/team/waiting.ts';
import { cli, ctxstore, open } from '../support/drive.js';
import { markdown, scratchFolder, scratchProject, writeFiles } from '../support/scratch.js';

const HOUR = 3_600_000;

function team() {
  const project = scratchProject({
    'tasks/T1/task.md': markdown({ title: 'A', uid: 'abcdefgh12' }),
    'tasks/T2/task.md': '# B',
  });
  let step = 0;
  const arrive = (state, { task = 'T1', year = 2020 } = {}) => {
    const fields = { step: String(++step), state };
    const line = formatLogEntry({ time: `${year}-01-01T00:00:0${step}.000Z`, kind: 'report', text: 'why', fields });
    appendFileSync(join(project.store, `tasks/${task}/log.vps.md`), line);
  };
  return { project, arrive };
}

/** Waits a minute by a made-up clock. `events` says what happens at which second, and each one rings the alarm. */
async function simulate(project, events, { start = Date.now() - HOUR, rings = true } = {}) {
  const { workgraph } = open(project).session;
  await workgraph.refresh();
  const pending = Object.entries(events).map(([second, happen]) => ({ at: start + second * 1000, happen }));
  let now = start;
  const alarm = {
    now: () => now,
    async sleep(milliseconds) {
      now = Math.min(now + milliseconds, (rings && pending[0]?.at) || Number.POSITIVE_INFINITY);
      while (pending[0]?.at <= now) pending.shift().happen();
    },
  };
  const tasks = ['T1', 'T2'].map((id) => workgraph.graph.find(id));
  const arrivals = await waitForReports(
    workgraph,
    { tasks, until: ['done', 'blocked'], timeoutMilliseconds: 60_000 },
    alarm,
  );
  return { second: (now - start) / 1000, woke: arrivals.map(({ task, report }) => `${task.id} ${report.state}`) };
}

describe('waiting', () => {
  it('wakes for a wanted report from another host, on any of its tasks', async () => {
    const { project, arrive } = team();
    const events = { 1: () => arrive('working'), 3: () => arrive('done', { task: 'T2' }) };
    expect(await simulate(project, events)).toEqual({ second: 3, woke: ['T2 done'] });
  });

  it('ignores a blocked state that clears, and wakes for one that lasts, whatever its own clock says', async () => {
    const { project, arrive } = team();
    const events = {
      1: () => arrive('blocked'),
      4: () => arrive('working'),
      20: () => arrive('blocked', { year: 2099 }),
    };
    expect(await simulate(project, events)).toEqual({ second: 25, woke: ['T1 blocked'] });
  });

  it('wakes at once for a block that is already old', async () => {
    const { project, arrive } = team();
    arrive('blocked');
    expect(await simulate(project, {}, { start: Date.now() + HOUR })).toEqual({ second: 0, woke: ['T1 blocked'] });
  });

  it('polls where no event comes, and gives up on time', async () => {
    const { project, arrive } = team();
    expect(await simulate(project, {})).toEqual({ second: 60, woke: [] });
    expect(await simulate(project, { 3: () => arrive('done') }, { rings: false })).toEqual({
      second: 10,
      woke: ['T1 done'],
    });
  });

  it('follows a task that a sync moves to another id', async () => {
    const { project, arrive } = team();
    const move = () => renameSync(join(project.store, 'tasks/T1'), join(project.store, 'tasks/T3'));
    expect((await simulate(project, { 1: move, 2: () => arrive('done', { task: 'T3' }) })).woke).toEqual(['T3 done']);
  });
});

it('a file event ends the sleep, for a file that is moved in as for one that grows', async () => {
  const [folder, staging] = [scratchFolder(), scratchFolder()];
  const alarm = await watchFolders([folder]);
  onTestFinished(alarm.close);
  const wakes = () => expect(alarm.sleep(HOUR)).resolves.toBeUndefined();
  await wakes();
  writeFiles(staging, { 'log.vps.md': 'one' });
  renameSync(join(staging, 'log.vps.md'), join(folder, 'log.vps.md'));
  await wakes();
  appendFileSync(join(folder, 'log.vps.md'), 'two');
  await wakes();
});

describe('the command', () => {
  const wait = (project, ...more) => cli(project, ['wait', 'T1', 'T2', '--timeout', '0', ...more]);

  it('shows each report once, even one that is older than the last', () => {
    const { project, arrive } = team();
    arrive('done', { year: 2030 });
    arrive('idle', { year: 2030 });
    expect(wait(project)).toMatchObject({ status: 0, stdout: expect.stringContaining('done, from vps: why') });
    expect(wait(project)).toMatchObject({ status: 1, stdout: expect.stringContaining('Its last report: idle') });
    arrive('consult', { task: 'T2' });
    expect(wait(project, '--until', 'done,ruling').status).toBe(1);
    expect(JSON.parse(wait(project, '--json').stdout).reports).toMatchObject([
      { task: { id: 'T2' }, report: { state: 'consult' } },
    ]);
  });

  it('refuses an unknown state or task at once', async () => {
    const { project } = team();
    expect(await ctxstore(project, ['wait', 'T1', '--until', 'lunch'])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('ruling'),
    });
    expect((await ctxstore(project, ['wait', 'T9'])).stderr).toContain('There is no task T9');
  });
});
