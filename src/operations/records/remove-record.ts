import { z } from 'zod';
import { idsOf, listed, summaryLine } from '../../answers/lines.ts';
import { inIdOrder } from '../../graph/graph.ts';
import { directPredecessors } from '../../graph/standing.ts';
import { turnsOf } from '../../graph/task-relations.ts';
import { StoreError } from '../../model/errors.ts';
import { isNumberedDecisionId, isTaskId, normaliseId } from '../../model/ids.ts';
import type { WorkRecord } from '../../model/records.ts';
import { confirmRemoval } from '../../store/sync/recovery.ts';
import type { Writer } from '../../store/write/writer.ts';
import { refuseUnsignedRemoval } from '../decisions/authority.ts';
import { getForWrite, scopeOfTyped } from '../lookup.ts';
import { defineOperation } from '../operation.ts';
import type { Session } from '../session.ts';

export const removeRecord = defineOperation({
  name: 'remove_record',
  effect: 'destructive',
  input: z.object({ id: z.string().describe('The task, decision or topic') }),
  tool: { toolset: 'core', description: 'Remove a record made by mistake. To retire one, set its status instead.' },
  commands: [
    {
      name: 'remove',
      summary: 'Remove a record; restore brings it back',
      positional: ['id'],
      examples: ['remove D12'],
    },
  ],
  run({ id }, session) {
    return session.write(scopeOfTyped(id), (writer) => {
      session.dropWarningsAdvising(`remove ${normaliseId(id)}`);
      const gone = removeIfGone(writer, normaliseId(id));
      if (gone) return { record: gone, referrers: [] };
      const record = getForWrite(session, id);
      refuseIfParent(session, record);
      refuseUnsignedRemoval(session, record);
      const referrers = idsOf(inIdOrder(new Set(session.graph.edgesTo(record).map((edge) => edge.source))));
      const replaced = record.kind === 'decision' ? directPredecessors(session.graph, record) : [];
      writer.remove(record);
      const marked = idsOf(replaced.filter((each) => each.status === 'superseded'));
      if (marked.length > 0) session.warn(`${listed(marked)} stays superseded until its status is set to active.`);
      return { record: { id: record.id, kind: record.kind, title: record.title }, referrers };
    });
  },
  render: ({ record, referrers }) =>
    [
      summaryLine({ ...record, status: 'removed' }),
      `\`ctxstore restore ${record.id}\` brings it back.${referrers.length > 0 ? ` Still named by ${listed(referrers)}.` : ''}`,
    ].join('\n'),
});

/** Its file was deleted by hand or by a sync, and the caller confirms that. */
function removeIfGone({ store }: Writer, id: string): Pick<WorkRecord, 'id' | 'kind' | 'title'> | undefined {
  const title = store.workgraph.graph.find(id) ? undefined : confirmRemoval(store, id);
  const kind = isTaskId(id) ? 'task' : isNumberedDecisionId(id) ? 'decision' : 'topic';
  return title === undefined ? undefined : { id, kind, title };
}

function refuseIfParent(session: Session, record: WorkRecord): void {
  const turns = record.kind === 'task' ? idsOf(turnsOf(session.graph, record)) : [];
  if (turns.length === 0) return;
  throw new StoreError(
    'refused',
    `${record.id} has turns: ${listed(turns)}.`,
    'Remove them first, or set its status to obsolete.',
  );
}
