import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { withoutComments } from '../../src/markdown/sections.ts';
import { exportObsidian } from '../../src/operations/export/obsidian.ts';
import { markdown } from '../support/scratch.js';
import { idsThat, importing, reasonsFor } from './importing.js';

describe('a Backlog.md folder', () => {
  const files = {
    'backlog/config.yml': 'project_name: shop',
    'backlog/completed/task-1 - Cart.md': markdown(
      {
        id: 'task-1',
        title: 'Cart',
        status: 'Done',
        labels: ['Web UI'],
        priority: 'high',
        created_date: '2025-06-03 10:00',
      },
      '## Description\n<!-- SECTION:DESCRIPTION:BEGIN -->\nA cart.\n<!-- SECTION:DESCRIPTION:END -->\n\n## Acceptance Criteria\n- [x] #1 Adds up\n\n## Final Summary\nShipped.',
    ),
    'backlog/tasks/task-2 - Pay.md': markdown(
      { title: 'Pay', status: 'In Progress', dependencies: ['TASK-1'] },
      'After task-1.',
    ),
    'backlog/tasks/task-2.01 - Cards.md': markdown({ title: 'Cards', status: 'In Review', parent_task_id: 'task-2' }),
    'backlog/archive/tasks/task-2 - Old idea.md': markdown({ title: 'Old idea', status: 'To Do' }),
    'backlog/drafts/draft-1 - Coupons.md': markdown({ title: 'Coupons', status: 'Draft' }),
    'backlog/decisions/decision-4 - Use-Stripe.md': markdown(
      { title: 'Use Stripe', status: 'accepted' },
      '## Decision\nStripe.',
    ),
    'backlog/docs/doc-1 - Release steps.md': markdown({ title: 'Release steps' }, 'Tag it.'),
  };

  test.each(['.', 'backlog'])('brings its tasks, decisions and documents from %s', async (path) => {
    const project = importing(files);
    const report = await project.run(path);
    expect(project.all('task').map(({ id, title, status }) => `${id} ${title} ${status}`)).toEqual([
      'T1 Cart done',
      'T2 Pay active',
      'T2.1 Cards todo',
      'T3 Coupons postponed',
      'T4 Old idea obsolete',
    ]);
    expect(project.record('T1')).toMatchObject({ topics: ['web-ui'], created: '2025-06-03' });
    expect(project.body('T1')).toBe(
      '## Goal\nA cart.\n\n## Expected\n- [x] #1 Adds up\n\n## Outcome\nShipped.\n\n<!--\npriority: high\n-->',
    );
    expect(project.record('T2')).toMatchObject({ dependsOn: ['T1'], links: ['T1'] });
    expect(project.record('D4')).toMatchObject({ title: 'Use Stripe', status: 'active' });
    expect(project.all('topic').map(({ title }) => title)).toEqual(['Release steps']);
    expect(report.records.find(({ id }) => id === 'T2.1').note).toContain('"In Review" was not understood');
  });

  test('reports a dependency that has no file', async () => {
    const project = importing({ 'backlog/tasks/task-1 - A.md': markdown({ dependencies: ['task-9'] }, 'A.') });
    expect((await project.run()).records).toMatchObject([{ note: 'it depends on T9, which the source lacks' }]);
  });
});

describe("the memory server's file", () => {
  test('gives a topic for each entity, and reports the lines that it cannot use', async () => {
    const lines = [
      {
        type: 'entity',
        name: 'Edge Proxy',
        entityType: 'service',
        observations: ['Ends TLS', 'password: q8Zr4kLm20x'],
      },
      { type: 'entity', name: '../VPS', entityType: 'host', observations: [] },
      { type: 'relation', from: 'Edge Proxy', to: '../VPS', relationType: 'runs on' },
    ];
    const project = importing(
      { 'memory.jsonl': `${lines.map((line) => JSON.stringify(line)).join('\n')}\n{"type":` },
      { 'topics/vps.md': 'Mine.' },
    );
    const report = await project.run('memory.jsonl');
    expect(project.record('edge-proxy')).toMatchObject({ title: 'Edge Proxy', related: ['vps-2'] });
    expect(project.body('edge-proxy')).toBe('Type: service\n\n- Ends TLS\n- runs on [[vps-2]]');
    expect(project.body('vps')).toBe('Mine.');
    expect(reasonsFor('memory.jsonl', report)).toMatch(/^line 1: an observation is likely a secret.*\nline 4: neither/);
    expect(idsThat('unchanged', await project.run())).toEqual(['edge-proxy', 'vps-2']);
  });
});

