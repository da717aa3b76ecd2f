import { describe, expect, test } from 'vitest';
import { standingOf } from '../../src/graph/standing.ts';
import { withoutComments } from '../../src/markdown/sections.ts';
import { idsThat, importing, nygard, reasonsFor } from './importing.js';

async function imported(files, store) {
  const project = importing(
    Object.fromEntries(Object.entries(files).map(([name, text]) => [`docs/adr/${name}`, text])),
    store,
  );
  const report = await project.run('docs/adr');
  return { ...project, report, standing: (id) => standingOf(project.session.graph, project.record(id)) };
}

describe('a decision record', () => {
  test('keeps its number and its day, leads with the decision, and costs nothing for its heading lines', async () => {
    const project = await imported({
      '0007-queue.md': nygard(7, 'Use `redis` as a queue', '✅ Accepted', 'Queue there.'),
    });
    expect(project.record('D7')).toMatchObject({
      title: 'Use `redis` as a queue',
      status: 'active',
      created: '2024-03-07',
    });
    expect(withoutComments(project.body('D7')).trim()).toBe(
      '## Decision\n\nQueue there.\n\n## Consequences\n\nSome cost.\n\n## Context\n\nSome history.',
    );
    expect(project.body('D7')).toContain('Status: ✅ Accepted\nDate: 2024-03-07');
  });

  test.each([
    ['Approved', 'active'],
    ['**Accepted** (for now)', 'active'],
    ['Partly superseded', 'active'],
    ['~~Proposed~~ Accepted', 'active'],
    ['🤔 Pending', 'proposed'],
    ['On hold', 'proposed'],
    ['Fermenting', 'active'],
    ['❌ Rejected', 'rejected'],
    ['Not accepted', 'rejected'],
    ['Deprecated', 'obsolete'],
    ['⌛ Superseded', 'superseded'],
    ['승인', 'active'],
  ])('with the status %s is %s', async (typed, status) => {
    expect((await imported({ '0001-a.md': nygard(1, 'A', typed) })).record('D1').status).toBe(status);
  });

  test.each([
    [
      'MADR 4',
      '---\nstatus: "superseded by ADR-0002"\ndecision-makers: [ops]\n---\n# Old\n## Decision Outcome\nChosen option: a',
    ],
    ['MADR 3', '---\nstatus: superseded by [ADR-0002](0002-new.md)\n---\n# Old\n## Decision Outcome\nChosen option: a'],
    [
      'MADR 2',
      '# Old\n\n* Status: superseded by [ADR-0002](0002-new.md)\n* Deciders: ops\n\n## Decision Outcome\nChosen option: a',
    ],
    ['adr-tools', nygard(1, 'Old', 'Superceded by [2. New](0002-new.md)')],
    ['a line under the old status', nygard(1, 'Old', 'Accepted\n\nSuperseded by [2. New](0002-new.md)')],
    ['a bare number', nygard(1, 'Old', 'Superseded by 0002 on 2024-05-01')],
  ])('is superseded in the words of %s', async (_form, old) => {
    const project = await imported({ '0001-old.md': old, '0002-new.md': nygard(2, 'New', 'Accepted') });
    expect(project.record('D1')).toMatchObject({ title: 'Old', status: 'superseded', supersededBy: ['D2'] });
    expect(project.record('D2').supersedes).toEqual(['D1']);
  });

  test.each([
    ['Accepted', 'Accepted\n\nSupercedes [1. Old](0001-old.md)', 'superseded'],
    ['Accepted', 'Proposed\n\nSupersedes [1. Old](0001-old.md)', 'active'],
    ['Accepted', 'Accepted\n\nPartially supersedes [1. Old](0001-old.md)', 'active'],
    ['Partly superseded by [2. New](0002-new.md)', 'Accepted\n\nSupersedes [1. Old](0001-old.md)', 'active'],
    ['Accepted\n\nAmended by [2. New](0002-new.md)', 'Accepted', 'active'],
  ])('with %j, and a later one with %j, is %s', async (old, later, standing) => {
    const project = await imported({ '0001-old.md': nygard(1, 'Old', old), '0002-new.md': nygard(2, 'New', later) });
    expect([project.standing('D1'), project.record('D1').status]).toEqual([standing, standing]);
    const { refines, supersedes } = project.record('D2');
    expect([...refines, ...supersedes]).toEqual(['D1']);
  });

  test('is not retired by talk of superseding in its text', async () => {
    const project = await imported({
      '0001-old.md': nygard(1, 'Old', 'Accepted', 'The port table was superseded by [the new one](0002-new.md).'),
      '0002-new.md': nygard(
        2,
        'New',
        'Accepted',
        'This ADR does not say that TLS 1.3 supersedes 1.2, see ADR 1.\n\n```\nSupersedes [1](0001-old.md)\n```',
      ),
    });
    expect(project.standing('D1')).toBe('active');
    expect(project.body('D1')).toContain('superseded by the new one ([[D2]]).');
  });

  test('takes another id when its number is taken, and references follow', async () => {
    const project = await imported(
      {
        '0001-old.md': nygard(1, 'Old', 'Superseded by [ADR-2](0002-new.md)'),
        '0002-new.md': nygard(2, 'New', 'Accepted'),
        '0003-a.md': nygard(3, 'First three', 'Accepted'),
        '0003-b.md': nygard(3, 'Second three', 'Accepted'),
      },
      { 'decisions/D2.md': '# Mine' },
    );
    expect(project.all('decision').map(({ title }) => title)).toEqual([
      'Old',
      'Mine',
      'First three',
      'New',
      'Second three',
    ]);
    expect(project.record('D1')).toMatchObject({ supersededBy: ['D4'], refs: { D4: project.record('D4').uid } });
  });
});

