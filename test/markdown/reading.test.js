import { describe, expect, test } from 'vitest';
import { readFrontMatter } from '../../src/markdown/front-matter.ts';
import { bodyOf } from '../../src/markdown/parse-record.ts';
import { clean, DECISION, file, parse, summary, TASK } from './parsing.js';

describe('values are read as typed', () => {
  test.each([
    'TLS: 갱신 절차',
    'fix #12 now',
    '#12 is back',
    'issue # 12',
    '2026-01-05',
    '1.10',
    '0123',
    'no',
    '[WIP] Move the blog',
    '[WIP]',
    '"Fast" is not enough',
    '*.conf files',
    '`nginx -t` first',
    '@ops & R&D',
    '!important is banned',
    '- a dash',
    '{a} and {b}',
    'C# or F#',
    'ends in a colon:',
  ])('title: %s', (title) => expect(clean(file(`title: ${title}`)).title).toBe(title));

  test.each([
    ['title: Plain # a comment', 'Plain'],
    ['title: "Quoted # text" #comment', 'Quoted # text'],
    ["title: 'It''s here'", "It's here"],
    ['title: “Curly”', 'Curly'],
    ['title: >\n  Folded\n  # text', 'Folded # text'],
    ['title: One\n  and two', 'One and two'],
    ['title: "One\\n[D1] two"', 'One [D1] two'],
    ['title:Tight', 'Tight'],
    ['Title ：\tWide', 'Wide'],
  ])('%j', (keys, title) => expect(clean(file(keys)).title).toBe(title));

  test.each([
    ['paths: **/*.conf', ['**/*.conf']],
    ['paths: "**/*.conf"', ['**/*.conf']],
    ['paths: [**/*.conf]', ['**/*.conf']],
    ['paths: **/*.conf, src/*.{js,ts}', ['**/*.conf', 'src/*.{js,ts}']],
    ['paths: "a/*", "b,c/*"', ['a/*', 'b,c/*']],
    ['paths: [*.conf, src/*.{js,ts}, [ab]*.txt, !x/**,]', ['*.conf', 'src/*.{js,ts}', '[ab]*.txt', '!x/**']],
    ['paths: {a,b}/*.conf', ['{a,b}/*.conf']],
    ['paths:\n\t- **/*.conf # all\n\n\t# off\n\t- "b/*"', ['**/*.conf', 'b/*']],
    ['paths:\n- *.conf\n-b/*', ['*.conf', 'b/*']],
    ['paths:\n  * *.conf', ['*.conf']],
    ['paths:\n  *.conf\n  **/b', ['*.conf', '**/b']],
    ['paths: [\n  *.conf, # all\n  b/*\n]', ['*.conf', 'b/*']],
    ['paths: |\n  a/*\n  b/*', ['a/*', 'b/*']],
    ['paths: a/* #why', ['a/*']],
    ['paths:\n  - a/* #why', ['a/*']],
    ['paths: a/*,\n  b/*', ['a/*', 'b/*']],
    ['paths: ["a\\.b"]', ['a\\.b']],
    ['paths: - a/*', ['a/*']],
    ['paths: `a/*`; b/*', ['a/*', 'b/*']],
    ['paths: null', []],
    ['paths:', []],
  ])('%j', (keys, paths) => expect(clean(file(keys)).paths).toEqual(paths));

  test('a single phrase keeps its comma, while names are split at it', () => {
    const keys = 'when: before a reload, or after\nkeywords: nginx，엔진엑스, reverse proxy\ncommands: cut -d, "a"';
    expect(parse(file(keys)).record).toMatchObject({
      when: ['before a reload, or after'],
      keywords: ['nginx', '엔진엑스', 'reverse proxy'],
      commands: ['cut -d, "a"'],
    });
    expect(clean(file("when: [fix #12, TLS: renew, let's go]")).when).toEqual(['fix #12', 'TLS: renew', "let's go"]);
    expect(clean(file('when:\n  - TLS: renew\n  - a long\n    phrase')).when).toEqual(['TLS: renew', 'a long phrase']);
  });

  test.each([
    ['depends_on: T7.10', ['T7.10']],
    ['Depends-On: t5, T06', ['T5', 'T6']],
    ['dependsOn: T5 T6', ['T5', 'T6']],
    ['depends on: [[T5]], [[T6|label]]', ['T5', 'T6']],
    ['depends_on: ["[[T5]]", global:t2]', ['T5', 'global:T2']],
    ['depends_on: T5 (the proxy)', ['T5']],
    ['depends_on: T5 and T6', ['T5', 'T6']],
    ['depends_on: none', []],
  ])('%j', (keys, ids) => expect(clean(file(keys), TASK).dependsOn).toEqual(ids));

  test('comments beside values are not part of them', () => {
    const keys = [
      'status: active        # active (default) | proposed',
      'when: [changing any NGINX config, 프록시 설정을 바꿀 때]   # natural phrases: ranked',
      'commands: ["nginx -s reload", "systemctl * nginx"]',
      'enforce: Read First #a guard',
      'always: Yes # 1 of 2',
      "from: T7.2            # by default the current task, whose topics' records",
    ];
    expect(clean(file(keys.join('\n')))).toMatchObject({
      status: 'active',
      when: ['changing any NGINX config', '프록시 설정을 바꿀 때'],
      commands: ['nginx -s reload', 'systemctl * nginx'],
      enforce: 'read-first',
      always: true,
      from: 'T7.2',
    });
  });

  test.each([
    ['lifecycle: Done', 'done'],
    ['Status: in progress', 'active'],
    ['status: 완료', 'done'],
    ['status: ✅ done (2026-01-05)', 'done'],
    ['status:\n  - blocked', 'blocked'],
    ['title: x', 'todo'],
  ])('%j', (keys, status) => expect(clean(file(keys), TASK).status).toBe(status));

  test.each([
    '2026-01-25',
    '2026/1/25',
    '2026. 1. 25.',
    '2026년 1월 25일',
    '20260125',
    '25.01.2026',
    '1/25/2026',
    'Jan 25, 2026',
    '25th January 2026',
    '2026-01-25T23:00:00+09:00',
  ])('created: %s', (day) => expect(clean(file(`created: ${day}`)).created).toBe('2026-01-25'));

  test('anchors and aliases work, beside a glob that YAML would refuse', () => {
    const record = clean(file('topics: &shared [tls]\nkeywords: *shared\npaths: *.conf\ntitle: fix #12'));
    expect(record).toMatchObject({ topics: ['tls'], keywords: ['tls'], paths: ['*.conf'], title: 'fix #12' });
    expect(clean(file('topics: &unused [tls]')).topics).toEqual(['tls']);
  });

  test('characters that nobody sees do not disarm a trigger', () => {
    expect(clean(file('commands\u200b: [docker\u00a0rm\u200b]')).commands).toEqual(['docker rm']);
  });

  test('hosts may stand apart by spaces, and a command in backticks', () => {
    expect(clean(file('hosts: vps mac\ncommands:\n  - `docker rm`'))).toMatchObject({
      hosts: ['vps', 'mac'],
      commands: ['docker rm'],
    });
  });

  test('decomposed Hangul is read composed', () => {
    const record = clean(
      file('title: 인증서\naliases: [증명서]').normalize('NFD'),
      'topics/인증서.md'.normalize('NFD'),
    );
    expect(record).toMatchObject({ id: '인증서', title: '인증서', aliases: ['증명서'] });
  });
});

