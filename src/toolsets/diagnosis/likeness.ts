import type { ReadConcepts } from '../../search/analysis/concepts.ts';
import { comparable } from '../checks.ts';

/** A share of the shorter text's concepts. A false match only makes the agent give one more piece of evidence. */
const REWORDING_SHARE = 0.6;
const LEAST_SHARED = 2;

/** Tells whether two texts say the same. It sees words, not meaning. */
export class Likeness {
  readonly #read: ReadConcepts;

  constructor(read: ReadConcepts) {
    this.#read = read;
  }

  /** `Caching`, `캐시` and `page cache` are each the class `cache`. */
  isSameClass(a: string, b: string): boolean {
    return comparable(a) === comparable(b) || this.#isWithin(a, b) || this.#isWithin(b, a);
  }

  /** In any order. Short texts, such as commands, may differ in a mere letter, and must match as typed. */
  isSame(a: string, b: string): boolean {
    return comparable(a) === comparable(b) || (this.#read(a).size > 3 && this.#isWithin(a, b) && this.#isWithin(b, a));
  }

  /** Every hypothesis mentions the symptom, so the symptom's words are left out of the comparison. */
  isRewording(a: string, b: string, symptom: string): boolean {
    const common = this.#read(symptom);
    const [first = [], second = []] = [a, b].map((text) => [...this.#read(text)].filter((each) => !common.has(each)));
    const shared = first.filter((each) => second.includes(each)).length;
    return (
      this.isSame(a, b) || shared >= Math.max(LEAST_SHARED, Math.min(first.length, second.length) * REWORDING_SHARE)
    );
  }

  /** Whether the text says nothing that `known` does not. */
  addsNothing(text: string, known: string): boolean {
    return comparable(known).includes(comparable(text)) || this.#isWithin(text, known);
  }

  #isWithin(part: string, whole: string): boolean {
    const [some, all] = [this.#read(part), this.#read(whole)];
    return some.size > 0 && [...some].every((each) => all.has(each));
  }
}
