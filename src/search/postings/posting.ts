/**
 * A posting says how often a term occurs in one field of one document, in 32 bits: 21 for the document's number,
 * 4 for the field's and 7 for the count. BM25 has long stopped rising by the highest count.
 */
export const MAX_FIELDS = 16;
export const MAX_COUNT = 127;

export function posting(document: number, field: number, count: number): number {
  return ((document << 11) | (field << 7) | count) >>> 0;
}

export function documentOf(packed: number): number {
  return packed >>> 11;
}

export function fieldOf(packed: number): number {
  return (packed >>> 7) & (MAX_FIELDS - 1);
}

export function countOf(packed: number): number {
  return packed & MAX_COUNT;
}
