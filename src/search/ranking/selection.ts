import { refinementsOf } from '../../graph/applicable.ts';
import type { Graph } from '../../graph/graph.ts';
import { hasTakenEffect } from '../../graph/standing.ts';
import type { Decision } from '../../model/records.ts';
import { type Candidate, hostsOf, liftCandidates, rankCandidates, toServed } from './candidates.ts';
import type { ContextRequest, Served } from './context.ts';
import type { Indexes } from './language.ts';
import { actionIn } from './mentions.ts';
import type { Question } from './question.ts';
import { type Effort, type Scores, scoreRecords } from './scores.ts';
import { confidenceOf, isCoincidence } from './silence.ts';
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

const EFFORT: Effort = { concepts: 16, postings: 1500 };
/** A decision that only its words bring must score this share of the best one's score. */
const SHARE_OF_BEST = 0.5;
const STRICT_SHARE_OF_BEST = 0.7;
/** Taken off that bar, because the order among faint matches is less sure. */
const SLACK = 0.05;
/** A decision with no `when`, as most imported ones are, has one field less in which to gather evidence. */
const ALLOWANCE_WITHOUT_WHEN = 1.5;
/** A decision that says when it applies follows another only with this confidence of its own. */
const FOLLOWING_CONFIDENCE = 1.5;
/** Words fill the answer only up to this many decisions. Triggers know no limit. */
const MAX_RANKED = 5;
const STRICT_MAX_RANKED = 3;

/** `bundles` are the topics whose decisions all come. */
export function selectDecisions(
  graph: Graph,
  indexes: Indexes,
  question: Question,
  bundles: readonly string[],
): Selection {
  const { request, hosts } = question;
  const { size } = indexes.decisions;
  const scores = scoreRecords(question.concepts, indexes.decisions, EFFORT);
  const inText = actionIn(request.query, graph);
  const { candidates: unlifted, focus } = rankCandidates(graph, question, scores, [
    ...byId(question.named, graph),
    ...byAction(request, graph, hosts),
    ...byAction({ ...inText, folders: request.folders }, graph, hosts),
    ...byKeyword(question.reading, indexes.keywords, size),
    ...bundles.flatMap((topic) => byTopic(topic, graph)),
  ]);
  const telling = unlifted
    .toSorted((a, b) => b.score - a.score)
    .find(({ matched }) => !isCoincidence(matched.key, scores, request));
  const confidenceIn = ({ score, matched }: Candidate): number =>
    confidenceOf(score * (matched.when.length > 0 ? 1 : ALLOWANCE_WITHOUT_WHEN), scores, size, request);
  const confidence = telling ? confidenceIn(telling) : 0;
  const candidates = liftCandidates(unlifted, focus);
  const bar = barOf(candidates, confidence, request);
  const isEnough = (each: Candidate, follows: boolean): boolean =>
    each.score >= bar && (!follows || each.matched.when.length === 0 || confidenceIn(each) >= FOLLOWING_CONFIDENCE);
  const served = choose(candidates, isEnough, scores, graph, question);
  return { served, scores, candidates, confidence, topics: focus.topics() };
}

export function bestScore(candidates: readonly Candidate[]): number {
  return candidates.reduce((best, { score }) => Math.max(best, score), 0);
}

/** The score that a decision needs if nothing summons it. A trigger that fires raises it: the answer is found. */
function barOf(candidates: readonly Candidate[], confidence: number, { strict }: ContextRequest): number {
  const [first] = candidates;
  if (!first || confidence < 1) return Number.POSITIVE_INFINITY;
  const best = Math.max(bestScore(candidates), first.score + Math.min(1, first.bonus));
  return best * (strict ? STRICT_SHARE_OF_BEST : SHARE_OF_BEST) - SLACK;
}

function choose(
  candidates: readonly Candidate[],
  isEnough: (candidate: Candidate, follows: boolean) => boolean,
  scores: Scores,
  graph: Graph,
  question: Question,
): Served[] {
  const room = question.request.strict ? STRICT_MAX_RANKED : MAX_RANKED;
  const served = new Map<Decision, Served>();
  for (const candidate of candidates) {
    const { decision, summons } = candidate;
    const isDue = summons.length > 0 || (served.size < room && isEnough(candidate, served.size > 0));
    if (!isDue || served.has(decision)) continue;
    served.set(decision, toServed(candidate, scores));
    for (const { decision: other, via, relation } of refinementsOf(graph, decision, hostsOf(summons, question)))
      if (!served.has(other))
        served.set(other, { decision: other, reasons: [{ kind: 'link', detail: `${relation} ${via.id}` }] });
  }
  return [...served.values()].sort((a, b) => Number(hasTakenEffect(b.decision)) - Number(hasTakenEffect(a.decision)));
}
