import type { Hosts } from '../../../graph/standing.ts';
import type { Decision } from '../../../model/records.ts';
import type { SIGNAL_WEIGHTS } from '../../constants.ts';
import type { ParsedQuery } from '../../query/parse.ts';
import type { Reason } from '../../request.ts';
import type { Indexes } from '../../search-index.ts';

/** What a signal says for one decision. The strength, usually from 0 to 1, is multiplied by the signal's weight. */
export interface SignalHit {
  readonly strength: number;
  /** Shown by `--explain`. */
  readonly reason?: Reason;
}

export interface TriggerHit extends SignalHit {
  readonly key: string;
  readonly reason: Reason;
  /** The hosts in play for this decision, where a command's ssh target adds to the request's. */
  readonly hosts?: Hosts;
}

/** A signal that brings decisions whatever their words score, and adds to their scores. */
export interface Trigger {
  readonly name: keyof typeof SIGNAL_WEIGHTS;
  find(query: ParsedQuery, indexes: Indexes): TriggerHit[];
}

export interface ScoredDecision {
  readonly decision: Decision;
  readonly score: number;
}

/** A signal that multiplies the score by words, so it reorders decisions but brings none by itself. */
export interface Boost {
  readonly name: keyof typeof SIGNAL_WEIGHTS;
  /** `leaders` are the candidates before any boost, best first. The result is called for each candidate. */
  prepare(
    query: ParsedQuery,
    indexes: Indexes,
    leaders: readonly ScoredDecision[],
  ): (decision: Decision) => SignalHit | undefined;
}
