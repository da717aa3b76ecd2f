import type { Hosts } from '../graph/standing.ts';
import type { Decision, Task, Topic } from '../model/records.ts';
import type { Action } from '../triggers/actions.ts';
import type { PROFILES } from './constants.ts';
import type { Similarities } from './similarities.ts';

export interface ContextRequest extends Action {
  /** The person's own words. Only these fire keywords, and name ids, hosts and routines. */
  readonly query: string;
  /** More words to rank by, such as the agent's technical terms for the work. */
  readonly terms?: string | undefined;
  /** From the user's embedding model, where there is one. */
  readonly similarities?: Similarities | undefined;
  readonly hosts: Hosts;
  readonly currentTask?: Task;
  /** `tool` by default. `hook` needs stronger evidence, and gives only decisions in force and no tasks. */
  readonly profile?: keyof typeof PROFILES;
}

/** Why a decision came. */
export interface MatchReason {
  readonly kind:
    | 'id'
    | 'keyword'
    | 'path'
    | 'command'
    | 'ask'
    | 'word'
    | 'synonym'
    | 'typo'
    | 'topic'
    | 'link'
    | 'meaning';
  readonly detail: string;
}

export interface RankedDecision {
  readonly decision: Decision;
  readonly reasons: MatchReason[];
}

export interface Context {
  /** Best first, and never a retired one. */
  readonly decisions: RankedDecision[];
  /** Decisions in force that were not served but may apply, best first. */
  readonly nearMisses: Decision[];
  /** The hosts that the decisions were judged on: the request's own, and every name in its text. */
  readonly hosts: Hosts;
  /** Routines that the request names, and the topic that is all it says. */
  readonly routines: readonly Topic[];
  readonly tasks: Task[];
  /** Where to ask again, when the match is weak. */
  readonly nearestTopics: string[];
}
