import type { Graph } from '../../graph/graph.ts';
import { directPredecessors, hasTakenEffect, standingOf } from '../../graph/standing.ts';
import { setKeys } from '../../markdown/set-keys.ts';
import { bare } from '../../model/ids.ts';
import type { Decision, Task, WorkRecord } from '../../model/records.ts';
import { parseDraft } from './record-files.ts';
import type { Writer } from './writer.ts';

/**
 * Marks the files of the records that `successor` replaces, and returns them.
 * They then stay retired even if the successor's file breaks.
 * A decision that has not taken effect, is limited by `hosts` or is part of a cycle leaves no mark.
 */
export function markSuperseded(writer: Writer, graph: Graph, successor: Decision | Task): WorkRecord[] {
  return retiredBy(graph, successor).map((old) =>
    writer.edit(old, (text) => {
      const current = parseDraft(old.key, text) as Decision | Task;
      const isNamed = current.supersededBy.some((id) => graph.resolve(current, id)?.key === successor.key);
      const named = isNamed
        ? text
        : setKeys(text, { superseded_by: [...current.supersededBy, successor.id].map(bare) });
      const isLive = current.kind === 'decision' && (current.status === 'active' || current.status === 'proposed');
      return isLive ? setKeys(named, { status: 'superseded' }) : named;
    }),
  );
}

function retiredBy(graph: Graph, given: Decision | Task): WorkRecord[] {
  // The graph tells records apart by identity, and the caller's copy may be older than the file.
  const successor = (graph.atKey(given.key) ?? given) as Decision | Task;
  if (successor.kind === 'task') {
    const targets = graph.targets(successor, 'supersedes');
    return targets.filter((old) => old.kind === 'task' && old !== successor && old.scope === successor.scope);
  }
  if (!hasTakenEffect(successor) || successor.hosts.length > 0) return [];
  return directPredecessors(graph, successor).filter((old) => standingOf(graph, old) !== 'disputed');
}
