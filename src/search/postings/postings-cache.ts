import type { AsPlainObject } from 'minisearch';
import { compareText } from '../../model/ids.ts';
import type { Numbering } from '../scores.ts';
import { countOf, documentOf, fieldOf, MAX_COUNT, posting } from './posting.ts';
import { Segment } from './segment.ts';
import { findNear, signatureOf } from './spelling.ts';

/** The version of MiniSearch's serialised form that `extract` writes. MiniSearch keeps reading its earlier versions. */
const SERIALIZATION_VERSION = 2;

/**
 * MiniSearch's postings in a packed form that can be read term by term: a saved segment, less the documents removed
 * from it, plus those added since. A document's number is never reused until `merged` starts afresh.
 */
export class PostingsCache implements Numbering {
  readonly segment: Segment;
  /** For each field, the sum of its lengths. Whole numbers, so that no rounding depends on the order of changes. */
  readonly #fieldTotals: number[];
  /** The documents added since the segment was made. Their numbers follow the segment's. */
  readonly #added: { readonly key: string; readonly fieldLengths: readonly number[] }[] = [];
  readonly #addedNumbers = new Map<string, number>();
  readonly #addedPostings = new Map<string, number[]>();
  readonly #addedTerms: string[] = [];
  readonly #addedSignatures: number[] = [];
  readonly #removed = new Set<number>();
  /** For the segment's terms, how many of their documents have been removed. */
  readonly #losses = new Map<number, number>();
  #last: { readonly key?: string; readonly saved?: number | undefined } = {};

  constructor(segment: Segment) {
    this.segment = segment;
    this.#fieldTotals = [...segment.whole('fieldTotals')];
  }

  static empty(fieldCount: number): PostingsCache {
    const none = new Uint32Array(0);
    const fieldTotals = new Array(fieldCount).fill(0);
    const postingStarts = new Uint32Array(1);
    return new PostingsCache(
      Segment.of({ keys: [], fieldLengths: none, fieldTotals, terms: [], postings: none, postingStarts }),
    );
  }

  get size(): number {
    return this.#nextNumber - this.#removed.size;
  }

  get addedCount(): number {
    return this.#addedNumbers.size;
  }

  get removedCount(): number {
    return this.#removed.size;
  }

  /** By field. */
  get averageLengths(): number[] {
    return this.#fieldTotals.map((total) => total / this.size);
  }

  has(key: string): boolean {
    return this.findNumber(key) !== undefined;
  }

