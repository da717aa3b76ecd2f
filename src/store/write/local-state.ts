import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { makeFolder } from '../../fs/disk.ts';
import { systemCode } from '../../model/errors.ts';
import type { Scope } from '../../model/ids.ts';
import { LOCAL_FOLDER } from '../../model/layout.ts';
import { hostName } from '../host.ts';
import { type Place, storeFolder } from '../place.ts';
import { stateFolder } from '../state-folder.ts';
import { ensureLocalFolder, insideStore } from './create-store.ts';

/** Where this host keeps what it knows of a store: the user's folder, and a spare place for when that is unwritable. */
export function localFolders(place: Place, scope: Scope, name: string): [usual: string, spare: string] {
  return [join(stateFolder(place, scope), name), join(storeFolder(place, scope), sparePath(place, name))];
}

/** Runs `write` on the usual folder, made if need be, and failing that on the spare one. */
export function writeLocally<T>(place: Place, scope: Scope, name: string, write: (folder: string) => T): T {
  const [usual] = localFolders(place, scope, name);
  try {
    mkdirSync(usual, { recursive: true, mode: 0o700 });
    return write(usual);
  } catch (error) {
    if (!systemCode(error)) throw error;
    const store = storeFolder(place, scope);
    ensureLocalFolder(store);
    const spare = insideStore(store, sparePath(place, name));
    makeFolder(spare);
    return write(spare);
  }
}

/** It bears the host's name, in case the folder is synced after all. */
function sparePath(place: Place, name: string): string {
  return join(LOCAL_FOLDER, hostName(place), name);
}
