// `restore --all` brings back a store as its host last saw it. To a sync, that undoes all that other hosts have done
// since. So the restoring host announces it, and each other host compares the result with its own backup.
import { quietly } from '../../fs/disk.ts';
import { hashBytes } from '../../fs/hash.ts';
import { decodeLossy } from '../../markdown/encoding.ts';
import { findOwnerId } from '../../model/layout.ts';
import { hostFiles, type ListEntry, readEntries } from '../hosts/entries.ts';
import { nowKey } from '../hosts/now.ts';
import type { BackupEntry } from './backup.ts';
import { isAppendOnly } from './repair-conflicts.ts';
import type { SyncState } from './state.ts';

/** In a host's `.now.md`. It is about no one record. */
export const RESTORE_ENTRY = { id: '-', words: ['restored'] } as const;

/** Other hosts' restores that this host has yet to compare with its backup, or to act on. */
export function findUnsettledRestores({ workgraph: { place }, scope, host, notes }: SyncState): ListEntry[] {
  return hostFiles(place, scope, 'now')
    .flatMap((file) => (file.host === host ? [] : readEntries(place, file.key)))
    .filter((entry) => entry.words[0] === RESTORE_ENTRY.words[0] && !notes.has(noteOf(entry)));
}

export function settleRestores({ notes }: SyncState, restores: readonly ListEntry[]): void {
  for (const entry of restores) notes.add(noteOf(entry));
}

/** The backup's entries whose files have gone back to an earlier version. */
export function findRolledBack(state: SyncState): BackupEntry[] {
  const changed = state.backup.findChanged().flatMap(({ key }) => state.backup.entries.get(key) ?? []);
  return changed.filter(({ key }) => quietly(() => isRolledBack(state, key)));
}

/** Whether lines are only added to this file, as far as this host has to care. */
export function isOwnOrAppendOnly({ host, scope }: SyncState, key: string): boolean {
  return isAppendOnly(key) || key === nowKey(host, scope);
}

function isRolledBack(state: SyncState, key: string): boolean {
  const [kept, current] = [state.backup.read(key)?.bytes, state.workgraph.bytes(key)];
  if (!kept) return false;
  if (isOwnOrAppendOnly(state, key)) {
    const lines = new Set(linesOf(current));
    return linesOf(kept).some((line) => line !== '' && !lines.has(line));
  }
  const versions = state.history.list(findOwnerId(key) ?? key);
  const placeOf = (hash: string): number => versions.findLastIndex((version) => version.hash === hash);
  const [keptAt, currentAt] = [placeOf(hashBytes(kept)), placeOf(hashBytes(current))];
  // The last seen version of a file that is no record is in the backup alone.
  return keptAt < 0 ? versions[currentAt]?.event === 'found' : currentAt >= 0 && currentAt < keptAt;
}

function linesOf(bytes: Uint8Array): string[] {
  return decodeLossy(bytes).split(/\r?\n/);
}

function noteOf({ host, time }: ListEntry): string {
  return `restore ${host} ${time}`;
}
