import { bare } from '../../model/ids.ts';
import { MAX_INDEXED_CHARACTERS } from '../../model/limits.ts';
import type { Topic, WorkRecord } from '../../model/records.ts';
import { termsOf } from '../analysis/terms.ts';
import { type ByteSource, TextIndex } from '../text/text-index.ts';

const FIELDS = ['title', 'when', 'keywords', 'topics', 'body'] as const;
export type Field = (typeof FIELDS)[number];

const BOOST: Record<Field, number> = { title: 3, when: 2, keywords: 2, topics: 1.5, body: 1 };
/** The boosted BM25 weight at which a record holds a term half as firmly as can be. */
const HALF_STRENGTH = 2;
/** What never reaches the agent should not bring a record to it. */
const COMMENT = /<!--(?:(?!<!--)[\s\S])*?-->/g;
/** Two numbered or ticked items make a topic a routine. */
const STEP = /^[ \t]*(?:\d+[.)]|[-*+] \[[ xX]\]) /gm;
/** A term that no text can spell. */
const HAS_STEPS = ' steps';
const MAX_CACHED_ENTRIES = 10_000;

/** How firmly a record holds a term, from 0 to 1, and where. */
export interface Presence {
  readonly strength: number;
  readonly fields: readonly Field[];
}

type Holders = ReadonlyMap<string, Presence>;

function fieldsOf(record: WorkRecord, body: string): Record<Field, readonly string[]> {
  const texts = { title: [record.title], when: [], keywords: [], body: [body] };
  if (record.kind === 'topic') return { ...texts, topics: [bare(record.id), ...record.aliases] };
  if (record.kind === 'task') return { ...texts, topics: record.topics };
  return {
    ...texts,
    when: record.when,
    keywords: record.keywords,
    topics: record.topics,
    body: [body, ...record.paths, ...record.commands],
  };
}

/** The searchable text of a set of records. */
export class Corpus {
  readonly #index: TextIndex<Field>;
  /** Both are emptied at every change, because a strength depends on the other records' lengths. */
  readonly #holders = new Map<string, Holders>();
  readonly #frequencies = new Map<string, number>();
  #cached = 0;

  constructor(saved?: ByteSource) {
    this.#index = new TextIndex(FIELDS, saved);
  }

  get size(): number {
    return this.#index.size;
  }

  set(record: WorkRecord, text: string): void {
    const body = text.slice(0, MAX_INDEXED_CHARACTERS).replace(COMMENT, ' ');
    const texts = fieldsOf(record, body);
    const termsIn = (field: Field): string[] => termsOf(texts[field].join('\n'));
    const isRoutine = record.kind === 'topic' && (body.match(STEP)?.length ?? 0) > 1;
    this.#index.set(record.key, {
      title: termsIn('title'),
      when: isRoutine ? [HAS_STEPS] : termsIn('when'),
      keywords: termsIn('keywords'),
      topics: termsIn('topics'),
      body: termsIn('body'),
    });
    this.#forget();
  }

  delete(key: string): void {
    this.#index.delete(key);
    this.#forget();
  }

  snapshot(): Uint8Array {
    return this.#index.snapshot();
  }

  /** At most this many records hold all the terms. It loads no postings. */
  frequency(terms: readonly string[]): number {
    let least = this.size;
    for (const term of terms) if (least > 0) least = Math.min(least, this.#frequencyOf(term));
    return least;
  }

  hasSteps(topic: Topic): boolean {
    return this.holders([HAS_STEPS]).has(topic.key);
  }

  withPrefix(prefix: string): string[] {
    return this.#index.withPrefix(prefix);
  }

  /** The records that hold all the terms, each as firmly as it holds the weakest. */
  holders(terms: readonly string[]): Holders {
    const name = terms.join(' ');
    let holders = this.#holders.get(name);
    if (!holders) {
      holders = this.#holdersOfAll(terms);
      this.#keep(holders.size + 1);
      this.#holders.set(name, holders);
    }
    return holders;
  }

  #frequencyOf(term: string): number {
    let frequency = this.#frequencies.get(term);
    if (frequency === undefined) {
      frequency = this.#index.frequency(term);
      this.#keep(1);
      this.#frequencies.set(term, frequency);
    }
    return frequency;
  }

  /** Makes room for so many more entries in the caches. */
  #keep(entries: number): void {
    if (this.#cached > MAX_CACHED_ENTRIES) this.#forget();
    this.#cached += entries;
  }

  #forget(): void {
    if (this.#cached === 0) return;
    this.#holders.clear();
    this.#frequencies.clear();
    this.#cached = 0;
  }

  #holdersOfAll(terms: readonly string[]): Holders {
    const [first, ...others] = terms.map((term) => this.#holdersOf(term));
    if (!first || others.length === 0) return first ?? new Map();
    const common = new Map<string, Presence>();
    for (const [key, presence] of first) {
      let weakest: Presence | undefined = presence;
      for (const other of others) {
        const next = other.get(key);
        if (!next || (weakest && next.strength < weakest.strength)) weakest = next;
      }
      if (weakest) common.set(key, weakest);
    }
    return common;
  }

  #holdersOf(term: string): Holders {
    const hits = this.#index.lookup(term, { boost: BOOST });
    // BM25's own rarity is divided out: it means nothing in a small store, and synonyms must share one.
    const rarity = Math.log(1 + (this.size - hits.length + 0.5) / (hits.length + 0.5));
    return new Map(
      hits.map(({ key, score, fields }) => [key, { strength: score / (score + rarity * HALF_STRENGTH), fields }]),
    );
  }
}
