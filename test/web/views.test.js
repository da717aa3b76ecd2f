import { describe, expect, test } from 'vitest';
import { estimateTokens } from '../../src/model/tokens.ts';
import { ctxstore, open } from '../support/drive.js';
import { fixtureProject } from '../support/fixtures.js';
import { markdown, scratchProject, writeFiles } from '../support/scratch.js';
import { serve } from './serving.js';

test('a dead link is reported with its line, and the tree marks the current task among the active ones', async () => {
  const project = scratchProject({
    'tasks/T1/task.md': '---\nstatus: active\ndepends_on: [T9]\n---\n`[[D7]]`\n\nSee [[D7]].\n',
    'tasks/T2/task.md': '# Two',
  });
  await ctxstore(project, ['task', 'start', 'T2']);
  const { get } = await serve(project);
  expect((await get('problems')).rows.map(({ code, line }) => `${code} ${line}`)).toEqual([
    'dead-link 3',
    'dead-link 7',
  ]);
  expect((await get('tree')).rows).toMatchObject([
    { id: 'T2', isCurrent: true },
    { id: 'T1', isCurrent: false },
  ]);
});

test('the command shown for a near miss makes it fire', async () => {
  const project = fixtureProject('ops');
  const { get } = await serve(project);
  const query = "the site's slow again";
  const [miss] = (await get('trial', { query })).nearMisses;
  expect(miss.command).toBe(`ctxstore decision set ${miss.id} --asks 'the site'\\''s slow again'`);
  await ctxstore(project, ['decision', 'set', miss.id, '--asks', query]);
  expect((await get('trial', { query })).decisions.map(({ id }) => id)).toContain(miss.id);
});

const FILES = {
  'tasks/T1/task.md': markdown({ title: 'Old work', status: 'done' }),
  'tasks/T1/1/task.md': markdown({ title: 'Old turn', status: 'done' }),
  'tasks/T2/task.md': markdown({ title: 'Move the blog', status: 'active', topics: ['nginx'] }),
  'tasks/T2/1/task.md': markdown(
    { title: '포트 옮기기', status: 'done' },
    '## 예상\n8080\n## 결과\n8081 <!-- oops -->',
  ),
  'tasks/T2/2/task.md': markdown({ title: 'Switch DNS', depends_on: ['T2.1', 'T99'] }, '- [x] a\n- [ ] b [[D3]]'),
  'tasks/T3/task.md': markdown({ title: 'Later' }),
  'decisions/D1.md': markdown({ title: 'Buy a certificate', topics: ['tls'], superseded_by: ['D2'] }),
  'decisions/D2.md': markdown({ title: 'Use certbot', topics: ['tls'], supersedes: ['D1'] }),
  'decisions/D3.md': markdown({
    title: 'Use acme.sh',
    topics: ['tls', 'nginx'],
    supersedes: ['D2'],
    keywords: ['인증서'],
  }),
  'decisions/D4.md': markdown({ title: 'Test first', paths: ['deploy/**'] }, 'Run `nginx -t`.'),
  'topics/tls.md': '# Certificates',
};

const ids = (rows) => rows.map((row) => row.id);
const linksOf = ({ links }) => Object.fromEntries(links.map(({ relation, rows }) => [relation, ids(rows)]));
const many = (count, fileOf) => Object.fromEntries(Array.from({ length: count }, (_, at) => fileOf(at + 1)));

