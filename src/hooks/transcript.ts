import { closeSync, openSync, readSync, statSync } from 'node:fs';
import { asObject } from '../model/json.ts';
import type { HookEvent } from './events.ts';
import { forgetDeliveries, type Memory } from './memory.ts';

const MAX_SEARCHED_BYTES = 16 * 1024 * 1024;
/** The agent's last message is near the end, after at most a few tool results. */
const TAIL_BYTES = 256 * 1024;

/** For a client that has no event after a compaction: searches what its transcript has gained since the last hook. */
export function noticeCompaction({ transcript, client, subagent }: HookEvent, memory: Memory): void {
  if (!transcript || !client.compactionMarker || subagent) return;
  const size = sizeOf(transcript);
  const start = Math.max(memory.transcriptBytes ?? size, size - MAX_SEARCHED_BYTES);
  memory.transcriptBytes = size;
  if (readPart(transcript, start, size).includes(client.compactionMarker)) forgetDeliveries(memory);
}

/** For a turn that had no event at its end, as when the person interrupted it. */
export function findAgentMessage({ transcript, client }: HookEvent): string | undefined {
  if (!transcript || !client.agentText) return undefined;
  const size = sizeOf(transcript);
  const lines = readPart(transcript, Math.max(0, size - TAIL_BYTES), size)
    .toString('utf8')
    .split('\n');
  const textOf = (line = ''): string | undefined => client.agentText?.(asObject(line));
  return textOf(lines.findLast(textOf));
}

/** A transcript that cannot be read counts as empty. */
function sizeOf(path: string): number {
  try {
    const stats = statSync(path);
    return stats.isFile() ? stats.size : 0;
  } catch {
    return 0;
  }
}

function readPart(path: string, start: number, end: number): Buffer {
  const bytes = Buffer.alloc(Math.max(0, end - start));
  if (bytes.length === 0) return bytes;
  let descriptor: number | undefined;
  try {
    descriptor = openSync(path, 'r');
    readSync(descriptor, bytes, 0, bytes.length, start);
  } catch {
    // The zeros match nothing.
  }
  if (descriptor !== undefined) closeSync(descriptor);
  return bytes;
}
