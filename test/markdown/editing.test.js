import { describe, expect, test } from 'vitest';
import { formatRecord } from '../../src/markdown/format-record.ts';
import { checkItems, planItems } from '../../src/markdown/plan.ts';
import { renameReferences } from '../../src/markdown/references.ts';
import {
  findSection,
  sectionNames,
  setBody,
  withoutComments,
  withoutTitle,
  writeSection,
} from '../../src/markdown/sections.ts';
import { setKeys } from '../../src/markdown/set-keys.ts';
import { file, parse, TASK } from './parsing.js';

describe('setKeys', () => {
  test("closing a task leaves a person's keys and comments alone", () => {
    const before = file('# mine\nowner:   ops\nLifecycle:\tactive   # for now\ntopics: [ a,b ]');
    expect(setKeys(before, { status: 'done', updated: '2026-01-05' })).toBe(
      file('# mine\nowner:   ops\nLifecycle:\tdone   # for now\ntopics: [ a,b ]\nupdated: 2026-01-05'),
    );
  });

  test.each([
    [
      'topics:\n\t# why\n\t- a # first\n\t- b\n# next',
      { topics: ['a', 'c'] },
      'topics:\n\t# why\n\t- a # first\n\t- c\n# next',
    ],
    ['topics:\n  - a\n# next\nx: 1', { topics: [] }, '# next\nx: 1'],
    ['topics: [ "a" ]', { topics: ['a'] }, 'topics: [ "a" ]'],
    ['status: # later', { status: 'done' }, 'status: done # later'],
    ['status: active #why', { status: 'done' }, 'status: done #why'],
    ['title: fix #12 now', { title: 'a: b' }, 'title: "a: b"'],
    ['title: >\n  long\n  text\nx: 1', { title: 'Short' }, 'title: Short\nx: 1'],
    ['sourcePaths: a', { sources: ['a', '*b'] }, 'sourcePaths: [a, "*b"]'],
    [
      'x: 1',
      { refs: { D1: 'ab', 'global:D2': '12' }, always: true },
      'x: 1\nrefs: {D1: ab, global:D2: "12"}\nalways: true',
    ],
  ])('%j with %j', (before, keys, after) => expect(setKeys(file(before), keys)).toBe(file(after)));

  test('adds front matter where there is none, in the endings of the file', () => {
    expect(setKeys('# A\r\nText', { status: 'done' })).toBe('---\r\nstatus: done\r\n---\r\n# A\r\nText');
    expect(setKeys('# A\rText', { status: 'done' })).toBe('---\rstatus: done\r---\r# A\rText');
  });

  test('refuses to change a value that another key borrows', () => {
    expect(() => setKeys(file('topics: &t [a]\nkeywords: *t'), { topics: ['b'] })).toThrow('other keys');
  });
});

test.each([
  (text) => setKeys(text, { status: 'done' }),
  (text) => setBody(text, 'x'),
  (text) => writeSection(text, 'Plan', 'x', 'append'),
  (text) => checkItems(text, [1]),
  (text) => renameReferences(TASK, text, new Map()),
])('edit %# refuses a file that it cannot understand, naming the line', (edit) => {
  const refusal = { code: 'broken-file', message: expect.stringContaining('Line 3') };
  expect(() => edit(file('title: A\ntopics: [tls', '- [ ] a'))).toThrow(expect.objectContaining(refusal));
});

