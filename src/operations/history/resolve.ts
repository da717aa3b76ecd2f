import { z } from 'zod';
import { resolveConflict } from '../../store/sync/resolve.ts';
import { getRecord, scopeOfTyped } from '../lookup.ts';
import { defineOperation } from '../operation.ts';
import { keyOfTyped } from './history.ts';

export const resolve = defineOperation({
  name: 'resolve',
  effect: 'destructive',
  input: z.object({ id: z.string().describe('The record, or the path of a file in the store') }),
  commands: [
    {
      name: 'resolve',
      summary: "Settle a file that two hosts changed by taking the other host's; this one stays in the history",
      positional: ['id'],
      examples: ['resolve T7', 'resolve config.yaml'],
    },
  ],
  run({ id: typed }, session) {
    return session.write(scopeOfTyped(typed), ({ store }) => {
      const path = keyOfTyped(typed);
      const file = session.workgraph.findFile(path) || typed.includes('/') ? path : getRecord(session, typed).key;
      const id = session.graph.atKey(file)?.id ?? file;
      const version = resolveConflict(store, file);
      session.dropWarningsAdvising(`resolve ${id}`);
      return { id, file, version };
    });
  },
  render: ({ id, file, version }) =>
    version === undefined
      ? `${id} stays as the sync left it. The version that was here is still in \`ctxstore history ${id}\`.`
      : `Gave up this host's copy of ${file}. The next sync brings the other host's.\n\`ctxstore history ${id} ${version}\` prints what was here.`,
});
