import { currentVersions, refinementsOf } from '../../graph/applicable.ts';
import { MultiMap } from '../../graph/multi-map.ts';
import { type Hosts, hasTakenEffect } from '../../graph/standing.ts';
import { compareText } from '../../model/ids.ts';
import type { Decision } from '../../model/records.ts';
import { EFFORT, LIMITS, SCORING, SIGNAL_WEIGHTS } from '../constants.ts';
import type { ParsedQuery } from '../query/parse.ts';
import type { MatchReason, RankedDecision } from '../request.ts';
import type { Indexes } from '../search-index.ts';
import { Confidence } from './confidence.ts';
import { withReasons } from './explain.ts';
import { findNearMisses } from './near-misses.ts';
import { type Shortlist, withMeaning } from './semantic.ts';
import { actionTrigger } from './signals/action.ts';
import { askTrigger } from './signals/ask.ts';
import { bundleTrigger } from './signals/bundle.ts';
import { idTrigger } from './signals/id.ts';
import { keywordTrigger } from './signals/keyword.ts';
import { relatedTopicBoost } from './signals/related-topic.ts';
import { sharedTopicBoost, topicShares } from './signals/shared-topic.ts';
import type { BoostInput, BoostSignal, ScoredDecision, TriggerHit, TriggerSignal } from './signals/signal.ts';
import { taskTopicBoost } from './signals/task-topic.ts';
import { titleBoost } from './signals/title.ts';
import { scoreText, type TextScores } from './text-scores.ts';

const TRIGGERS: readonly TriggerSignal[] = [idTrigger, actionTrigger, askTrigger, keywordTrigger, bundleTrigger];
const BOOSTS: readonly BoostSignal[] = [titleBoost, taskTopicBoost, relatedTopicBoost, sharedTopicBoost];

/** A decision that may be served. */
export interface Candidate extends ScoredDecision {
  readonly hosts: Hosts;
  readonly triggerHits: readonly TriggerHit[];
  /** The text score times its boosts. */
  readonly boostedScore: number;
  readonly boostReasons: readonly MatchReason[];
}

/** The decisions for one request, and what it took to choose them. */
export interface Ranking {
  readonly served: RankedDecision[];
  readonly nearMisses: Decision[];
  readonly text: TextScores;
  /** Best first, served or not. */
  readonly candidates: readonly Candidate[];
  /** Of the best match by words. Below 1, only triggers bring decisions. */
  readonly confidence: number;
  /** The words were enough, but the embedding model found that they mean something else. */
  readonly isSilencedByMeaning: boolean;
  /** The topics of the best matches, likeliest first. */
  readonly topics: readonly string[];
}

/** The ranking pipeline. Before it, `parseQuery` reads the request; after it, explain.ts says why each decision came. */
export function rankDecisions(query: ParsedQuery, indexes: Indexes): Ranking {
  // Gather signals.
  const text = scoreText(query.concepts, indexes.decisions, EFFORT.decisions, indexes.asks.corpus);
  const triggerHits = gatherTriggerHits(query, indexes, text);
  // Combine them into one order.
  const combined = combine(text, triggerHits, query, indexes);
  const candidates = applyBoosts(combined, { query, indexes, text, candidates: combined });
  // Select those that are sure enough, by words and, if the user has a model, by meaning.
  const byWords = shortlistByWords(candidates, new Confidence(text, query), query);
  const { similarities } = query.request;
  const shortlist = similarities?.nearest.length
    ? withMeaning(byWords, similarities, query, indexes.graph, query.isLookup)
    : byWords;
  const served = select(shortlist, text, query, indexes);
  return {
    served,
    nearMisses: shortlist.nearMisses(served),
    text,
    candidates,
    confidence: byWords.confidence,
    isSilencedByMeaning: byWords.confidence >= 1 && shortlist.confidence < 1,
    topics: [...topicShares(combined).keys()],
  };
}

/** By the key of the decision, with each strength multiplied by its signal's weight. */
function gatherTriggerHits(query: ParsedQuery, indexes: Indexes, text: TextScores): MultiMap<TriggerHit> {
  const hits = new MultiMap<TriggerHit>();
  for (const { name, find } of TRIGGERS)
    for (const hit of find(query, indexes, text))
      hits.add(hit.key, { ...hit, strength: hit.strength * SIGNAL_WEIGHTS[name] });
  return hits;
}

