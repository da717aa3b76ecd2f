const NONE: readonly never[] = [];

/** Lists under string keys. Arrays, not sets: most keys hold one value, and there is a key for each record. */
export class MultiMap<Value> {
  readonly #lists = new Map<string, Value[]>();

  get(key: string): readonly Value[] {
    return this.#lists.get(key) ?? NONE;
  }

  keys(): Iterable<string> {
    return this.#lists.keys();
  }

  add(key: string, value: Value): void {
    const list = this.#lists.get(key);
    if (list) list.push(value);
    else this.#lists.set(key, [value]);
  }

  remove(key: string, matches: (value: Value) => boolean): void {
    const kept = this.get(key).filter((value) => !matches(value));
    if (kept.length > 0) this.#lists.set(key, kept);
    else this.#lists.delete(key);
  }
}
