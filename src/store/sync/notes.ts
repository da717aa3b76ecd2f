import { appendFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { findBytes } from '../../fs/disk.ts';
import type { Scope } from '../../model/ids.ts';
import type { Place } from '../place.ts';
import { localFolders, writeLocally } from '../write/local-state.ts';

const FOLDER = 'sync';

/** Lines that this host keeps about one store, for all its processes. Losing them costs a repeated message at most. */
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
    return localFolders(this.#place, this.#scope, FOLDER).map(read).join('').split('\n').slice(0, -1);
  }

  append(lines: readonly string[]): void {
    if (lines.length > 0) this.#save(appendFileSync, lines);
  }

  replace(lines: readonly string[]): void {
    this.#save(writeFileSync, lines);
  }

  #save(write: (path: string, text: string) => void, lines: readonly string[]): void {
    const text = lines.map((line) => `${line}\n`).join('');
    quietly(() => writeLocally(this.#place, this.#scope, FOLDER, (folder) => write(join(folder, this.#name), text)));
  }
}

/** What this host has already said or settled about collisions and forks, which are rare. */
export class Notes {
  readonly #list: LocalList;
  readonly #known = new Set<string>();

  constructor(place: Place, scope: Scope) {
    this.#list = new LocalList(place, scope, 'notes');
  }

  has(note: string): boolean {
    if (!this.#known.has(note)) for (const line of this.#list.read()) this.#known.add(line);
    return this.#known.has(note);
  }

  /** True the first time. */
  add(note: string): boolean {
    if (this.has(note)) return false;
    this.#known.add(note);
    this.#list.append([note]);
    return true;
  }
}

/** For bookkeeping on the way to a read, which must work where nothing can be written. */
export function quietly<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}
