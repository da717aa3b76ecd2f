import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { IS_LONG } from '../support/runs.js';
import { READERS } from './readers.js';

const seed = Number(process.env.CTXSTORE_SEED ?? 1);
const textOf = (pieces, maxLength) =>
  fc.array(fc.constantFrom(...pieces), { maxLength, size: 'max' }).map((chosen) => chosen.join(''));

/** The least of a few runs, in ms of CPU time. */
function costOf(read, text, runs) {
  const costs = Array.from({ length: runs }, (_, run) => {
    const start = process.cpuUsage();
    // Some readers remember what they have read.
    read(text + 'a'.repeat(run));
    const { user, system } = process.cpuUsage(start);
    return (user + system) / 1000;
  });
  return Math.min(...costs);
}

describe.each(Object.entries(READERS))('the %s reader', (_name, { start, pieces, read }) => {
  test('throws on no input', { timeout: 120_000 }, () => {
    const property = fc.property(textOf(pieces, 30), (text) => Array.isArray(read(text)));
    fc.assert(property, { seed, numRuns: IS_LONG ? 3000 : 300 });
  });

  // Eight times the input costs a linear reader 8 times as much, and a quadratic one 64 times.
  test.runIf(IS_LONG)('takes time in proportion to its input', { timeout: 900_000 }, () => {
    const shapes = fc.sample(fc.tuple(textOf(pieces, 3), textOf(pieces, 3), textOf(pieces, 2)), { seed, numRuns: 30 });
    const singles = pieces.map((piece) => [start, piece, 'a']);
    const slow = [...singles, ...shapes].filter(([head, unit, end]) => {
      const input = (length) => head + unit.repeat(length / Math.max(1, unit.length)) + end;
      if (costOf(read, input(16_000), 1) < 100) return false;
      return costOf(read, input(16_000), 2) > 100 && costOf(read, input(16_000), 2) > 24 * costOf(read, input(2000), 3);
    });
    expect(slow).toEqual([]);
  });
});
