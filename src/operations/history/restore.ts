import { z } from 'zod';
import { counted, listed, summarise, summaryLine } from '../../answers/lines.ts';
import { StoreError } from '../../model/errors.ts';
import { roleOf } from '../../model/layout.ts';
import { isFolder, storeFolder } from '../../store/place.ts';
import { type RestoredFiles, restoreLostFiles, restoreStoreFolder } from '../../store/sync/recovery.ts';
import { restoreFile, restore as restoreFromHistory } from '../../store/sync/restore.ts';
import { scopeOfTyped } from '../lookup.ts';
import { defineOperation } from '../operation.ts';
import { flag, text } from '../schema.ts';
import type { Session } from '../session.ts';
import { idInHistory, keyOfTyped } from './history.ts';

export const restore = defineOperation({
  name: 'restore',
  effect: 'write',
  store: 'optional',
  input: z.object({
    id: text('The task, decision or topic, or the path of a file in the store'),
    all: flag('Every file that this host has seen and that is gone, unless ctxstore removed it'),
    version: text('As `history` lists it. By default a removed record, or else the version before this one'),
  }),
  commands: [
    {
      name: 'restore',
      summary: 'Bring back a removed record, or an earlier version; the current one stays in the history',
      positional: ['id?', 'version?'],
      examples: ['restore T7', 'restore D12 3fa91c2', 'restore --all'],
    },
  ],
  async run({ id: typed, version, all }, session) {
    if (Boolean(all) === (typed !== undefined)) {
      throw new StoreError(
        'usage',
        'Name one record, or give --all.',
        'As in `ctxstore restore T7` or `ctxstore restore --all`.',
      );
    }
    if (typed === undefined) return restoreAll(session);
    return session.write(scopeOfTyped(typed), ({ store }) => {
      const key = keyOfTyped(typed);
      const isPlainFile = version === undefined && session.workgraph.findFile(key) && roleOf(key).role !== 'record';
      const id = isPlainFile ? key : idInHistory(session, typed);
      const { record, files, replaced } = isPlainFile
        ? restoreFile(store, key)
        : restoreFromHistory(store, id, version);
      session.dropWarningsAdvising(`restore ${id}`);
      return { id, record: record && summarise(session.graph, record), files, replaced };
    });
  },
  render(result) {
    if (!('id' in result)) return describeAll(result);
    const { id, record, files, replaced } = result;
    return [
      record && summaryLine(record),
      files.length > 0 ? `Restored ${listed(files)}.` : 'That is the current version already.',
      record && record.id !== id && !id.includes('/') && `It has a new id, because ${id} is another record now.`,
      replaced && `\`ctxstore restore ${id} ${replaced}\` undoes this.`,
    ]
      .filter(Boolean)
      .join('\n');
  },
  foundProblems: (result) => 'failed' in result && result.failed.length > 0,
});

async function restoreAll(session: Session): Promise<RestoredFiles> {
  const results: RestoredFiles[] = [];
  for (const scope of ['project', 'global'] as const) {
    const result = isFolder(storeFolder(session.place, scope))
      ? await session.write(scope, ({ store }) => restoreLostFiles(store))
      : restoreStoreFolder(session.workgraph, scope);
    if (result) results.push(result);
  }
  if (results.length === 0) {
    const next =
      "Run it in the project's root, or get the store from git or another host (`mutagen sync reset SESSION`).";
    throw new StoreError('not-found', `This host has no copy of a store at ${session.place.root}.`, next);
  }
  session.dropWarningsAdvising('restore --all');
  await session.relocate();
  return {
    files: results.flatMap(({ files }) => files),
    olderLosses: results.reduce((sum, { olderLosses }) => sum + olderLosses, 0),
    failed: results.flatMap(({ failed }) => failed),
  };
}

function describeAll({ files, olderLosses, failed }: RestoredFiles): string {
  return [
    files.length > 0
      ? `Restored ${counted(files.length, 'file')}: ${listed(files)}.`
      : failed.length === 0 && 'No file is lost.',
    olderLosses > 0 &&
      `Left out: ${counted(olderLosses, 'file')} that had gone earlier, perhaps on purpose. Run this again to restore those too.`,
    failed.length > 0 && `This host's copy of ${listed(failed)} is damaged. Try another host, or git.`,
  ]
    .filter(Boolean)
    .join('\n');
}
