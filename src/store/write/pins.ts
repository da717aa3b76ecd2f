import { setKeys } from '../../markdown/set-keys.ts';
import { edgesOf } from '../../model/edges.ts';
import { bare, scopeOf } from '../../model/ids.ts';
import type { WorkRecord } from '../../model/records.ts';
import type { LockedStore } from './locked-store.ts';

/**
 * A pin saves a reference's uid beside its id, so the reference still finds its record if a sync changes the id.
 * This pins the references that a write added to `text`, and drops the pins of those that it removed.
 * The others stay as they are, since we cannot know which record a person meant by an id that they typed earlier.
 */
export function withPins(store: LockedStore, text: string, after: WorkRecord, before?: WorkRecord): string {
  const [old, current] = [referencesOf(before), referencesOf(after)];
  const pins = new Map(Object.entries(after.refs).filter(([id]) => current.has(id) || !old.has(id)));
  let isChanged = pins.size !== Object.keys(after.refs).length;
  for (const id of current) {
    const uid = old.has(id) || pins.has(id) ? undefined : findUid(store, id);
    if (uid === undefined) continue;
    pins.set(id, uid);
    isChanged = true;
  }
  if (!isChanged) return text;
  const asWritten = [...pins].map(([id, uid]) => [scopeOf(id) === after.scope ? bare(id) : id, uid]);
  return setKeys(text, { refs: pins.size > 0 ? Object.fromEntries(asWritten) : undefined });
}

function referencesOf(record: WorkRecord | undefined): Set<string> {
  const edges = record ? edgesOf(record) : [];
  return new Set(edges.filter(({ kind }) => kind !== 'topic' && kind !== 'related').map(({ target }) => target));
}

/** While two records have one id, the agent here means the one that was made here. */
function findUid({ workgraph, claims, host }: LockedStore, id: string): string | undefined {
  const records = workgraph.graph.withId(id).filter((record) => record.kind !== 'topic');
  return (records.find((record) => claims.find(record)?.host === host) ?? records[0])?.uid;
}
