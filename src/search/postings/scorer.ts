import MiniSearch, { type SearchOptions, type SearchResult } from 'minisearch';
import type { Documents } from './documents.ts';
import { countOf, documentOf, fieldOf } from './posting.ts';

/** Every term is shown to MiniSearch under this name, so that all its results have one shape, which is faster. */
export const TERM = 'term';

/**
 * MiniSearch, holding only the term being asked for. Its own index takes ten times the memory of packed postings,
 * has to be loaded whole, and after `discard` gives scores that depend on what was there before.
 */
export class Scorer extends MiniSearch {
  readonly documents: Documents;

  constructor(fields: readonly string[], documents: Documents) {
    super({ fields: [...fields], autoVacuum: false, tokenize: (term) => [term], processTerm: (term) => term });
    this.documents = documents;
  }

  score(term: string, options: SearchOptions): SearchResult[] {
    const { size, fieldTotals } = this.documents;
    this._documentCount = size;
    this._avgFieldLength = fieldTotals.map((total) => total / size);
    const counts = this.#countsOf(term);
    // MiniSearch has a cost for each field that it is asked about, and most terms are in one.
    const fields = (options.fields ?? this._options.fields).filter((name) => counts.has(this._fieldIds[name] ?? -1));
    this._index.set(TERM, counts);
    return fields.length > 0 ? this.search(TERM, { boost: options.boost ?? {}, fields }) : [];
  }

  /** By field, then by document. */
  #countsOf(term: string): Map<number, Map<number, number>> {
    const counts = new Map<number, Map<number, number>>();
    this.documents.forEachPosting(term, (packed) => {
      const document = documentOf(packed);
      const field = fieldOf(packed);
      if (!counts.has(field)) counts.set(field, new Map());
      counts.get(field)?.set(document, countOf(packed));
      if (this._documentIds.has(document)) return;
      this._fieldLength.set(document, this.documents.fieldLengthsOf(document) as number[]);
      this._documentIds.set(document, this.documents.keyOf(document));
    });
    return counts;
  }
}
