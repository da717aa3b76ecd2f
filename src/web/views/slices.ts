import type { Slice } from '../shapes.ts';

/** Only the rows shown are built. An offset past the end, as after a removal, gives the last page. */
export function sliceOf<From, Row>(
  all: readonly From[],
  size: number,
  rowOf: (from: From) => Row,
  wanted = 0,
): Slice<Row> {
  const lastPage = Math.max(0, Math.ceil(all.length / size) - 1);
  const offset = Math.min(wanted, lastPage * size);
  return { rows: all.slice(offset, offset + size).map((from) => rowOf(from)), offset, size, total: all.length };
}

export function offsetOf(query: URLSearchParams): number {
  const offset = Number(query.get('offset'));
  return Number.isSafeInteger(offset) && offset > 0 ? offset : 0;
}
