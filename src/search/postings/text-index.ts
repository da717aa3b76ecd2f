import type { SearchOptions } from 'minisearch';
import { Documents } from './documents.ts';
import { MAX_FIELDS } from './posting.ts';
import { Scorer, TERM } from './scorer.ts';
import { type ByteSource, Segment } from './segment.ts';

export type { ByteSource };

export interface Hit<Field extends string> {
  readonly key: string;
  readonly score: number;
  readonly fields: Field[];
}

/** A merge costs as much as the whole index, so it waits for a share of the documents to have changed. */
const MERGE_SHARE = 0.25;
const MIN_MERGE_DOCUMENTS = 200;

/**
 * MiniSearch over terms that are already analysed. Results depend only on the documents held: never on the order of
 * the changes, or on whether a snapshot was used.
 */
export class TextIndex<Field extends string> {
  readonly #fields: readonly Field[];
  #scorer: Scorer;

  /** `saved` is a snapshot made with the same fields. It is read as needed, so it must stay readable. */
  constructor(fields: readonly Field[], saved?: ByteSource) {
    if (fields.length > MAX_FIELDS) throw new RangeError(`A text index has at most ${MAX_FIELDS} fields.`);
    this.#fields = fields;
    this.#scorer = new Scorer(fields, saved ? new Documents(new Segment(saved)) : Documents.empty(fields.length));
  }

  get size(): number {
    return this.#documents.size;
  }

  set(key: string, terms: Record<Field, readonly string[]>): void {
    this.delete(key);
    const byField = this.#fields.map((field) => terms[field]);
    this.#documents.add(key, byField);
  }

  delete(key: string): void {
    this.#documents.remove(key);
    this.#mergeAfter(this.#documents.removedCount);
  }

  /** How many documents hold the term. It loads no postings. */
  frequency(term: string): number {
    return this.#documents.frequency(term);
  }

  /** BM25, best first, and in any order among equals. The cost follows the term's frequency. */
  lookup(term: string, options: { boost?: Partial<Record<Field, number>>; fields?: Field[] } = {}): Hit<Field>[] {
    return this.#scorer
      .score(term, options as SearchOptions)
      .map(({ id, score, match }): Hit<Field> => ({ key: id, score, fields: match[TERM] as Field[] }));
  }

  /** Indexed terms, sorted. */
  withPrefix(prefix: string): string[] {
    // Unmerged terms are not sorted, so each of them has to be looked at.
    this.#mergeAfter(this.#documents.addedCount);
    return this.#documents.withPrefix(prefix);
  }

  /** Indexed terms within this Levenshtein distance, sorted. */
  near(term: string, edits: number): string[] {
    return this.#documents.near(term, edits);
  }

  snapshot(): Uint8Array {
    if (this.#documents.addedCount + this.#documents.removedCount > 0) this.#merge();
    const { source } = this.#documents.segment;
    return source.read(0, source.length);
  }

  get #documents(): Documents {
    return this.#scorer.documents;
  }

  #mergeAfter(changes: number): void {
    if (changes > Math.max(MIN_MERGE_DOCUMENTS, this.size * MERGE_SHARE)) this.#merge();
  }

  #merge(): void {
    this.#scorer = new Scorer(this.#fields, this.#documents.merged());
  }
}
