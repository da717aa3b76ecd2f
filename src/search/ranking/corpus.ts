import { bare } from '../../model/ids.ts';
import { MAX_INDEXED_CHARACTERS } from '../../model/limits.ts';
import type { Topic, WorkRecord } from '../../model/records.ts';
import { termsOf } from '../analysis/terms.ts';
import { type ByteSource, TextIndex } from '../postings/text-index.ts';

const FIELDS = ['title', 'when', 'keywords', 'topics', 'body'] as const;
export type Field = (typeof FIELDS)[number];

/** Shared by most presences, to save their memory. */
const BODY: readonly Field[] = ['body'];

const BOOST: Record<Field, number> = { title: 3, when: 2, keywords: 2, topics: 1.5, body: 1 };
/** The boosted BM25 weight at which a record holds a term half as firmly as can be. */
const HALF_STRENGTH = 2;
/** What never reaches the agent should not bring a record to it. */
const COMMENT = /<!--(?:(?!<!--)[\s\S])*?-->/g;
/** Two numbered or ticked items make a topic a routine. */
const STEP = /^[ \t]*(?:\d+[.)]|[-*+] \[[ xX]\]) /gm;
/** A term that no text can spell. */
const HAS_STEPS = ' steps';
/** The holders that are kept, over all terms. Common words come up again and again, and cost the most to score. */
const CACHED_PER_RECORD = 12;
const MIN_CACHED = 2000;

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
  /** Least recently used first. It is emptied at every change, because a strength depends on the other records. */
  readonly #holders = new Map<string, Holders>();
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
    for (const term of terms) if (least > 0) least = Math.min(least, this.#index.frequency(term));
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
    const holders = this.#holders.get(name) ?? this.#holdersOfAll(terms);
    if (!this.#holders.delete(name)) this.#makeRoom(holders.size + 1);
    this.#holders.set(name, holders);
    return holders;
  }

  #makeRoom(entries: number): void {
    this.#cached += entries;
    for (const [name, holders] of this.#holders) {
      if (this.#cached <= Math.max(MIN_CACHED, CACHED_PER_RECORD * this.size)) return;
      this.#holders.delete(name);
      this.#cached -= holders.size + 1;
    }
  }

  #forget(): void {
    if (this.#cached > 0) this.#holders.clear();
    this.#cached = 0;
  }

  #holdersOfAll(terms: readonly string[]): Holders {
    if (terms.length === 1) return this.#holdersOf(terms[0] as string);
    const [first = new Map<string, Presence>(), ...others] = terms.map((term) => this.holders([term]));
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
    const holders = new Map<string, Presence>();
    for (const { key, score, fields } of hits) {
      const isInBodyOnly = fields.length === 1 && fields[0] === 'body';
      holders.set(key, { strength: score / (score + rarity * HALF_STRENGTH), fields: isInBodyOnly ? BODY : fields });
    }
    return holders;
  }
}
