import { bare } from '../model/ids.ts';
import { MAX_INDEXED_CHARACTERS } from '../model/limits.ts';
import type { Topic, WorkRecord } from '../model/records.ts';
import { termsOf } from './analysis/terms.ts';
import { FIELD_BOOSTS, SCORING } from './constants.ts';
import type { ByteSource } from './postings/segment.ts';
import { type TextHit, TextIndex } from './text-index.ts';

/** `steps` is only a mark: the record is a routine. */
type SearchField = keyof typeof FIELD_BOOSTS | 'steps';
const FIELDS = [...Object.keys(FIELD_BOOSTS), 'steps'] as SearchField[];

/** Shared by most matches, to save their memory. */
const BODY: readonly SearchField[] = ['body'];
/** What never reaches the agent should not bring a record to it. */
const COMMENT = /<!--(?:(?!<!--)[\s\S])*?-->/g;
/** Two numbered or ticked items make a topic a routine. */
const STEP = /^[ \t]*(?:\d+[.)]|[-*+] \[[ xX]\]) /gm;
/** A term that no text can spell. */
const HAS_STEPS = ' steps';
/** The matches that are kept, over all terms. Common words come up again and again, and cost the most to score. */
const CACHED_PER_RECORD = 12;
const MIN_CACHED = 2000;

/** How strongly a record matches a term, from 0 to 1, and in which fields. */
export interface TermMatch {
  readonly strength: number;
  readonly fields: readonly SearchField[];
}

/** By record key. */
type TermMatches = ReadonlyMap<string, TermMatch>;

/** The searchable text of a set of records. */
export class Corpus {
  readonly #index: TextIndex<SearchField>;
  /** Least recently used first. It is emptied at every change, because a strength depends on the other records. */
  readonly #cache = new Map<string, TermMatches>();
  #cachedMatches = 0;

  constructor(saved?: ByteSource) {
    this.#index = new TextIndex(FIELDS, (text, field) => (field === 'steps' ? [text] : termsOf(text)), saved);
  }

  get size(): number {
    return this.#index.size;
  }

  set(record: WorkRecord, text: string): void {
    this.#index.set(record.key, fieldsOf(record, text.slice(0, MAX_INDEXED_CHARACTERS).replace(COMMENT, ' ')));
    this.#clearCache();
  }

  delete(key: string): void {
    this.#index.delete(key);
    this.#clearCache();
  }

  snapshot(): Uint8Array {
    return this.#index.snapshot();
  }

  /** At most this many records have all the terms. It loads no postings. */
  frequency(terms: readonly string[]): number {
    let least = this.size;
    for (const term of terms) if (least > 0) least = Math.min(least, this.#index.frequency(term));
    return least;
  }

  isRoutine(topic: Topic): boolean {
    return this.#index.keysWith(HAS_STEPS).includes(topic.key);
  }

  withPrefix(prefix: string): string[] {
    return this.#index.withPrefix(prefix);
  }

  /**
   * Searches for several phrases at once. The result gives, for each of them, the records that have all its terms, each
   * as strongly as its weakest term.
   */
  search(phrases: readonly (readonly string[])[]): (terms: readonly string[]) => TermMatches {
    const terms = [...new Set(phrases.flat())];
    const found = new Map(terms.map((term) => [term, this.#cache.get(term)]));
    const missing = terms.filter((term) => !found.get(term));
    const hits = missing.length > 0 ? this.#index.search(missing, FIELD_BOOSTS) : [];
    for (const [at, term] of missing.entries()) found.set(term, this.#toMatches(hits[at] ?? []));
    for (const [term, matches] of found) if (matches) this.#remember(term, matches);
    return (phrase) => intersect(phrase.map((term) => found.get(term) ?? new Map()));
  }

  #toMatches(hits: readonly TextHit<SearchField>[]): TermMatches {
    // BM25's own idf is divided out: it means nothing in a small store, and synonyms must share one.
    const idf = Math.log(1 + (this.size - hits.length + 0.5) / (hits.length + 0.5));
    const matches = new Map<string, TermMatch>();
    for (const { key, score, fields } of hits) {
      const isInBodyOnly = fields.length === 1 && fields[0] === 'body';
      matches.set(key, {
        strength: score / (score + idf * SCORING.halfStrength),
        fields: isInBodyOnly ? BODY : fields,
      });
    }
    return matches;
  }

  #remember(term: string, matches: TermMatches): void {
    if (!this.#cache.delete(term)) this.#cachedMatches += matches.size + 1;
    this.#cache.set(term, matches);
    for (const [oldest, { size }] of this.#cache) {
      if (this.#cachedMatches <= Math.max(MIN_CACHED, CACHED_PER_RECORD * this.size)) return;
      this.#cache.delete(oldest);
      this.#cachedMatches -= size + 1;
    }
  }

  #clearCache(): void {
    if (this.#cachedMatches > 0) this.#cache.clear();
    this.#cachedMatches = 0;
  }
}

function fieldsOf(record: WorkRecord, body: string): Partial<Record<SearchField, string>> {
  const { title } = record;
  if (record.kind === 'task') return { title, body, topics: record.topics.join('\n') };
  if (record.kind === 'topic') {
    const steps = (body.match(STEP)?.length ?? 0) > 1 ? HAS_STEPS : undefined;
    return { title, body, steps, topics: [bare(record.id), ...record.aliases].join('\n') };
  }
  return {
    title,
    when: record.when.join('\n'),
    keywords: record.keywords.join('\n'),
    topics: record.topics.join('\n'),
    body: [body, ...record.paths, ...record.commands].join('\n'),
  };
}

function intersect([first = new Map(), ...others]: readonly TermMatches[]): TermMatches {
  if (others.length === 0) return first;
  const common = new Map<string, TermMatch>();
  for (const [key, match] of first) {
    let weakest: TermMatch | undefined = match;
    for (const other of others) {
      const next = other.get(key);
      if (!next || (weakest && next.strength < weakest.strength)) weakest = next;
    }
    if (weakest) common.set(key, weakest);
  }
  return common;
}