describe('tasks', () => {
  test('stand in a tree with open work first and unfolded, each expectation beside its outcome', async () => {
    const { get } = await serve(scratchProject(FILES));
    const { rows } = await get('tree');
    expect(ids(rows)).toEqual(['T2', 'T2.1', 'T2.2', 'T3', 'T1']);
    expect(rows[0].turns).toEqual({ closed: 1, total: 2 });
    expect(rows[1]).toMatchObject({ depth: 1, expected: ['8080'], outcome: ['8081'] });
    expect(rows[2]).toMatchObject({ plan: { done: 1, total: 2 }, notes: ['waits for T99'] });
    expect(ids((await get('tree', { expanded: 'T1', collapsed: 'T2' })).rows)).toEqual(['T2', 'T3', 'T1', 'T1.1']);
  });

  test('keep their parents when filtered', async () => {
    const { get } = await serve(scratchProject(FILES));
    expect(ids((await get('tree', { status: 'todo' })).rows)).toEqual(['T2', 'T2.2', 'T3']);
  });

  test('all show, even with a missing parent or parents pinned in a loop', async () => {
    const { get } = await serve(
      scratchProject({
        'tasks/T1/1/task.md': markdown({ title: 'a', uid: 'aaaaaaaaaa', refs: { T1: 'bbbbbbbbbb' } }),
        'tasks/T2/1/task.md': markdown({ title: 'b', uid: 'bbbbbbbbbb', refs: { T2: 'aaaaaaaaaa' } }),
        'tasks/T3/1/task.md': '# Orphan',
      }),
    );
    expect(ids((await get('tree')).rows).sort()).toEqual(['T1.1', 'T2.1', 'T3.1']);
  });

  test('come a page at a time, and a column says how many it holds', async () => {
    const { get } = await serve(scratchProject(many(230, (at) => [`tasks/T${at}/task.md`, '# A task'])));
    const pages = await Promise.all([0, 100, 200].map((offset) => get('tree', { offset })));
    expect(new Set(pages.flatMap(({ rows }) => ids(rows))).size).toBe(230);
    expect(await get('tree', { offset: 9000 })).toEqual(pages[2]);
    expect(await get('tree', { offset: -5 })).toEqual(pages[0]);
    const [todo, active] = await get('board');
    expect([todo.status, todo.rows.length, todo.total, active.total]).toEqual(['todo', 30, 230, 0]);
  });

  test('show under the host that is working on them', async () => {
    const project = scratchProject({
      ...FILES,
      'hosts/vps.now.md': '- T8 cccccccccc 2026-01-05T00:00:00.000Z working . Not synced yet\n',
      'hosts/nas.now.md': '- T1 - 2026-01-05T00:00:00.000Z working . Old work\n',
    });
    const { get } = await serve(project);
    expect((await get('overview')).hosts[0]).toEqual({ host: 'mac', isHere: true });
    await open(project).call('update_task', { id: 'T3', activate: true });
    const { hosts } = await get('overview');
    expect(hosts.map(({ host, task }) => [host, task?.title])).toEqual([
      ['mac', 'Later'],
      ['vps', 'Not synced yet'],
      ['nas', undefined],
    ]);
  });
});

describe('decisions', () => {
  test('stand under each of their topics, with triggers and what they replaced', async () => {
    const { get } = await serve(scratchProject(FILES));
    const { rows } = await get('decisions', { status: 'active' });
    expect(rows.map(({ topic, id }) => `${topic} ${id}`)).toEqual(['nginx D3', 'tls D3', ' D4']);
    expect(rows[0].triggers).toEqual({ keywords: ['인증서'] });
    expect(rows[0].lineage.map((each) => ids(each.rows))).toEqual([['D1'], ['D2'], ['D3']]);
    const all = await get('decisions', { topic: 'tls' });
    expect(all.rows.map(({ status }) => status)).toEqual(['superseded', 'superseded', 'active']);
  });

  test('show a successor that holds only on another host, and a cycle once', async () => {
    const { get } = await serve(
      scratchProject({
        'decisions/D1.md': '# Everywhere',
        'decisions/D2.md': markdown({ title: 'On the server', supersedes: ['D1'], hosts: ['vps'] }),
        'decisions/D3.md': markdown({ title: 'a', supersedes: ['D4'] }),
        'decisions/D4.md': markdown({ title: 'b', supersedes: ['D3'] }),
      }),
    );
    const { rows } = await get('decisions');
    expect(rows.map(({ status, lineage }) => [status, ...lineage.flatMap((each) => ids(each.rows))].join(' '))).toEqual(
      ['active D1 D2', 'active D1 D2', 'disputed D4 D3', 'disputed D3 D4'],
    );
  });
});

describe('a record', () => {
  test('comes with its path and its links both ways, the dangling ones too', async () => {
    const { get } = await serve(scratchProject(FILES));
    const task = await get('record', { ref: 't2.2' });
    expect(task.path).toBe('.workgraph/tasks/T2/2/task.md');
    expect(linksOf(task)).toEqual({ parent: ['T2'], depends_on: ['T2.1', 'T99'], links: ['D3'] });
    expect(linksOf(await get('record', { ref: 'D3' }))).toEqual({ topics: ['tls', 'nginx'], linked_from: ['T2.2'] });
    expect(ids((await get('record', { ref: 'T2' })).turns.rows)).toEqual(['T2.1', 'T2.2']);
  });

  test('may be a topic with no file, or be in the host-wide store', async () => {
    const project = scratchProject(FILES);
    writeFiles(project.home, { '.ctxstore/.workgraph/decisions/D1.md': markdown({ title: 'All', topics: ['nginx'] }) });
    const { get } = await serve(project);
    expect(linksOf(await get('record', { ref: 'topic:nginx' }))).toEqual({ members: ['D3', 'T2', 'global:D1'] });
    expect((await get('record', { ref: 'global:D1' })).path).toBe(
      `${project.home}/.ctxstore/.workgraph/decisions/D1.md`,
    );
  });

  test('can be told from another file with its id', async () => {
    const { get } = await serve(scratchProject({ 'decisions/D1-a.md': '# One', 'decisions/D1-b.md': '# Other' }));
    const opened = await Promise.all((await get('decisions')).rows.map(({ ref }) => get('record', { ref })));
    expect(opened.map(({ title }) => title)).toEqual(['One', 'Other']);
  });

  test('that is broken or missing gives the cause and a next step', async () => {
    const { get } = await serve(scratchProject({ ...FILES, 'decisions/D7.md': '---\ntitle: never closed\n' }));
    expect((await get('record', { ref: 'D7' })).message).toContain('decisions/D7.md:1');
    expect(await get('record', { ref: 'T4' })).toEqual({ message: 'There is no record T4.', next: expect.any(String) });
  });

  test('is found by its words or its id', async () => {
    const { get } = await serve(scratchProject(FILES));
    expect(ids((await get('search', { words: '포트를' })).rows)).toEqual(['T2.1']);
    expect((await get('search', { words: 'd2' })).rows[0].id).toBe('D2');
  });
});

