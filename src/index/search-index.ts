import { compareText } from '../model/ids.ts';
import { MAX_INDEXED_CHARACTERS } from '../model/limits.ts';
import type { Decision, Synonyms, WorkRecord } from '../model/records.ts';
import { termsOf } from './analysis/terms.ts';
import type { Graph } from './graph.ts';
import type { Context, ContextRequest } from './ranking/context.ts';
import { appliesOn, standingOf, successorsInForce } from './standing.ts';
import { type ByteSource, TextIndex } from './text/text-index.ts';

export type { Context, ContextRequest, Reason } from './ranking/context.ts';

export class SearchIndex {
  readonly #graph: Graph;
  readonly #text: TextIndex<'head' | 'body'>;
  #vocabulary: readonly Synonyms[] = [];

  constructor(graph: Graph, saved?: (name: string) => ByteSource | undefined) {
    this.#graph = graph;
    this.#text = new TextIndex(['head', 'body'], saved?.('text'));
  }

  set(record: WorkRecord, text: string): void {
    const triggers = record.kind === 'decision' ? [...record.when, ...record.keywords, ...record.topics] : [];
    const head = termsOf([record.title, ...triggers].join('\n'));
    this.#text.set(record.key, { head, body: termsOf(text.slice(0, MAX_INDEXED_CHARACTERS)) });
  }

  delete(key: string): void {
    this.#text.delete(key);
  }

  configure(options: { vocabulary: readonly Synonyms[]; glossary: boolean }): void {
    this.#vocabulary = options.vocabulary;
  }

  snapshot(): Record<string, Uint8Array> {
    return { text: this.#text.snapshot() };
  }

  findContext({ query, hosts }: ContextRequest): Context {
    const found = this.search(query);
    const decisions = found
      .filter((record) => record.kind === 'decision')
      .slice(0, 5)
      .flatMap((each) =>
        ['superseded', 'obsolete'].includes(standingOf(this.#graph, each, hosts))
          ? successorsInForce(this.#graph, each, hosts)
          : [each],
      )
      .filter((each) => appliesOn(each, hosts));
    return {
      decisions: [...new Set(decisions)].map((decision) => ({ decision, reasons: [] })),
      routines: [],
      tasks: found.filter((record) => record.kind === 'task').slice(0, 3),
      nearestTopics: [],
    };
  }

  search(query: string, accept: (record: WorkRecord) => boolean = () => true): WorkRecord[] {
    const terms = new Set(termsOf(query));
    const groups = this.#vocabulary.map(({ term, aliases }) => [term, ...aliases].map(termsOf));
    const synonyms = groups.filter((group) => group.some((each) => each.every((term) => terms.has(term)))).flat(2);
    const scores = new Map<string, number>();
    for (const term of new Set([...terms, ...synonyms])) {
      for (const { key, score } of this.#text.lookup(term, { boost: { head: 3 } }))
        scores.set(key, (scores.get(key) ?? 0) + score);
    }
    return [...scores]
      .sort((a, b) => b[1] - a[1] || compareText(a[0], b[0]))
      .flatMap(([key]) => this.#graph.atKey(key) ?? [])
      .filter(accept);
  }

  findSimilar(decision: Decision, _body: string): Decision[] {
    const title = termsOf(decision.title).join();
    return this.search(decision.title)
      .filter((each) => each.kind === 'decision')
      .filter((each) => each.key !== decision.key && termsOf(each.title).join() === title);
  }
}
