import type { Hosts } from '../../graph/standing.ts';
import type { Decision, Task, Topic } from '../../model/records.ts';
import type { Action } from '../../triggers/actions.ts';

export interface ContextRequest extends Action {
  readonly query: string;
  readonly hosts: Hosts;
  readonly currentTask?: Task;
  /** For when nobody asked: only decisions in force, on stronger evidence, and no tasks. */
  readonly strict?: boolean;
}

/** Why a decision came. */
export interface Reason {
  readonly kind: 'id' | 'keyword' | 'path' | 'command' | 'word' | 'synonym' | 'typo' | 'topic' | 'link';
  readonly detail: string;
}

export interface Served {
  readonly decision: Decision;
  readonly reasons: Reason[];
}

export interface Context {
  /** Best first, and never a retired one. */
  readonly decisions: Served[];
  /** The hosts that the decisions were judged on: the request's own, and every name in its text. */
  readonly hosts: Hosts;
  /** Routines that the request names, and the topic that is all it says. */
  readonly routines: Topic[];
  readonly tasks: Task[];
  /** Where to ask again, when the match is weak. */
  readonly nearestTopics: string[];
}
