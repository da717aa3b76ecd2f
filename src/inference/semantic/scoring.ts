import type { Similarities } from '../../search/similarities.ts';
import { cosine, toVector, type Vector } from './vectors.ts';

/** The vectors of one version of a record. See `RecordTexts`. */
export interface RecordVectors {
  readonly passages: readonly Vector[];
  readonly phrases: readonly Vector[];
}

/** Maps a raw score to the scale of `Similarities`. */
export interface Calibration {
  readonly zero: number;
  readonly unit: number;
}

/** How much of a record's score comes from its closest passage. The rest comes from its closest phrase. */
const PASSAGE_SHARE = 0.6;
/** How much of the average request `withoutCommonPart` takes out. */
const COMMON_SHARE = 0.5;
/** Phrases are most of the vectors, so they are compared only for the records whose passages come closest. */
const SHORTLIST = 200;
const MAX_NEAREST = 50;
/** Keeps the scale finite for a model that gives all unrelated requests one score. */
const MIN_UNIT = 0.005;

function closest(query: Vector, vectors: readonly Vector[]): number {
  let best = -1;
  for (const vector of vectors) best = Math.max(best, cosine(query, vector));
  return best;
}

function rawScore(query: Vector, { passages, phrases }: RecordVectors): number {
  return PASSAGE_SHARE * closest(query, passages) + (1 - PASSAGE_SHARE) * closest(query, phrases);
}

/**
 * Some records, mostly short and vague ones, are close to every request. Taking part of the average request out of a
 * query stops them from crowding out the others.
 */
export function withoutCommonPart(query: Vector, unrelated: readonly Vector[]): Vector {
  const numbers = Array.from(query.values, (value, at) => {
    const common = unrelated.reduce((sum, each) => sum + (each.values[at] as number) / each.norm, 0) / unrelated.length;
    return value / query.norm - COMMON_SHARE * common;
  });
  // Not scaled back to length 1, which would make the most ordinary requests look the most definite.
  const { values, norm } = toVector(numbers);
  return { values, norm: norm / Math.hypot(...numbers) };
}

/** The best records and their raw scores, best first. */
export function rank(query: Vector, records: ReadonlyMap<string, RecordVectors>): [key: string, score: number][] {
  const byPassage = new Float64Array(records.size);
  let at = 0;
  for (const { passages } of records.values()) byPassage[at++] = closest(query, passages);
  const least = byPassage.toSorted().at(-SHORTLIST) ?? -1;
  const scored: [string, number][] = [];
  at = 0;
  for (const [key, vectors] of records) {
    if ((byPassage[at++] as number) >= least) scored.push([key, rawScore(query, vectors)]);
  }
  return scored.sort((a, b) => b[1] - a[1] || (a[0] < b[0] ? -1 : 1));
}

/** From the best raw score of each unrelated request. */
export function calibrate(chanceScores: readonly number[]): Calibration {
  const sorted = chanceScores.toSorted((a, b) => a - b);
  const percentile = (share: number): number => sorted[Math.floor(share * (sorted.length - 1))] ?? 0;
  return { zero: percentile(0.5), unit: Math.max(MIN_UNIT, percentile(0.9) - percentile(0.5)) };
}

export function similaritiesTo(
  query: Vector,
  records: ReadonlyMap<string, RecordVectors>,
  { zero, unit }: Calibration,
): Similarities {
  return {
    nearest: rank(query, records)
      .slice(0, MAX_NEAREST)
      .map(([key]) => key),
    of(key) {
      const vectors = records.get(key);
      return vectors && (rawScore(query, vectors) - zero) / unit;
    },
  };
}
