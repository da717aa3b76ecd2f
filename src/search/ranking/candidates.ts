import { currentVersions } from '../../graph/applicable.ts';
import type { Graph } from '../../graph/graph.ts';
import { MultiMap } from '../../graph/multi-map.ts';
import { type Hosts, hasTakenEffect } from '../../graph/standing.ts';
import { compareText } from '../../model/ids.ts';
import type { Decision } from '../../model/records.ts';
import type { Reason, Served } from './context.ts';
import { Focus } from './focus.ts';
import type { Question } from './question.ts';
import { wordReasons } from './reasons.ts';
import { bestFirst, type Scores } from './scores.ts';
import type { Summons } from './summons.ts';

/** A decision that may be served. */
export interface Candidate {
  readonly decision: Decision;
  /** The decision whose words and triggers matched: itself, or one that it replaced. */
  readonly matched: Decision;
  readonly summons: readonly Summons[];
  /** What its words earn, with the lift of its topics once they are known. */
  readonly score: number;
  /** What its summons add. */
  readonly bonus: number;
  readonly lift?: Reason;
}

/** Decisions that only their words bring are looked at no further down than this. */
const MAX_CANDIDATES = 24;
/** The words of a replaced decision say less about its successor than the successor's own. */
const REPLACED_WEIGHT = 0.9;

export function hostsOf(summons: readonly Summons[], question: Question): Hosts {
  return summons.find((each) => each.hosts)?.hosts ?? question.hosts;
}

/** Among equals, D2 comes before D10. A keyword may bring hundreds of equals, for which `compareIds` is too slow. */
function byTotal(a: Candidate, b: Candidate): number {
  return (
    b.score + b.bonus - (a.score + a.bonus) ||
    a.decision.id.length - b.decision.id.length ||
    compareText(a.decision.id, b.decision.id) ||
    compareText(a.decision.key, b.decision.key) ||
    compareText(a.matched.key, b.matched.key)
  );
}

/** Every summoned decision and the best of those that words reach, best first. One may stand in it more than once. */
export function rankCandidates(
  graph: Graph,
  question: Question,
  scores: Scores,
  summons: readonly Summons[],
): { candidates: Candidate[]; focus: Focus } {
  const summonsOf = new MultiMap<Summons>();
  for (const each of summons) summonsOf.add(each.key, each);
  const candidatesAt = (key: string): Candidate[] => {
    const matched = graph.atKey(key);
    if (matched?.kind !== 'decision') return [];
    const own = summonsOf.get(key);
    const hosts = hostsOf(own, question);
    return currentVersions(graph, matched, hosts)
      .filter((decision) => hasTakenEffect(decision) || !question.request.strict)
      .map((decision) => {
        const weight = decision === matched ? 1 : REPLACED_WEIGHT;
        const bonus = weight * own.reduce((sum, each) => sum + each.bonus, 0);
        return { decision, matched, summons: own, score: weight * (scores.byKey.get(key) ?? 0), bonus };
      });
  };
  const candidates = [...new Set(summons.map((each) => each.key))].flatMap(candidatesAt);
  const limit = candidates.length + MAX_CANDIDATES;
  for (const [key] of bestFirst(scores.byKey)) {
    if (candidates.length >= limit) break;
    if (summonsOf.get(key).length === 0) candidates.push(...candidatesAt(key));
  }
  const leaders = candidates.sort(byTotal).map(({ decision, score, bonus }) => ({ decision, score: score + bonus }));
  const focus = new Focus(graph, question, leaders);
  return { candidates, focus };
}

/** Raises the candidates that belong to the topics in focus, and orders them again. */
export function liftCandidates(candidates: readonly Candidate[], focus: Focus): Candidate[] {
  return candidates
    .map((candidate) => {
      const { amount, reason } = focus.liftOf(candidate.decision);
      return { ...candidate, score: candidate.score * (1 + amount), lift: reason };
    })
    .sort(byTotal);
}

/** The reasons are worked out when they are read, which only an explanation does. */
export function toServed({ decision, matched, summons, lift }: Candidate, scores: Scores): Served {
  return {
    decision,
    get reasons(): Reason[] {
      const link: Reason[] =
        decision === matched ? [] : [{ kind: 'link', detail: `replaces ${matched.id}, which matches` }];
      return [
        ...link,
        ...summons.map((each) => each.reason),
        ...wordReasons(scores, matched.key),
        ...(lift ? [lift] : []),
      ];
    },
  };
}
