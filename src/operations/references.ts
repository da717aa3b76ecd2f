import { idsOf } from '../answers/lines.ts';
import { findPath } from '../graph/walk.ts';
import type { EdgeKind } from '../model/edges.ts';
import { StoreError } from '../model/errors.ts';
import { isLinked, normaliseId, qualify, type Scope, scopeOf, topicName } from '../model/ids.ts';
import type { Kind, RecordOf, WorkRecord } from '../model/records.ts';
import { findNearest } from '../model/suggest.ts';
import { findTopicName, getReferent } from './lookup.ts';
import type { Session } from './session.ts';

/** Keys that the caller did not give stay as the file has them. */
export function givenKeys<Value>(keys: Record<string, Value | undefined>): Record<string, Value> {
  return Object.fromEntries(Object.entries(keys).filter((entry): entry is [string, Value] => entry[1] !== undefined));
}

export function getReferents<K extends Kind>(
  session: Session,
  typed: readonly string[] | undefined,
  scope: Scope,
  kind: K,
): RecordOf<K>[] | undefined {
  return typed && [...new Set(typed.map((id) => getReferent(session, id, scope, kind)))];
}

/** The records that a `supersedes` list names. One store cannot retire what another holds. */
export function getSuperseded<K extends 'task' | 'decision'>(
  session: Session,
  typed: readonly string[] | undefined,
  scope: Scope,
  kind: K,
): RecordOf<K>[] | undefined {
  const foreign = typed?.map(normaliseId).find((id) => scopeOf(qualify(id, scope)) !== scope);
  if (foreign && isLinked(scopeOf(foreign)))
    throw new StoreError(
      'refused',
      `${foreign} is in a linked store, so it cannot be superseded from here.`,
      'Supersede it in its own project, or state an exception with `refines`.',
    );
  if (foreign) {
    const next =
      kind === 'decision'
        ? 'State the exception with `refines`, or supersede it with a global decision.'
        : 'Link to it instead.';
    throw new StoreError('refused', `A project cannot supersede ${foreign}, which belongs to every project.`, next);
  }
  return getReferents(session, typed, scope, kind);
}

/** Refuses new edges from `record` if one of their targets already leads back to it by `step`, and shows the way. */
export function refuseCycle<R extends WorkRecord>(
  record: R,
  relation: EdgeKind,
  targets: readonly R[],
  step: (record: R) => R[],
): void {
  const cycle = findPath(record, record, (each) => (each === record ? targets : step(each)));
  if (cycle) throw cycleError(relation, idsOf(cycle));
}

export function cycleError(relation: EdgeKind, ids: readonly string[]): StoreError {
  return new StoreError(
    'refused',
    `${relation} would make a cycle: ${ids.join(' → ')}.`,
    'Leave out one of those links.',
  );
}

/** Spells topics as the store does, and warns of new ones: a misspelt topic splits its bundle in two. */
export function readTopics(session: Session, typed: readonly string[] | undefined): string[] | undefined {
  const topics = typed && [...new Set(typed.map(topicName).filter(Boolean))];
  for (const name of topics ?? []) {
    if (session.graph.hasTopic(name)) continue;
    const nearest = findTopicName(session, name) ?? findNearest(name, session.graph.topicNames());
    session.warn(
      `Unknown topic "${name}": ${nearest ? `did you mean "${nearest}"?` : 'it is new, and save_topic can describe it.'}`,
    );
  }
  return topics;
}
