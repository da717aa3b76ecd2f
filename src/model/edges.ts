import { parentId } from './ids.ts';
import type { WorkRecord } from './records.ts';

export type EdgeKind =
  | 'parent'
  | 'depends_on'
  | 'supersedes'
  | 'superseded_by'
  | 'refines'
  | 'compatible'
  | 'from'
  | 'topic'
  | 'related'
  | 'link';

/** A reference as its file states it. The target may not exist: a dangling link is data too. */
export interface Edge {
  readonly kind: EdgeKind;
  readonly source: WorkRecord;
  /** An id, or a topic's name. */
  readonly target: string;
}

export function edgesOf(source: WorkRecord): Edge[] {
  const topics = source.kind === 'topic' ? [] : source.topics;
  return [...topics.map((target): Edge => ({ kind: 'topic', source, target })), ...referencesOf(source)];
}

/** A record's edges other than its memberships of topics. */
export function referencesOf(source: WorkRecord): Edge[] {
  const edges: Edge[] = [];
  const add = (kind: EdgeKind, targets: readonly string[]): void => {
    // Each start passes every record through here, and an iterator for each empty list would double the time.
    if (targets.length > 0) for (const target of targets) edges.push({ kind, source, target });
  };
  if (source.kind === 'task') {
    const parent = parentId(source.id);
    if (parent !== undefined) add('parent', [parent]);
    add('depends_on', source.dependsOn);
  }
  if (source.kind === 'decision') {
    add('refines', source.refines);
    add('compatible', source.compatible);
    if (source.from !== undefined) add('from', [source.from]);
  }
  if (source.kind === 'topic') {
    add('related', source.related);
  } else {
    add('supersedes', source.supersedes);
    add('superseded_by', source.supersededBy);
  }
  add('link', source.links);
  return edges;
}
