import type { Scope } from './ids.ts';
import type { Kind, PropertiesOf } from './keys.ts';

export { GUARDS, type Guard, type Kind } from './keys.ts';

export const KINDS = ['task', 'decision', 'topic'] as const;
export const TASK_STATUSES = ['todo', 'active', 'blocked', 'done', 'postponed', 'obsolete'] as const;
export const DECISION_STATUSES = ['active', 'proposed', 'rejected', 'superseded', 'obsolete'] as const;

export type TaskStatus = (typeof TASK_STATUSES)[number];
export type DecisionStatus = (typeof DECISION_STATUSES)[number];

/**
 * What is kept in memory, and in the cache, of a record's file: plain JSON data, never changed once made.
 * The body is not part of it, and is read from the file when an answer needs it.
 *
 * Ids are normalised, and qualified with `global:` where they mean the host-wide store. Topic names are spelt by
 * `topicName` and never qualified, because the two stores share their topics.
 */
interface RecordBase {
  /** The file's path inside its store, qualified like an id. Unique, which an id is not after a sync. */
  readonly key: string;
  readonly scope: Scope;
  readonly id: string;
  /** Of the file's bytes. */
  readonly hash: string;
  readonly title: string;
  readonly uid?: string;
  /** The ids that it had before a collision moved it. */
  readonly formerly: readonly string[];
  /** Pins: the uid that each id meant when the product wrote the reference. */
  readonly refs: Readonly<Record<string, string>>;
  /** What `[[…]]` and relative links in the body point at. */
  readonly links: readonly string[];
  /** Days, as YYYY-MM-DD. */
  readonly created?: string;
  readonly updated?: string;
}

export interface Task extends RecordBase, PropertiesOf<'task'> {
  readonly kind: 'task';
  readonly status: TaskStatus;
}

export interface Decision extends RecordBase, PropertiesOf<'decision'> {
  readonly kind: 'decision';
  /** As the file says. Ask `standingOf` whether it is in force. */
  readonly status: DecisionStatus;
}

export interface Topic extends RecordBase, PropertiesOf<'topic'> {
  readonly kind: 'topic';
}

export type WorkRecord = Task | Decision | Topic;
export type RecordOf<K extends Kind> = Extract<WorkRecord, { kind: K }>;

/** One line of the vocabulary. */
export interface Synonyms {
  readonly term: string;
  readonly aliases: readonly string[];
}

/** One entry of a task's `log.<host>.md`. */
export interface LogEntry {
  /** An ISO timestamp. Entries are ordered by it, never by their place in the file. */
  readonly time: string;
  readonly kind: string;
  readonly text: string;
  /** Named values, for entries that a state machine reads back. */
  readonly fields: Readonly<Record<string, string>>;
}

/** Front matter to write, under the keys' names in the file. `undefined` and an empty list remove a key. */
export type Keys = Readonly<
  Record<string, string | boolean | readonly string[] | Readonly<Record<string, string>> | undefined>
>;

export function isClosed(status: TaskStatus): boolean {
  return status === 'done' || status === 'postponed' || status === 'obsolete';
}
