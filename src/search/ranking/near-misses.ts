import { hasTakenEffect } from '../../graph/standing.ts';
import type { Decision } from '../../model/records.ts';
import { NEAR_MISSES } from '../constants.ts';
import type { RankedDecision } from '../request.ts';
import type { Candidate } from './rank.ts';

/** Decisions in force that were not served but may be what was meant, best first. Only their titles are shown. */
export function findNearMisses(
  candidates: readonly Candidate[],
  served: readonly RankedDecision[],
  confidence: number,
): Decision[] {
  if (confidence < NEAR_MISSES.minConfidence) return [];
  const best = candidates.reduce((most, each) => Math.max(most, each.boostedScore), 0);
  const near = new Set(
    candidates
      .filter(
        ({ decision, boostedScore }) => boostedScore >= best * NEAR_MISSES.shareOfBest && hasTakenEffect(decision),
      )
      .map(({ decision }) => decision),
  );
  for (const { decision } of served) near.delete(decision);
  return [...near].slice(0, NEAR_MISSES.most);
}
