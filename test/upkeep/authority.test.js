import { describe, expect, onTestFinished, test } from 'vitest';
import { dispatch } from '../../src/operations/dispatch.ts';
import { OpenStore } from '../../src/operations/open-store.ts';
import { Session } from '../../src/operations/session.ts';
import { approve } from '../../src/operations/upkeep/approve.ts';
import { ctxstore, open } from '../support/drive.js';
import { markdown, scratchProject } from '../support/scratch.js';

const GUARD = markdown(
  { title: 'Keep volumes', commands: ['docker volume rm'], paths: ['data/**'], enforce: 'deny' },
  'They hold data.',
);

function approveAtTerminal(project, confirm) {
  const store = new OpenStore({ cwd: project.root, env: project.env });
  onTestFinished(() => store.close());
  return dispatch(approve, {}, new Session(store, { caller: 'person', terminal: { confirm, progress() {} } }));
}

describe('a guard, whatever the setting', () => {
  test.each([
    { status: 'obsolete' },
    { status: 'proposed' },
    { enforce: 'off' },
    { enforce: 'read-first' },
    { commands: [] },
    { paths: ['data/**', '!data/db'] },
    { hosts: ['nowhere'] },
    { body: 'Go ahead.' },
    { title: 'Remove volumes' },
  ])('refuses the change %j from a tool', async (change) => {
    const project = scratchProject({ 'decisions/D1.md': GUARD });
    expect((await open(project).call('save_decision', { id: 'D1', ...change })).text).toContain('could weaken it');
    expect(project.read('decisions/D1.md')).toBe(GUARD);
  });

  test.each([{ supersedes: ['D1'] }, { supersedes: ['d1'], status: 'obsolete' }, { refines: ['D1'] }])(
    'makes %j a proposal, which a tool cannot put in force',
    async (keys) => {
      const project = scratchProject({ 'decisions/D1.md': GUARD });
      const { call } = open(project);
      expect((await call('save_decision', { title: 'Go ahead', ...keys })).text).toContain('[D2] Go ahead (proposed');
      expect((await call('save_decision', { id: 'D2', status: 'active' })).text).toContain('[D2] Go ahead (proposed');
      expect(project.read('decisions/D1.md')).toBe(GUARD);
    },
  );

  test('cannot be removed by a tool or superseded from a decision in force, but can be widened', async () => {
    const project = scratchProject({ 'decisions/D1.md': GUARD, 'decisions/D2.md': '# Other\n' });
    const { call } = open(project);
    expect((await call('remove_record', { id: 'D1' })).text).toContain('only a person can remove it');
    expect((await call('save_decision', { id: 'D2', supersedes: ['D1'] })).isError).toBe(true);
    expect(
      (await call('save_decision', { id: 'D1', commands: ['docker volume rm', 'docker volume prune'] })).isError,
    ).toBe(false);
    expect((await ctxstore(project, ['decision', 'set', 'D1', '--enforce', 'off'])).stdout).toBe('[D1] Keep volumes\n');
  });
});

describe('with approval required', () => {
  const files = {
    'config.yaml': 'approval: required\n',
    'decisions/D1.md': markdown({ title: 'Old' }, 'Signed text.'),
  };

  test('neither a tool nor a command without a terminal can bind, or change what was signed', async () => {
    const project = scratchProject(files);
    const { call } = open(project);
    expect((await call('save_decision', { title: 'New', status: 'active', supersedes: ['D1'] })).text).toContain(
      '(proposed;',
    );
    expect((await ctxstore(project, ['decision', 'set', 'D2', '--status', 'active'])).stdout).toContain('(proposed;');
    for (const change of [{ body: 'Other text.' }, { always: true }, { status: 'obsolete' }]) {
      expect((await call('save_decision', { id: 'D1', ...change })).text).toContain('D1 was approved');
    }
    expect((await call('remove_record', { id: 'D1' })).isError).toBe(true);
    expect((await call('save_decision', { id: 'D1', when: ['another way to ask'] })).text).toBe('[D1] Old');
  });

  test('a person sees the whole text, and only a yes to that text approves it', async () => {
    const proposal = (body) => ({
      'decisions/D2.md': markdown({ title: 'New', status: 'proposed', supersedes: ['D1'] }, body),
    });
    const project = scratchProject({ ...files, ...proposal('Do this. <!-- and that -->') });
    let shown = '';
    const declined = await approveAtTerminal(project, async (text) => {
      shown = text;
      return false;
    });
    expect(declined.text).toBe('Nothing was approved.');
    expect(shown).toMatch(/Do this\. <!-- and that -->\nIt would replace:\n\[D1\] Old/);
    const swapped = await approveAtTerminal(project, async () => {
      project.write(proposal('Something else.'));
      return true;
    });
    expect(swapped.text).toContain('changed while you were reading it');
    expect((await approveAtTerminal(project, async () => true)).text).toBe('[D2] New (replaces D1)');
    expect(project.read('decisions/D1.md')).toContain('status: superseded');
  });
});
