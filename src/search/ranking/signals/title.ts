import { findMatch } from '../text-scores.ts';
import type { BoostSignal } from './signal.ts';

/** The share of its title that the request matches. A request that says the whole title means that decision. */
export const titleBoost: BoostSignal = {
  name: 'title',
  prepare:
    ({ text }) =>
    ({ matched: { key } }) => {
      const inTitle = text.concepts.filter(
        (each) => each.strengths.has(key) && findMatch(each, key)?.fields.includes('title'),
      ).length;
      return inTitle > 0 ? { strength: Math.min(1, inTitle / text.corpus.lengthOf(key, 'title')) } : undefined;
    },
};
