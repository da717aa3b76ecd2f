// Node's own `process.stdin` and `process.stdout` load its stream and socket code, a tenth of a whole hook's time.
import { fstatSync, readSync, writeSync } from 'node:fs';
import { systemCode } from '../model/errors.ts';

const [INPUT, OUTPUT] = [0, 1];
const CHUNK_BYTES = 64 * 1024;
const RETRY_MS = 2;

export function isInputTerminal(): boolean {
  return fstatSync(INPUT).isCharacterDevice() && process.stdin.isTTY;
}

export async function readInput(): Promise<string> {
  const chunks: Buffer[] = [];
  for (;;) {
    const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
    const length = await whenReady(() => readSync(INPUT, chunk));
    if (length === 0) return Buffer.concat(chunks).toString('utf8');
    chunks.push(chunk.subarray(0, length));
  }
}

/** Rejects if the client has stopped listening. */
export async function print(output: string): Promise<void> {
  const bytes = Buffer.from(output && `${output}\n`);
  for (let sent = 0; sent < bytes.length; ) sent += await whenReady(() => writeSync(OUTPUT, bytes, sent));
}

/** A client may hand over pipes that do not block. */
async function whenReady(transfer: () => number): Promise<number> {
  for (;;) {
    try {
      return transfer();
    } catch (error) {
      if (systemCode(error) !== 'EAGAIN') throw error;
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
  }
}