describe('a vault', () => {
  const files = {
    'vault/.obsidian/app.json': '{}',
    'vault/File Sync.md': markdown({ aliases: ['mutagen'] }, 'See [[no root|the rule]], Missing and `[[no root]]`.'),
    'vault/Decisions/No root.md': markdown(
      { tags: ['ssh'], keywords: 'root, sudo', enforce: 'deny' },
      'Part of [[File Sync#Users]].',
    ),
    'vault/Exported.md': markdown({ uid: 'abc123' }, 'A copy.'),
  };
  const store = { 'decisions/D1.md': markdown({ uid: 'abc123' }, 'Mine.') };

  test('gives each note as what it says it is, with its links', async () => {
    const project = importing(files, store);
    const report = await project.run();
    expect(project.record('file-sync')).toMatchObject({ title: 'File Sync', aliases: ['mutagen'] });
    expect(project.body('file-sync')).toBe('See the rule ([[D2]]), Missing and `[[no root]]`.');
    expect(project.record('D2')).toMatchObject({
      title: 'No root',
      topics: ['ssh'],
      keywords: ['root', 'sudo'],
      links: ['file-sync'],
    });
    expect(project.record('D2').enforce).toBeUndefined();
    expect(reasonsFor('vault/Exported.md', report)).toBe('an export of D1, which the store holds');
  });

  async function vaultOf(notes) {
    const named = Object.entries({ '.obsidian/app.json': '{}', ...notes }).map(([name, text]) => [
      `vault/${name}`,
      text,
    ]);
    const project = importing(Object.fromEntries(named));
    return { project, report: await project.run('vault') };
  }

  test('knows a decision by a numbered folder, a nested tag or a line of tags', async () => {
    const { project } = await vaultOf({
      '10 결정 사항/a.md': 'A.',
      'b.md': markdown({ tags: ['type/decision'] }, 'B.'),
      'c.md': '#decision #tls\nC.',
      'd.md': 'Ask in #rules first.\n```\n#rule\n```',
    });
    expect(project.all('decision').map(({ title, topics }) => [title, ...topics])).toEqual([
      ['a'],
      ['b'],
      ['c', 'tls'],
    ]);
  });

  test('leaves out templates and drawings', async () => {
    const { report } = await vaultOf({
      '_templates/Decision.md': markdown({ type: 'decision' }, '# {{title}}'),
      'a.excalidraw.md': markdown({ 'excalidraw-plugin': 'parsed' }, 'Data.'),
    });
    expect(report.records).toEqual([]);
    expect(reasonsFor('_templates/Decision.md', report)).toBe('a template');
  });

  test("links an embedded note, hides comments, and never links a missing note to the store's id", async () => {
    const { project } = await vaultOf({
      'Rules/No root.md': 'A.',
      'vps.md': '![[No root]] [[D1]] %%mine%% `%%a%%` ![[a.png]]',
    });
    expect(project.body('vps')).toBe('No root ([[D1]]) D1 <!--mine--> `%%a%%` ![[a.png]]');
  });

  test.each([
    ['decisions', ['D2', 'D3']],
    ['topics', ['no-root', 'file-sync']],
  ])('gives all as %s when asked', async (as, ids) => {
    expect(idsThat('created', await importing(files, store).run('vault', { as }))).toEqual(ids);
  });

  test('can be imported as both, and each is known again', async () => {
    const project = importing(files, store);
    const kinds = ['topics', 'decisions'];
    for (const as of kinds) expect(idsThat('created', await project.run('vault', { as }))).toHaveLength(2);
    for (const as of kinds) expect(idsThat('unchanged', await project.run('vault', { as }))).toHaveLength(2);
  });
});

describe('an exported vault', () => {
  async function exported() {
    const project = importing(
      {},
      {
        'decisions/D4.md': markdown({ title: 'Old', status: 'superseded', topics: ['tls'] }, 'Use A.'),
        'decisions/D7.md': markdown({ title: 'New', supersedes: ['D4'], topics: ['tls'] }, 'Use B.'),
        'topics/tls.md': 'Certificates.',
        'tasks/T1/task.md': '# Renew',
        'tasks/T1/files/notes.md': 'Attached.',
      },
    );
    await project.session.workgraph.refresh();
    const vault = join(project.root, 'vault');
    await exportObsidian.run({ dir: vault }, project.session);
    return { project, vault };
  }

  test('adds nothing to the store that it came from', async () => {
    const { project, vault } = await exported();
    expect((await project.run(vault)).records).toEqual([]);
  });

  test('gives another store its decisions and topics, with their ids and links, and no generated text', async () => {
    const other = importing();
    expect(idsThat('created', await other.run((await exported()).vault))).toEqual(['D4', 'D7', 'tls']);
    expect(other.record('D7')).toMatchObject({ supersedes: ['D4'], topics: ['tls'] });
    expect(['D4', 'tls'].map((id) => withoutComments(other.body(id)).trim())).toEqual(['Use A.', 'Certificates.']);
  });
});
