import type { Reason } from '../../request.ts';
import { idf } from '../text-scores.ts';
import type { Trigger } from './signal.ts';

/** `keywords`. One is stronger when it has more words, and when fewer decisions share it. */
export const keywordTrigger: Trigger = {
  name: 'keyword',
  find: ({ text }, { keywords, decisions }) =>
    [...text.keywords].flatMap(([keyword, { text, weight, words }]) => {
      const keys = keywords.decisionsWith(keyword);
      const strength = weight * Math.max(1, words) * idf(keys.length, decisions.size);
      const reason: Reason = { kind: 'keyword', detail: weight < 1 ? `a synonym of ${text}` : text };
      return keys.map((key) => ({ key, strength, reason }));
    }),
};
