import type { Graph } from '../graph/graph.ts';
import type { Decision, WorkRecord } from '../model/records.ts';
import { spellingsOf } from './analysis/typos.ts';
import { AskIndex } from './ask-index.ts';
import { LIMITS, NEAR_MISSES } from './constants.ts';
import { Corpus, fieldsOf } from './corpus.ts';
import { KeywordIndex } from './keyword-index.ts';
import { findRecords } from './listing.ts';
import type { ByteSource } from './postings/segment.ts';
import { Analyzer } from './query/analyzer.ts';
import { type ParsedQuery, parseQuery } from './query/parse.ts';
import { SynonymMap, type SynonymSources } from './query/synonyms.ts';
import { type DecisionOutcome, explainDecision } from './ranking/explain.ts';
import { type Ranking, rankDecisions } from './ranking/rank.ts';
import { findRelatedTasks } from './related-tasks.ts';
import type { Context, ContextRequest } from './request.ts';
import type { Similarities } from './similarities.ts';
import { findStrongMatches, type MachineText } from './strong-matches.ts';
import { TextIndex } from './text-index.ts';

export type { Context, ContextRequest, MatchReason } from './request.ts';

/** Everything that a query is run against. */
export interface Indexes {
  readonly graph: Graph;
  readonly decisions: Corpus;
  /** Tasks and topics. Kept apart, so that a thousand tasks about nginx do not make it a common word in decisions. */
  readonly others: Corpus;
  readonly asks: AskIndex;
  readonly keywords: KeywordIndex;
  /** The words of titles and triggers as they are written, for correcting typos. */
  readonly spellings: TextIndex<'words'>;
}

const SAVED_INDEXES = ['decisions', 'others', 'asks', 'keywords', 'spellings'] as const;

/** Finds records by the words of a request. Its answers depend on what the graph holds, never on how it got there. */
export class SearchIndex {
  readonly #indexes: Indexes;
  #sources: SynonymSources = { vocabulary: [], glossary: true };
  /** These two are made when a request needs them, and dropped when what they were made from changes. */
  #synonyms: { readonly map: SynonymMap; readonly topics: string } | undefined;
  #analyzer: Analyzer | undefined;

  /** `saved` gives back the parts of a `snapshot`, which must be of the records that the graph holds. */
  constructor(graph: Graph, saved?: (name: string) => ByteSource | undefined) {
    this.#indexes = {
      graph,
      decisions: new Corpus(saved?.('decisions')),
      others: new Corpus(saved?.('others')),
      asks: new AskIndex(saved?.('asks')),
      keywords: new KeywordIndex(saved?.('keywords')),
      spellings: new TextIndex(['words'], spellingsOf, saved?.('spellings')),
    };
  }

  /** Call it after `graph.set`. `text` is the body, and for a task the text of its attachments and logs too. */
  set(record: WorkRecord, text: string): void {
    const { decisions, others, asks, keywords, spellings } = this.#indexes;
    const isDecision = record.kind === 'decision';
    (isDecision ? decisions : others).set(record.key, fieldsOf(record, text));
    if (isDecision) for (const index of [asks, keywords]) index.set(record);
    const triggers = isDecision ? [...record.when, ...record.asks, ...record.keywords] : [];
    spellings.set(record.key, { words: [record.title, ...triggers].join('\n') });
    this.#analyzer = undefined;
  }

  delete(key: string): void {
    for (const name of SAVED_INDEXES) this.#indexes[name].delete(key);
    this.#analyzer = undefined;
  }

  configure(sources: SynonymSources): void {
    this.#sources = sources;
    this.#synonyms = undefined;
    this.#analyzer = undefined;
  }

  snapshot(): Record<string, Uint8Array> {
    return Object.fromEntries(SAVED_INDEXES.map((name) => [name, this.#indexes[name].snapshot()]));
  }

  /** What applies to a request, and nothing when nothing does. It throws for a query past the limit. */
  findContext(request: ContextRequest): Context {
    const { query, ranking } = this.rank(request);
    const { served, nearMisses, topics, confidence } = ranking;
    const near = [...query.text.topics.keys(), ...(confidence >= NEAR_MISSES.minConfidence ? topics : [])];
    return {
      decisions: served,
      nearMisses,
      hosts: query.hosts,
      routines: query.routines,
      tasks: findRelatedTasks(query, this.#indexes),
      nearestTopics: served.length > 0 ? [] : [...new Set(near)].slice(0, LIMITS.nearestTopics),
    };
  }

  /** The decisions in force that an error, a command or a path brings by its words. Usually none. */
  findStrongMatches(text: MachineText): Decision[] {
    return findStrongMatches(text, this.#indexes, this.#currentAnalyzer());
  }

  /** Why this decision comes for the request, or why it does not. */
  explain(request: ContextRequest, decision: Decision): DecisionOutcome {
    const { query, ranking } = this.rank(request);
    return explainDecision(this.#indexes.graph, query, ranking, decision);
  }

  /** The whole ranking, with the candidates that are not served. */
  rank(request: ContextRequest): { query: ParsedQuery; ranking: Ranking } {
    const query = parseQuery(request, this.#indexes, this.#currentAnalyzer());
    return { query, ranking: rankDecisions(query, this.#indexes) };
  }

  /** Records of every kind and status that share a word with the query, best first. */
  search(
    query: string,
    accept: (record: WorkRecord) => boolean = () => true,
    similarities?: Similarities,
  ): WorkRecord[] {
    return findRecords(query, this.#indexes, this.#currentAnalyzer(), similarities).filter(accept);
  }

  #currentAnalyzer(): Analyzer {
    if (this.#analyzer) return this.#analyzer;
    const { graph } = this.#indexes;
    const topics = graph
      .topicNames()
      .flatMap((name) => [name, ...graph.topicFiles(name).map((file) => file.hash)])
      .join('\n');
    if (this.#synonyms?.topics !== topics) this.#synonyms = { map: new SynonymMap(graph, this.#sources), topics };
    this.#analyzer = new Analyzer(this.#indexes, this.#synonyms.map);
    return this.#analyzer;
  }
}
