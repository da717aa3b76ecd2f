import { closeSync, fstatSync, openSync, readSync, writeFileSync } from 'node:fs';
import { crc32 } from 'node:zlib';
import type { ByteSource } from '../../index/text/text-index.ts';

/**
 * A file of named sections: the header's length and checksum, the header (JSON, with a checksum for each page), and
 * the sections' pages. Checksums by the page let a reader trust a few bytes without reading the rest.
 */
const PREAMBLE_BYTES = 8;
const PAGE_BYTES = 16 * 1024;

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
      const [length = 0, checksum] = new Uint32Array(this.#readExactly(0, PREAMBLE_BYTES).buffer);
      if (length > fstatSync(this.#descriptor).size) throw new DamagedCache();
      const bytes = this.#readExactly(PREAMBLE_BYTES, length);
      if (crc32(bytes) !== checksum) throw new DamagedCache();
      const header: Header = JSON.parse(bytes.toString());
      if (header.version !== version) throw new DamagedCache();
      this.#sections = header.sections;
      this.#start = PREAMBLE_BYTES + length;
    } catch (error) {
      this.close();
      throw error;
    }
  }

  find(name: string): ByteSource | undefined {
    const section = this.#sections[name];
    return section && { length: section.length, read: (offset, length) => this.#read(section, offset, length) };
  }

  getJson<T>(name: string): T {
    const section = this.#sections[name];
    if (!section) throw new DamagedCache();
    return JSON.parse(this.#read(section, 0, section.length).toString());
  }

  close(): void {
    if (this.#descriptor !== undefined) closeSync(this.#descriptor);
    this.#descriptor = undefined;
  }

  #read(section: Section, offset: number, length: number): Buffer {
    const firstPage = Math.floor(offset / PAGE_BYTES);
    const start = firstPage * PAGE_BYTES;
    const end = Math.min(Math.ceil((offset + length) / PAGE_BYTES) * PAGE_BYTES, section.length);
    const pages = this.#readExactly(this.#start + section.offset + start, end - start);
    if (checksumsOf(pages).some((sum, page) => sum !== section.checksums[firstPage + page])) throw new DamagedCache();
    return pages.subarray(offset - start, offset - start + length);
  }

  #readExactly(position: number, length: number): Buffer {
    const bytes = Buffer.allocUnsafeSlow(length);
    try {
      if (this.#descriptor !== undefined && readSync(this.#descriptor, bytes, 0, length, position) === length) {
        return bytes;
      }
    } catch (cause) {
      throw new DamagedCache(undefined, { cause });
    }
    throw new DamagedCache();
  }
}

function checksumsOf(bytes: Uint8Array): number[] {
  return Array.from({ length: Math.ceil(bytes.length / PAGE_BYTES) }, (_, page) =>
    crc32(bytes.subarray(page * PAGE_BYTES, (page + 1) * PAGE_BYTES)),
  );
}
