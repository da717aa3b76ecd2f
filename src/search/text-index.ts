import MiniSearch, { type Options } from 'minisearch';
import { MAX_FIELDS } from './postings/posting.ts';
import { PostingsCache } from './postings/postings-cache.ts';
import { type ByteSource, Segment } from './postings/segment.ts';
import type { Numbering } from './scores.ts';

export interface TextHit<Field extends string> {
  /** In the index's `numbering`. */
  readonly number: number;
  readonly score: number;
  readonly fields: Field[];
}

/** MiniSearch indexes fastest while its term tree is small: batches of this size take a third less time than one index. */
const BATCH_DOCUMENTS = 24;
/** A merge costs as much as the whole index, so it waits for a share of the documents to have changed. */
const MERGE_SHARE = 0.25;
const MIN_MERGE_DOCUMENTS = 200;

/**
 * A full-text index. MiniSearch indexes every document (`add`) and runs every search (`search`). Between the two, its
 * postings are kept in a `PostingsCache`, and a search loads only those of its own terms (`loadJSON`).
 *
 * One long-lived MiniSearch would be simpler, but it must be loaded whole. At 10,000 records that takes 0.7 s of CPU,
 * which every prompt hook would pay, and 30 MB of heap. Its average field lengths also depend on the order of changes.
 * Here, results depend only on the documents held.
 */
export class TextIndex<Field extends string> {
  readonly #options: Options;
  #batch: MiniSearch | undefined;
  #cache: PostingsCache;

  /** `saved` is a snapshot made with the same fields. It is read as needed, so it must stay readable. */
  constructor(fields: readonly Field[], tokenize: (text: string, field: Field) => string[], saved?: ByteSource) {
    if (fields.length > MAX_FIELDS) throw new RangeError(`A text index has at most ${MAX_FIELDS} fields.`);
    this.#options = {
      fields: [...fields],
      extractField: ({ key, texts }, field) => (field === 'id' ? key : texts[field] || undefined),
      tokenize: (text, field) => tokenize(text, field as Field),
      processTerm: (term) => term,
      // A query is one term that has been analysed already.
      searchOptions: { tokenize: (term) => [term] },
    };
    this.#cache = saved ? new PostingsCache(new Segment(saved)) : PostingsCache.empty(fields.length);
  }

  get size(): number {
    return this.#postings.size;
  }

  /** It is another object whenever the documents have been numbered afresh. */
  get numbering(): Numbering {
    return this.#postings;
  }

  /** The number of different terms that the field has in an average document. */
  averageLength(field: Field): number {
    return this.#postings.averageLengths[this.#options.fields.indexOf(field)] || 0;
  }

  /** The number of different terms that the field has in this document. */
  lengthOf(key: string, field: Field): number {
    return this.#postings.lengthsOf(key)[this.#options.fields.indexOf(field)] ?? 0;
  }

  has(key: string): boolean {
    return this.#batch?.has(key) || this.#cache.has(key);
  }

  set(key: string, texts: Partial<Record<Field, string>>): void {
    this.delete(key);
    this.#batch ??= new MiniSearch(this.#options);
    this.#batch.add({ key, texts });
    if (this.#batch.documentCount >= BATCH_DOCUMENTS) this.#flush();
  }

  delete(key: string): void {
    if (this.#batch?.has(key)) this.#flush();
    this.#cache.remove(key);
    this.#mergeAfter(this.#cache.removedCount);
  }

  /** How many documents hold the term. It loads no saved postings. */
  frequency(term: string): number {
    return this.#postings.frequency(term);
  }

  /** The documents that hold the term, unranked. */
  keysWith(term: string): string[] {
    return this.#postings.keysWith(term);
  }

  /** For each term, its BM25 hits, best first. The cost follows the terms' frequencies. */
  search(terms: readonly string[], boost: Partial<Record<Field, number>> = {}): TextHit<Field>[][] {
    const json = JSON.stringify(this.#postings.extract(terms, this.#options.fields));
    const index = MiniSearch.loadJSON(json, this.#options);
    return terms.map((term) =>
      index
        .search(term, { boost: boost as Record<string, number> })
        .map(({ id, score, match }) => ({ number: id, score, fields: match[term] as Field[] })),
    );
  }

  hasPrefix(prefix: string): boolean {
    this.#mergeAfter(this.#postings.addedCount);
    return this.#cache.hasPrefix(prefix);
  }

  /** Indexed terms, sorted. */
  withPrefix(prefix: string): string[] {
    // Unmerged terms are not sorted, so each of them has to be looked at.
    this.#mergeAfter(this.#postings.addedCount);
    return this.#cache.withPrefix(prefix);
  }

  /** Indexed terms within this Levenshtein distance, sorted. */
  near(term: string, edits: number): string[] {
    return this.#postings.near(term, edits);
  }

  snapshot(): Uint8Array {
    if (this.#postings.addedCount + this.#cache.removedCount > 0) this.#cache = this.#cache.merged();
    const { source } = this.#cache.segment;
    return source.read(0, source.length);
  }

  /** The cache, with every document that has been set. */
  get #postings(): PostingsCache {
    this.#flush();
    return this.#cache;
  }

  #flush(): void {
    if (this.#batch) this.#cache.add(this.#batch.toJSON());
    this.#batch = undefined;
  }

  #mergeAfter(changes: number): void {
    if (changes > Math.max(MIN_MERGE_DOCUMENTS, this.#cache.size * MERGE_SHARE)) this.#cache = this.#cache.merged();
  }
}
