import type { Graph } from '../graph/graph.ts';
import { bare } from '../model/ids.ts';
import type { Decision, WorkRecord } from '../model/records.ts';
import { spellingsOf } from './analysis/typos.ts';
import { type ByteSource, TextIndex } from './postings/text-index.ts';
import type { Context, ContextRequest } from './ranking/context.ts';
import { Corpus } from './ranking/corpus.ts';
import { KeywordIndex } from './ranking/keyword-index.ts';
import { type Indexes, Language } from './ranking/language.ts';
import { findRecords } from './ranking/listing.ts';
import { type LanguageOptions, Meanings } from './ranking/meanings.ts';
import { type Question, readQuestion } from './ranking/question.ts';
import { findRoutines, findTasks } from './ranking/related.ts';
import { type Selection, selectDecisions } from './ranking/selection.ts';
import { findSimilar } from './ranking/similar.ts';
import { judge, type Verdict } from './ranking/verdict.ts';

export type { Context, ContextRequest, Reason } from './ranking/context.ts';

const MAX_NEAREST_TOPICS = 3;
/** Below this share of the evidence needed, the best matches are chance and their topics no help. */
const NEAR_CONFIDENCE = 0.25;

/** Finds records by the words of a request. Its answers depend on what the graph holds, never on how it got there. */
export class SearchIndex {
  readonly #graph: Graph;
  readonly #indexes: Indexes;
  #options: LanguageOptions = { vocabulary: [], glossary: true };
  /** These two are made when a request needs them, and dropped when what they were made from changes. */
  #meanings: { readonly of: Meanings; readonly topics: string } | undefined;
  #language: Language | undefined;

  /** `saved` gives back the parts of a `snapshot`, which must be of the records that the graph holds. */
  constructor(graph: Graph, saved?: (name: string) => ByteSource | undefined) {
    this.#graph = graph;
    this.#indexes = {
      decisions: new Corpus(saved?.('decisions')),
      others: new Corpus(saved?.('others')),
      keywords: new KeywordIndex(saved?.('keywords')),
      spellings: new TextIndex(['words'], saved?.('spellings')),
    };
  }

  /** Call it after `graph.set`. `text` is the body, and for a task the text of its attachments and logs too. */
  set(record: WorkRecord, text: string): void {
    const { decisions, others, keywords, spellings } = this.#indexes;
    const isDecision = record.kind === 'decision';
    (isDecision ? decisions : others).set(record, text);
    if (isDecision) keywords.set(record);
    const triggers = isDecision ? [...record.when, ...record.keywords] : [];
    spellings.set(record.key, { words: spellingsOf([record.title, ...triggers].join('\n')) });
    this.#language = undefined;
  }

  delete(key: string): void {
    for (const index of Object.values(this.#indexes)) index.delete(key);
    this.#language = undefined;
  }

  configure(options: LanguageOptions): void {
    this.#options = options;
    this.#meanings = undefined;
    this.#language = undefined;
  }

  snapshot(): Record<string, Uint8Array> {
    return Object.fromEntries(Object.entries(this.#indexes).map(([name, index]) => [name, index.snapshot()]));
  }

  /** What applies to a request, and nothing when nothing does. It throws for a query past the limit. */
  findContext(request: ContextRequest): Context {
    const question = readQuestion(request, this.#graph, this.#currentLanguage());
    const { served, topics, confidence } = this.#select(question);
    const near = [...question.reading.topics.keys(), ...(confidence >= NEAR_CONFIDENCE ? topics : [])];
    return {
      decisions: served,
      hosts: question.hosts,
      routines: findRoutines(this.#graph, this.#indexes.others, question),
      tasks: request.strict ? [] : findTasks(this.#graph, this.#indexes.others, question),
      nearestTopics: served.length > 0 ? [] : [...new Set(near)].slice(0, MAX_NEAREST_TOPICS),
    };
  }

  /** Why this decision comes for the request, or why it does not. */
  explain(request: ContextRequest, decision: Decision): Verdict {
    const question = readQuestion(request, this.#graph, this.#currentLanguage());
    return judge(this.#graph, question, this.#select(question), decision);
  }

  /** Records of every kind and status that share a word with the query, best first. */
  search(query: string, accept: (record: WorkRecord) => boolean = () => true): WorkRecord[] {
    return findRecords(query, this.#graph, this.#indexes, this.#currentLanguage()).filter(accept);
  }

  /** Likely duplicates, best first. The decision need not be in the index. */
  findSimilar(decision: Decision, body: string): Decision[] {
    return findSimilar(this.#graph, this.#indexes.decisions, this.#currentLanguage(), decision, body);
  }

  #select(question: Question): Selection {
    const routines = findRoutines(this.#graph, this.#indexes.others, question).map((file) => bare(file.id));
    return selectDecisions(this.#graph, this.#indexes, question, [...new Set([...question.bareTopics, ...routines])]);
  }

  #currentLanguage(): Language {
    if (this.#language) return this.#language;
    const graph = this.#graph;
    const topics = graph
      .topicNames()
      .flatMap((name) => [name, ...graph.topicFiles(name).map((file) => file.hash)])
      .join('\n');
    if (this.#meanings?.topics !== topics) this.#meanings = { of: new Meanings(graph, this.#options), topics };
    this.#language = new Language(this.#indexes, this.#meanings.of);
    return this.#language;
  }
}
