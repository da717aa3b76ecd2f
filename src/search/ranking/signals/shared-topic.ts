import { SCORING } from '../../constants.ts';
import type { BoostSignal, ScoredDecision } from './signal.ts';

/** Decisions in a topic that the best matches share: it is probably what the request is about. */
export const sharedTopicBoost: BoostSignal = {
  name: 'sharedTopic',
  prepare({ candidates }) {
    const shares = topicShares(candidates);
    return ({ decision }) => ({ strength: Math.max(0, ...decision.topics.map((topic) => shares.get(topic) ?? 0)) });
  },
};

/** Each topic's share of the best matches' votes, largest first. A vote counts as the square of its score. */
export function topicShares(candidates: readonly ScoredDecision[]): Map<string, number> {
  const voters = candidates
    .slice(0, SCORING.topicVoters)
    .map(({ decision, textScore, triggerScore }) => ({ decision, score: textScore + triggerScore }));
  const votes = voters.reduce((sum, { score }) => sum + score ** 2, 0) || 1;
  const shares = new Map<string, number>();
  for (const { decision, score } of voters)
    for (const topic of decision.topics) shares.set(topic, (shares.get(topic) ?? 0) + score ** 2 / votes);
  return new Map([...shares].sort((a, b) => b[1] - a[1]));
}
