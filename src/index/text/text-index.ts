import MiniSearch, { type SearchOptions } from 'minisearch';
import { compareText } from '../../model/ids.ts';

export interface ByteSource {
  readonly length: number;
  read(offset: number, length: number): Uint8Array;
}

export interface Hit<Field extends string> {
  readonly key: string;
  readonly score: number;
  readonly fields: Field[];
}

type Terms<Field extends string> = Record<Field, readonly string[]>;

/** MiniSearch over terms that are already analysed. */
export class TextIndex<Field extends string> {
  readonly #documents = new Map<string, Terms<Field>>();
  readonly #frequencies = new Map<string, number>();
  readonly #engine: MiniSearch<[string, Terms<Field>]>;

  constructor(fields: readonly Field[], saved?: ByteSource) {
    this.#engine = new MiniSearch({
      fields: [...fields],
      idField: '\0',
      extractField: ([key, terms], field) => (field === '\0' ? key : terms[field as Field].join('\0')),
      tokenize: (text) => (text ? text.split('\0') : []),
      processTerm: (term) => term,
    });
    if (!saved) return;
    for (const [key, terms] of JSON.parse(new TextDecoder().decode(saved.read(0, saved.length)))) this.set(key, terms);
  }

  get size(): number {
    return this.#documents.size;
  }

  set(key: string, terms: Terms<Field>): void {
    this.delete(key);
    this.#documents.set(key, terms);
    this.#engine.add([key, terms]);
    this.#count(terms, 1);
  }

  delete(key: string): void {
    const terms = this.#documents.get(key);
    if (!terms) return;
    this.#documents.delete(key);
    this.#engine.remove([key, terms]);
    this.#count(terms, -1);
  }

  frequency(term: string): number {
    return this.#frequencies.get(term) ?? 0;
  }

  lookup(term: string, options: { boost?: Partial<Record<Field, number>>; fields?: Field[] } = {}): Hit<Field>[] {
    return this.#engine
      .search(term, options as SearchOptions)
      .map(({ id, score, match }) => ({ key: id, score, fields: match[term] as Field[] }));
  }

  withPrefix(prefix: string): string[] {
    return [...this.#frequencies.keys()].filter((term) => term.startsWith(prefix)).sort(compareText);
  }

  near(term: string, edits: number): string[] {
    return [...new Set(this.#engine.search(term, { fuzzy: edits }).flatMap((hit) => hit.terms))].sort(compareText);
  }

  snapshot(): Uint8Array {
    return new TextEncoder().encode(JSON.stringify([...this.#documents]));
  }

  #count(terms: Terms<Field>, step: number): void {
    for (const term of new Set(Object.values<readonly string[]>(terms).flat())) {
      const count = this.frequency(term) + step;
      if (count > 0) this.#frequencies.set(term, count);
      else this.#frequencies.delete(term);
    }
  }
}
