import { describe, expect, it } from 'vitest';
import { GLOSSARY } from '../../src/search/glossary/terms.ts';

const lines = GLOSSARY.split('\n');
const linesWhere = (isFaulty) => lines.filter((line) => isFaulty(line.split('|')));

describe('the built-in glossary', () => {
  it('gives every concept at least two terms', () => {
    expect(linesWhere((terms) => terms.length < 2)).toEqual([]);
  });

  it('has no empty or padded term', () => {
    expect(linesWhere((terms) => terms.some((term) => term === '' || term !== term.trim()))).toEqual([]);
  });

  it('repeats no term within a concept', () => {
    expect(linesWhere((terms) => new Set(terms).size < terms.length)).toEqual([]);
  });

  it('is lower case and in NFC', () => {
    expect(lines.filter((line) => line !== line.normalize('NFC').toLowerCase())).toEqual([]);
  });

  it('starts every concept with an English term', () => {
    expect(linesWhere(([first]) => !/^[ -~]+$/.test(first))).toEqual([]);
  });

  it('has no one-syllable Korean term', () => {
    expect(linesWhere((terms) => terms.some((term) => /^[가-힣]$/.test(term)))).toEqual([]);
  });

  it('lists no concept twice, in any order of its terms', () => {
    const concepts = lines.map((line) => line.split('|').sort().join('|'));
    expect(concepts.filter((concept, at) => concepts.indexOf(concept) !== at)).toEqual([]);
  });
});
