import { hash } from 'node:crypto';

/** Names a file's content. It is written into synced files, so it must be the same on every host and in every version. */
export function hashBytes(bytes: Uint8Array | string): string {
  return hash('sha256', bytes, 'buffer').toString('hex', 0, 8);
}