/** Every decision with a trigger hit and the best by words, best first. A successor may stand in it more than once. */
function combine(text: TextScores, hits: MultiMap<TriggerHit>, query: ParsedQuery, { graph }: Indexes): Candidate[] {
  const candidatesAt = (key: string): Candidate[] => {
    const matched = graph.atKey(key);
    if (matched?.kind !== 'decision') return [];
    const triggerHits = hits.get(key);
    const hosts = triggerHits.find((each) => each.hosts)?.hosts ?? query.hosts;
    return currentVersions(graph, matched, hosts)
      .filter((decision) => query.profile.servesProposals || hasTakenEffect(decision))
      .map((decision) => {
        const weight = decision === matched ? 1 : SCORING.replaced;
        const triggerScore = weight * triggerHits.reduce((sum, each) => sum + each.strength, 0);
        const textScore = weight * text.byKey.get(key);
        return {
          decision,
          matched,
          hosts,
          triggerHits,
          triggerScore,
          textScore,
          boostedScore: textScore,
          boostReasons: [],
        };
      });
  };
  const candidates = [...hits.keys()].flatMap(candidatesAt);
  const limit = candidates.length + LIMITS.candidates;
  for (const [key] of text.byKey.bestFirst()) {
    if (candidates.length >= limit) break;
    if (hits.get(key).length === 0) candidates.push(...candidatesAt(key));
  }
  return candidates.sort(byTotal);
}

function applyBoosts(candidates: readonly Candidate[], input: BoostInput): Candidate[] {
  const boosts = BOOSTS.map(({ name, prepare }) => ({ name, hitFor: prepare(input) }));
  return candidates
    .map((candidate) => {
      let factor = 1;
      const boostReasons: MatchReason[] = [];
      for (const { name, hitFor } of boosts) {
        const hit = hitFor(candidate);
        factor += SIGNAL_WEIGHTS[name] * (hit?.strength ?? 0);
        if (hit?.reason) boostReasons.push(hit.reason);
      }
      return { ...candidate, boostedScore: candidate.textScore * factor, boostReasons };
    })
    .sort(byTotal);
}

function shortlistByWords(
  candidates: readonly Candidate[],
  confidences: Confidence,
  { profile, request }: ParsedQuery,
): Shortlist {
  const leader = candidates.reduce(
    (most, each) => (most && most.boostedScore >= each.boostedScore ? most : each),
    candidates[0],
  );
  const confidence = leader ? confidences.of(leader.matched.key) : 0;
  // A trigger that fires raises the score to compare with: the answer has been found.
  const [first] = candidates;
  const best = Math.max(leader?.boostedScore ?? 0, first ? first.boostedScore + Math.min(1, first.triggerScore) : 0);
  const share = request.terms ? profile.shareWithTerms : profile.shareOfBest;
  return {
    candidates,
    confidence,
    isEnough: ({ boostedScore, matched }) =>
      confidence >= 1 &&
      (matched.when.length === 0
        ? boostedScore >= best * profile.shareWithoutWhen
        : boostedScore >= best * share && (matched === leader?.matched || confidences.mayFollow(matched.key))),
    nearMisses: (served) => findNearMisses(candidates, served, leader ? confidences.ofTitle(leader.matched.key) : 0),
  };
}

/** Each decision is followed by its refinements. Proposed and rejected ones come last. */
function select(
  { candidates, isEnough }: Shortlist,
  text: TextScores,
  { profile, request }: ParsedQuery,
  { graph }: Indexes,
): RankedDecision[] {
  const served = new Map<Decision, RankedDecision>();
  for (const candidate of candidates) {
    const isDue = candidate.triggerHits.length > 0 || (served.size < profile.maxRanked && isEnough(candidate));
    if (!isDue || served.has(candidate.decision)) continue;
    served.set(candidate.decision, withReasons(candidate, text, request.similarities));
    for (const { decision, via, relation } of refinementsOf(graph, candidate.decision, candidate.hosts)) {
      if (!served.has(decision))
        served.set(decision, { decision, reasons: [{ kind: 'link', detail: `${relation} ${via.id}` }] });
    }
  }
  return [...served.values()].sort((a, b) => Number(hasTakenEffect(b.decision)) - Number(hasTakenEffect(a.decision)));
}

function totalOf({ boostedScore, triggerScore }: Candidate): number {
  return boostedScore + triggerScore;
}

/** Among equals, D2 comes before D10. A keyword may bring hundreds of equals, for which `compareIds` is too slow. */
function byTotal(a: Candidate, b: Candidate): number {
  return (
    totalOf(b) - totalOf(a) ||
    a.decision.id.length - b.decision.id.length ||
    compareText(a.decision.id, b.decision.id) ||
    compareText(a.decision.key, b.decision.key) ||
    compareText(a.matched.key, b.matched.key)
  );
}
