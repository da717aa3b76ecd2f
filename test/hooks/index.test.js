import { describe, expect, test } from 'vitest';
import { open } from '../support/drive.js';
import { tokensOf } from '../support/fixtures.js';
import { markdown, scratchProject } from '../support/scratch.js';
import { conversation } from './conversation.js';

const storeOf = (count, entry, files = {}) =>
  scratchProject({
    ...Object.fromEntries(
      Array.from({ length: count }, (_, at) => [`decisions/D${at + 1}.md`, markdown(...entry(at + 1))]),
    ),
    ...files,
  });
const briefingOf = (project) => open(project).call('check_workgraph_updates');
const rule = (n) => [{ title: `Rule ${n}`, keywords: [`word${n}`], topics: [n % 2 ? 'odd' : 'even'] }, `Body ${n}.`];
const lines = (name, count) => Array.from({ length: count }, (_, at) => `- In ${name}, step ${at} is signed off.`);

describe("the briefing's index", () => {
  test('holds a small store whole, and a trigger then names a decision once, without its text', async () => {
    const project = storeOf(3, rule, {
      'decisions/D4.md': markdown({ title: 'Newer', supersedes: ['D3'] }),
      'decisions/D5.md': markdown({ title: 'Idea', status: 'proposed' }),
      'decisions/D6.md': markdown({ title: 'Elsewhere', hosts: ['lab'] }, 'Not here.'),
    });
    const chat = conversation(project);
    for (const { ids, text } of [await chat.start(), await briefingOf(project)]) {
      expect(ids).toEqual(['D1', 'D2', 'D4']);
      expect(text).toContain('[D2] Rule 2\nBody 2.');
      expect(text).toContain('no topic: D6 Elsewhere');
      expect(text).not.toMatch(/Rule 3|Idea|Not here/);
    }
    expect((await chat.prompt('change word2')).text).toMatch(/briefing has their text\):\n\[D2\] Rule 2$/);
    expect((await chat.prompt('change word2')).stdout).toBe('');
  });

  test('holds titles by topic when the texts do not fit, and a trigger then brings the text', async () => {
    const chat = conversation(storeOf(4, (n) => [rule(n)[0], 'Mind the rule. '.repeat(100)]));
    expect(await chat.start()).toMatchObject({
      ids: [],
      text: expect.stringContaining('\neven: D2 Rule 2 · D4 Rule 4\nodd: D1 Rule 1 · D3 Rule 3'),
    });
    expect((await chat.prompt('change word2')).text).toContain('[D2] Rule 2\nMind the rule.');
  });

  test("holds counts, and the titles on the current task's topics, when the titles do not fit", async () => {
    const project = storeOf(90, (n) => [{ title: `Rule ${n}`, topics: [n > 3 ? 'bulk' : 'tls'] }], {
      'config.yaml': 'budgets: {index: 100}\n',
      'tasks/T1/task.md': markdown({ title: 'Renew', topics: ['tls'], status: 'active' }),
    });
    const server = open(project);
    expect((await briefingOf(project)).text).toContain('\nbulk (87)\ntls (3)');
    await server.call('update_task', { id: 'T1', activate: true });
    const { text } = await server.call('check_workgraph_updates', { full: true });
    expect(text.match(/Rule \d+/g)).toEqual(['Rule 1', 'Rule 2', 'Rule 3']);
    expect(text).toContain('\nbulk (87)');
  });

  test.each([50, 200, 700])('keeps to a budget of %i, and is left out with 0', async (index) => {
    const size = async (tokens) =>
      tokensOf(
        (await briefingOf(storeOf(120, rule, { 'config.yaml': `budgets: {index: ${tokens}}\n` }))).text.replace(
          /^(?:Project|Topics:) .*/gm,
          '',
        ),
      );
    const cost = (await size(index)) - (await size(0));
    expect(cost).toBeGreaterThan(0);
    // A list that comes whole is allowed for the estimate's error, which is small on text as dense as this.
    expect(cost).toBeLessThanOrEqual(index * 1.09);
  });

  test("shrinks first under a client's limit, and the texts come with the next hooks", async () => {
    const project = storeOf(
      12,
      (n) => [{ title: `Rule ${n}`, always: n === 1 }, `${'규칙을 지킨다. '.repeat(40)}End ${n}.`],
      {
        'config.yaml': 'budgets: {index: 5000}\n',
      },
    );
    const chat = conversation(project);
    const start = await chat.start();
    expect([start.ids, start.text.includes('D12 Rule 12')]).toEqual([['D1'], true]);
    let said = start.text;
    for (let turn = 0; turn < 5; turn++) said += (await chat.shell('ls')).text;
    expect(said.match(/End \d+/g)).toHaveLength(12);
  });
});

describe('what does not fit', () => {
  test.each([
    [8, 30],
    [1, 400],
  ])('of %i always-on decisions of %i lines comes with the next hooks, and then stops', async (count, length) => {
    const chat = conversation(
      storeOf(count, (n) => [{ title: `Rule ${n}`, always: true }, lines(n, length).join('\n')]),
    );
    let said = (await chat.start()).text;
    for (let turn = 0; turn < 4; turn++) said += `${(await chat.prompt('thanks')).text}${(await chat.edit('a')).text}`;
    const all = Array.from({ length: count }, (_, at) => lines(at + 1, length)).flat();
    expect(all.filter((line) => !said.includes(line))).toEqual([]);
    expect(said.length).toBeLessThan(all.join('\n').length * 1.3);
    expect((await chat.prompt('thanks')).stdout).toBe('');
  });

  test("of an edit's decisions comes with calls that match nothing, unless it is withdrawn first", async () => {
    const project = storeOf(5, (n) => [{ title: `Rule ${n}`, paths: ['a'] }, `${lines(n, 35).join('\n')} End ${n}.`]);
    const chat = conversation(project);
    let said = (await chat.edit('a')).text;
    project.write({ 'decisions/D5.md': markdown({ status: 'obsolete' }, 'End 5.') });
    for (let turn = 0; turn < 3; turn++) said += (await chat.shell('ls')).text;
    expect(said.match(/End \d/g)).toEqual(['End 1', 'End 2', 'End 3', 'End 4']);
  });

  test('into any reply is sent in part once, however often it is asked for', async () => {
    const chat = conversation(
      storeOf(2, (n) => [{ title: `Rule ${n}`, keywords: ['invoices'] }, lines(n, 300).join('\n')]),
    );
    const ids = [];
    for (let turn = 0; turn < 4; turn++) ids.push((await chat.prompt('fix the invoices')).ids);
    expect(ids).toEqual([['D1', 'D2'], [], [], []]);
  });
});
