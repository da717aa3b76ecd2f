import { describe, expect, test } from 'vitest';
import { generateRecords } from '../../bench/speed/corpus.js';
import { MAX_INDEXED_CHARACTERS, MAX_QUERY_CHARACTERS } from '../../src/model/limits.ts';
import { COMMON_STEMS } from '../../src/search/analysis/common-words.ts';
import { storeOf } from './store.js';

const RULES = {
  D1: { title: 'Test the nginx config before every reload', topics: ['web'], body: 'Check it with `nginx -t` first.' },
  D2: { title: 'Backups run nightly', body: 'What changed today is safe by tomorrow. They eat a lot of disk.' },
  D3: { title: '방화벽은 nftables 파일 하나로 관리', body: '오늘 바꾼 규칙은 바로 저장한다.' },
};

/** Varied operations text that leaves the three rules' subjects alone. */
function filler(count) {
  const decisions = generateRecords(count * 2.5).filter(
    ({ kind, title, body }) => kind === 'decision' && !/nginx|엔진엑스|nftables/.test(title + body),
  );
  return Object.fromEntries(decisions.slice(0, count).map(({ title, body }, at) => [`D${at + 4}`, { title, body }]));
}

describe.each([3, 10_000])('in a store of %i decisions', (size) => {
  const store = storeOf({ ...RULES, ...filler(size - 3) });

  test('a request finds its rule', () => {
    expect(store.graph.size).toBe(size);
    expect(store.ask('what should I check before touching nginx today')[0]).toBe('D1');
    expect(store.ask('nftables 방화벽 좀 봐줘')[0]).toBe('D3');
  });

  test.each([
    'what should I eat today',
    'write a short poem about the first snow',
    'my bicycle chain keeps slipping, what should I check',
    '오늘 점심 뭐 먹지',
    '今日の天気はどうですか',
    'thanks!',
    '',
  ])('"%s" finds nothing', (query) => {
    expect(store.ask(query)).toEqual([]);
  });
});

describe('among hundreds of long records', () => {
  const everyday = COMMON_STEMS.split(' ').slice(0, 1500);
  const prose = (seed, words) => Array.from({ length: words }, (_, at) => everyday[(seed * 31 + at * 7) % 1500]);
  const storeWith = (words) =>
    storeOf({
      ...Object.fromEntries(
        Array.from({ length: 260 }, (_, at) => [
          `D${at + 3}`,
          { title: `Proposal ${at}`, body: prose(at, words).join(' ') },
        ]),
      ),
      D1: { title: 'Key verification', body: `The screen lists all sessions. ${prose(0, words).join(' ')}` },
      D2: { title: 'Upkeep', when: ['rebooting a worker'], body: 'Drain the node and wait for its jobs first.' },
    });
  const long = storeWith(300);

  test('words that only a body has are a near miss, though among short records they are enough', () => {
    expect(storeWith(10).ask('List all screen sessions')[0]).toBe('D1');
    const { decisions, nearMisses } = long.context('List all screen sessions');
    expect([decisions, nearMisses[0].id]).toEqual([[], 'D1']);
  });

  test('words of a title, a `when` or a short body still bring their decision', () => {
    expect(long.ask('change how key verification starts')[0]).toBe('D1');
    expect(long.ask('drain the node and wait for its jobs')[0]).toBe('D2');
    expect(long.ask('can you reboot the second worker')[0]).toBe('D2');
  });
});

test('a weak match names the nearest topics, and no match names none', () => {
  const store = storeOf(RULES);
  const weak = store.context('reload the dishwasher with saucepans, cutlery, colanders, ladles, whisks and ramekins');
  expect(weak).toMatchObject({ decisions: [], nearestTopics: ['web'] });
  expect(store.context('recommend a novel').nearestTopics).toEqual([]);
});

test('a faint match follows a good one only if it does not say when it applies', () => {
  const others = Object.fromEntries(Array.from({ length: 60 }, (_, at) => [`D${at + 3}`, { title: `Rule ${at}` }]));
  const best = { title: 'Rotate the audit log weekly' };
  const faint = { title: 'Keep an audit trail of refunds', body: 'Finance reads it.' };
  const ask = (keys, keysOfBest) =>
    storeOf({ ...others, D1: { ...best, ...keysOfBest }, D2: { ...faint, ...keys } }).ask(
      'my landlord wants a weekly audit of the allotment, the shed and the greenhouse',
    );
  expect(ask({})).toEqual(['D1', 'D2']);
  expect(ask({ when: ['issuing a refund'] })).toEqual(['D1']);
  expect(ask({}, { when: ['rotating logs'] })).toEqual(['D1', 'D2']);
});

test('an unasked answer needs more evidence', () => {
  const store = storeOf(RULES);
  expect(store.ask('safe')).toEqual(['D2']);
  expect(store.ask('is that safe for my kids', { profile: 'hook' })).toEqual([]);
  expect(store.ask('reload nginx', { profile: 'hook' })).toEqual(['D1']);
});

test.each(['hello world', 'update the readme'])('"%s" interrupts nobody for one ordinary word in a title', (query) => {
  const store = storeOf({ ...RULES, D4: { title: 'Back up the world folder before updating plugins' } });
  expect(store.ask(query, { profile: 'hook' })).toEqual([]);
  expect(store.ask('update the plugins', { profile: 'hook' })).toEqual(['D4']);
});

describe('very long text', () => {
  test('only the start of a record is searchable', () => {
    const body = `aardvark ${'x '.repeat(MAX_INDEXED_CHARACTERS * 8)} zebra`;
    const store = storeOf({ D1: { title: 'Log', body } });
    expect([store.search('aardvark'), store.search('zebra')]).toEqual([['D1'], []]);
  });

  test.each(['a', '가', '하고', 'ア', '证', 'a.', '/a', '[[', '<!--', 'ㅜ', 'nginx '])(
    'a request of nothing but "%s" is answered',
    (unit) => {
      const text = unit.repeat(MAX_QUERY_CHARACTERS / unit.length - 10);
      const store = storeOf({
        D1: { title: 'Rule', keywords: ['nginx'], commands: ['nginx -s'] },
        T1: { title: 'Log', body: text },
      });
      expect(store.ask(`${text} nginx`)).toEqual(['D1']);
    },
  );

  test('a request past the limit is refused', () => {
    expect(() => storeOf(RULES).ask('a'.repeat(MAX_QUERY_CHARACTERS + 1))).toThrow(/the limit is 100000/);
  });
});
