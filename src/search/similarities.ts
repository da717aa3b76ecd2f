/**
 * How close each record is to one text in meaning, by the user's embedding model. Cosines differ between models and
 * between stores, so the scale is calibrated: for a request that has nothing to do with the store, the closest record
 * scores 0 in the median, and 1 or more once in ten.
 */
export interface Similarities {
  /** Nothing for a record that has no vectors yet. */
  of(key: string): number | undefined;
  /** The keys of the closest records, closest first. */
  readonly nearest: readonly string[];
}
