// What an embedding model adds to the ranking. It ranks well, but cannot tell a vague request from an unrelated one.
// So it orders the candidates, makes a match by words more or less sure, and names near misses. It never serves a
// decision that shares no word with the request, and never holds back one whose trigger fired.
import { currentVersions } from '../../graph/applicable.ts';
import type { Graph } from '../../graph/graph.ts';
import { hasTakenEffect } from '../../graph/standing.ts';
import type { Decision } from '../../model/records.ts';
import { NEAR_MISSES, SEMANTIC } from '../constants.ts';
import type { ParsedQuery } from '../query/parse.ts';
import type { MatchReason, RankedDecision } from '../request.ts';
import type { Similarities } from '../similarities.ts';
import type { Candidate } from './rank.ts';

/** What `select` chooses from. */
export interface Shortlist {
  /** Best first. */
  readonly candidates: readonly Candidate[];
  readonly confidence: number;
  /** Whether a candidate with no trigger hit is served. */
  isEnough(candidate: Candidate): boolean;
  nearMisses(served: readonly RankedDecision[]): Decision[];
}

/** `isLookup` is for a one-word request, which asks for that very word whatever it means. */
export function withMeaning(
  words: Shortlist,
  similarities: Similarities,
  { hosts, profile }: ParsedQuery,
  graph: Graph,
  isLookup: boolean,
): Shortlist {
  const similarityOf = ({ decision, matched }: Candidate): number | undefined => {
    const known = [decision, matched].flatMap(({ key }) => similarities.of(key) ?? []);
    return known.length > 0 ? Math.max(...known) : undefined;
  };
  const best = words.candidates.reduce(
    (most, each) => Math.max(most, each.boostedScore + Math.min(1, each.triggerScore)),
    Number.MIN_VALUE,
  );
  const wordWeight = (SEMANTIC.wordWeight * Math.sqrt(Math.min(1, words.confidence))) / best;
  // A record that has just changed has no vectors yet, and must not fall behind for that.
  const unknown = Math.max(SEMANTIC.neutral, similarities.of(similarities.nearest[0] ?? '') ?? 0);
  const scores = new Map(
    words.candidates.map((each, place) => {
      // Long records all score about the same by words, and there the order says more than the score.
      const forPlace = words.isEnough(each) ? SEMANTIC.placeWeight * Math.max(0, 1 - place / SEMANTIC.places) : 0;
      const forTriggers = (SEMANTIC.wordWeight * each.triggerScore) / best;
      return [each, (similarityOf(each) ?? unknown) + wordWeight * each.boostedScore + forPlace + forTriggers];
    }),
  );
  const scoreOf = (candidate: Candidate): number => scores.get(candidate) ?? 0;
  const candidates = words.candidates.toSorted((a, b) => scoreOf(b) - scoreOf(a));
  const [leader] = candidates;
  const factor = isLookup || !leader ? 1 : confidenceFactor(similarityOf(leader));
  const confidence = words.confidence * factor;

  return {
    candidates,
    confidence,
    isEnough(candidate) {
      if (!leader || confidence < 1) return false;
      const gap = scoreOf(leader) - scoreOf(candidate);
      if (words.isEnough(candidate)) {
        return isLookup || gap <= SEMANTIC.gapToDrop || similarityOf(candidate) === undefined;
      }
      const share = candidate.boostedScore / best;
      const isClose = gap <= SEMANTIC.gapToAdd && similarityOf(candidate) !== undefined;
      return isClose && share >= profile.shareOfBest * SEMANTIC.shareToAdd;
    },
    nearMisses(served) {
      const byMeaning = similarities.nearest.slice(0, NEAR_MISSES.most * 2).flatMap((key) => {
        const record = graph.atKey(key);
        const current = record?.kind === 'decision' ? currentVersions(graph, record, hosts) : [];
        return current.map((decision) => ({ decision, score: similarities.of(key) ?? 0 }));
      });
      const all = [...byMeaning, ...candidates.map((each) => ({ decision: each.decision, score: scoreOf(each) }))];
      const top = all.sort((a, b) => b.score - a.score)[0]?.score ?? 0;
      if (top < SEMANTIC.nearMissScore) return [];
      const near = new Set(all.filter(({ score }) => score >= top - SEMANTIC.nearMissGap).map((each) => each.decision));
      for (const { decision } of served) near.delete(decision);
      return [...near].filter(hasTakenEffect).slice(0, NEAR_MISSES.most);
    },
  };
}

/** It is limited both ways, so that a model that does not know the language cannot silence a strong match. */
function confidenceFactor(similarity: number = SEMANTIC.neutral): number {
  const factor = 2 ** ((similarity - SEMANTIC.neutral) / SEMANTIC.doubling);
  return Math.min(SEMANTIC.maxFactor, Math.max(SEMANTIC.minFactor, factor));
}

export function meaningReasons(similarities: Similarities | undefined, key: string): MatchReason[] {
  const similarity = similarities?.of(key);
  if (similarity === undefined) return [];
  return [{ kind: 'meaning', detail: `similarity ${similarity.toFixed(1)}, where chance rarely passes 1` }];
}
