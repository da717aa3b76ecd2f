import {
  accessSync,
  closeSync,
  constants,
  fstatSync,
  mkdirSync,
  openSync,
  readdirSync,
  readSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { crc32 } from 'node:zlib';
import { BUILD } from '../../model/version.ts';
import type { ByteSource } from '../../search/postings/segment.ts';
import { isFolder, type Place, storeFolder } from '../place.ts';
import { stateFolder } from '../state-folder.ts';
import type { SavedCatalog } from './catalog.ts';
import type { SavedSearch } from './searcher.ts';
import type { SavedTree, StorePart } from './tree.ts';

/** What is saved follows from the code, and from the Unicode tables by which Node folds text. */
const VERSION = `${BUILD} ${process.versions.unicode}`;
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
  readonly #parts: readonly StorePart[];
  #reader: SectionReader | undefined;

  constructor(place: Place, parts: readonly StorePart[]) {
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
      // No flush to disk: after a crash, the checksums show any damage.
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

/**
 * A file of named sections: the header's length and checksum, the header (JSON, with a checksum for each page), and
 * the sections' pages. Checksums by the page let a reader trust a few bytes without reading the rest.
 */
const PREAMBLE_BYTES = 8;
const PAGE_BYTES = 32 * 1024;

interface CacheHeader {
  readonly version: string;
  readonly sections: Record<string, CacheSection>;
}

interface CacheSection {
  /** From the end of the header. */
  readonly offset: number;
  readonly length: number;
  readonly checksums: readonly number[];
}

export class DamagedCache extends Error {}

export function writeSections(path: string, version: string, contents: Record<string, Uint8Array>): void {
  const sections: Record<string, CacheSection> = {};
  let offset = 0;
  for (const [name, bytes] of Object.entries(contents)) {
    sections[name] = { offset, length: bytes.length, checksums: checksumsOf(bytes) };
    offset += bytes.length;
  }
  const header = Buffer.from(JSON.stringify({ version, sections } satisfies CacheHeader));
  const preamble = new Uint32Array([header.length, crc32(header)]);
  const descriptor = openSync(path, 'wx', 0o600);
  try {
    for (const bytes of [preamble, header, ...Object.values(contents)]) writeFileSync(descriptor, bytes);
  } finally {
    closeSync(descriptor);
  }
}

/** It stays open, so another process may replace the file meanwhile. Every read throws if the bytes are not sound. */
export class SectionReader {
  readonly #sections: CacheHeader['sections'];
  readonly #start: number;
  #descriptor: number | undefined;

  constructor(path: string, version: string) {
    this.#descriptor = openSync(path, 'r');
    try {
      const preamble = new Uint32Array(2);
      readSync(this.#descriptor, preamble, 0, PREAMBLE_BYTES, 0);
      const [length = 0, checksum] = preamble;
      if (length > fstatSync(this.#descriptor).size) throw new DamagedCache();
      const bytes = Buffer.allocUnsafe(length);
      this.#fill(bytes, PREAMBLE_BYTES, checksum);
      const header: CacheHeader = JSON.parse(bytes.toString());
      if (header.version !== version) throw new DamagedCache();
      this.#sections = header.sections;
      this.#start = PREAMBLE_BYTES + length;
    } catch (error) {
      this.close();
      throw error;
    }
  }

  /** Each page is read once, when it is first asked for. Until then its part of the buffer takes no memory. */
  find(name: string): ByteSource | undefined {
    const section = this.#sections[name];
    if (!section) return undefined;
    const bytes = Buffer.allocUnsafeSlow(section.length);
    const isLoaded = new Uint8Array(section.checksums.length);
    const read = (offset: number, length: number): Uint8Array => {
      for (let page = Math.floor(offset / PAGE_BYTES); page * PAGE_BYTES < offset + length; page++) {
        if (isLoaded[page]) continue;
        const into = bytes.subarray(page * PAGE_BYTES, (page + 1) * PAGE_BYTES);
        this.#fill(into, this.#start + section.offset + page * PAGE_BYTES, section.checksums[page]);
        isLoaded[page] = 1;
      }
      return bytes.subarray(offset, offset + length);
    };
    return { length: section.length, read };
  }

  /** A section that `jsonSection` made. */
  getJson<T>(name: string): T {
    const source = this.find(name);
    if (!source) throw new DamagedCache();
    return JSON.parse((source.read(0, source.length) as Buffer).toString('latin1'));
  }

  close(): void {
    if (this.#descriptor !== undefined) closeSync(this.#descriptor);
    this.#descriptor = undefined;
  }

  #fill(bytes: Uint8Array, position: number, checksum: number | undefined): void {
    let length: number;
    try {
      length = readSync(this.#descriptor ?? -1, bytes, 0, bytes.length, position);
    } catch (cause) {
      throw new DamagedCache(undefined, { cause });
    }
    if (length !== bytes.length || crc32(bytes) !== checksum) throw new DamagedCache();
  }
}

/** In ASCII, which is several times quicker to decode and parse than UTF-8 with Korean in it. */
function jsonSection(value: unknown): Uint8Array {
  const escaped = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return Buffer.from(JSON.stringify(value).replace(/[\u0080-\uffff]/g, escaped), 'latin1');
}

function checksumsOf(bytes: Uint8Array): number[] {
  return Array.from({ length: Math.ceil(bytes.length / PAGE_BYTES) }, (_, page) =>
    crc32(bytes.subarray(page * PAGE_BYTES, (page + 1) * PAGE_BYTES)),
  );
}
