import { findString, type Values } from '../text/document.ts';

const NOTICE = /^> \[!warning\] .*(?:\n> Replaced by .*)*\n?/m;
const LISTING = /^## (?:Topics|Decisions|Tasks|Retired decisions)(?:\n- \[\[.*\]\])+$\n?/gm;

/** Why a note that `export obsidian` wrote can be neither a decision nor a topic. */
export function findUnfitExport(values: Values): string | undefined {
  const kind = findString(values, 'kind');
  if (kind === 'index') return 'an index of other notes';
  return kind === 'task' && 'id' in values ? 'an exported task: only decisions and topics come from notes' : undefined;
}

/** An exported note's text, without what the export made of the store's links. Any other note's is left whole. */
export function withoutGenerated(text: string, values: Values): string {
  return 'id' in values && 'kind' in values ? text.replace(NOTICE, '').replace(LISTING, '') : text;
}