describe('the graph', () => {
  test('grows a step at a time, and draws a link that both files state once', async () => {
    const { get } = await serve(scratchProject(FILES));
    const near = await get('graph', { ref: 'D1' });
    expect(ids(near.nodes).sort()).toEqual(['D1', 'D2', 'tls']);
    expect(near.edges.filter(({ kind }) => kind !== 'topic')).toEqual([
      { source: 'D2', target: 'D1', kind: 'supersedes' },
    ]);
    expect(
      ids((await get('graph', { ref: 'D1', steps: 3 })).nodes)
        .slice(3)
        .sort(),
    ).toEqual(['D3', 'T2.2', 'nginx']);
    expect(near.isCapped).toBe(false);
  });

  test("is capped, and keeps direct links before a topic's crowd", async () => {
    const crowd = many(80, (at) => [`decisions/D${at + 10}.md`, markdown({ title: 'One of many', topics: ['tls'] })]);
    const { get } = await serve(scratchProject({ ...FILES, ...crowd }));
    const { nodes, isCapped } = await get('graph', { ref: 'D2', steps: 2 });
    expect([nodes.length, isCapped]).toEqual([40, true]);
    expect(ids(nodes)).toContain('T2.2');
  });
});

test('a trial request gives the very answer that an agent gets, its cost and its reasons', async () => {
  const project = scratchProject({ ...FILES, 'decisions/D7.md': '---\ntitle: never closed\n' });
  const request = { query: '인증서를 갱신해줘', paths: 'deploy/site.conf' };
  const { text, ids: served } = await open(project).call('get_context', request);
  const trial = await (await serve(project)).get('trial', request);
  expect(trial).toMatchObject({ answer: text, tokens: estimateTokens(text), budget: 1200 });
  expect(ids(trial.decisions)).toEqual(served.filter((id) => id.startsWith('D')));
  const reasons = Object.fromEntries(trial.decisions.map((each) => [each.id, each.reasons]));
  expect(reasons.D3.keyword[0]).toContain('인증서');
  expect(reasons.D4.path[0]).toContain('deploy/**');
});

test("the problems are doctor's, each under its path from the project's root", async () => {
  const project = scratchProject({ ...FILES, 'decisions/D8.md': markdown({ title: 'Be brief', always: true }) });
  expect((await ctxstore(project, ['export', 'agents'])).status).toBe(0);
  project.write({
    'decisions/D7.md': '---\ntitle: never closed\n',
    'decisions/D8.md': markdown({ title: 'Be clear', always: true }),
  });
  const { rows, errors } = await (await serve(project)).get('problems');
  const { problems } = JSON.parse((await ctxstore(project, ['doctor', '--json'])).stdout);
  expect(rows.map(({ message }) => message)).toEqual(problems.map(({ message }) => message));
  expect(errors).toBe(1);
  expect(rows.map(({ path }) => path)).toContain('AGENTS.md');
  expect(rows[0]).toMatchObject({ path: '.workgraph/decisions/D7.md', line: 1 });
  expect(rows.find(({ message }) => message.includes('T99')).item.id).toBe('T2.2');
});

test("in the tree, the project's tasks come before host-wide ones of the same status", async () => {
  const project = scratchProject({ 'tasks/T1/task.md': '# Here', 'tasks/T2/task.md': markdown({ status: 'done' }) });
  writeFiles(project.home, { '.ctxstore/.workgraph/tasks/T9/task.md': '# Everywhere' });
  const { rows } = await (await serve(project)).get('tree');
  expect(rows.map(({ id }) => id)).toEqual(['T1', 'global:T9', 'T2']);
});
