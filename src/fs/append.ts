import { isAscii, isUtf8 } from 'node:buffer';
import { closeSync, fdatasyncSync, fstatSync, ftruncateSync, openSync, readSync, writeFileSync } from 'node:fs';
import { decode, encode } from '../markdown/encoding.ts';
import { StoreError } from '../model/errors.ts';
import { createExclusively, type WriteOptions } from './atomic.ts';
import { atPath, followLinks, retryIfFolderGoes } from './disk.ts';

const SAMPLE_BYTES = 256;

/**
 * Adds whole lines to a file, durably and in the file's own encoding and line endings. A last line with no newline,
 * whether typed so or cut off by a crash, is closed first. The caller holds the store's lock.
 */
export function appendLines(path: string, lines: string, options: WriteOptions & { flush?: boolean } = {}): void {
  const text = lines.endsWith('\n') ? lines : `${lines}\n`;
  const flush = (options.flush ?? true) && !options.batch;
  const attempt = (): boolean => {
    if (createExclusively(followLinks(path), text, options)) return true;
    const descriptor = openSync(path, 'a+');
    try {
      appendTo(descriptor, text, flush);
      options.batch?.add(path);
      // A sync may have removed or replaced the file since it was opened.
      return fstatSync(descriptor).nlink > 0;
    } catch (error) {
      throw error instanceof StoreError ? new StoreError(error.code, `${path}: ${error.message}`, error.next) : error;
    } finally {
      closeSync(descriptor);
    }
  };
  const append = (): boolean => atPath(path, () => retryIfFolderGoes(attempt));
  if (!append()) append();
}

export function readRange(descriptor: number, start: number, end: number): Buffer {
  const bytes = Buffer.alloc(end - start);
  return bytes.subarray(0, readSync(descriptor, bytes, 0, bytes.length, start));
}

function appendTo(descriptor: number, text: string, flush: boolean): void {
  const { size } = fstatSync(descriptor);
  const tail = readRange(descriptor, Math.max(0, size - SAMPLE_BYTES), size);
  // ASCII is the same in every encoding but UTF-16, so a long list of claims need not be read to add to it.
  const isPlain = isAscii(Buffer.from(text)) && isAscii(tail) && !tail.includes(0);
  const whole = isPlain ? tail : readRange(descriptor, 0, size);
  const sample = withoutTornCharacter(whole);
  const end = size - (whole.length - sample.length);
  const old = decode(sample);
  const closed = old.text === '' || old.text.endsWith('\n') ? text : `\n${text}`;
  const addition = old.text.includes('\r\n') ? closed.replace(/\r?\n/g, '\r\n') : closed;
  const byteOrderMark = encode('', old.encoding).length;
  const bytes = encode(addition, old.encoding).subarray(byteOrderMark);
  try {
    if (end < size) ftruncateSync(descriptor, end);
    writeFileSync(descriptor, bytes);
    if (flush) fdatasyncSync(descriptor);
  } catch (error) {
    // A full disk takes part of an entry, which must not pass for one that was saved.
    ftruncateSync(descriptor, end);
    throw error;
  }
}

/** Half a UTF-8 character at the end would make the whole file undecodable once text follows it. */
function withoutTornCharacter(bytes: Buffer): Buffer {
  const lead = bytes.subarray(-3).findLastIndex((byte) => byte >= 0xc2);
  if (lead < 0 || isUtf8(bytes)) return bytes;
  const start = Math.max(0, bytes.length - 3) + lead;
  const [first = 0, ...rest] = bytes.subarray(start);
  const missing = (first >= 0xf0 ? 3 : first >= 0xe0 ? 2 : 1) - rest.length;
  const isTorn = missing > 0 && rest.every((byte) => byte >> 6 === 2) && isUtf8(bytes.subarray(0, start));
  return isTorn ? bytes.subarray(0, start) : bytes;
}
