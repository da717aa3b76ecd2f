import { withoutComments, withoutTitle } from '../../markdown/sections.ts';
import type { WorkRecord } from '../../model/records.ts';
import type { Session } from '../../operations/session.ts';
import { commandOf, type FindingKind, HEADINGS, keyOf, type QueueItem } from '../../operations/tidy/finding.ts';
import { findQueue } from '../../operations/tidy/queue.ts';
import { renderBody } from '../prose/render-body.ts';
import type { ConflictSide, Slice, TidyRow } from '../shapes.ts';
import { Items } from './items.ts';
import { offsetOf, sliceOf } from './slices.ts';

const ROWS_A_PAGE = 30;
const MAX_LISTED = 10;
const PAIRS: readonly FindingKind[] = ['conflict', 'duplicate', 'overlap'];

export function tidy(session: Session, query: URLSearchParams): Slice<TidyRow> {
  const { workgraph } = session;
  const items = new Items(session);
  const sideOf = (record: WorkRecord): ConflictSide => ({
    ...items.of(record),
    day: record.updated ?? record.created,
    body: renderBody(withoutComments(withoutTitle(workgraph.body(record), record.title)), items.linkedFrom(record)),
  });
  const rowOf = (item: QueueItem): TidyRow => ({
    key: keyOf(item),
    heading: HEADINGS[item.kind],
    lines: [...(isOnlyAName(item) ? [] : [item.text]), ...(item.details ?? []).slice(0, MAX_LISTED)],
    items: item.records.slice(0, MAX_LISTED).map((record) => items.of(record)),
    sides: PAIRS.includes(item.kind) && item.records.length === 2 ? item.records.map(sideOf) : [],
    commands: item.fixes.map(commandOf),
  });
  return sliceOf(findQueue(workgraph), ROWS_A_PAGE, rowOf, offsetOf(query));
}

/** The row shows the record's id and title already. */
function isOnlyAName({ text, records: [record] }: QueueItem): boolean {
  return text === `${record?.id} "${record?.title}"`;
}
