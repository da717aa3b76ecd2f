import { type Block, findBlock } from '../clients/instructions/block.ts';
import { findExportSource, holds } from '../clients/instructions/exported.ts';
import { loadedFiles } from '../clients/instructions/loading.ts';
import { PendingFiles } from '../clients/pending-files.ts';
import { scopeOf } from '../model/ids.ts';
import { isInside } from '../store/place.ts';
import { OUTDATED } from './memory.ts';
import type { Message } from './message.ts';

/**
 * Counts as delivered the decisions in exported blocks that this client has loaded. One that the store has changed or
 * withdrawn since the export is noted as outdated, so that the agent is told.
 */
export function noteInstructionBlocks(message: Message): void {
  const { event, place } = message;
  // Not every kind of subagent is given the instruction files.
  if (event.subagent) return;
  try {
    let room = event.client.instructions.limit?.bytes ?? Number.POSITIVE_INFINITY;
    for (const { path, level, text } of loadedFiles(place, new PendingFiles(), event.client, place.cwd)) {
      const block = findBlock(text, path);
      const isLoaded = block && Buffer.byteLength(text.slice(0, block.end)) <= room;
      const isOwn = level === 'project' && isInside(place.checkout, path);
      if (isLoaded && findExportSource(block)) noteBlock(message, block, isOwn);
      if (level === 'project') room -= Buffer.byteLength(text);
    }
  } catch {
    // With a file that cannot be read, a decision is at worst given twice.
  }
}

/** In a block that other projects load too, a bare id may mean another store's decision. */
function noteBlock({ workgraph, deliveries, memory }: Message, block: Block, isOwn: boolean): void {
  for (const [, id = '', title = ''] of block.content.matchAll(/^\[([^\]\s]+)\] (.*)/gm)) {
    const record = workgraph.graph.find(id);
    const isMeant = isOwn || scopeOf(id) === 'global';
    if (record?.kind !== 'decision') {
      const isKnown = memory.decisions.some((entry) => entry.id === id);
      const key = workgraph.files('record').find((file) => 'id' in file && file.id === id)?.key ?? '';
      if (isMeant && !isKnown) memory.decisions.push({ key, id, title, version: OUTDATED });
    } else if (holds(block, workgraph, record)) {
      deliveries.add(record);
    } else if (isMeant && !deliveries.find(record)) {
      deliveries.add(record, { version: OUTDATED });
    }
  }
}
