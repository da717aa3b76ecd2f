import { compareText } from '../../model/ids.ts';
import { countOf, documentOf, fieldOf, posting } from './posting.ts';
import { Recent } from './recent.ts';
import { Segment } from './segment.ts';
import { findNear } from './spelling.ts';

/**
 * The indexed documents: a segment, less those removed from it, plus those added since.
 * A number is never given to a second document, so what is known about one stays true until `merged` starts afresh.
 */
export class Documents {
  readonly segment: Segment;
  /** For each field, the sum of its lengths. Whole numbers, so that no rounding depends on the order of changes. */
  readonly fieldTotals: number[];
  readonly #recent: Recent;
  readonly #removed = new Set<number>();
  /** For the segment's terms, how many of their documents have been removed. */
  readonly #losses = new Map<number, number>();

  constructor(segment: Segment) {
    this.segment = segment;
    this.fieldTotals = [...segment.whole('fieldTotals')];
    this.#recent = new Recent(segment.documentCount);
  }

  static empty(fieldCount: number): Documents {
    const none = new Uint32Array(0);
    const fieldTotals = new Array(fieldCount).fill(0);
    const postingStarts = new Uint32Array(1);
    return new Documents(
      Segment.of({ keys: [], fieldLengths: none, fieldTotals, terms: [], postings: none, postingStarts }),
    );
  }

  get size(): number {
    return this.#recent.nextNumber - this.#removed.size;
  }

  get addedCount(): number {
    return this.#recent.byKey.size;
  }

  get removedCount(): number {
    return this.#removed.size;
  }

  add(key: string, fields: readonly (readonly string[])[]): void {
    this.#shiftTotals(this.#recent.add(key, fields).fieldLengths, 1);
  }

  remove(key: string): void {
    const recent = this.#recent.byKey.get(key);
    const number = recent?.number ?? this.segment.keys.find(key);
    if (number === undefined || this.#removed.has(number)) return;
    if (recent) {
      this.#recent.remove(recent);
    } else {
      for (const term of this.segment.termsOf(number)) this.#losses.set(term, (this.#losses.get(term) ?? 0) + 1);
    }
    this.#removed.add(number);
    this.#shiftTotals(this.fieldLengthsOf(number), -1);
  }

  keyOf(number: number): string {
    return this.#recent.find(number)?.key ?? this.segment.keys.at(number);
  }

  fieldLengthsOf(number: number): readonly number[] {
    const recent = this.#recent.find(number);
    if (recent) return recent.fieldLengths;
    const lengths = this.segment.whole('fieldLengths');
    const first = number * this.fieldTotals.length;
    return this.fieldTotals.map((_, field) => lengths[first + field] ?? 0);
  }

  frequency(term: string): number {
    const number = this.segment.terms.find(term);
    if (number === undefined) return this.#recent.frequency(term);
    const saved = this.segment.whole('frequencies')[number] ?? 0;
    return saved - (this.#losses.get(number) ?? 0) + this.#recent.frequency(term);
  }

  forEachPosting(term: string, visit: (packed: number) => void): void {
    this.#forEachPosting(term, this.segment.terms.find(term), (packed) => {
      if (!this.#removed.has(documentOf(packed))) visit(packed);
    });
  }

  withPrefix(prefix: string): string[] {
    const recent = this.#recent.terms.filter((term) => term.startsWith(prefix));
    return this.#inUse([...this.segment.terms.withPrefix(prefix), ...recent]);
  }

  near(term: string, edits: number): string[] {
    const { terms } = this.segment;
    return this.#inUse([
      ...findNear(term, edits, this.segment.whole('signatures'), (index) => terms.at(index)),
      ...findNear(term, edits, this.#recent.signatures, (index) => this.#recent.terms[index] ?? ''),
    ]);
  }

  /** The same documents, all in one new segment. */
  merged(): Documents {
    const total = this.#recent.nextNumber;
    const kept = Array.from({ length: total }, (_, number) => ({ number, key: this.keyOf(number) }))
      .filter(({ number }) => !this.#removed.has(number))
      .sort((a, b) => compareText(a.key, b.key));
    const newNumbers = new Int32Array(total).fill(-1);
    const fieldLengths = new Uint32Array(kept.length * this.fieldTotals.length);
    for (const [place, { number }] of kept.entries()) {
      newNumbers[number] = place;
      fieldLengths.set(this.fieldLengthsOf(number), place * this.fieldTotals.length);
    }
    const keys = kept.map(({ key }) => key);
    const { fieldTotals } = this;
    return new Documents(Segment.of({ keys, fieldLengths, fieldTotals, ...this.#mergedPostings(newNumbers) }));
  }

  #mergedPostings(newNumbers: Int32Array): { terms: string[]; postings: Uint32Array; postingStarts: Uint32Array } {
    const postings = new Uint32Array(this.segment.whole('postings').length + this.#recent.postingCount);
    const terms: string[] = [];
    const starts = [0];
    let end = 0;
    const copy = (packed: number): void => {
      const document = newNumbers[documentOf(packed)] ?? -1;
      if (document >= 0) postings[end++] = posting(document, fieldOf(packed), countOf(packed));
    };
    const saved = this.segment.terms.withPrefix('');
    const unsaved = this.#recent.terms.filter((term) => this.segment.terms.find(term) === undefined);
    let nextSaved = 0;
    for (const term of saved.concat(unsaved).sort()) {
      this.#forEachPosting(term, term === saved[nextSaved] ? nextSaved++ : undefined, copy);
      if (end === starts.at(-1)) continue;
      terms.push(term);
      starts.push(end);
    }
    return { terms, postings: postings.subarray(0, end), postingStarts: new Uint32Array(starts) };
  }

  #forEachPosting(term: string, numberInSegment: number | undefined, visit: (packed: number) => void): void {
    if (numberInSegment !== undefined) this.segment.forEachPosting(numberInSegment, visit);
    this.#recent.forEachPosting(term, visit);
  }

  #inUse(terms: string[]): string[] {
    return [...new Set(terms)].filter((term) => this.frequency(term) > 0).sort();
  }

  #shiftTotals(lengths: readonly number[], sign: number): void {
    for (const [field, length] of lengths.entries()) {
      this.fieldTotals[field] = (this.fieldTotals[field] ?? 0) + sign * length;
    }
  }
}
