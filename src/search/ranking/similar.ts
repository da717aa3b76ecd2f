import type { Graph } from '../../graph/graph.ts';
import { isRetired, standingOf } from '../../graph/standing.ts';
import type { Decision } from '../../model/records.ts';
import type { Corpus } from './corpus.ts';
import type { Language } from './language.ts';
import { readText } from './reading.ts';
import { bestFirst, type Effort, scoreRecords } from './scores.ts';

const EFFORT: Effort = { concepts: 12, postings: 500 };
const MAX_SIMILAR = 3;
/** A decision states its point first. */
const BODY_CHARACTERS = 200;
/** The share of a text's worth that another decision must hold to be its likely duplicate. */
const SIMILAR_SHARE = 0.45;
/** One shared word, however rare, makes no duplicate. */
const LEAST_WORTH = 1.5;

/** For each decision, how much of this text it holds. */
function sharesOf(text: string, corpus: Corpus, language: Language): [key: string, share: number][] {
  const { concepts } = readText(text, language, { mendsSlips: false });
  const { evidence, byKey } = scoreRecords(concepts, corpus, EFFORT);
  const unheard = concepts.filter((concept) => concept.wordings.every(({ terms }) => corpus.frequency(terms) === 0));
  const worth = [...evidence.map((each) => each.worth), ...unheard.map((each) => each.weight)].reduce(
    (a, b) => a + b,
    0,
  );
  return [...byKey].map(([key, score]) => [key, score / Math.max(LEAST_WORTH, worth)]);
}

/** Decisions that say much of what this one says. Those that it already replaces or refines are no news. */
export function findSimilar(
  graph: Graph,
  corpus: Corpus,
  language: Language,
  decision: Decision,
  body: string,
): Decision[] {
  const shares = new Map<string, number>();
  for (const text of [decision.title, body.slice(0, BODY_CHARACTERS)]) {
    for (const [key, share] of sharesOf(text, corpus, language))
      if (share >= SIMILAR_SHARE) shares.set(key, Math.max(shares.get(key) ?? 0, share));
  }
  const known = [...decision.supersedes, ...decision.refines];
  const similar: Decision[] = [];
  for (const [key] of bestFirst(shares)) {
    const other = graph.atKey(key);
    if (other?.kind !== 'decision' || key === decision.key || known.includes(other.id)) continue;
    if (!isRetired(standingOf(graph, other))) similar.push(other);
    if (similar.length >= MAX_SIMILAR) break;
  }
  return similar;
}
