// A hand edit that ctxstore has read goes to the history, because a sync may overwrite it next.
import type { WorkRecord } from '../../model/records.ts';
import { LocalList, quietly } from './notes.ts';
import type { SyncState } from './view.ts';

/** More changes than this at once are a first sight, an import or a checkout, and copying them would stall the call. */
const MAX_KEPT_AT_ONCE = 200;
const SPARE_LINES = 1000;

/** The records whose content no process on this host has seen. */
export function changedSinceLastSeen(view: SyncState, records: readonly WorkRecord[]): WorkRecord[] {
  const lines = seenList(view).read();
  const seen = new Set(lines);
  if (lines.length > records.length + SPARE_LINES) {
    seenList(view).replace(records.map(({ hash }) => hash).filter((hash) => seen.has(hash)));
  }
  return records.filter(({ hash }) => !seen.has(hash));
}

export function keepFoundVersions(view: SyncState, changed: readonly WorkRecord[]): void {
  if (changed.length <= MAX_KEPT_AT_ONCE) for (const record of changed) quietly(() => keep(view, record));
  seenList(view).append(changed.map(({ hash }) => hash));
}

function keep({ history, workgraph }: SyncState, record: WorkRecord): void {
  const last = history.ofRecord(record).at(-1);
  if (last?.hash === record.hash && last.event !== 'removed') return;
  const bytes = workgraph.bytes(record.key);
  history.keep(record, 'found', { key: record.key, bytes }, { flush: false });
}

function seenList({ workgraph, scope }: SyncState): LocalList {
  return new LocalList(workgraph.place, scope, 'seen');
}
