import { describe, expect, it } from 'vitest';
import { thinkingLines } from '../../src/answers/task-progress.ts';
import { transition } from '../../src/toolsets/thinking/steps.ts';
import { open } from '../support/drive.js';
import { markdown, scratchProject } from '../support/scratch.js';
import { hostLog, refusalOf, sync } from './logs.js';

function think(on, next_state, more = {}) {
  const result = transition(on.log, on.host, { input: 'looked', next_state, ...more });
  on.add(result.entry);
  return { ...result, ...result.entry.fields };
}

function begun(more = {}) {
  const mac = hostLog();
  think(mac, 'A', { state: 'start', ...more });
  return mac;
}

describe('a step', () => {
  it('starts from the last next state, so only the first must give one', () => {
    expect(refusalOf(() => think(hostLog(), 'A'))).toContain('state (what holds before it)');
    expect(think(begun(), 'B')).toMatchObject({ step: '2', follows: '1', state: 'A' });
  });

  it('takes the place of the one that it revises, and names those reasoned from it', () => {
    const mac = begun();
    for (const state of 'BCD') think(mac, state);
    expect(think(mac, 'B2', { revises: 'step 2' })).toMatchObject({ state: 'A', revises: '2', undermined: ['3', '4'] });
    expect(refusalOf(() => think(mac, 'x', { branches_from: '2' }))).toBe('Step 2 has been revised. Use 5 instead.');
  });

  it('branches with the state and invariants of its base', () => {
    const mac = begun({ invariants: ['site up'] });
    think(mac, 'B', { invariants: ['site up', 'port 80'] });
    expect(think(mac, 'B2', { branches_from: '1' })).toMatchObject({ state: 'A', invariants: 'site up' });
  });

  it('is refused when it names no real step, or both revises and branches', () => {
    expect(refusalOf(() => think(begun(), 'B', { revises: '9' }))).toBe('There is no step "9". The latest are 1.');
    expect(refusalOf(() => think(begun(), 'B', { revises: '1', branches_from: '1' }))).toContain('cannot both');
  });
});

describe('invariants', () => {
  const invariants = ['The site stays up', '데이터는 지우지 않는다'];

  it('are carried on when a step does not mention them, or only respells them', () => {
    const mac = begun({ invariants });
    expect(think(mac, 'B')).toMatchObject({ forgotten: [], invariants: invariants.join('\n') });
    const respelt = ['the site  stays up.', invariants[1].normalize('NFD')];
    expect(think(mac, 'C', { invariants: respelt })).toMatchObject({
      forgotten: [],
      invariants: invariants.join('\n'),
    });
  });

  it('stay in force, and are told, when a list leaves them out', () => {
    const step = think(begun({ invariants }), 'B', { invariants: [invariants[0]] });
    expect(step).toMatchObject({ forgotten: [invariants[1]], invariants: invariants.join('\n') });
  });

  it('go when a step says so', () => {
    const mac = begun({ invariants });
    expect(refusalOf(() => think(mac, 'B', { drops: ['uptime'] }))).toContain('Quote one of: The site stays up;');
    expect(refusalOf(() => think(mac, 'B', { drops: ['site'], invariants }))).toContain('in both');
    expect(think(mac, 'B', { drops: ['site'] })).toMatchObject({ invariants: invariants[1], drops: invariants[0] });
  });

  it('are not lost by revising a step from before they were stated', () => {
    const mac = begun();
    think(mac, 'B', { invariants: ['site up'] });
    expect(think(mac, 'A2', { revises: '1' }).invariants).toBe('site up');
  });
});

describe('on two hosts', () => {
  it('a later step is the latest even if its clock is hours behind', () => {
    const vps = hostLog('vps', { clock: 3, log: begun().log });
    expect(think(vps, 'B').follows).toBe('1@mac');
    expect(thinkingLines(vps.log)).toEqual(['Thinking, step 2: B']);
  });

  it('two steps with one number are told apart by host, and old references keep their meaning', () => {
    const mac = begun();
    const vps = hostLog('vps', { log: mac.log });
    think(mac, 'on mac');
    think(mac, 'then on mac');
    think(vps, 'on vps');
    sync(mac, vps);
    expect(refusalOf(() => think(mac, 'x', { revises: '2' }))).toMatch(/Say which: 2@\w+ or 2@\w+\./);
    expect(think(mac, 'x', { revises: '2@vps' }).undermined).toEqual([]);
    expect(think(vps, 'y', { revises: '2@mac' }).undermined).toEqual(['3']);
  });
});

describe('the tool', () => {
  const step = { state: 'Cause unknown', input: 'Read the log', next_state: 'The upstream is down' };

  it('answers in a few tokens, and its state is in the briefing after a restart', async () => {
    const project = scratchProject({ 'tasks/T1/task.md': markdown({ title: 'Mend the proxy' }) });
    const agent = open(project);
    await agent.call('update_task', { id: 'T1', activate: true });
    const first = await agent.call('think', { ...step, invariants: ['No restart'], effect: 'Copied the config' });
    expect(first.text).toBe('[T1] step 1');
    const written = project.read('tasks/T1/log.mac.md');
    const second = await agent.call('think', { input: 'ss', next_state: 'Wrong port', revises: 1, invariants: [] });
    expect(second.text).toBe('[T1] step 2\n! Still in force until named in drops: "No restart"');
    expect(project.read('tasks/T1/log.mac.md').startsWith(written)).toBe(true);
    expect((await open(project).call('check_workgraph_updates')).text).toContain(
      'Thinking, step 2: Wrong port\nInvariants: "No restart"\nLast effect: Copied the config',
    );
  });

  it('needs a current task that is still open', async () => {
    const agent = open(scratchProject({ 'tasks/T1/task.md': markdown({ status: 'done' }) }));
    expect((await agent.call('think', step)).text).toContain('There is no current task.');
    await agent.call('update_task', { id: 'T1', activate: true });
    expect(await agent.call('think', step)).toMatchObject({ isError: true, text: expect.stringContaining('is done') });
  });
});
