import type { WorkRecord } from '../model/records.ts';
import { EFFORT, LIMITS, QUERY, SEMANTIC } from './constants.ts';
import type { Corpus } from './corpus.ts';
import type { Analyzer } from './query/analyzer.ts';
import { analyzeText, type Concept } from './query/concepts.ts';
import { recordsIn } from './query/mentions.ts';
import { refuseLongQuery } from './query/parse.ts';
import { scoreText } from './ranking/text-scores.ts';
import { inOrder } from './scores.ts';
import type { Indexes } from './search-index.ts';
import type { Similarities } from './similarities.ts';

/** People search by the start of a word: `certb` finds certbot. Ids and numbers stay exact. */
function withCompletions(concept: Concept, corpus: Corpus): Concept {
  const start = concept.typo ?? concept.text;
  if (!/^[a-z][a-z_]{2,}$/.test(start) || corpus.frequency(concept.variants[0]?.terms ?? []) > 0) return concept;
  const completions = corpus.withPrefix(start).slice(0, LIMITS.completions);
  const variants = completions.map((term) => ({ terms: [term], weight: QUERY.completion }));
  return { ...concept, variants: [...concept.variants, ...variants] };
}

/** The records that the query names by id, then all that share a word with it or are close in meaning, best first. */
export function findRecords(
  query: string,
  indexes: Indexes,
  analyzer: Analyzer,
  similarities?: Similarities,
): WorkRecord[] {
  refuseLongQuery(query);
  const { graph } = indexes;
  const { concepts } = analyzeText(query, analyzer);
  const scores = new Map<string, number>();
  for (const corpus of [indexes.decisions, indexes.others]) {
    const asks = corpus === indexes.decisions ? indexes.asks.corpus : undefined;
    const wanted = concepts.map((concept, at) =>
      at < EFFORT.listing.concepts ? withCompletions(concept, corpus) : concept,
    );
    for (const [key, score] of scoreText(wanted, corpus, EFFORT.listing, asks).byKey.entries()) scores.set(key, score);
  }
  if (similarities) addMeaning(scores, similarities);
  const found = inOrder(scores).flatMap(([key]) => graph.atKey(key) ?? []);
  return [...new Set([...recordsIn(query, graph), ...found])];
}

/** Meaning only adds: a record with the very word stays in the list, whatever the model makes of it. */
function addMeaning(scores: Map<string, number>, similarities: Similarities): void {
  let best = 0;
  for (const score of scores.values()) best = Math.max(best, score);
  for (const key of similarities.nearest) {
    const lead = (similarities.of(key) ?? 0) - SEMANTIC.listed;
    if (lead > 0) scores.set(key, (scores.get(key) ?? 0) + (lead * (best || 1)) / SEMANTIC.wordWeight);
  }
}
