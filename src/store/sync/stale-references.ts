// A pin keeps a reference right after its target has moved. Rewriting the id as well keeps the file right for people.
import type { Graph } from '../../graph/graph.ts';
import { renameReferences } from '../../markdown/references.ts';
import { edgesOf } from '../../model/edges.ts';
import { bare, parentId } from '../../model/ids.ts';
import type { WorkRecord } from '../../model/records.ts';
import { findRecordIn } from '../write/record-files.ts';
import type { SyncState } from './state.ts';

const MAX_NAMED = 8;

/** The pinned ids in a record whose targets have moved, with their new ids. */
export function staleReferences(graph: Graph, record: WorkRecord): Map<string, string> {
  const renames = new Map<string, string>();
  for (const id in record.refs) {
    const target = graph.resolve(record, id);
    // The pin of a parent goes by the turn's own id, so it changes only when the turn moves.
    if (target && target.id !== id && target.formerly.includes(id) && id !== parentId(record.id))
      renames.set(id, target.id);
  }
  // The file may use the new id already, for something else.
  const isTaken = (id: string): boolean => !renames.has(id) && edgesOf(record).some(({ target }) => target === id);
  for (let size = -1; size !== renames.size; ) {
    size = renames.size;
    for (const [old, id] of renames) if (isTaken(id)) renames.delete(old);
  }
  return renames;
}

/** Only the host that wrote a pin rewrites its id, so that two hosts never edit one file over it. */
export function hasStaleReferenceOfOurs({ workgraph, history }: SyncState, record: WorkRecord): boolean {
  return [...staleReferences(workgraph.graph, record).keys()].some((id) => {
    const first = history.ofRecord(record).find((version) => {
      const kept = history.read(version);
      return kept && findRecordIn(kept)?.refs[id] === record.refs[id];
    });
    return first?.event === 'written';
  });
}

/** A record's text with the new id in place of each stale one. */
export function withCurrentReferences(graph: Graph, text: string, record: WorkRecord): string {
  const renames = staleReferences(graph, record);
  // In the host-wide store, a file spells its own store's ids with or without the prefix.
  if (record.scope === 'global') for (const [old, id] of [...renames]) renames.set(bare(old), bare(id));
  return renameReferences(record.key, text, renames);
}

/** A sentence on the records that name this id with no pin, or nothing. Which record they mean is never guessed. */
export function describeUnpinned(graph: Graph, id: string): string {
  const sources = new Set<string>();
  for (const record of graph.records()) {
    if (record.refs[id] === undefined && edgesOf(record).some(({ target }) => target === id)) sources.add(record.id);
  }
  if (sources.size === 0) return '';
  const named = [...sources].sort().slice(0, MAX_NAMED).join(', ');
  const more = sources.size > MAX_NAMED ? ` and ${sources.size - MAX_NAMED} more` : '';
  return ` Check which one is meant by the unpinned references to ${id} in ${named}${more}.`;
}
