import { isRetired, standingOf } from '../graph/standing.ts';
import type { Decision } from '../model/records.ts';
import { DUPLICATES, EFFORT } from './constants.ts';
import type { Corpus } from './corpus.ts';
import type { Analyzer } from './query/analyzer.ts';
import { analyzeText } from './query/concepts.ts';
import { bestFirst, scoreText } from './ranking/text-scores.ts';
import type { Indexes } from './search-index.ts';

/** For each decision, how much of this text it holds. */
function sharesOf(text: string, corpus: Corpus, analyzer: Analyzer): [key: string, share: number][] {
  const { concepts } = analyzeText(text, analyzer, { correctTypos: false });
  const { concepts: scored, byKey } = scoreText(concepts, corpus, EFFORT.duplicates);
  const unknown = concepts.filter((concept) => concept.variants.every(({ terms }) => corpus.frequency(terms) === 0));
  const weight = [...scored, ...unknown].reduce((sum, each) => sum + each.weight, 0);
  return [...byKey].map(([key, score]) => [key, score / Math.max(DUPLICATES.minWeight, weight)]);
}

/** Decisions that say much of what this one says. Those that it already replaces or refines are no news. */
export function findSimilar(
  decision: Decision,
  body: string,
  { graph, decisions: corpus }: Indexes,
  analyzer: Analyzer,
): Decision[] {
  const shares = new Map<string, number>();
  for (const text of [decision.title, body.slice(0, DUPLICATES.bodyCharacters)]) {
    for (const [key, share] of sharesOf(text, corpus, analyzer))
      if (share >= DUPLICATES.share) shares.set(key, Math.max(shares.get(key) ?? 0, share));
  }
  const known = [...decision.supersedes, ...decision.refines];
  const similar: Decision[] = [];
  for (const [key] of bestFirst(shares)) {
    const other = graph.atKey(key);
    if (other?.kind !== 'decision' || key === decision.key || known.includes(other.id)) continue;
    if (!isRetired(standingOf(graph, other))) similar.push(other);
    if (similar.length >= DUPLICATES.most) break;
  }
  return similar;
}