describe('a folder of decision records', () => {
  test('reports its index, template and images, and takes no day for a number', async () => {
    const { report } = await imported({
      'README.md': '# Index',
      '0000-template.md': nygard(0, 'Title', 'Accepted'),
      'diagram.png': 'x',
      '0000-email-template-engine.md': nygard(0, 'Mail', 'Accepted'),
      '20240105-dated.md': '# Dated\n## Decision Outcome\nChosen',
    });
    expect(idsThat('created', report)).toEqual(['D0', 'D1']);
    expect(report.skipped.map(({ source }) => source)).toEqual(['0000-template.md', 'diagram.png', 'README.md']);
  });

  test('is told from numbered chapters by its text or by .adr-dir', async () => {
    const project = importing({
      'book/01-intro.md': '# Intro',
      'design/0001-a.md': nygard(1, 'A', 'Accepted'),
      'log/0002-b.md': '# B\nShort.',
      '.adr-dir': 'log/\n',
    });
    const report = await project.run();
    expect(report.records.map(({ source }) => source)).toEqual(['design/0001-a.md', 'log/0002-b.md']);
    expect(reasonsFor('book/01-intro.md', report)).toBe('not in a format that can be imported');
  });

  test('can be imported a file at a time, to the same end', async () => {
    const project = importing({
      'docs/adr/0001-old.md': nygard(1, 'Old', 'Accepted'),
      'docs/adr/0002-new.md': nygard(2, 'New', 'Accepted\n\nSupersedes [1](0001-old.md)'),
    });
    const first = await project.run('docs/adr/0002-new.md');
    expect(first).toMatchObject({ records: [{ id: 'D2', source: '0002-new.md' }], skipped: [] });
    await project.run('docs/adr');
    expect(project.record('D2').supersedes).toEqual(['D1']);
    expect(idsThat('unchanged', await project.run('docs/adr/0002-new.md'))).toEqual(['D2']);
    expect(project.record('D2').supersedes).toEqual(['D1']);
  });
});
