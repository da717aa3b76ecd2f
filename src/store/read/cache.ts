import { accessSync, constants, mkdirSync, readdirSync, renameSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { isFolder, type Place, storeFolder } from '../place.ts';
import { stateFolder } from '../state-folder.ts';
import type { SavedCatalog } from './catalog.ts';
import type { Part } from './keys.ts';
import type { SavedSearch } from './lazy-search.ts';
import { jsonSection, SectionReader, writeSections } from './sections.ts';
import type { SavedTree } from './tree.ts';

declare const __BUILD__: string | undefined;

/** What is saved follows from the code, and from the Unicode tables by which Node folds text. */
const VERSION = `${typeof __BUILD__ === 'string' ? __BUILD__ : 'unbuilt'} ${process.versions.unicode}`;
const SEARCH_PREFIX = 'search:';
const ABANDONED_AFTER_MS = 10 * 60 * 1000;

export interface SavedPart {
  readonly tree: SavedTree;
  readonly catalog: SavedCatalog;
  /** Records that the saved search index does not have as they are here. */
  readonly unindexed: readonly string[];
}

/**
 * What an earlier process read, kept in the user's folder. Nothing here ever fails: the files are the truth, so
 * without a usable cache they are simply read again.
 *
 * The file `index` has everything. A process that reads only the triggers cannot write that, so it writes `triggers`.
 */
export class Cache {
  readonly #place: Place;
  readonly #parts: readonly Part[];
  #reader: SectionReader | undefined;

  constructor(place: Place, parts: readonly Part[]) {
    this.#place = place;
    this.#parts = parts;
  }

  load(): { parts: SavedPart[]; search: SavedSearch } | undefined {
    for (const path of this.#candidates()) {
      try {
        const reader = new SectionReader(path, VERSION);
        this.#reader = reader;
        const parts = this.#parts.map((part) => reader.getJson<SavedPart>(part));
        return { parts, search: (name) => reader.find(SEARCH_PREFIX + name) };
      } catch {
        this.close();
      }
    }
    return undefined;
  }

  /** `collect` is called only if there is somewhere to write. */
  save(collect: () => { parts: SavedPart[]; search: Record<string, Uint8Array> }): void {
    const folder = this.#folder();
    const temporary = join(folder, `${process.pid}-${Date.now()}.tmp`);
    try {
      if (!isFolder(storeFolder(this.#place, this.#place.hasStore ? 'project' : 'global'))) return;
      mkdirSync(folder, { recursive: true, mode: 0o700 });
      accessSync(folder, constants.W_OK);
      removeAbandoned(folder);
      const { parts, search } = collect();
      const sections = [
        ...this.#parts.map((name, index) => [name, jsonSection(parts[index])]),
        ...Object.entries(search).map(([name, bytes]) => [SEARCH_PREFIX + name, bytes]),
      ];
      // No flush to disk: after a crash the checksums tell.
      writeSections(temporary, VERSION, Object.fromEntries(sections));
      renameSync(temporary, join(folder, this.#ownName()));
    } catch {
      discard(temporary);
    }
  }

  close(): void {
    this.#reader?.close();
    this.#reader = undefined;
  }

  #folder(): string {
    return join(stateFolder(this.#place, this.#place.hasStore ? 'project' : 'global'), 'cache');
  }

  #ownName(): string {
    return this.#parts.includes('work') ? 'index' : 'triggers';
  }

  /** The files that hold the wanted parts, newest first. */
  #candidates(): string[] {
    return [...new Set(['index', this.#ownName()])]
      .map((name) => join(this.#folder(), name))
      .map((path) => ({ path, time: findTime(path) ?? 0 }))
      .filter(({ time }) => time > 0)
      .sort((a, b) => b.time - a.time)
      .map(({ path }) => path);
  }
}

/** When this regular file was written. */
function findTime(path: string): number | undefined {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    return stats?.isFile() ? stats.mtimeMs : undefined;
  } catch {
    return undefined;
  }
}

/** Those of a process that was killed while it saved. */
function removeAbandoned(folder: string): void {
  for (const name of readdirSync(folder).filter((each) => each.endsWith('.tmp'))) {
    const path = join(folder, name);
    if (Date.now() - (findTime(path) ?? Date.now()) > ABANDONED_AFTER_MS) discard(path);
  }
}

function discard(path: string): void {
  try {
    rmSync(path, { force: true });
  } catch {
    // Nothing ever reads it, and a later save tries again.
  }
}
