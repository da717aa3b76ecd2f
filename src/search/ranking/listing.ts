import type { Graph } from '../../graph/graph.ts';
import type { WorkRecord } from '../../model/records.ts';
import type { Corpus } from './corpus.ts';
import type { Indexes, Language } from './language.ts';
import { recordsIn } from './mentions.ts';
import { refuseLongQuery } from './question.ts';
import { type Concept, readText } from './reading.ts';
import { bestFirst, type Effort, scoreRecords } from './scores.ts';

const PREFIX_WEIGHT = 0.5;
const MAX_COMPLETIONS = 16;
/** A list must be complete, however common its words. Only prose is cut down. */
const EFFORT: Effort = { concepts: 16, postings: Number.POSITIVE_INFINITY };

/** People search by the start of a word: `certb` finds certbot. Ids and numbers stay exact. */
function withCompletions(concept: Concept, corpus: Corpus): Concept {
  const start = concept.typo ?? concept.text;
  if (!/^[a-z][a-z_]{2,}$/.test(start) || corpus.frequency(concept.wordings[0]?.terms ?? []) > 0) return concept;
  const completions = corpus.withPrefix(start).slice(0, MAX_COMPLETIONS);
  const wordings = completions.map((term) => ({ terms: [term], weight: PREFIX_WEIGHT }));
  return { ...concept, wordings: [...concept.wordings, ...wordings] };
}

/** The records that the query names by id, then all that share a word with it, best first. */
export function findRecords(query: string, graph: Graph, indexes: Indexes, language: Language): WorkRecord[] {
  refuseLongQuery(query);
  const { concepts } = readText(query, language);
  const scores = new Map<string, number>();
  for (const corpus of [indexes.decisions, indexes.others]) {
    const wanted = concepts.map((concept, at) => (at < EFFORT.concepts ? withCompletions(concept, corpus) : concept));
    for (const [key, score] of scoreRecords(wanted, corpus, EFFORT).byKey) scores.set(key, score);
  }
  const found = [...bestFirst(scores)].flatMap(([key]) => graph.atKey(key) ?? []);
  return [...new Set([...recordsIn(query, graph), ...found])];
}
