import { closeSync, fstatSync, openSync, readSync, writeFileSync } from 'node:fs';
import { crc32 } from 'node:zlib';
import type { ByteSource } from '../../search/postings/text-index.ts';

/**
 * A file of named sections: the header's length and checksum, the header (JSON, with a checksum for each page), and
 * the sections' pages. Checksums by the page let a reader trust a few bytes without reading the rest.
 */
const PREAMBLE_BYTES = 8;
const PAGE_BYTES = 32 * 1024;

interface Header {
  readonly version: string;
  readonly sections: Record<string, Section>;
}

interface Section {
  /** From the end of the header. */
  readonly offset: number;
  readonly length: number;
  readonly checksums: readonly number[];
}

export class DamagedCache extends Error {}

export function writeSections(path: string, version: string, contents: Record<string, Uint8Array>): void {
  const sections: Record<string, Section> = {};
  let offset = 0;
  for (const [name, bytes] of Object.entries(contents)) {
    sections[name] = { offset, length: bytes.length, checksums: checksumsOf(bytes) };
    offset += bytes.length;
  }
  const header = Buffer.from(JSON.stringify({ version, sections } satisfies Header));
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
  readonly #sections: Header['sections'];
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
      const header: Header = JSON.parse(bytes.toString());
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
export function jsonSection(value: unknown): Uint8Array {
  const escaped = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return Buffer.from(JSON.stringify(value).replace(/[\u0080-\uffff]/g, escaped), 'latin1');
}

function checksumsOf(bytes: Uint8Array): number[] {
  return Array.from({ length: Math.ceil(bytes.length / PAGE_BYTES) }, (_, page) =>
    crc32(bytes.subarray(page * PAGE_BYTES, (page + 1) * PAGE_BYTES)),
  );
}
