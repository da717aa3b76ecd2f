import { bare } from '../model/ids.ts';
import { MAX_INDEXED_CHARACTERS } from '../model/limits.ts';
import type { Topic, WorkRecord } from '../model/records.ts';
import { type Script, scriptsIn } from './analysis/chunks.ts';
import { termsOf } from './analysis/terms.ts';
import { FIELD_BOOSTS, SCORING } from './constants.ts';
import type { ByteSource } from './postings/segment.ts';
import { type Numbering, Scores } from './scores.ts';
import { type TextHit, TextIndex } from './text-index.ts';

/** `marks` holds facts about a record, as terms that no text can spell. */
type SearchField = keyof typeof FIELD_BOOSTS | 'marks';
export type FieldTexts = Partial<Record<SearchField, string>>;
const FIELDS = [...Object.keys(FIELD_BOOSTS), 'marks'] as SearchField[];

/** What never reaches the agent should not bring a record to it. */
const COMMENT = /<!--(?:(?!<!--)[\s\S])*?-->/g;
/** Two numbered or ticked items make a topic a routine. */
const STEP = /^[ \t]*(?:\d+[.)]|[-*+] \[[ xX]\]) /gm;
const ROUTINE_MARK = ' routine';
/** The matches that are kept, over all terms. Common words come up again and again, and cost the most to score. */
const CACHED_PER_RECORD = 40;
const MIN_CACHED = 30_000;

/** The records that have a term or a phrase. */
export interface TermMatches {
  /** From 0 to 1. */
  readonly strengths: Scores;
  /** Only the records that have it in a headline field: any field but the body. `fieldsIn` reads the values. */
  readonly headlines: Scores;
}

const NO_MATCHES: TermMatches = { strengths: Scores.NONE, headlines: Scores.NONE };

/** The fields in which a record that is among the matches has the term. */
export function fieldsIn({ headlines }: TermMatches, key: string): string[] {
  const bits = headlines.get(key);
  return bits === 0 ? ['body'] : FIELDS.filter((_, at) => bits & (1 << at));
}

/** The searchable text of a set of records. */
export class Corpus {
  readonly #index: TextIndex<SearchField>;
  /** Least recently used first. It is emptied at every change, because a strength depends on the other records. */
  readonly #cache = new Map<string, TermMatches>();
  #cachedMatches = 0;
  #cachedNumbering: Numbering | undefined;

  constructor(saved?: ByteSource) {
    this.#index = new TextIndex(FIELDS, (text, field) => (field === 'marks' ? text.split('\n') : termsOf(text)), saved);
  }

  get size(): number {
    return this.#index.size;
  }

  get numbering(): Numbering {
    return this.#index.numbering;
  }

  /** The number of different terms in an average body. */
  get averageLength(): number {
    return this.#index.averageLength('body');
  }

  /** In different terms. */
  lengthOf(key: string, field: 'title' | 'body'): number {
    return this.#index.lengthOf(key, field);
  }

  has(key: string): boolean {
    return this.#index.has(key);
  }

  set(key: string, texts: FieldTexts): void {
    this.#index.set(key, texts);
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

  /** The share of the records that have some text in this script. */
  shareIn(script: Script): number {
    return this.#index.frequency(scriptMark(script)) / Math.max(1, this.size);
  }

  isRoutine(topic: Topic): boolean {
    return this.#index.keysWith(ROUTINE_MARK).includes(topic.key);
  }

  withPrefix(prefix: string): string[] {
    return this.#index.withPrefix(prefix);
  }

  /**
   * Searches for several phrases at once. The result gives, for each of them, the records that have all its terms, each
   * as strongly as its weakest term.
   */
  search(phrases: readonly (readonly string[])[]): (terms: readonly string[]) => TermMatches {
    if (this.#cachedNumbering !== this.numbering) this.#clearCache();
    this.#cachedNumbering = this.numbering;
    const terms = [...new Set(phrases.filter((phrase) => this.frequency(phrase) > 0).flat())];
    const found = new Map(terms.map((term) => [term, this.#cache.get(term)]));
    const missing = terms.filter((term) => !found.get(term));
    const hits = missing.length > 0 ? this.#index.search(missing, FIELD_BOOSTS) : [];
    for (const [at, term] of missing.entries()) found.set(term, this.#toMatches(hits[at] ?? []));
    for (const [term, matches] of found) if (matches) this.#remember(term, matches);
    return (phrase) => intersect(phrase.map((term) => found.get(term) ?? NO_MATCHES));
  }

  /** BM25 scores have no upper limit and grow with the store. Strengths can be compared with a fixed threshold. */
  #toMatches(hits: TextHit<SearchField>[]): TermMatches {
    const half = SCORING.halfStrength * Math.log(1 + (this.size - 0.5) / 1.5);
    const all = hits.sort((a, b) => a.number - b.number);
    const inHeadline = all.filter(({ fields }) => fields[0] !== 'body');
    const scoresOf = (some: typeof hits, scoreOf: (hit: TextHit<SearchField>) => number): Scores =>
      new Scores(
        this.numbering,
        some.map((hit) => hit.number),
        some.map(scoreOf),
      );
    return {
      strengths: scoresOf(all, ({ score }) => score / (score + half)),
      headlines: scoresOf(inHeadline, ({ fields }) =>
        fields.reduce((bits, each) => bits | (1 << FIELDS.indexOf(each)), 0),
      ),
    };
  }

  #remember(term: string, matches: TermMatches): void {
    if (!this.#cache.delete(term)) this.#cachedMatches += matches.strengths.size + 1;
    this.#cache.set(term, matches);
    for (const [oldest, { strengths }] of this.#cache) {
      if (this.#cachedMatches <= Math.max(MIN_CACHED, CACHED_PER_RECORD * this.size)) return;
      this.#cache.delete(oldest);
      this.#cachedMatches -= strengths.size + 1;
    }
  }

  #clearCache(): void {
    if (this.#cachedMatches > 0) this.#cache.clear();
    this.#cachedMatches = 0;
  }
}

/** What a record is indexed by. `text` is its body. */
export function fieldsOf(record: WorkRecord, text: string): FieldTexts {
  const { title } = record;
  const body = text.slice(0, MAX_INDEXED_CHARACTERS).replace(COMMENT, ' ');
  const marks = scriptsIn(`${title} ${record.kind === 'decision' ? record.when : ''} ${body}`).map(scriptMark);
  if (record.kind === 'topic' && (body.match(STEP)?.length ?? 0) > 1) marks.push(ROUTINE_MARK);
  const isDecision = record.kind === 'decision';
  return {
    title,
    when: isDecision ? record.when.join('\n') : '',
    keywords: isDecision ? record.keywords.join('\n') : '',
    topics: (record.kind === 'topic' ? [bare(record.id), ...record.aliases] : record.topics).join('\n'),
    body: isDecision ? [body, ...record.paths, ...record.commands].join('\n') : body,
    marks: marks.join('\n'),
  };
}

function scriptMark(script: Script): string {
  return ` ${script}`;
}

function intersect([first = NO_MATCHES, ...others]: readonly TermMatches[]): TermMatches {
  return others.reduce(
    (all, next) => ({
      strengths: all.strengths.merge(next.strengths, Math.min),
      headlines: all.headlines.merge(next.headlines, (bits, nextBits) => (nextBits ? bits : 0)),
    }),
    first,
  );
}