  keyOf(number: number): string {
    const at = number - this.segment.documentCount;
    return at < 0 ? this.segment.keys.at(number) : (this.#added[at]?.key ?? '');
  }

  findNumber(key: string): number | undefined {
    // Ranking asks for one document in the matches of each word in turn.
    if (key !== this.#last.key) this.#last = { key, saved: this.segment.keys.find(key) };
    const number = this.#addedNumbers.get(key) ?? this.#last.saved;
    return number === undefined || this.#removed.has(number) ? undefined : number;
  }

  /** By field. */
  lengthsOf(key: string): readonly number[] {
    const number = this.findNumber(key);
    return number === undefined ? [] : this.#fieldLengthsOf(number);
  }

  /** Takes in a serialised MiniSearch index, none of whose documents is here or was removed from it. */
  add({ documentCount, documentIds, fieldLength, index }: AsPlainObject): void {
    const first = this.#nextNumber;
    for (let id = 0; id < documentCount; id++) {
      const key: string = documentIds[id];
      const fieldLengths = this.#fieldTotals.map((_, field) => fieldLength[id]?.[field] ?? 0);
      this.#added.push({ key, fieldLengths });
      this.#addedNumbers.set(key, first + id);
      this.#shiftTotals(fieldLengths, 1);
    }
    for (const [term, byField] of index) {
      const postings = this.#addedPostings.get(term) ?? this.#addTerm(term);
      // A batch is small, and trying each number is several times quicker than `for…in`, which makes strings of them.
      for (let field = 0; field < this.#fieldTotals.length; field++) {
        const counts = byField[field];
        for (let id = 0; counts && id < documentCount; id++) {
          const count = counts[id];
          if (count) postings.push(posting(first + id, field, Math.min(count, MAX_COUNT)));
        }
      }
    }
  }

  remove(key: string): void {
    const number = this.findNumber(key);
    if (number === undefined) return;
    if (!this.#addedNumbers.delete(key))
      for (const term of this.segment.termsOf(number)) this.#losses.set(term, (this.#losses.get(term) ?? 0) + 1);
    this.#removed.add(number);
    this.#shiftTotals(this.#fieldLengthsOf(number), -1);
  }

  /** A serialised MiniSearch index that holds only these terms, with the statistics of all documents. Its ids are numbers. */
  extract(terms: readonly string[], fields: readonly string[]): AsPlainObject {
    const ids = new Map<number, number>();
    const documentIds: AsPlainObject['documentIds'] = {};
    const fieldLength: AsPlainObject['fieldLength'] = {};
    const idOf = (document: number): number => {
      const known = ids.get(document);
      if (known !== undefined) return known;
      const id = ids.size;
      ids.set(document, id);
      documentIds[id] = document;
      fieldLength[id] = this.#fieldLengthsOf(document) as number[];
      return id;
    };
    const index = terms.map((term): AsPlainObject['index'][number] => {
      const byField: Record<number, Record<number, number>> = {};
      this.#forEachLivePosting(term, (packed) => {
        const field = fieldOf(packed);
        byField[field] ??= {};
        byField[field][idOf(documentOf(packed))] = countOf(packed);
      });
      return [term, byField];
    });
    return {
      serializationVersion: SERIALIZATION_VERSION,
      documentCount: this.size,
      nextId: ids.size,
      fieldIds: Object.fromEntries(fields.map((name, id) => [name, id])),
      averageFieldLength: this.averageLengths,
      storedFields: {},
      documentIds,
      fieldLength,
      index,
    };
  }

  frequency(term: string): number {
    const number = this.segment.terms.find(term);
    const saved =
      number === undefined ? 0 : (this.segment.whole('frequencies')[number] ?? 0) - (this.#losses.get(number) ?? 0);
    const added = this.#addedPostings.get(term);
    return added ? saved + new Set(added.map(documentOf).filter((each) => !this.#removed.has(each))).size : saved;
  }

  keysWith(term: string): string[] {
    const documents = new Set<number>();
    this.#forEachLivePosting(term, (packed) => documents.add(documentOf(packed)));
    return [...documents].map((document) => this.keyOf(document));
  }

  hasPrefix(prefix: string): boolean {
    for (const term of this.segment.terms.withPrefix(prefix)) if (this.frequency(term) > 0) return true;
    return this.#addedTerms.some((term) => term.startsWith(prefix) && this.frequency(term) > 0);
  }

  withPrefix(prefix: string): string[] {
    const added = this.#addedTerms.filter((term) => term.startsWith(prefix));
    return this.#inUse([...this.segment.terms.withPrefix(prefix), ...added]);
  }

  near(term: string, edits: number): string[] {
    const { terms } = this.segment;
    return this.#inUse([
      ...findNear(term, edits, this.segment.whole('signatures'), (index) => terms.at(index)),
      ...findNear(term, edits, this.#addedSignatures, (index) => this.#addedTerms[index] ?? ''),
    ]);
  }

  /** The same documents, all in one new segment. */
  merged(): PostingsCache {
    const total = this.#nextNumber;
    const fieldTotals = this.#fieldTotals;
    const kept = Array.from({ length: total }, (_, number) => ({ number, key: this.keyOf(number) }))
      .filter(({ number }) => !this.#removed.has(number))
      .sort((a, b) => compareText(a.key, b.key));
    const newNumbers = new Int32Array(total).fill(-1);
    const fieldLengths = new Uint32Array(kept.length * fieldTotals.length);
    for (const [place, { number }] of kept.entries()) {
      newNumbers[number] = place;
      fieldLengths.set(this.#fieldLengthsOf(number), place * fieldTotals.length);
    }
    const keys = kept.map(({ key }) => key);
    return new PostingsCache(Segment.of({ keys, fieldLengths, fieldTotals, ...this.#mergedPostings(newNumbers) }));
  }

  get #nextNumber(): number {
    return this.segment.documentCount + this.#added.length;
  }

  #addTerm(term: string): number[] {
    const postings: number[] = [];
    this.#addedPostings.set(term, postings);
    this.#addedTerms.push(term);
    this.#addedSignatures.push(signatureOf(term));
    return postings;
  }

  #fieldLengthsOf(number: number): readonly number[] {
    const at = number - this.segment.documentCount;
    if (at >= 0) return this.#added[at]?.fieldLengths ?? [];
    const lengths = this.segment.whole('fieldLengths');
    const first = number * this.#fieldTotals.length;
    return this.#fieldTotals.map((_, field) => lengths[first + field] ?? 0);
  }

  #mergedPostings(newNumbers: Int32Array): { terms: string[]; postings: Uint32Array; postingStarts: Uint32Array } {
    let count = this.segment.whole('postings').length;
    for (const added of this.#addedPostings.values()) count += added.length;
    const postings = new Uint32Array(count);
    const terms: string[] = [];
    const starts = [0];
    let end = 0;
    const copy = (packed: number): void => {
      const document = newNumbers[documentOf(packed)] ?? -1;
      if (document >= 0) postings[end++] = posting(document, fieldOf(packed), countOf(packed));
    };
    const saved = [...this.segment.terms.withPrefix('')];
    const unsaved = this.#addedTerms.filter((term) => this.segment.terms.find(term) === undefined);
    let nextSaved = 0;
    for (const term of saved.concat(unsaved).sort()) {
      this.#forEachPosting(term, term === saved[nextSaved] ? nextSaved++ : undefined, copy);
      if (end === starts.at(-1)) continue;
      terms.push(term);
      starts.push(end);
    }
    return { terms, postings: postings.subarray(0, end), postingStarts: new Uint32Array(starts) };
  }

  #forEachLivePosting(term: string, visit: (packed: number) => void): void {
    this.#forEachPosting(term, this.segment.terms.find(term), (packed) => {
      if (!this.#removed.has(documentOf(packed))) visit(packed);
    });
  }

  #forEachPosting(term: string, numberInSegment: number | undefined, visit: (packed: number) => void): void {
    if (numberInSegment !== undefined) this.segment.forEachPosting(numberInSegment, visit);
    for (const packed of this.#addedPostings.get(term) ?? []) visit(packed);
  }

  #inUse(terms: string[]): string[] {
    return [...new Set(terms)].filter((term) => this.frequency(term) > 0).sort();
  }

  #shiftTotals(lengths: readonly number[], sign: number): void {
    for (const [field, length] of lengths.entries())
      this.#fieldTotals[field] = (this.#fieldTotals[field] ?? 0) + sign * length;
  }
}
