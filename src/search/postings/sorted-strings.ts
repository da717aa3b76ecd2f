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
  /** A hash table of places, counted from 1 so that 0 is a free slot. */
  readonly #slots: Uint32Array;

  constructor(text: Uint8Array, starts: Uint32Array, slots: Uint32Array) {
    this.#text = Buffer.from(text.buffer, text.byteOffset, text.length).toString('utf16le');
    this.#starts = starts;
    this.#slots = slots;
  }

  /** The constructor's arguments for these strings. UTF-16 keeps even half of a surrogate pair as it is. */
  static pack(sorted: readonly string[]): [text: Uint8Array, starts: Uint32Array, slots: Uint32Array] {
    const slots = new Uint32Array(2 * sorted.length + 1);
    sorted.forEach((text, index) => {
      let slot = hashOf(text) % slots.length;
      while (slots[slot] !== 0) slot = (slot + 1) % slots.length;
      slots[slot] = index + 1;
    });
    return [Buffer.from(sorted.join(''), 'utf16le'), startsOf(sorted.map((text) => text.length)), slots];
  }

  get count(): number {
    return this.#starts.length - 1;
  }

  at(index: number): string {
    return this.#text.slice(this.#starts[index], this.#starts[index + 1]);
  }

  find(text: string): number | undefined {
    const slots = this.#slots;
    for (let slot = hashOf(text) % slots.length; slots[slot] !== 0; slot = (slot + 1) % slots.length) {
      const index = (slots[slot] ?? 0) - 1;
      if (this.at(index) === text) return index;
    }
    return undefined;
  }

  *withPrefix(prefix: string): Generator<string> {
    const first = bisect(this.count, (index) => this.at(index), prefix);
    for (let index = first; index < this.count && this.at(index).startsWith(prefix); index++) yield this.at(index);
  }
}

/** FNV-1a, cut to the 30 bits that stay a small integer. */
function hashOf(text: string): number {
  let hash = 0x811c9dc5;
  for (let index = 0; index < text.length; index++) hash = Math.imul(hash ^ text.charCodeAt(index), 0x01000193);
  return hash >>> 2;
}

/** Where each of several runs starts when they are laid end to end, and then where the last one ends. */
export function startsOf(lengths: ArrayLike<number>): Uint32Array {
  const starts = new Uint32Array(lengths.length + 1);
  for (let index = 0; index < lengths.length; index++) starts[index + 1] = (starts[index] ?? 0) + (lengths[index] ?? 0);
  return starts;
}
