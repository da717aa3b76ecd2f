import type { Graph } from '../../graph/graph.ts';
import { appliesOn, isRetired, standingOf, successorsInForce } from '../../graph/standing.ts';
import type { Decision } from '../../model/records.ts';
import type { ParsedQuery } from '../query/parse.ts';
import type { MatchReason, RankedDecision } from '../request.ts';
import type { Similarities } from '../similarities.ts';
import type { Candidate, Ranking } from './rank.ts';
import { meaningReasons } from './semantic.ts';
import { type ConceptMatch, findMatch, type ScoredConcept, type TextScores } from './text-scores.ts';

/** Whether one decision was served, and why. */
export interface DecisionOutcome {
  /** Its place in the answer, from 1, if it came. */
  readonly rank?: number;
  /** Why it did not come, and what would bring it. */
  readonly obstacle?: string;
  /** The evidence for it, whether or not that was enough. */
  readonly reasons: readonly MatchReason[];
}

const NO_MATCH =
  'none of its triggers fires, and it shares no word or synonym with the request. Add the words to its `when`, or a synonym to the vocabulary.';
const CROWDED_OUT = 'a trigger fires, but others match better. Name more of its subject in the request.';

/** The reasons are worked out only when they are read, which most callers never do. */
export function withReasons(candidate: Candidate, text: TextScores, similarities?: Similarities): RankedDecision {
  const { decision, matched, triggerHits, boostReasons } = candidate;
  return {
    decision,
    get reasons(): MatchReason[] {
      const link: MatchReason[] =
        decision === matched ? [] : [{ kind: 'link', detail: `replaces ${matched.id}, which matches` }];
      return [
        ...link,
        ...triggerHits.map((each) => each.reason),
        ...meaningReasons(similarities, matched.key),
        ...wordReasons(text, matched.key),
        ...boostReasons,
      ];
    },
  };
}

export function explainDecision(
  graph: Graph,
  query: ParsedQuery,
  ranking: Ranking,
  decision: Decision,
): DecisionOutcome {
  const at = ranking.served.findIndex((each) => each.decision === decision);
  const served = ranking.served[at];
  if (served) return { rank: at + 1, reasons: served.reasons };
  const { similarities } = query.request;
  // The candidate may have matched through a decision that this one replaces.
  const candidate = ranking.candidates.find((each) => each.decision === decision);
  const words = wordReasons(ranking.text, decision.key);
  const reasons = candidate
    ? withReasons(candidate, ranking.text, similarities).reasons
    : [...meaningReasons(similarities, decision.key), ...words];
  const whyNotChosen = candidate?.triggerHits.length ? CROWDED_OUT : whyTooWeak(ranking, decision);
  const obstacle = whyNotInForce(graph, query, decision) ?? (candidate || words.length > 0 ? whyNotChosen : NO_MATCH);
  const named = ranking.nearMisses.includes(decision) ? ' It is among the near misses.' : '';
  return { obstacle: obstacle + named, reasons };
}

/** The words that a record shares with the request, by what they add to its score. */
function wordReasons(text: TextScores, key: string): MatchReason[] {
  const found: { reason: MatchReason; score: number }[] = [];
  for (const scored of text.concepts) {
    const match = findMatch(scored, key);
    if (match) found.push({ reason: wordReason(scored, match), score: scored.weight * scored.strengths.get(key) });
  }
  return found.sort((a, b) => b.score - a.score).map(({ reason }) => reason);
}

function wordReason({ concept }: ScoredConcept, { variant, fields }: ConceptMatch): MatchReason {
  const where = `in ${fields.toSorted().join(', ')}`;
  const typed = concept.typo ?? concept.text;
  if (variant.source) return { kind: 'synonym', detail: `${typed} → ${variant.text} (${variant.source}) ${where}` };
  return concept.typo
    ? { kind: 'typo', detail: `${typed} → ${concept.text} ${where}` }
    : { kind: 'word', detail: `${typed} ${where}` };
}

function whyNotInForce(graph: Graph, { hosts }: ParsedQuery, decision: Decision): string | undefined {
  if (!appliesOn(decision, hosts))
    return `it is limited to ${decision.hosts.join(', ')}. Name the host in the request, in the task's \`hosts\` or in \`targets\` in config.yaml.`;
  const standing = standingOf(graph, decision, hosts);
  if (!isRetired(standing)) return undefined;
  const successors = successorsInForce(graph, decision, hosts).map((each) => each.id);
  return successors.length > 0
    ? `it is ${standing}, and its words lead to ${successors.join(', ')}.`
    : `it is ${standing}.`;
}

function whyTooWeak({ candidates, confidence, text, isSilencedByMeaning }: Ranking, decision: Decision): string {
  const remedy = "Add the request's words to its `when`, or give it a keyword.";
  if (isSilencedByMeaning) return `no trigger fires, and the model finds that the words mean something else. ${remedy}`;
  if (confidence === 0) return `no trigger fires, and one ordinary word in a body is too little. ${remedy}`;
  if (confidence < 1)
    return `no trigger fires, and the best match by words has ${percent(confidence)} of the evidence needed. ${remedy}`;
  const score = candidates.find((each) => each.decision === decision)?.boostedScore ?? text.byKey.get(decision.key);
  const best = candidates.reduce((most, each) => Math.max(most, each.boostedScore), 0);
  return `no trigger fires, and beside better matches its words say too little: it scores ${percent(score / best)} of the best. ${remedy}`;
}

function percent(share: number): string {
  return `${Math.floor(share * 100)}%`;
}
