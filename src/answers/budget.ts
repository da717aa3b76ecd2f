import { estimateTokens } from '../model/tokens.ts';

/** Some clients cut a longer tool result, whatever its token count. */
const MAX_ANSWER_BYTES = 23_000;
/** No text has more characters to a token than this, so longer text is rejected without being counted. */
const MOST_CHARACTERS_PER_TOKEN = 16;

/** What is left of an answer's allowance. Each text taken is counted as a line. */
export class Budget {
  #tokens: number;
  #bytes: number;
  readonly #sizeOf: (text: string) => number;
  readonly #whole: Budget | undefined;

  /** `sizeOf` is for a reader that counts bytes after escaping the text. */
  constructor(
    tokens: number,
    bytes = MAX_ANSWER_BYTES,
    sizeOf = (text: string) => Buffer.byteLength(text),
    whole?: Budget,
  ) {
    this.#tokens = tokens;
    this.#bytes = bytes;
    this.#sizeOf = sizeOf;
    this.#whole = whole;
  }

  static unlimited(): Budget {
    return new Budget(Number.POSITIVE_INFINITY, Number.POSITIVE_INFINITY);
  }

  get tokens(): number {
    return this.#tokens;
  }

  /** Other parts of the whole may have spent some since this part was made. */
  get bytes(): number {
    return Math.min(this.#bytes, this.#whole?.bytes ?? this.#bytes);
  }

  fits(text: string): boolean {
    if (text.length > this.#tokens * MOST_CHARACTERS_PER_TOKEN || this.#sizeOf(text) >= this.bytes) return false;
    return estimateTokens(text) < this.#tokens;
  }

  /** Counts the text if it fits, and says whether it did. */
  take(text: string): boolean {
    const fits = this.fits(text);
    if (fits) this.spend(text);
    return fits;
  }

  /** Counts text that is said whether it fits or not. */
  spend(text: string): void {
    this.#tokens -= estimateTokens(text) + 1;
    this.#bytes -= this.#sizeOf(`${text}\n`);
    this.#whole?.spend(text);
  }

  /** The leading items whose lines fit. */
  takeEach<Item>(items: Iterable<Item>, lineOf: (item: Item) => string): Item[] {
    const taken: Item[] = [];
    for (const item of items) {
      if (!this.take(lineOf(item))) break;
      taken.push(item);
    }
    return taken;
  }

  /** As much of the text's start as fits, ending at a line or a word where one is near. */
  takeStart(text: string): string {
    if (this.take(text)) return text;
    let [fitting, tooLong] = [0, Math.min(text.length, Math.ceil(this.#bytes))];
    while (tooLong - fitting > 1) {
      const middle = Math.floor((fitting + tooLong) / 2);
      if (this.fits(text.slice(0, middle))) fitting = middle;
      else tooLong = middle;
    }
    const start = text.slice(0, fitting);
    const boundary = [start.lastIndexOf('\n'), start.lastIndexOf(' ')].find((at) => at > fitting * 0.8);
    const taken = start.slice(0, boundary).replace(/[\uD800-\uDBFF]$/, '');
    this.spend(taken);
    return taken;
  }

  /** For trying what would fit. What it spends is not spent here. */
  copy(): Budget {
    return new Budget(this.#tokens, this.bytes, this.#sizeOf);
  }

  /** A share of what is left, for one part of the answer. What it spends is spent here too. */
  part(share: number, mostTokens: number = Number.POSITIVE_INFINITY): Budget {
    return new Budget(Math.min(this.#tokens * share, mostTokens), this.bytes * share, this.#sizeOf, this);
  }
}
