import type { Decision, WorkRecord } from '../../model/records.ts';
import type { Graph } from '../graph.ts';
import { isInForce, standingOf } from '../standing.ts';
import { type Candidate, liftCandidates, rankCandidates, standInsFor, toServed } from './candidates.ts';
import type { Served } from './context.ts';
import type { Indexes } from './language.ts';
import { actionIn } from './mentions.ts';
import type { Question } from './question.ts';
import { type Scores, scoreRecords } from './scores.ts';
import { confidenceOf } from './silence.ts';
import { byAction, byId, byKeyword, byTopic } from './summons.ts';

/** The decisions for one request, and what it took to choose them. */
export interface Selection {
  readonly served: Served[];
  readonly scores: Scores;
  /** Best first, served or not. */
  readonly candidates: readonly Candidate[];
  /** Of the best match by words. Below 1, only triggers bring decisions. */
  readonly confidence: number;
  /** The topics of the best matches, likeliest first. */
  readonly topics: readonly string[];
}

/** A decision that only its words bring must score this share of the best one's score. */
const SHARE_OF_BEST = 0.5;
const STRICT_SHARE_OF_BEST = 0.7;
/** Words fill the answer only up to this many decisions. Triggers know no limit. */
const MAX_RANKED = 5;
const STRICT_MAX_RANKED = 3;
const FOLLOW = 0;
const BONUS_IN_BEST = 1;

/** `bundles` are the topics whose decisions all come. */
export function selectDecisions(
  graph: Graph,
  indexes: Indexes,
  question: Question,
  bundles: readonly string[],
): Selection {
  const { request, hosts } = question;
  const { size } = indexes.decisions;
  const scores = scoreRecords(question.concepts, indexes.decisions);
  const inText = actionIn(request.query, graph);
  const { candidates: unlifted, focus } = rankCandidates(graph, question, scores, [
    ...byId(question.named, graph),
    ...byAction(request, graph, hosts),
    ...byAction({ ...inText, folders: request.folders }, graph, hosts),
    ...byKeyword(question.reading, indexes.keywords, size),
    ...bundles.flatMap((topic) => byTopic(topic, graph)),
  ]);
  const confidence = confidenceOf(bestScore(unlifted), scores, size, Boolean(request.strict));
  const candidates = liftCandidates(unlifted, focus);
  const chosen = choose(candidates, confidence, Boolean(request.strict));
  const served = withRefinements(
    chosen.map((candidate) => toServed(candidate, scores)),
    graph,
    question,
  );
  return { served, scores, candidates, confidence, topics: focus.topics() };
}

export function bestScore(candidates: readonly Candidate[]): number {
  return candidates.reduce((best, { score }) => Math.max(best, score), 0);
}

function choose(candidates: readonly Candidate[], confidence: number, isStrict: boolean): Candidate[] {
  const best = bestScore(candidates);
  const top = candidates[0];
  const bar =
    confidence < 1
      ? Number.POSITIVE_INFINITY
      : Math.max(
          (FOLLOW * best) / confidence,
          Math.max(best, (top?.score ?? 0) + BONUS_IN_BEST * Math.min(1, top?.bonus ?? 0)) *
            (isStrict ? STRICT_SHARE_OF_BEST : SHARE_OF_BEST),
        );
  const room = isStrict ? STRICT_MAX_RANKED : MAX_RANKED;
  const chosen = new Map<Decision, Candidate>();
  for (const candidate of candidates) {
    const isDue = candidate.summons.length > 0 || (candidate.score >= bar && chosen.size < room);
    if (isDue && !chosen.has(candidate.decision)) chosen.set(candidate.decision, candidate);
  }
  return [...chosen.values()].sort((a, b) => Number(b.isInForce) - Number(a.isInForce));
}

/** A rule and its exceptions mislead apart, so each follows the other at once. */
function withRefinements(chosen: readonly Served[], graph: Graph, { hosts }: Question): Served[] {
  const own = new Map(chosen.map((each) => [each.decision, each]));
  const served = new Map<Decision, Served>();
  const add = (next: Served): void => {
    const { decision } = next;
    if (served.has(decision)) return;
    served.set(decision, own.get(decision) ?? next);
    const follow = (others: readonly WorkRecord[], detail: string): void => {
      for (const other of others) {
        if (other.kind !== 'decision') continue;
        for (const each of standInsFor(graph, other, hosts))
          if (isInForce(standingOf(graph, each, hosts))) add({ decision: each, reasons: [{ kind: 'link', detail }] });
      }
    };
    if (decision.refines.length > 0) follow(graph.targets(decision, 'refines'), `refined by ${decision.id}`);
    follow(graph.sources(decision, 'refines'), `refines ${decision.id}`);
  };
  for (const each of chosen) add(each);
  return [...served.values()];
}
