import { applicableDecisions } from '../graph/applicable.ts';
import type { Hosts } from '../graph/standing.ts';
import type { Decision } from '../model/records.ts';
import { EFFORT, STRONG_MATCH } from './constants.ts';
import type { Analyzer } from './query/analyzer.ts';
import { analyzeText, type Concept } from './query/concepts.ts';
import { bestFirst, findMatch, type ScoredConcept, scoreText } from './ranking/text-scores.ts';
import type { Indexes } from './search-index.ts';

/** Text that no person typed: the error lines of a command's output, or a command line or a path (`action`). */
export interface MachineText {
  readonly text: string;
  readonly kind: 'error' | 'action';
  readonly hosts: Hosts;
}

/** Nearly every error or path has some of these, whatever it is about. */
const BOILERPLATE = new Set(
  `error err errno fatal failed failure fail warning warn exception traceback found unable invalid unknown unexpected
  expected exit code status line file files directory command module undefined null usr var etc bin tmp opt home src lib
  dist index main test tests spec utils readme json yaml yml toml conf config js jsx ts tsx py md txt sh php html css`.split(
    /\s+/,
  ),
);

/**
 * The decisions in force that such a text is about. It is no request, so most of its words mean nothing, and the ones
 * that no record has say nothing against it. What counts is whether it shares enough specific words with one decision.
 */
export function findStrongMatches(
  { text, kind, hosts }: MachineText,
  indexes: Indexes,
  analyzer: Analyzer,
): Decision[] {
  const { graph, decisions, asks } = indexes;
  const { concepts } = analyzeText(text.slice(0, STRONG_MATCH.characters), analyzer, { correctTypos: false });
  const specific = concepts.filter((each) => !BOILERPLATE.has(each.text)).map(withoutTopicNames);
  const scores = scoreText(specific, decisions, EFFORT.decisions, asks.corpus);
  const evidence = new Map<string, number>();
  for (const scored of scores.concepts)
    for (const key of scored.strengths.keys()) evidence.set(key, (evidence.get(key) ?? 0) + evidenceOf(scored, key));
  const strong = [...bestFirst(evidence)].filter(([, amount]) => amount >= STRONG_MATCH.needed[kind]);
  const leading = strong.filter(([, amount]) => amount >= (strong[0]?.[1] ?? 0) * STRONG_MATCH.shareOfBest);
  // When many match equally well, the words name a subject and not a decision.
  if (leading.length > STRONG_MATCH.most) return [];
  const matched = leading.flatMap(([key]) => graph.atKey(key) ?? []).filter((record) => record.kind === 'decision');
  return applicableDecisions(graph, matched, hosts);
}

/** A word that is only an alias of a topic would match every decision in the topic. */
function withoutTopicNames(concept: Concept): Concept {
  return { ...concept, variants: concept.variants.filter((variant) => variant.source !== 'alias') };
}

/** 1 for a technical word that stands in this record's title or triggers, and in few other records. */
function evidenceOf(scored: ScoredConcept, key: string): number {
  const { concept, strengths } = scored;
  const match = findMatch(scored, key);
  if (!match) return 0;
  const isInHeadline = match.fields.some((field) => field !== 'body' && field !== 'topics');
  const rarity = Math.min(1, Math.sqrt(STRONG_MATCH.fewRecords / strengths.size));
  const ofWord = concept.isTechnical ? 1 : concept.weight * STRONG_MATCH.ordinaryWord;
  return (
    ofWord *
    rarity *
    (isInHeadline ? 1 : STRONG_MATCH.inBody) *
    (match.variant.source === 'glossary' ? match.variant.weight : 1)
  );
}
