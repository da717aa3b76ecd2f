import { expect, test } from 'vitest';
import { open } from '../support/drive.js';
import { fixtureProject, tokensOf } from '../support/fixtures.js';
import { markdown, scratchProject } from '../support/scratch.js';

const many = (count, entry) => Object.fromEntries(Array.from({ length: count }, (_, at) => entry(at + 1)));
const TEXTS = {
  English: 'Check the configuration and the upstream before every reload of the proxy. ',
  Korean: '설정을 바꾸면 반드시 문법을 검사하고 프록시를 다시 읽어 들인다. ',
  log: '2026-01-05T10:11:12Z [error] 4312#0: *77 connect() failed (111) 0x7ffd9a3c upstream=10.0.3.7:8081\n',
};

test('the briefing of the ops store costs at most 600 tokens and its index 1,500, and "nothing changed" 20', async () => {
  const { call } = open(fixtureProject('ops'));
  const briefing = await call('check_workgraph_updates');
  expect(briefing.ids).toEqual(['D99', 'D101', 'D109']);
  const [index] = /^More decisions.*(?:\n.*: D\d.*)+/m.exec(briefing.text);
  expect(index.match(/(?<=: | · )D\d+/g)).toHaveLength(98);
  expect(tokensOf(index)).toBeLessThanOrEqual(1500);
  expect(tokensOf(briefing.text.replace(index, ''))).toBeLessThanOrEqual(600);
  expect(tokensOf((await call('check_workgraph_updates')).text)).toBeLessThanOrEqual(20);
});

test.each(Object.keys(TEXTS))(
  'get_context keeps to its budget on %s text, and names what did not fit',
  async (kind) => {
    const files = many(12, (n) => [
      `decisions/D${n}.md`,
      markdown({ title: `Rule ${n}`, keywords: ['nginx'] }, TEXTS[kind].repeat(20)),
    ]);
    const { call } = open(scratchProject(files));
    const answer = await call('get_context', { query: 'nginx' });
    expect(tokensOf(answer.text)).toBeLessThanOrEqual(1200);
    expect(answer.ids).toHaveLength(12);
    expect(answer.text).toContain('read_records gives them whole');
    const small = await call('get_context', { query: 'nginx', budget: 100 });
    expect(tokensOf(small.text)).toBeLessThanOrEqual(100);
    expect(small.text).toMatch(/\d+ more left out/);
    expect((await call('get_context', { query: 'nginx', budget: 1 })).ids).toHaveLength(1);
  },
);

test('a thousand long tasks are listed a page at a time, and briefed in a few lines', async () => {
  const { call } = open(
    scratchProject(many(1000, (n) => [`tasks/T${n}/task.md`, markdown({ title: TEXTS.English.repeat(4) })])),
  );
  const first = await call('search_workgraph');
  expect(tokensOf(first.text)).toBeLessThanOrEqual(2000);
  expect(first.text).toContain(`${1000 - first.ids.length} more of 1000: call again with offset ${first.ids.length}.`);
  expect((await call('search_workgraph', { offset: first.ids.length })).ids[0]).toBe(`T${first.ids.length + 1}`);
  const briefing = await call('check_workgraph_updates');
  expect(tokensOf(briefing.text)).toBeLessThanOrEqual(600);
  expect(briefing.text).toContain('990 more');
});

test('a long record is read whole by following the offsets', async () => {
  const lines = Array.from({ length: 3000 }, (_, at) => `line-${at}`);
  const { call } = open(scratchProject({ 'tasks/T1/task.md': markdown({ title: 'Log' }, lines.join('\n')) }));
  const seen = [];
  for (let offset = '0'; offset; ) {
    const { text } = await call('read_records', { ids: ['T1'], offset });
    expect(tokensOf(text)).toBeLessThanOrEqual(4000);
    seen.push(...text.match(/line-\d+/g));
    offset = /with offset (\d+)/.exec(text)?.[1];
  }
  expect(seen).toEqual(lines);
});

test('a pasted log of 1 MB leaves every answer about its task within budget', async () => {
  const log = TEXTS.log.repeat(11_000);
  const project = scratchProject({
    'tasks/T1/task.md': markdown({ title: 'Outage' }, `## Goal\n${log}`),
    'tasks/T1/1/task.md': markdown({ title: 'Look', status: 'done' }, `## Handoff\n${log}`),
    'tasks/T1/2/task.md': markdown({ title: 'Mend' }, `## Expected\n${log}`),
  });
  const { call } = open(project);
  const answers = [
    await call('update_task', { id: 'T1.2', activate: true }),
    await call('check_workgraph_updates'),
    await call('read_records', { ids: ['T1', 'T1.1', 'T1.2'] }),
    await call('update_task', { id: 'T1.2', status: 'done', outcome: 'Fine' }),
  ];
  for (const { text, ids } of answers) {
    expect(ids).toContain('T1.2');
    expect(tokensOf(text)).toBeLessThanOrEqual(4000);
  }
});
