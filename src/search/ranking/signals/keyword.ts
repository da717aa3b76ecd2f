import { compareText } from '../../../model/ids.ts';
import { LIMITS } from '../../constants.ts';
import type { MatchReason } from '../../request.ts';
import { idf } from '../text-scores.ts';
import type { TriggerHit, TriggerSignal } from './signal.ts';

/**
 * `keywords`. One is stronger when it has more words, and when fewer decisions share it. In a very large store a long
 * prompt has keywords of thousands of decisions, far more than an answer can name, so the rarest keywords go first.
 */
export const keywordTrigger: TriggerSignal = {
  name: 'keyword',
  find({ text }, { keywords, decisions }) {
    const rarestFirst = [...text.keywords]
      .map(([keyword, mention]) => ({ keyword, mention, frequency: keywords.frequency(keyword) }))
      .sort((a, b) => a.frequency - b.frequency || compareText(a.keyword, b.keyword));
    const hits: TriggerHit[] = [];
    for (const { keyword, mention, frequency } of rarestFirst) {
      if (hits.length > 0 && hits.length + frequency > LIMITS.keywordHits) break;
      const strength = mention.weight * Math.max(1, mention.words) * idf(frequency, decisions.size);
      const reason: MatchReason = {
        kind: 'keyword',
        detail: mention.weight < 1 ? `a synonym of ${mention.text}` : mention.text,
      };
      for (const key of frequency > 0 ? keywords.decisionsWith(keyword) : []) hits.push({ key, strength, reason });
    }
    return hits;
  },
};
