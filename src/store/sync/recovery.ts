// Settles a loss: brings the files back from the backup, or accepts that they are gone.
import { renameSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { appendLines } from '../../fs/append.ts';
import { createExclusively } from '../../fs/atomic.ts';
import { makeFolder, syncFolder } from '../../fs/disk.ts';
import { FlushBatch } from '../../fs/flush.ts';
import { bare, isNumberedDecisionId, isTaskId, type Scope } from '../../model/ids.ts';
import { findOwnerId, roleOf } from '../../model/layout.ts';
import { hostName } from '../host.ts';
import { isHeld } from '../hosts/claims.ts';
import { formatEntry } from '../hosts/entries.ts';
import { nowKey } from '../hosts/now.ts';
import { isFolder, storeFolder } from '../place.ts';
import { BACKUP_FOLDER, SHARED_MARKER, stateFolder } from '../state-folder.ts';
import type { Workgraph } from '../workgraph.ts';
import { insideStore } from '../write/create-store.ts';
import type { LockedStore } from '../write/locked-store.ts';
import { findRecordIn } from '../write/record-files.ts';
import { Backup, type BackupEntry } from './backup.ts';
import { findLastVersion } from './diagnosis.ts';
import { filesOfRemoved } from './disagreements.ts';
import { moveNow } from './healing.ts';
import { acceptLosses, findLosses, isMostOfStore } from './losses.ts';
import { isAppendOnly, mergeInto } from './repair-conflicts.ts';
import { isOwnOrAppendOnly, RESTORE_ENTRY, settleRestores } from './rollback.ts';
import { type SyncState, syncStateOf } from './state.ts';

export interface RestoredFiles {
  readonly files: readonly string[];
  /** Files that were gone before a mass loss, perhaps on purpose. They are left out, and a second run brings them. */
  readonly olderLosses: number;
  /** Files whose copies are missing or damaged. */
  readonly failed: readonly string[];
}

/** Brings back every lost file of a store that still has its folder. It overwrites only what another host's restore took back. */
export function restoreLostFiles(store: LockedStore): RestoredFiles {
  const state = syncStateOf(store.workgraph, store.scope);
  const { lost, needsRestoreAll, restores, rolledBack } = findLosses(state);
  const recent = lost.filter(({ isOldLoss }) => !isOldLoss);
  const wanted = needsRestoreAll && (restores.length > 0 || isMostOfStore(state, recent)) ? recent : lost;
  const [files, failed]: [string[], string[]] = [[], []];
  const remade = needsRestoreAll ? state.backup.findChanged().filter(({ key }) => state.backup.entries.has(key)) : [];
  const putBack = ({ key }: BackupEntry): void => {
    const file = state.backup.read(key);
    if (!file) failed.push(key);
    else if (store.putBack(file)) files.push(key);
  };
  const isOwnList = ({ key }: BackupEntry): boolean => key === nowKey(store.host, store.scope);
  // Other hosts must hear of it before the old files reach them.
  wanted.filter(isOwnList).forEach(putBack);
  if (needsRestoreAll) store.announce(RESTORE_ENTRY);
  wanted.filter((entry) => !isOwnList(entry)).forEach(putBack);
  const older = new Set(rolledBack.map(({ key }) => key));
  for (const { key } of remade)
    files.push(...(older.has(key) ? restoreOver(store, state, key) : restoreBeside(store, state, key)));
  settleRestores(state, restores);
  return { files, olderLosses: lost.length - wanted.length, failed };
}

/** For a file that has gone back to an earlier version, which stays in the history. */
function restoreOver(store: LockedStore, state: SyncState, key: string): string[] {
  const [kept, current] = [state.backup.read(key), store.find(key)];
  if (!kept || !current) return [];
  const isDone = isOwnOrAppendOnly(state, key)
    ? mergeInto(store, key, kept.bytes)
    : store.replace(store.workgraph.graph.atKey(key) ?? { id: findOwnerId(key) ?? key }, current, kept);
  return isDone ? [key] : [];
}

/** For a file that was made anew after the loss. A list gets its old entries, and another record gets a new id. */
function restoreBeside(store: LockedStore, { backup }: SyncState, key: string): string[] {
  const old = backup.read(key);
  if (old && isAppendOnly(key)) return mergeInto(store, key, old.bytes) ? [key] : [];
  const record = old && store.workgraph.graph.atKey(key) && findRecordIn(old);
  if (!old || !record?.uid || store.workgraph.graph.findByUid(record.uid)) return [];
  return isTaskId(record.id) || isNumberedDecisionId(record.id)
    ? [moveNow(store, record, old, 'it was restored').key]
    : [];
}

/**
 * Brings back a store whose folder is gone. It is built beside its place and then renamed, because a sync that saw it
 * half done would delete the other half on the other host. Nothing, if this host has no copy.
 */
export function restoreStoreFolder(workgraph: Workgraph, scope: Scope): RestoredFiles | undefined {
  const backup = new Backup(workgraph, scope);
  const entries = [...backup.entries.values()];
  if (entries.length === 0) return undefined;
  const folder = storeFolder(workgraph.place, scope);
  const temporary = `${folder}.${process.pid}.tmp`;
  const [files, failed, batch]: [string[], string[], FlushBatch] = [[], [], new FlushBatch()];
  try {
    makeFolder(temporary);
    for (const { key } of entries.filter(({ isOldLoss }) => !isOldLoss)) {
      const file = backup.read(key);
      if (file) createExclusively(insideStore(temporary, bare(key)), file.bytes, { ...file, batch });
      (file ? files : failed).push(key);
    }
    const ownList = insideStore(temporary, bare(nowKey(hostName(workgraph.place), scope)));
    makeFolder(dirname(ownList));
    appendLines(ownList, formatEntry({ ...RESTORE_ENTRY, time: new Date().toISOString() }));
    batch.flush();
    renameSync(temporary, folder);
    syncFolder(dirname(folder));
  } finally {
    rmSync(temporary, { recursive: true, force: true });
  }
  return { files, olderLosses: entries.length - files.length - failed.length, failed };
}

/** Takes the stores as they are now, however much is gone. Returns how many files that forgets. */
export function acceptAllLosses(workgraph: Workgraph): number {
  const { place } = workgraph;
  const states = (['project', 'global'] as const).map((scope) => syncStateOf(workgraph, scope));
  const counts = states.map((state) => {
    const { lost, needsRestoreAll, restores, rolledBack } = findLosses(state);
    if (state.scope === 'global' && !(needsRestoreAll && isFolder(storeFolder(place, 'global')))) return 0;
    acceptLosses(state, [...lost, ...rolledBack]);
    settleRestores(state, restores);
    return lost.length + rolledBack.length;
  });
  // The next backup sets it again if the store is still shared.
  rmSync(join(stateFolder(place, 'project'), SHARED_MARKER), { force: true });
  makeFolder(join(stateFolder(place, 'project'), BACKUP_FOLDER));
  return counts.reduce((sum, count) => sum + count);
}

/**
 * Completes the removal of a record whose own file is gone: it gives up the id, and removes the logs and attachments
 * that are left. Returns the record's title, or nothing if there is no such record.
 */
export function confirmRemoval(store: LockedStore, id: string): string | undefined {
  const state = syncStateOf(store.workgraph, store.scope);
  if (store.workgraph.files('record').some((file) => file.id === id)) return undefined;
  const isPart = (key: string): boolean => `${findOwnerId(key)}.`.startsWith(`${id}.`);
  const lost = findLosses(state).lost.filter(({ key }) => isPart(key));
  const records = lost
    .flatMap(({ key }) => (roleOf(key).role === 'record' && state.backup.read(key)) || [])
    .flatMap((file) => findRecordIn(file) ?? []);
  const record = records.find((each) => each.id === id);
  if (!record && !filesOfRemoved(state, id)) return undefined;
  for (const each of records) {
    const claim = store.claims.find(each);
    if (claim && isHeld(claim)) store.claim(each, ['removed']);
  }
  acceptLosses(state, lost);
  const rest = filesOfRemoved(state, id);
  for (const file of rest?.keys.flatMap((key) => store.find(key) ?? []) ?? [])
    store.delete(rest?.claim ?? { id }, file);
  return (record ?? (rest && findLastVersion(state, rest.claim)?.record))?.title ?? id;
}
