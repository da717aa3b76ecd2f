import { appendFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { findBytes, makeFolder, quietly } from '../../fs/disk.ts';
import { systemCode } from '../../model/errors.ts';
import type { Scope } from '../../model/ids.ts';
import { LOCAL_FOLDER } from '../../model/layout.ts';
import { hostName } from '../host.ts';
import { type Place, storeFolder } from '../place.ts';
import { stateFolder } from '../state-folder.ts';
import { ensureLocalFolder, insideStore } from './create-store.ts';

const LISTS_FOLDER = 'sync';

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

/** Lines that this host keeps about one store, for all its processes. Reading and writing them never fails a call. */
export class LocalList {
  readonly #place: Place;
  readonly #scope: Scope;
  readonly #name: string;

  constructor(place: Place, scope: Scope, name: string) {
    this.#place = place;
    this.#scope = scope;
    this.#name = name;
  }

  read(): string[] {
    const read = (folder: string): string => quietly(() => findBytes(join(folder, this.#name))?.toString()) ?? '';
    return localFolders(this.#place, this.#scope, LISTS_FOLDER).map(read).join('').split('\n').slice(0, -1);
  }

  append(lines: readonly string[]): void {
    if (lines.length > 0) this.#save(appendFileSync, lines);
  }

  replace(lines: readonly string[]): void {
    this.#save(writeFileSync, lines);
  }

  #save(write: (path: string, text: string) => void, lines: readonly string[]): void {
    const text = lines.map((line) => `${line}\n`).join('');
    quietly(() =>
      writeLocally(this.#place, this.#scope, LISTS_FOLDER, (folder) => write(join(folder, this.#name), text)),
    );
  }
}
