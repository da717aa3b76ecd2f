import { compareText } from '../model/ids.ts';

/** An index's own numbers for its documents. */
export interface Numbering {
  keyOf(number: number): string;
  findNumber(key: string): number | undefined;
}

export type ScoredKey = [key: string, score: number];

/** The best are sorted first, and the rest only if a caller goes on. */
const SORTED_FIRST = 32;

/**
 * A score above 0 for some of an index's documents. It reads like a map from their keys, but is two arrays in the order
 * of their numbers. A common word has thousands of matches, and these take a third of a map's memory and merge faster.
 */
export class Scores {
  static readonly NONE: Scores = new Scores({ keyOf: () => '', findNumber: () => undefined }, [], []);

  readonly #numbering: Numbering;
  readonly #numbers: readonly number[];
  readonly #values: readonly number[];

  /** `numbers` must ascend. */
  constructor(numbering: Numbering, numbers: readonly number[], values: readonly number[]) {
    this.#numbering = numbering;
    this.#numbers = numbers;
    this.#values = values;
  }

  /** Keys that the index does not have are left out. */
  static of(numbering: Numbering, entries: readonly ScoredKey[]): Scores {
    const known = entries
      .map(([key, value]) => ({ number: numbering.findNumber(key) ?? -1, value }))
      .filter(({ number }) => number >= 0)
      .sort((a, b) => a.number - b.number);
    return new Scores(
      numbering,
      known.map(({ number }) => number),
      known.map(({ value }) => value),
    );
  }

  get size(): number {
    return this.#numbers.length;
  }

  /** 0 for a document that has no score. */
  get(key: string): number {
    const numbers = this.#numbers;
    const wanted = numbers.length > 0 ? this.#numbering.findNumber(key) : undefined;
    if (wanted === undefined) return 0;
    let low = 0;
    for (let high = numbers.length - 1; low < high; ) {
      const middle = (low + high) >>> 1;
      if ((numbers[middle] as number) < wanted) low = middle + 1;
      else high = middle;
    }
    return numbers[low] === wanted ? (this.#values[low] as number) : 0;
  }

  has(key: string): boolean {
    return this.get(key) > 0;
  }

  keys(): string[] {
    return this.#numbers.map((number) => this.#numbering.keyOf(number));
  }

  entries(): ScoredKey[] {
    return this.#between(0, Number.POSITIVE_INFINITY);
  }

  *bestFirst(): Generator<ScoredKey> {
    const bar = new Float64Array(this.#values).sort().at(-SORTED_FIRST) ?? 0;
    yield* inOrder(this.#between(bar, Number.POSITIVE_INFINITY));
    yield* inOrder(this.#between(0, bar));
  }

  /** For each document that either has. `combine` gets 0 for a missing score, and gives 0 to leave the document out. */
  merge(other: Scores, combine: (own: number, others: number) => number): Scores {
    const numbers: number[] = [];
    const values: number[] = [];
    const [own, others] = [this.#numbers, other.#numbers];
    for (let a = 0, b = 0; a < own.length || b < others.length; ) {
      const isOwn = a < own.length && (b === others.length || (own[a] as number) <= (others[b] as number));
      const number = (isOwn ? own[a] : others[b]) as number;
      const isOthers = b < others.length && others[b] === number;
      const value = combine(isOwn ? (this.#values[a++] as number) : 0, isOthers ? (other.#values[b++] as number) : 0);
      if (value === 0) continue;
      numbers.push(number);
      values.push(value);
    }
    return new Scores(own.length > 0 ? this.#numbering : other.#numbering, numbers, values);
  }

  #between(least: number, limit: number): ScoredKey[] {
    const entries: ScoredKey[] = [];
    this.#values.forEach((value, at) => {
      if (value >= least && value < limit) entries.push([this.#numbering.keyOf(this.#numbers[at] as number), value]);
    });
    return entries;
  }
}

/** Best first. Among equals the key decides, so that no answer depends on the order in which files were read. */
export function inOrder(scores: Iterable<ScoredKey>): ScoredKey[] {
  return [...scores].sort((a, b) => b[1] - a[1] || compareText(a[0], b[0]));
}