describe('the front matter is found', () => {
  const text = file('title: A\nstatus: rejected');
  test.each([
    ['CRLF', text.replaceAll('\n', '\r\n')],
    ['CR', text.replaceAll('\n', '\r')],
    ['blank lines above', `\n \n${text}`],
    ['a comment above', `<!-- a\n---\nb -->\n${text}`],
    ['a heading above', `# Note\n\n${text}`],
    ['a heading above, and a key of its own first', `# Note\n${file('# why\nowner: ops\ntitle: A\nstatus: rejected')}`],
    ['spaces after the marks', text.replaceAll('---', '--- ')],
    ['longer marks', text.replaceAll('---', '-----')],
    ['a named language', text.replace('---', '---yaml')],
    ['indented keys', file('\ttitle: A\n\tstatus: rejected')],
    ['one key indented by a slip', file('title: A\n status: rejected')],
  ])('with %s', (_name, saved) => {
    expect(clean(saved)).toEqual(clean(text));
    expect(bodyOf(saved)).toBe('Body.\n');
  });

  test('but not in rules across the page', () => {
    const ruled = '# Title\n\n---\nNote: text\n---\n';
    expect(parse(ruled)).toMatchObject({ record: { title: 'Title' }, body: ruled, problems: [] });
  });

  test('in a foreign file, with its nested values', () => {
    const { values, body } = readFrontMatter(file('Decision-Makers: [a, b]\nmeta:\n  n: 1.10\nStatus: x'));
    expect(values).toEqual({ 'decision-makers': ['a', 'b'], meta: { n: '1.10' }, status: 'x' });
    expect(body).toBe('Body.\n');
  });
});

