import type { Decision, Task, Topic } from '../../model/records.ts';
import type { Hosts } from '../standing.ts';

export interface ContextRequest {
  readonly query: string;
  readonly paths?: readonly string[];
  readonly command?: string;
  readonly hosts: Hosts;
  readonly currentTask?: Task;
  /** For when nobody asked: only decisions in force, on stronger evidence. */
  readonly strict?: boolean;
}

/** Why a decision came. */
export interface Reason {
  readonly kind: 'id' | 'keyword' | 'path' | 'command' | 'word' | 'synonym' | 'typo' | 'topic' | 'link';
  readonly detail: string;
}

export interface Context {
  /** Best first, and never a retired one. */
  readonly decisions: { decision: Decision; reasons: Reason[] }[];
  readonly routines: Topic[];
  readonly tasks: Task[];
  /** Where to ask again, when the match is weak. */
  readonly nearestTopics: string[];
}
