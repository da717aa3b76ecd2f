import { execFileSync } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { reportEntry, reportsOf, standingReports } from '../../src/toolsets/team/reports.ts';
import { cli, ctxstore, open } from '../support/drive.js';
import { markdown, scratchFolder, scratchProject } from '../support/scratch.js';
import { hostLog, refusalOf, sync } from './logs.js';

const CONSULT = { state: 'consult', text: 'Which port?', options: ['8081', '9000'], recommendation: '8081' };
const report = (on, given) => on.add(reportEntry(on.log, given));

describe('a report', () => {
  it.each([
    [{ state: 'done' }, 'insight (workarounds, friction, surprises, or "none")'],
    [{ state: 'blocked' }, 'text (what blocks the work)'],
    [{ ...CONSULT, options: ['8081', ' 8081'] }, 'options (two or more that differ)'],
    [{ ...CONSULT, recommendation: ' ' }, 'recommendation ('],
    [{ state: 'ruling', text: '8081' }, 'No consultation is open'],
  ])('%j is refused', (given, told) => {
    expect(refusalOf(() => report(hostLog(), given))).toContain(told);
  });

  it('answers a consultation once, even from a host whose clock is behind', () => {
    const worker = hostLog('vps');
    report(worker, CONSULT);
    const lead = hostLog('mac', { clock: 3, log: worker.log });
    report(lead, { state: 'ruling', text: '8081' });
    expect(refusalOf(() => report(lead, { state: 'ruling', text: '9000' }))).toContain('No consultation is open');
  });

  it('leaves open a consultation that had not yet reached the lead', () => {
    const worker = hostLog('vps');
    report(worker, CONSULT);
    const lead = hostLog('mac', { clock: 20, log: worker.log });
    report(worker, { ...CONSULT, text: 'And which user?' });
    report(lead, { state: 'ruling', text: '8081' });
    sync(lead, worker);
    expect(standingReports(reportsOf(lead.log)).map(({ text }) => text)).toEqual(['And which user?', '8081']);
  });

  it.each([
    ['blocked working', 'working'],
    ['done idle', 'done idle'],
    ['done working', 'working'],
    ['blocked consult', 'blocked consult'],
    ['consult ruling working', 'ruling working'],
    ['consult ruling consult', 'consult'],
  ])('of "%s", what stands is "%s"', (made, standing) => {
    const mac = hostLog();
    for (const state of made.split(' ')) report(mac, { ...CONSULT, insight: 'none', state });
    expect(standingReports(reportsOf(mac.log)).map(({ state }) => state)).toEqual(standing.split(' '));
  });

  it('of done closes nothing, and says what closing still needs', async () => {
    const project = scratchProject({
      'tasks/T1/task.md': markdown({ title: 'A', status: 'active', done_when: ['true'] }),
    });
    const { text } = await open(project).call('report', { id: 'T1', state: 'done', insight: 'none' });
    expect(text).toMatch(/^\[T1\] A \(active\)\n.*\n! It cannot be closed yet.*done_when/);
  });

  it('gives its insight to a proposed decision in one step', async () => {
    const project = scratchProject({ 'tasks/T1/task.md': '# A' });
    const { call } = open(project);
    await call('report', { id: 'T1', state: 'done', insight: '없음' });
    expect((await call('report', { id: 'T1', propose: 'Probe' })).text).toContain('No report on T1 has an insight');
    await call('report', { id: 'T1', state: 'done', insight: 'nginx -t misses a dead upstream' });
    expect((await call('report', { id: 'T1', propose: 'Probe' })).text).toContain('[D1] Probe (proposed)');
    expect(project.read('decisions/D1-probe.md')).toMatch(/from: T1\n[\s\S]*nginx -t misses a dead upstream/);
  });
});

describe('brief', () => {
  function withWorktree() {
    const project = scratchProject({
      'tasks/T1/task.md': markdown({ title: 'Move', hosts: ['vps'] }, '## Goal\nOne proxy\n## 제약\nNo downtime'),
      'tasks/T1/1/task.md': markdown({ title: 'Survey', status: 'done' }, '## Handoff\nPort 8081'),
      'tasks/T1/2/task.md': markdown({ title: 'Switch nginx', done_when: ['nginx -t'] }, '## Goal\nServe the blog'),
      'tasks/T2/task.md': '# Lead',
      'decisions/D1.md': markdown({ title: 'Test first', keywords: ['nginx'], hosts: ['vps'] }, 'A bad reload hurts.'),
      'decisions/D2.md': markdown({ title: 'Small steps', always: true }, 'One at a time.'),
      'decisions/D3.md': markdown({ title: 'CSV has a BOM', keywords: ['csv'] }),
    });
    const worktree = join(scratchFolder(), 'worker');
    const git = (...args) =>
      execFileSync('git', ['-c', 'user.name=t', '-c', 'user.email=t@example.com', ...args], {
        cwd: project.root,
        env: project.env,
        stdio: 'pipe',
      });
    git('init');
    git('commit', '--allow-empty', '-m', 'Start');
    git('worktree', 'add', worktree);
    return { project, worktree };
  }

  it("is a whole work order, with the decisions for the task's own hosts", async () => {
    const { stdout } = await ctxstore(withWorktree().project, ['brief', 't1.2']);
    const parts = [
      'Serve the blog',
      'One proxy',
      'No downtime',
      '- nginx -t',
      'Port 8081',
      'A bad reload hurts.',
      'One at a time.',
    ];
    for (const part of [...parts, 'ctxstore report T1.2 done --insight']) expect(stdout).toContain(part);
    expect(stdout).not.toContain('D3');
  });

  it("activates the task in the worktree, and leaves the lead's own", async () => {
    const { project, worktree } = withWorktree();
    await ctxstore(project, ['task', 'start', 'T2']);
    const env = { CTXSTORE_ROOT: project.root };
    expect((await ctxstore(project, ['brief', 'T1.2', '--activate', worktree], { env })).stdout).toMatch(
      /^\[T1.2\] .*\(active\)/,
    );
    expect((await ctxstore(project, ['status'], { cwd: worktree })).stdout).toContain('Current task:\n[T1.2]');
    expect((await ctxstore(project, ['status'])).stdout).toContain('Current task:\n[T2]');
  });

  it('refuses a folder that does not share the store', async () => {
    const { project } = withWorktree();
    mkdirSync(join(project.root, 'plain'));
    for (const folder of ['plain', 'missing', scratchProject().root]) {
      const { status, stderr } = await ctxstore(project, ['brief', 'T1.2', '--activate', folder]);
      expect([status, stderr]).toEqual([1, expect.stringContaining('does not share the store')]);
    }
    expect(project.read('tasks/T1/2/task.md')).not.toContain('active');
  });

  it("keeps each checkout's seen reports apart", async () => {
    const { project, worktree } = withWorktree();
    await ctxstore(project, ['report', 'T2', 'done', '--insight', 'none']);
    const wait = (cwd) => cli(project, ['wait', 'T2', '--timeout', '0'], { cwd }).status;
    expect([wait(project.root), wait(project.root), wait(worktree)]).toEqual([0, 1, 0]);
  });
});