test.each([
  ['# Heading #\nText', 'Heading'],
  ['```\n# code\n```\n## Second level', 'Second level'],
  ['<!-- hidden -->\n\n- First line\nSecond', 'First line'],
  ['## Goal\nShip it\n## Notes', 'Ship it'],
  ['---\ntitle:\n---\n', 'D1'],
  ['가'.repeat(200), `${'가'.repeat(120)}…`],
])('without a title, %j is called %j', (text, title) => expect(clean(text).title).toBe(title));

test('links are those of the prose', () => {
  const body = [
    '[[TLS]] [[d12|label]] [[D13-some-slug#part]] [[T7.1]] [[global:D3]] [[tasks/T9/task]]',
    '[a](D14-x.md) [b](../tasks/T2/1/) [c](<../topics/File Sync.md>) [d](../topics/%EC%9D%B8.md#x)',
    '`[[D90]]` <!-- [[D91]] --> [[ -f x ]] [e](https://example.com/D92.md) [f](../../decisions/D93.md) ![[a.png]]',
    '```\n[[D94]]\n```',
  ];
  const expected = ['tls', 'D12', 'D13', 'T7.1', 'global:D3', 'T9', 'D14', 'T2.1', 'file-sync', '인'];
  expect(clean(body.join('\n')).links).toEqual(expected);
});

test('a bare id in the host-wide store means that store, and a topic means both', () => {
  const text = file('supersedes: d2\nrefs: {D2: abc}\nformerly: D9\ntopics: #TLS #tls', '[[D4]] [[tls]] [x](D5.md)');
  expect(clean(text, `global:${DECISION}`)).toMatchObject({
    id: 'global:D1',
    supersedes: ['global:D2'],
    refs: { 'global:D2': 'abc' },
    formerly: ['global:D9'],
    topics: ['tls'],
    links: ['global:D4', 'tls', 'global:D5'],
  });
});

test('"superseded by" in the status names the successor', () => {
  expect(clean(file('status: Superseded by D7'))).toMatchObject({ status: 'superseded', supersededBy: ['D7'] });
});

describe('a file that may not mean what it seems to is not served', () => {
  const nested = Array.from({ length: 30 }, (_, level) => `${' '.repeat(level)}k:`).join('\n');
  const laughs = [
    'a: &a [x, x]',
    ...[...'bcdefghi'].map((name, at) => `${name}: &${name} [${`*${'abcdefgh'[at]}, `.repeat(9)}]`),
  ];
  test.each([
    ['an open list', file('title: A\ntopics: [tls\nstatus: rejected'), '3 error bad-yaml'],
    ['an open quote', file('paths: "a/**\nenforce: deny'), '2 error bad-yaml'],
    ['a line with no key', file('title: A\nstatus rejected'), '3 error bad-yaml'],
    ['a key inside a list', file('paths:\n  - a\n  enforce: deny'), '2 error bad-yaml'],
    ['a key under an empty one', file('when:\n  status: rejected'), '2 error bad-value'],
    ['a key under an empty title', file('title:\n  status: rejected'), '2 error bad-value'],
    ['a repeated key', file('status: rejected\nStatus: active'), '3 error duplicate-key'],
    ['a key and its alias', file('status: active\nlifecycle: rejected'), '3 error duplicate-key'],
    ['an unknown status', file('status: maybe'), '2 error unknown-status'],
    ['no closing mark', '---\nstatus: rejected\nBody.\n', '1 error unclosed-front-matter'],
    ['no opening mark', 'status: rejected\n---\nBody.\n', '1 error loose-key'],
    ['text above the front matter', `Note\n${file('status: rejected')}`, '3 error loose-key'],
    ['a fence around the file', `\`\`\`markdown\n${file('status: rejected')}\`\`\`\n`, '3 error loose-key'],
    ['JavaScript', '---js\n{status: globalThis.ran = true}\n---\n', '1 error bad-front-matter'],
    ['TOML', '+++\nstatus = "rejected"\n+++\n', '1 error bad-front-matter'],
    ['a conflict in the keys', file('<<<<<<< HEAD\nstatus: a\n=======\n>>>>>>> b'), '2 error conflict-markers'],
    [
      'a conflict after an open fence',
      file('', '```\n<<<<<<< HEAD\na\n=======\n>>>>>>> b\n'),
      '5 error conflict-markers',
    ],
    ['a huge record', 'x'.repeat(5_000_000), '1 error limit'],
    ['a huge front matter', file(`title: ${'x'.repeat(70_000)}`), '1 error limit'],
    ['deep brackets', file(`a: ${'['.repeat(9000)}${']'.repeat(9000)}`), '2 error limit'],
    ['deep brackets with text between', file(`a: ${'[x, '.repeat(9000)}${']'.repeat(9000)}`), '2 error limit'],
    ['deep indents', file(nested), '2 error limit'],
    ['an explosion of aliases', file(laughs.join('\n')), expect.stringMatching(/error limit/)],
  ])('%s', (_name, text, problem) => {
    const result = parse(text);
    expect(result.record).toBeUndefined();
    expect(summary(result)[0]).toEqual(problem);
    expect(globalThis.ran).toBeUndefined();
  });

  test('conflict markers in a code fence are an example', () => {
    expect(clean(file('title: A', '```\n<<<<<<< HEAD\n=======\n>>>>>>> b\n```\n')).title).toBe('A');
  });
});

