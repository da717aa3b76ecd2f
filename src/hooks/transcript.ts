import { closeSync, openSync, readSync, statSync } from 'node:fs';
import { forgetDeliveries, type Memory } from './memory.ts';

/** Gemini CLI's summary of a conversation starts with this, and is appended to its transcript like any message. */
const SUMMARY_TAG = '<state_snapshot>';
const MAX_SEARCHED_BYTES = 16 * 1024 * 1024;

/**
 * Gemini CLI has no event after a compaction, and its automatic PreCompress fires before every request to the model,
 * whether or not it goes on to compress. So the part of the transcript that is new since the last hook is searched.
 */
export function noticeCompaction(memory: Memory, transcript: string): void {
  try {
    const stats = statSync(transcript, { throwIfNoEntry: false });
    const size = stats?.isFile() ? stats.size : 0;
    const start = Math.max(memory.transcriptBytes ?? size, size - MAX_SEARCHED_BYTES);
    memory.transcriptBytes = size;
    if (start < size && readPart(transcript, start, size).includes(SUMMARY_TAG)) forgetDeliveries(memory);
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
