import { appendFileSync, closeSync, mkdirSync, openSync, readSync } from 'node:fs';
import { dirname } from 'node:path';
import { writeAtomically } from '../../fs/atomic.ts';
import { findStats } from '../../fs/disk.ts';
import { hashBytes } from '../../fs/hash.ts';
import { systemCode } from '../../model/errors.ts';
import type { TextRole } from '../embedder.ts';
import { type Vector, withNorm } from './vectors.ts';

// An entry is its key, its norm and its values. The norm also serves as a checksum.
const KEY_BYTES = 8;
const HEAD_BYTES = KEY_BYTES + 8;

export function vectorKey(text: string, role: TextRole): string {
  return hashBytes(`${role} ${text}`);
}

/**
 * One model's vectors for one store, by text. The file is only appended to, so that all processes of the store can
 * share it with no lock. It may be deleted or damaged at any time, and where it cannot be written they stay in memory.
 */
export class VectorCache {
  readonly #path: string;
  readonly #entryBytes: number;
  readonly #vectors = new Map<string, Vector>();
  #read = { inode: 0, bytes: 0 };
  /** Why vectors are not being saved. */
  failure: unknown;

  constructor(path: string, dimensions: number) {
    this.#path = path;
    this.#entryBytes = HEAD_BYTES + dimensions;
  }

  get size(): number {
    return this.#vectors.size;
  }

  get(key: string): Vector | undefined {
    return this.#vectors.get(key);
  }

  /** Takes in what other processes have added. */
  catchUp(): void {
    this.#onDisk(() => {
      const { ino = 0, size = 0 } = findStats(this.#path) ?? {};
      const start = ino === this.#read.inode && size >= this.#read.bytes ? this.#read.bytes : 0;
      const bytes = Buffer.allocUnsafeSlow(size - start - ((size - start) % this.#entryBytes));
      if (bytes.length === 0) return;
      const descriptor = openSync(this.#path, 'r');
      const length = readSync(descriptor, bytes, 0, bytes.length, start);
      closeSync(descriptor);
      this.#read = { inode: ino, bytes: start + length };
      // After a write that was cut short, every later entry would be out of step.
      if (!this.#parse(bytes.subarray(0, length))) this.#rewrite();
    });
  }

  add(entries: readonly (readonly [key: string, vector: Vector])[]): void {
    for (const [key, vector] of entries) this.#vectors.set(key, vector);
    this.#onDisk(() => {
      mkdirSync(dirname(this.#path), { recursive: true });
      if ((findStats(this.#path)?.size ?? 0) % this.#entryBytes !== 0) this.#rewrite();
      else appendFileSync(this.#path, this.#format(entries));
    });
  }

  /** Forgets the vectors of texts that are gone. */
  retain(isWanted: (vector: Vector) => boolean): void {
    for (const [key, vector] of this.#vectors) if (!isWanted(vector)) this.#vectors.delete(key);
    this.#onDisk(() => this.#rewrite());
  }

  /** Returns whether every entry was sound. */
  #parse(bytes: Buffer): boolean {
    let isSound = true;
    for (let at = 0; at + this.#entryBytes <= bytes.length; at += this.#entryBytes) {
      const key = bytes.toString('hex', at, at + KEY_BYTES);
      if (this.#vectors.has(key)) continue;
      const vector = withNorm(new Int8Array(bytes.buffer, at + HEAD_BYTES, this.#entryBytes - HEAD_BYTES));
      if (vector.norm === bytes.readDoubleLE(at + KEY_BYTES)) this.#vectors.set(key, vector);
      else isSound = false;
    }
    return isSound;
  }

  #format(entries: readonly (readonly [string, Vector])[]): Buffer {
    const bytes = Buffer.alloc(entries.length * this.#entryBytes);
    for (const [index, [key, { values, norm }]] of entries.entries()) {
      const at = index * this.#entryBytes;
      bytes.write(key, at, 'hex');
      bytes.writeDoubleLE(norm, at + KEY_BYTES);
      bytes.set(values, at + HEAD_BYTES);
    }
    return bytes;
  }

  #rewrite(): void {
    writeAtomically(this.#path, this.#format([...this.#vectors]));
    this.#read = { inode: 0, bytes: 0 };
  }

  #onDisk(operation: () => void): void {
    try {
      operation();
    } catch (error) {
      if (!systemCode(error)) throw error;
      this.failure = error;
    }
  }
}