describe('a doubtful value draws a warning', () => {
  test.each([
    ['keyword: a', 'misspelt-key', 'Did you mean "keywords"?'],
    ['path: a', 'misspelt-key', 'Did you mean "paths"?'],
    ['form: T1', 'misspelt-key', 'Did you mean "from"?'],
    ['supercedes: D2', 'misspelt-key', 'Did you mean "supersedes"?'],
    ['상태: 기각', 'misspelt-key', 'Did you mean "status"?'],
    ['created: 01/02/2026', 'bad-date', 'may mean 2026-01-02 or 2026-02-01'],
    ['updated: 2026-02-31', 'bad-date', 'is not a date'],
    ['always: often', 'unknown-value', 'true or false'],
    ['paths: *.conf *.yml', 'ambiguous-value', 'one glob'],
    ['enforce: deny', 'idle-guard', 'Add paths or commands'],
    ['commands: docker rm, docker kill', 'ambiguous-value', 'one command'],
    ['meta:\n  status: rejected', 'loose-key', 'status'],
    [`paths: ${'*a'.repeat(17)}`, 'bad-glob', '16 wildcards'],
    ['paths: src/@(a|b)/*', 'bad-glob', 'write {a,b}'],
  ])('%j', (keys, code, words) => {
    const { record, problems } = parse(file(keys));
    expect(record).toBeDefined();
    expect(problems).toMatchObject([{ key: DECISION, line: 2, code, message: expect.stringContaining(words) }]);
  });

  test('and a guard that is not understood stays on', () => {
    const result = parse(file('paths: a\nenforce: block'));
    expect([result.record.enforce, summary(result)]).toEqual(['deny', ['3 warning unknown-value']]);
    expect(clean(file('paths: a\nenforce: off')).enforce).toBeUndefined();
  });

  test('and a task with an unknown status stays open', () => {
    const result = parse(file('status: dnoe'), TASK);
    expect([result.record.status, summary(result)]).toEqual(['todo', ['2 warning unknown-status']]);
  });

  test('as does an empty file, or a status in the prose', () => {
    expect(summary(parse('\n'))).toEqual(['1 warning empty-file']);
    expect(summary(parse('# A\nStatus: rejected\n'))).toEqual(['2 warning loose-key']);
  });

  test('and a second block of keys, but not prose that has a key or a rule in it', () => {
    expect(summary(parse(`---\n${file('enforce: deny\npaths: [a]')}`))).toEqual(['3 warning loose-key']);
    expect(summary(parse(file('uid: a', `\n${file('status: rejected')}`)))).toEqual(['6 warning loose-key']);
    expect(summary(parse(file('uid: a', 'Status: 502 at first.\n\n---\nLater.\n')))).toEqual([]);
  });

  test("but people's own keys draw none", () => {
    const keys =
      'owner: ops\ntags: [a]\ncomments: 2\ncreated_by: me\nimported: {from: "a b.md", hash: x}\nsource: a\ndate: 1';
    expect(summary(parse(file(keys)))).toEqual([]);
  });
});
