/** The first of `count` sorted places whose text is not before `text`: where it is, or where it belongs. */
export function bisect(count: number, at: (index: number) => string, text: string): number {
  let low = 0;
  let high = count;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (at(middle) < text) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Many sorted strings kept as one, so that loading them makes no object for each. */
export class SortedStrings {
  readonly #text: string;
  readonly #starts: Uint32Array;

  constructor(text: Uint8Array, starts: Uint32Array) {
    this.#text = Buffer.from(text.buffer, text.byteOffset, text.length).toString('utf16le');
    this.#starts = starts;
  }

  /** The constructor's arguments for these strings. UTF-16 keeps even half of a surrogate pair as it is. */
  static pack(sorted: readonly string[]): [text: Uint8Array, starts: Uint32Array] {
    return [Buffer.from(sorted.join(''), 'utf16le'), startsOf(sorted.map((text) => text.length))];
  }

  get count(): number {
    return this.#starts.length - 1;
  }

  at(index: number): string {
    return this.#text.slice(this.#starts[index], this.#starts[index + 1]);
  }

  find(text: string): number | undefined {
    const index = this.#placeOf(text);
    return index < this.count && this.at(index) === text ? index : undefined;
  }

  withPrefix(prefix: string): string[] {
    const found: string[] = [];
    for (let index = this.#placeOf(prefix); index < this.count && this.at(index).startsWith(prefix); index++) {
      found.push(this.at(index));
    }
    return found;
  }

  #placeOf(text: string): number {
    return bisect(this.count, (index) => this.at(index), text);
  }
}

/** Where each of several runs starts when they are laid end to end, and then where the last one ends. */
export function startsOf(lengths: ArrayLike<number>): Uint32Array {
  const starts = new Uint32Array(lengths.length + 1);
  for (let index = 0; index < lengths.length; index++) starts[index + 1] = (starts[index] ?? 0) + (lengths[index] ?? 0);
  return starts;
}
