import type { Hosts } from '../../../graph/standing.ts';
import type { Decision } from '../../../model/records.ts';
import type { SIGNAL_WEIGHTS } from '../../constants.ts';
import type { ParsedQuery } from '../../query/parse.ts';
import type { MatchReason } from '../../request.ts';
import type { Indexes } from '../../search-index.ts';
import type { TextScores } from '../text-scores.ts';

/** One signal's result for one decision. The strength, usually from 0 to 1, is multiplied by the signal's weight. */
export interface SignalHit {
  readonly strength: number;
  /** Shown by `--explain`. */
  readonly reason?: MatchReason;
}

export interface TriggerHit extends SignalHit {
  readonly key: string;
  readonly reason: MatchReason;
  /** The hosts in play for this decision, where a command's ssh target adds to the request's. */
  readonly hosts?: Hosts;
}

/** A signal that brings decisions whatever their words score, and adds to their scores. */
export interface TriggerSignal {
  readonly name: keyof typeof SIGNAL_WEIGHTS;
  find(query: ParsedQuery, indexes: Indexes, text: TextScores): TriggerHit[];
}

/** A decision that a signal has found. */
export interface ScoredDecision {
  readonly decision: Decision;
  /** The decision whose words and triggers matched: itself, or one that it replaced. */
  readonly matched: Decision;
  readonly textScore: number;
  readonly triggerScore: number;
}

export interface BoostInput {
  readonly query: ParsedQuery;
  readonly indexes: Indexes;
  readonly text: TextScores;
  /** Before any boost, best first. */
  readonly candidates: readonly ScoredDecision[];
}

/** A signal that multiplies the score by words, so it reorders decisions but brings none by itself. */
export interface BoostSignal {
  readonly name: keyof typeof SIGNAL_WEIGHTS;
  /** Called once for a request. Its result is called for each candidate. */
  prepare(input: BoostInput): (candidate: ScoredDecision) => SignalHit | undefined;
}
