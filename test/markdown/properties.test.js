import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parse as parseYaml, stringify } from 'yaml';
import { parseConfig } from '../../src/markdown/config.ts';
import { decode, encode } from '../../src/markdown/encoding.ts';
import { formatRecord } from '../../src/markdown/format-record.ts';
import { readFrontMatter } from '../../src/markdown/front-matter.ts';
import { trimLines } from '../../src/markdown/lines.ts';
import { formatLogEntry, parseLog } from '../../src/markdown/log.ts';
import { bodyOf } from '../../src/markdown/parse-record.ts';
import { planItems } from '../../src/markdown/plan.ts';
import { findCredential } from '../../src/markdown/secrets.ts';
import { findSection, sectionNames, withoutComments, writeSection } from '../../src/markdown/sections.ts';
import { setKeys } from '../../src/markdown/set-keys.ts';
import { formatSynonyms, parseVocabulary } from '../../src/markdown/vocabulary.ts';
import { StoreError } from '../../src/model/errors.ts';
import { runs } from '../support/runs.js';
import { clean, file, parse, TASK } from './parsing.js';

const holds = (...property) => fc.assert(fc.property(...property), { seed: 1, numRuns: runs(300) });

const PIECES = [
  ...[
    '---',
    '\n',
    '\n',
    ' ',
    '  ',
    '\t',
    '[D1]',
    '#',
    ' # ',
    ': ',
    ':',
    '"',
    "'",
    '“',
    '”',
    ',',
    '，',
    '\\',
    '- ',
    '* ',
  ],
  ...['**/*.{a,b}', '## Plan', '# ', '```', '~~~', '`', '<!--', '-->', '[', ']', '{', '}', '&a ', '*a', '|', '>', '!'],
  ...[
    'a',
    'word',
    '인증서',
    'null',
    '1.10',
    'status: done',
    '<br>',
    '&lt;',
    '\u2028',
    '\u00a0',
    '😀',
    '=',
    ';',
    '%',
    '?',
  ],
];
const textOf = (pieces, maxLength = 10) =>
  fc.array(fc.constantFrom(...pieces), { maxLength }).map((all) => all.join(''));
const text = textOf([...PIECES, '\r', '\r\n', '\0']);
const item = text.map((each) => each.trim()).filter(Boolean);
const prose = textOf(PIECES, 16);
const strictly = (saved) => parseYaml(/^---\n(.*?)(?<=\n)---\n/s.exec(saved)[1], { schema: 'failsafe' });

test('the parsers never throw', () => {
  const keys = [
    'title: ',
    'paths: ',
    'refs: ',
    'status: ',
    'budgets:',
    'created: ',
    '\n  ',
    '\n---\n',
    '[[',
    '](',
    '<<<<<<< ',
  ];
  const messy = fc.oneof(textOf([...PIECES, ...keys, ...keys], 30), fc.string({ unit: 'binary' }));
  holds(messy, fc.boolean(), (typed, isFramed) => {
    const saved = isFramed ? file(typed) : typed;
    for (const key of [undefined, TASK, 'global:topics/a.md']) {
      const { record, problems } = parse(saved, key);
      expect(record === undefined).toBe(problems.some(({ severity }) => severity === 'error'));
    }
    expect(parseConfig('config.yaml', typed).config.budgets.context).toBeGreaterThan(0);
    expect(parseVocabulary('vocabulary.md', saved).groups.every(({ aliases }) => aliases.length > 0)).toBe(true);
    expect(parseLog(`- 2026-01-05 ${typed}`)).toHaveLength(1);
  });
});

test('bytes are decoded so that they can be written back, or refused', () => {
  const starts = fc.constantFrom([], [0xff, 0xfe], [0xfe, 0xff], [0xef, 0xbb, 0xbf], [0xb0, 0xa1, 0xb0, 0xa1]);
  holds(starts, fc.uint8Array({ maxLength: 6 }), (start, rest) => {
    const bytes = Buffer.from([...start, ...rest]);
    try {
      const { text: decoded, encoding } = decode(bytes);
      expect(Buffer.from(encode(decoded, encoding))).toEqual(bytes);
    } catch (thrown) {
      if (!(thrown instanceof StoreError)) throw thrown;
    }
  });
});

test('written keys read back as typed, here and in strict YAML', () => {
  const list = fc.uniqueArray(item, { minLength: 1, maxLength: 4 });
  holds(text, list, item, prose, (title, when, pin, body) => {
    const keys = { title, when, keywords: when, refs: { D1: pin } };
    const edited = setKeys(file('title: x # c\nwhen:\n  - y\nkeywords: z'), keys);
    for (const saved of [formatRecord(keys, body), edited]) {
      expect(readFrontMatter(saved).values).toEqual(keys);
      expect(strictly(saved)).toEqual(keys);
      expect(parse(saved).record).toMatchObject({ when, keywords: when });
    }
    expect(bodyOf(formatRecord(keys, body)).trimEnd()).toBe(trimLines(body));
  });
});

