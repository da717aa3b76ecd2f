import fc from 'fast-check';
import { distance } from 'fastest-levenshtein';
import MiniSearch from 'minisearch';
import { expect, test } from 'vitest';
import { TextIndex } from '../../src/search/text-index.ts';
import { runs } from '../support/runs.js';

const FIELDS = ['title', 'body'];
const TERMS = [
  'nginx',
  'ngnix',
  'nginx.conf',
  'tls',
  't',
  '인증',
  '인증서',
  '証明',
  'constructor',
  '__proto__',
  '\ud83d',
];

function sourceOf(bytes, onRead = () => {}) {
  return {
    length: bytes.length,
    read(offset, length) {
      onRead(length);
      return bytes.subarray(offset, offset + length);
    },
  };
}

const split = (text) => text.split(' ');
const textsOf = ({ title, body }) => ({ title: title.join(' ') || undefined, body: body.join(' ') || undefined });
const lookup = (index, term, boost) =>
  index.search([term], boost)[0].map(({ number, ...hit }) => ({ key: index.numbering.keyOf(number), ...hit }));

function indexOf(documents) {
  const index = new TextIndex(FIELDS, split);
  for (const [key, terms] of documents) index.set(key, textsOf(terms));
  return index;
}

const terms = fc.array(fc.constantFrom(...TERMS), { maxLength: 6 });
const key = fc.constantFrom('a', 'b', 'c', 'd', '가');
const steps = fc.array(
  fc.oneof(
    { weight: 4, arbitrary: fc.record({ key, terms: fc.record({ title: terms, body: terms }) }) },
    fc.record({ key }),
    fc.constant('restart'),
  ),
  { maxLength: 25 },
);

test('answers depend only on the documents held, whatever changes and snapshots led there', () => {
  const property = fc.property(steps, (sequence) => {
    const held = new Map();
    let index = new TextIndex(FIELDS, split);
    for (const step of sequence) {
      if (step === 'restart') index = new TextIndex(FIELDS, split, sourceOf(index.snapshot()));
      else if (step.terms) {
        index.set(step.key, textsOf(step.terms));
        held.set(step.key, step.terms);
      } else for (const each of [index, held]) each.delete(step.key);
      if (step.key === 'a') lookup(index, 'tls');
    }
    const rebuilt = indexOf([...held].reverse());
    const holders = (term) => [...held.values()].filter(({ title, body }) => [...title, ...body].includes(term));
    const inUse = TERMS.filter((term) => holders(term).length > 0).sort();
    expect(index.size).toBe(held.size);
    for (const term of TERMS) {
      expect(new Set(lookup(index, term))).toEqual(new Set(lookup(rebuilt, term)));
      expect(index.frequency(term)).toBe(holders(term).length);
      expect(index.withPrefix(term)).toEqual(inUse.filter((each) => each.startsWith(term)));
      expect(index.near(term, 2)).toEqual(inUse.filter((each) => distance(each, term) <= 2));
    }
  });
  fc.assert(property, { seed: 7, numRuns: runs(200) });
});

test('scores are those of a plain MiniSearch over the same terms', () => {
  const documents = [
    ['a', { title: ['nginx', 'reload'], body: ['nginx', 'nginx', 'test', 'config'] }],
    ['b', { title: ['tls'], body: ['nginx', 'certificate'] }],
    ['c', { title: ['backup', 'nightly', 'restic'], body: ['database'] }],
  ];
  const plain = new MiniSearch({ fields: FIELDS });
  plain.addAll(documents.map(([id, { title, body }]) => ({ id, title: title.join(' '), body: body.join(' ') })));
  for (const options of [{}, { boost: { title: 3 } }, { boost: { body: 2 } }]) {
    const expected = plain
      .search('nginx', options)
      .map(({ id, score, match }) => ({ key: id, score: expect.closeTo(score, 10), fields: match.nginx }));
    expect(expected).not.toEqual([]);
    expect(lookup(indexOf(documents), 'nginx', options.boost)).toEqual(expected);
  }
});

test('a lookup reads only its own postings from a snapshot, and a frequency none', () => {
  const common = Array.from({ length: 200 }, (_, number) => `word${number}`);
  const documents = Array.from({ length: 500 }, (_, number) => [`D${number}`, { title: [`t${number}`], body: common }]);
  const snapshot = indexOf(documents).snapshot();
  let bytesRead = 0;
  const index = new TextIndex(
    FIELDS,
    split,
    sourceOf(snapshot, (length) => {
      bytesRead += length;
    }),
  );
  index.delete('D3');
  expect(common.map((term) => index.frequency(term))).toEqual(common.map(() => 499));
  expect(lookup(index, 't7').map((hit) => hit.key)).toEqual(['D7']);
  expect(bytesRead).toBeLessThan(snapshot.length / 10);
});

test('a document rewritten many times is found by its last words only', () => {
  const index = indexOf([['kept', { title: ['tls'], body: [] }]]);
  for (let round = 0; round < 1000; round++) index.set('edited', { title: `v${round}`, body: 'tls' });
  expect(index.withPrefix('v')).toEqual(['v999']);
  expect(new Set(lookup(index, 'tls').map((hit) => hit.key))).toEqual(new Set(['edited', 'kept']));
});
