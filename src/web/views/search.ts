import type { Session } from '../../operations/session.ts';
import type { Item, Slice } from '../shapes.ts';
import { Items } from './items.ts';
import { offsetOf, sliceOf } from './slices.ts';

const ROWS_A_PAGE = 50;

/** A record whose id was typed comes first. */
export function search(session: Session, query: URLSearchParams): Slice<Item> {
  const items = new Items(session);
  const words = query.get('words')?.trim() ?? '';
  const found = new Set([items.find(words) ?? [], session.workgraph.search.search(words)].flat());
  return sliceOf([...found], ROWS_A_PAGE, (each) => items.of(each), offsetOf(query));
}
