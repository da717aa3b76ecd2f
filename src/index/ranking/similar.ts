import type { Decision } from '../../model/records.ts';
import type { Graph } from '../graph.ts';
import { standingOf } from '../standing.ts';
import type { Corpus } from './corpus.ts';
import type { Language } from './language.ts';
import { readText } from './reading.ts';
import { bestFirst, scoreRecords } from './scores.ts';

const MAX_SIMILAR = 3;
/** A decision states its point first. */
const BODY_CHARACTERS = 300;
const SIMILAR_SHARE = 0.3;

/** Decisions that hold much of what this one says. Those that it already replaces or refines are no news. */
export function findSimilar(
  graph: Graph,
  corpus: Corpus,
  language: Language,
  decision: Decision,
  body: string,
): Decision[] {
  const linked = [...decision.supersedes, ...decision.refines];
  const head = [decision.title, ...decision.when, ...decision.keywords].join('\n');
  const shares = new Map<string, number>();
  for (const text of [head, body.slice(0, BODY_CHARACTERS)]) {
    const { concepts } = readText(text, language);
    const { evidence, byKey } = scoreRecords(concepts, corpus);
    const unheard = concepts.filter((concept) => !evidence.some((each) => each.concept === concept));
    const worth =
      evidence.reduce((sum, each) => sum + each.worth, 0) + unheard.reduce((sum, each) => sum + each.weight, 0);
    for (const [key, score] of byKey) shares.set(key, Math.max(shares.get(key) ?? 0, score / Math.max(1.5, worth)));
  }
  const similar: Decision[] = [];
  for (const [key, share] of bestFirst(shares)) {
    if (share < SIMILAR_SHARE || similar.length >= MAX_SIMILAR) break;
    const other = graph.atKey(key);
    if (other?.kind !== 'decision' || key === decision.key || linked.includes(other.id)) continue;
    if (!['superseded', 'obsolete'].includes(standingOf(graph, other))) similar.push(other);
  }
  return similar;
}
