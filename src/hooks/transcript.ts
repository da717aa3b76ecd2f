import { closeSync, openSync, readSync, statSync } from 'node:fs';
import type { HookEvent } from './events.ts';
import { forgetDeliveries, type Memory } from './memory.ts';

const MAX_SEARCHED_BYTES = 16 * 1024 * 1024;

/** For a client that has no event after a compaction: searches the part of its transcript that is new since the last hook. */
export function noticeCompaction({ transcript, client }: HookEvent, memory: Memory): void {
  if (!transcript || !client.compactionMarker) return;
  try {
    const stats = statSync(transcript, { throwIfNoEntry: false });
    const size = stats?.isFile() ? stats.size : 0;
    const start = Math.max(memory.transcriptBytes ?? size, size - MAX_SEARCHED_BYTES);
    memory.transcriptBytes = size;
    if (start < size && readPart(transcript, start, size).includes(client.compactionMarker)) forgetDeliveries(memory);
  } catch {
    // A transcript that cannot be read shows no compaction.
  }
}

function readPart(path: string, start: number, end: number): Buffer {
  const descriptor = openSync(path, 'r');
  try {
    const bytes = Buffer.alloc(end - start);
    readSync(descriptor, bytes, 0, bytes.length, start);
    return bytes;
  } finally {
    closeSync(descriptor);
  }
}
