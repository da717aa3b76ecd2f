import { z } from 'zod';
import { listed, summarise, summaryLine } from '../../answers/lines.ts';
import { restore as restoreFromHistory } from '../../store/sync/restore.ts';
import { scopeOfTyped } from '../lookup.ts';
import { defineOperation } from '../operation.ts';
import { text } from '../schema.ts';
import { idInHistory } from './history.ts';

export const restore = defineOperation({
  name: 'restore',
  effect: 'write',
  store: 'optional',
  input: z.object({
    id: z.string().describe('The task, decision or topic'),
    version: text('As `history` lists it. By default a removed record, or else the version before this one'),
  }),
  commands: [
    {
      name: 'restore',
      summary: 'Bring back a removed record, or an earlier version; the current one stays in the history',
      positional: ['id', 'version?'],
      examples: ['restore T7', 'restore D12 3fa91c2'],
    },
  ],
  run({ id: typed, version }, session) {
    return session.write(scopeOfTyped(typed), ({ store }) => {
      const id = idInHistory(session, typed);
      const { record, files, replaced } = restoreFromHistory(store, id, version);
      return { id, record: record && summarise(session.graph, record), files, replaced };
    });
  },
  render: ({ id, record, files, replaced }) =>
    [
      record && summaryLine(record),
      files.length > 0 ? `Restored ${listed(files)}.` : 'That is the current version already.',
      record && record.id !== id && `It has a new id, because ${id} is another record now.`,
      replaced && `\`ctxstore restore ${id} ${replaced}\` undoes this.`,
    ]
      .filter(Boolean)
      .join('\n'),
});