test('what a YAML library writes reads as that library reads it', () => {
  const value = fc.oneof(
    item,
    fc.array(item, { maxLength: 3 }),
    fc.record({ a: item, b: fc.oneof(item, fc.array(item, { maxLength: 2 })) }),
  );
  const style = fc.record({
    defaultStringType: fc.constantFrom('PLAIN', 'QUOTE_DOUBLE', 'QUOTE_SINGLE'),
    defaultKeyType: fc.constant('PLAIN'),
    indentSeq: fc.boolean(),
    lineWidth: fc.constantFrom(0, 24),
  });
  // On purpose, curly quotes are taken for quotes here, and a no-break space for a space.
  const document = fc.record({ one: value, two: value }).filter((keys) => !/[“‘\u00a0]/.test(JSON.stringify(keys)));
  holds(document, style, (keys, options) => {
    const written = stringify(keys, options);
    expect(readFrontMatter(`---\n${written}---\n`).values).toEqual(parseYaml(written, { schema: 'failsafe' }));
  });
});

test('setting or removing a key keeps all unrelated bytes', () => {
  const lines = [
    '# note',
    '',
    'owner:   ops # x',
    'paths: **/*.c',
    'title: a: b #1',
    'when:\n\t- a\n\t- b',
    'x: |\n  status: y',
    'm: {a: [1,\n  2]}',
  ];
  const target = fc.constantFrom('status: todo', 'Lifecycle:   "todo"', 'status:\n  - todo');
  const around = fc.tuple(fc.shuffledSubarray(lines), fc.nat(8), fc.constantFrom('', '\n', '<!-- c -->\n'));
  holds(around, target, prose, fc.constantFrom('\n', '\r\n', '\r'), ([others, at, above], line, body, ending) => {
    const saved = (...middle) =>
      (above + file(others.toSpliced(at, 0, ...middle).join('\n'), body)).replaceAll('\n', ending);
    expect(setKeys(saved(line), { status: 'done' })).toBe(
      saved(line.replace(/\n.*/, ' todo').replace(/"?todo"?/, 'done')),
    );
    if (others.length > 0) expect(setKeys(saved(line), { status: undefined })).toBe(saved());
  });
});

test('text stays inside its section, and the rest of the file keeps its bytes', () => {
  holds(prose, prose, fc.constantFrom('\n', '\r\n'), (first, second, ending) => {
    const before = file('x: 1', '# T\n## Goal\ng\n\n## Plan\n').replaceAll('\n', ending);
    const after = '\n## Outcome\n```\n## not\n```\n<!-- c -->\no'.replaceAll('\n', ending);
    const once = writeSection(before + after, 'Plan', first, 'replace');
    const twice = writeSection(once, 'plan', second, 'append');
    expect([twice.slice(0, before.length), twice.slice(-after.length)]).toEqual([before, after]);
    expect(sectionNames(bodyOf(twice))).toEqual(['Goal', 'Plan', 'Outcome']);
    const written = findSection(bodyOf(once), 'Plan');
    expect(findSection(bodyOf(twice), 'Plan').startsWith(written)).toBe(true);
    // Only a heading's level, an escape before an open comment and a closing fence may differ.
    const comparable = (content) => content.replace(/#+/g, '#').replaceAll('\\<!--', '<!--');
    const typed = comparable(trimLines(first));
    expect(comparable(written).slice(0, typed.length)).toBe(typed);
    expect(comparable(written).slice(typed.length)).toMatch(/^(?:\n[`~]+)?$/);
  });
});

test('log entries read back exactly, in any order of their lines', () => {
  const entry = fc.record({
    time: fc.date({ min: new Date(0), max: new Date(4e12), noInvalidDate: true }).map((date) => date.toISOString()),
    kind: fc.oneof(fc.constant('note'), text),
    text,
    fields: fc.dictionary(text, text, { maxKeys: 2, noNullPrototype: true }),
  });
  holds(fc.array(entry, { maxLength: 3 }), (entries) => {
    const lines = entries.map(formatLogEntry).join('').split('\n');
    expect(parseLog(lines.reverse().join('\r\n'))).toEqual(entries.toReversed());
  });
});

test('synonyms read back as typed', () => {
  holds(fc.uniqueArray(item, { minLength: 2, maxLength: 4 }), ([term, ...aliases]) => {
    const line = formatSynonyms({ term, aliases });
    expect(parseVocabulary('vocabulary.md', line + line)).toEqual({
      groups: Array(2).fill({ term, aliases }),
      problems: [],
    });
  });
});

// A pass that took quadratic time over one of these would not end within the runner's limit.
test.each([
  ' ',
  '\n',
  '[',
  '[[a',
  '](',
  '`',
  '` ',
  '```a\n',
  '<!--',
  '# a\n',
  '- ',
  '!',
  'token=',
  '"',
  '[x] <!-- a -->',
])('a megabyte of %j is read and edited', (piece) => {
  const pasted = `${piece.repeat(1_000_000 / piece.length)}.`;
  const saved = file('x: 1', `a ${pasted}\n\n## Plan\n- [ ] one\n`);
  expect(clean(saved, TASK).status).toBe('todo');
  expect(planItems(withoutComments(bodyOf(saved)))).toHaveLength(1);
  expect(writeSection('## Plan\n', 'Goal', pasted, 'append').slice(-8)).toBe('## Plan\n');
  expect(findCredential(pasted)).toBeUndefined();
});
