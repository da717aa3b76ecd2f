import { expect, test } from 'vitest';
import { runExample } from '../support/example.js';
import { markdown, scratchProject } from '../support/scratch.js';
import { run } from './run.js';

const draw = (files, id) => run(scratchProject(files), 'export_mermaid', { id });

test('the example in the manual holds', () => runExample('docs/export.md', 'Mermaid'));

test('a topic with no file shows its members, and a replacement that both files state once', async () => {
  const { text } = await draw(
    {
      'decisions/D1.md': markdown({ title: 'Old', topics: ['tls', 'other'], superseded_by: ['D2'] }),
      'decisions/D2.md': markdown({ title: 'New', supersedes: ['D1'] }),
      'decisions/D3.md': markdown({ title: 'Unrelated' }),
    },
    'TLS',
  );
  expect(text.split('\n  ').slice(1, 6)).toEqual([
    'n0(["tls"])',
    'n1{{"D1 Old<br/>(superseded)"}}',
    'n2{{"D2 New<br/>(active)"}}',
    'n0 -.- n1',
    'n2 -->|replaces| n1',
  ]);
  expect(text.match(/replaces/g)).toHaveLength(1);
  expect(text).toContain('class n1 retired');
});

test('two topics that name each other are joined once', async () => {
  const files = { 'topics/a.md': markdown({ related: ['b'] }), 'topics/b.md': markdown({ related: ['a'] }) };
  expect((await draw(files, 'a')).text.match(/.*related.*/g)).toEqual(['  n0 -.-|related| n1']);
});

test('a topic is found by an alias, as `show` finds it', async () => {
  const { text } = await draw({ 'topics/tls.md': markdown({ title: 'TLS', aliases: ['인증서'] }) }, '인증서');
  expect(text).toBe('flowchart LR\n  n0(["TLS"])');
});

test('no title can leave its label', async () => {
  const title = 'a"] --> `b` <i>%%{x}%% #1; direction LR 한';
  const { text } = await draw({ 'tasks/T1/task.md': markdown({ title }) }, 't1');
  const label = /^flowchart LR\n {2}n0\["(.*)<br\/>\(todo\)"]$/.exec(text)[1];
  expect(label.replace(/#\d+;/g, '')).not.toMatch(/["`<>%#;{}[\]]|direction /);
  expect(label.replace(/#(\d+);/g, (_, code) => String.fromCharCode(code))).toBe(`T1 ${title}`);
});

test('maths and line breaks, which Mermaid finds even in entities, are broken up', async () => {
  const { text } = await draw({ 'tasks/T1/task.md': markdown({ title: '$$ C:\\new' }) }, 'T1');
  expect(text).toContain('T1 #36;\u2060#36; C#58;#92;\u2060new');
});

test("a large graph is cut to within Mermaid's limits, and says so", async () => {
  const earlier = (count) => Array.from({ length: Math.min(count, 5) }, (_, at) => `T${at + 1}`);
  const tasks = Array.from({ length: 120 }, (_, at) => [
    `tasks/T${at + 1}/task.md`,
    markdown({ title: '|'.repeat(200), status: 'blocked', topics: ['big'], depends_on: earlier(at) }),
  ]);
  const { text, warnings } = await draw(Object.fromEntries(tasks), 'big');
  expect(text).toContain('Not shown: 21 more records, 279 more links');
  expect(text.length).toBeLessThan(50_000);
  expect(warnings).toEqual([expect.stringContaining('too large')]);
});

test('an unknown id names the nearest, and no id needs a current task', async () => {
  const files = { 'tasks/T1/task.md': '# One' };
  expect((await draw(files, 'T2')).text).toContain('The nearest is T1');
  expect((await draw(files)).error.code).toBe('usage');
});
