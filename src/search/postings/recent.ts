import { countOf, fieldOf, MAX_COUNT, posting } from './posting.ts';
import { signatureOf } from './spelling.ts';

/** An entry of the log is three words: a posting, its term's number, and where that term's previous entry is. */
const ENTRY_WORDS = 3;
const TERM = 1;
const PREVIOUS = 2;
const NONE = -1;

export interface RecentDocument {
  readonly key: string;
  readonly number: number;
  readonly fieldLengths: readonly number[];
  /** Its entries in the log. */
  readonly start: number;
  readonly end: number;
}

/** The documents added since the segment was made. Their postings are one growing array, which costs no collection. */
export class Recent {
  /** Those not removed since. */
  readonly byKey = new Map<string, RecentDocument>();
  readonly terms: string[] = [];
  readonly signatures: number[] = [];
  readonly #firstNumber: number;
  readonly #documents: RecentDocument[] = [];
  readonly #termNumbers = new Map<string, number>();
  readonly #lastEntries: number[] = [];
  readonly #frequencies: number[] = [];
  #log = new Int32Array(ENTRY_WORDS * 256);
  #end = 0;

  constructor(firstNumber: number) {
    this.#firstNumber = firstNumber;
  }

  get nextNumber(): number {
    return this.#firstNumber + this.#documents.length;
  }

  get postingCount(): number {
    return this.#end / ENTRY_WORDS;
  }

  /** Nothing, for a number that belongs to the segment. */
  find(number: number): RecentDocument | undefined {
    return number < this.#firstNumber ? undefined : this.#documents[number - this.#firstNumber];
  }

  add(key: string, fields: readonly (readonly string[])[]): RecentDocument {
    const number = this.nextNumber;
    const start = this.#end;
    const fieldLengths = fields.map((terms, field) => {
      const before = this.postingCount;
      for (const term of terms) this.#count(this.#numberOf(term), number, field, start);
      return this.postingCount - before;
    });
    const document = { key, number, fieldLengths, start, end: this.#end };
    this.#documents.push(document);
    this.byKey.set(key, document);
    return document;
  }

  /** Its postings stay in the log, and readers skip them. */
  remove({ key, start, end }: RecentDocument): void {
    this.byKey.delete(key);
    for (let entry = start; entry < end; entry += ENTRY_WORDS) {
      if (this.#word(entry + PREVIOUS) < start) this.#shiftFrequency(this.#word(entry + TERM), -1);
    }
  }

  frequency(term: string): number {
    const number = this.#termNumbers.get(term);
    return number === undefined ? 0 : (this.#frequencies[number] ?? 0);
  }

  forEachPosting(term: string, visit: (packed: number) => void): void {
    const number = this.#termNumbers.get(term);
    if (number === undefined) return;
    for (let entry = this.#lastEntries[number] ?? NONE; entry !== NONE; entry = this.#word(entry + PREVIOUS)) {
      visit(this.#word(entry));
    }
  }

  #word(place: number): number {
    return this.#log[place] ?? 0;
  }

  #numberOf(term: string): number {
    const known = this.#termNumbers.get(term);
    if (known !== undefined) return known;
    this.#termNumbers.set(term, this.terms.length);
    this.signatures.push(signatureOf(term));
    this.#lastEntries.push(NONE);
    this.#frequencies.push(0);
    return this.terms.push(term) - 1;
  }

  #count(term: number, document: number, field: number, documentStart: number): void {
    const last = this.#lastEntries[term] ?? NONE;
    if (last < documentStart) {
      this.#shiftFrequency(term, 1);
    } else if (fieldOf(this.#word(last)) === field) {
      this.#log[last] = posting(document, field, Math.min(countOf(this.#word(last)) + 1, MAX_COUNT));
      return;
    }
    if (this.#end === this.#log.length) this.#grow();
    this.#log[this.#end] = posting(document, field, 1);
    this.#log[this.#end + TERM] = term;
    this.#log[this.#end + PREVIOUS] = last;
    this.#lastEntries[term] = this.#end;
    this.#end += ENTRY_WORDS;
  }

  #shiftFrequency(term: number, step: number): void {
    this.#frequencies[term] = (this.#frequencies[term] ?? 0) + step;
  }

  #grow(): void {
    const larger = new Int32Array(this.#log.length * 2);
    larger.set(this.#log);
    this.#log = larger;
  }
}