describe('sections', () => {
  const append = (text, name, content) => writeSection(text, name, content, 'append');

  test('appending keeps what is there, and replacing does not', () => {
    const both = append(append('', 'notes', 'one'), 'Notes', 'two');
    expect(both).toBe('## notes\none\n\ntwo\n');
    expect(writeSection(`${both}\n## Next\n`, 'Notes', 'three', 'replace')).toBe('## notes\nthree\n\n## Next\n');
  });

  test('list items continue a list', () => {
    expect(append('## Plan\n\n- [ ] a\n  more\n\n## Outcome\n', 'Plan', '- [ ] b')).toBe(
      '## Plan\n\n- [ ] a\n  more\n- [ ] b\n\n## Outcome\n',
    );
  });

  test('standard sections go in their order', () => {
    const text = ['handoff', 'Notes', 'Goal', 'Outcome', 'Expected'].reduce(
      (all, name) => append(all, name, 'x'),
      '# T',
    );
    expect(sectionNames(text)).toEqual(['Goal', 'Expected', 'Outcome', 'Handoff', 'Notes']);
  });

  test('standard sections are found by their other names and at other levels', () => {
    const body = '# 제목\n### 목표 (Goal)\na\n### **結果:**\nb\n#### Detail\nc\n';
    expect(['goal', 'Outcome', 'detail', 'Plan'].map((name) => findSection(body, name))).toEqual([
      'a',
      'b\n#### Detail\nc',
      'c',
      undefined,
    ]);
    expect(append(body, 'Goal', 'more')).toContain('a\n\nmore\n### **結果');
  });

  test('headings, an open fence and an open comment stay inside their section', () => {
    const text = append(append('', 'Outcome', '```\nlog\n``` \n<!-- x -->'), 'Goal', '## Outcome\n<!-- a\n```sh\n# b');
    expect(sectionNames(text)).toEqual(['Goal', 'Outcome']);
    expect(findSection(text, 'Goal')).toBe('### Outcome\n\\<!-- a\n```sh\n# b\n```');
  });

  test('a fence that a person left open does not swallow another section', () => {
    expect(() => append('## Goal\n```\n## Plan\n', 'Plan', '```\nx\n```')).toThrow('never closed');
  });

  test('a body that looks like front matter stays the body', () => {
    expect(parse(setBody('Old', file('status: rejected'))).record.status).toBe('active');
    expect(parse(formatRecord({}, file('status: rejected'))).record.status).toBe('active');
  });

  test('comments are dropped, except in code', () => {
    const body = 'a <!-- x --> b <!-- y -->\n  <!-- z\n z -->\nc `<!-- k -->`\n```\n<!-- k -->\n```';
    expect(withoutComments(body)).toBe('a b\nc `<!-- k -->`\n```\n<!-- k -->\n```');
  });

  test('only a heading that repeats the title is dropped', () => {
    expect(withoutTitle('\n# Use TLS\n\nAlways.', 'use tls')).toBe('Always.');
    expect(withoutTitle('# Other\nAlways.', 'Use TLS')).toBe('# Other\nAlways.');
  });
});

describe('the plan', () => {
  const body = '## Goal\n- [ ] not this\n## 계획\n1. [X] a\n   * [] b <!-- c -->\n```\n- [ ] code\n```\n- [x](link)\n';

  test('is the check boxes of its section, or else of the body', () => {
    expect(planItems(body)).toEqual([
      { number: 1, text: 'a', checked: true },
      { number: 2, text: 'b', checked: false },
    ]);
    expect(planItems('Text\n- [ ] only')).toEqual([{ number: 1, text: 'only', checked: false }]);
  });

  test('is ticked by number', () => {
    expect(checkItems(file('x: 1', body), [1, 2])).toBe(file('x: 1', body.replace('[] b', '[x] b')));
    expect(() => checkItems(body, [3])).toThrow('no item 3');
  });
});

test('renaming touches whole ids in references, and nothing else', () => {
  const text = (a, b) =>
    file(
      `title: T8\nformerly: T8\ndepends_on:\n  - ${a} # T8\n  - T8.1\n  - global:T8\nsupersedes: ${b}\nrefs: {${a}: d2, T80: x}`,
      `T8 [[${a}|T8]] [[${b}-slug]] \`[[T8]]\`\n`,
    );
  const renames = new Map(Object.entries({ T8: 'T9', T9: 'T8', D2: 'D3' }));
  expect(renameReferences(TASK, text('t8', 'D2'), renames)).toBe(text('T9', 'D3'));
});

test.each([
  ['[a](../T8/task.md#plan)', '[a](../T9/task.md#plan)'],
  ['[a](../T8/) [b](../../tasks/t08)', '[a](../T9/) [b](../T9)'],
  ['![a](<../T8/files/a b.png>)', '![a](<../T9/files/a b.png>)'],
  ['[a]: ../T8/files/%EA%B0%80.md', '[a]: ../T9/files/%EA%B0%80.md'],
  ['[a](2/task.md "Turn")', '[a](3/task.md "Turn")'],
  ['[D2](../../decisions/D2-slug.md)', '[D2](../../decisions/D3-slug.md)'],
  ['[[tasks/T8/task|a]] [[decisions/D2-slug.md]]', '[[tasks/T9/task|a]] [[decisions/D3-slug.md]]'],
  ['[a](../T8/1/task.md) [b](../T80/) [c](https://x.org/tasks/T8/) `[d](../T8/)` [e](../../../tasks/T8/)', undefined],
])('renaming follows the paths in %s', (before, after = before) => {
  const renames = new Map(Object.entries({ T8: 'T9', 'T1.2': 'T1.3', D2: 'D3' }));
  expect(renameReferences(TASK, before, renames)).toBe(after);
});
