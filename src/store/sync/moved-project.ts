// A state folder is named after the project's path, so a project that is moved would start with no history.
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { exists, findBytes, namesIn, quietly } from '../../fs/disk.ts';
import { STORE_FOLDER } from '../../model/layout.ts';
import { BACKUP_FOLDER, stateFolder } from '../state-folder.ts';
import { historyHolds } from '../write/history.ts';
import { LocalList } from '../write/local-state.ts';
import { parseBackupIndex } from './backup.ts';
import type { SyncState } from './state.ts';

const CLAIMS_TRIED = 20;

/**
 * At the first sight of a store, copies the history of an earlier path at which this host knew it. If no store is left
 * at that path, the backup comes too.
 */
export function adoptEarlierState(state: SyncState): void {
  const { place } = state.workgraph;
  const own = stateFolder(place, 'project');
  const root = new LocalList(place, 'project', 'root');
  if (state.scope !== 'project' || root.read().length > 0) return;
  const stores = join(place.home, 'stores');
  const others = (quietly(() => namesIn(stores)) ?? [])
    .filter((name) => name !== 'global')
    .map((name) => join(stores, name));
  for (const folder of others.filter((each) => each !== own)) {
    const [oldRoot] = linesIn(folder, 'root');
    const hasMoved = oldRoot !== undefined && quietly(() => exists(join(oldRoot, STORE_FOLDER))) === false;
    if (!holdsOurWrites(state, folder) && !(hasMoved && hasSameFiles(state, folder))) continue;
    for (const name of hasMoved ? ['history', BACKUP_FOLDER, 'sync'] : ['history'])
      quietly(() => cpSync(join(folder, name), join(own, name), { recursive: true, force: false }));
  }
  root.replace([place.root]);
  state.backup.reload();
}

/** The root of each project that this host has opened. Some may be gone. */
export function openedRoots(home: string): string[] {
  const stores = join(home, 'stores');
  return (quietly(() => namesIn(stores)) ?? []).flatMap((name) => linesIn(join(stores, name), 'root').slice(0, 1));
}

function holdsOurWrites({ claims, host }: SyncState, folder: string): boolean {
  const recent = [...claims.ids()]
    .reverse()
    .slice(0, 1000)
    .flatMap((id) => claims.on(id));
  return recent
    .filter((claim) => claim.host === host && claim.uid)
    .slice(0, CLAIMS_TRIED)
    .some((claim) => historyHolds(folder, claim));
}

/** For a store written by hand, which has no claims. */
function hasSameFiles({ workgraph }: SyncState, folder: string): boolean {
  const known = parseBackupIndex(linesIn(folder, 'files'));
  const records = [...workgraph.graph.records()].filter(({ scope }) => scope === 'project');
  return records.filter(({ key, hash }) => known.get(key)?.hash === hash).length * 2 > records.length;
}

function linesIn(folder: string, list: string): string[] {
  return (
    quietly(() =>
      findBytes(join(folder, 'sync', list))
        ?.toString()
        .split('\n')
        .slice(0, -1),
    ) ?? []
  );
}
