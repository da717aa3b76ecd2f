import { compareText } from '../../model/ids.ts';
import { decisionOfAsk } from '../ask-index.ts';
import { type Effort, SCORING } from '../constants.ts';
import type { Corpus, TermMatches } from '../corpus.ts';
import type { Concept, Variant } from '../query/concepts.ts';

interface VariantMatches extends TermMatches {
  readonly variant: Variant;
}

export interface ScoredConcept {
  readonly concept: Concept;
  /** What a match of full strength adds to a record's score: by the concept's weight and its idf. */
  readonly weight: number;
  /** By record key, from 0 to 1: of its best variant there, and of the record's best ask. */
  readonly strengths: ReadonlyMap<string, number>;
  readonly variants: readonly VariantMatches[];
  /** By record key, for the records whose best ask has the concept. */
  readonly inAsks: ReadonlyMap<string, Variant>;
}

export interface TextScores {
  readonly corpus: Corpus;
  /** The asks that were searched beside it. */
  readonly askCount: number;
  readonly concepts: readonly ScoredConcept[];
  /** The concepts that no record has. */
  readonly unknown: readonly Concept[];
  /** By record key. A score of 1 is a full-strength match of one uncommon word that no other record has. */
  readonly byKey: ReadonlyMap<string, number>;
}

/** How one record matches one concept. */
export interface ConceptMatch {
  readonly variant: Variant;
  readonly fields: readonly string[];
}

/** Inverse document frequency, scaled to any store: 1 for a word of one record, towards 0 for a word of all. */
export function idf(frequency: number, size: number): number {
  const records = size + SCORING.idfSmoothing;
  return Math.max(0, Math.log(records / Math.max(1, frequency)) / Math.log(records)) ** SCORING.idfPower;
}

/** Scores records by the words that they share with a query. A concept counts once, however many of its variants match. */
export function scoreText(all: readonly Concept[], corpus: Corpus, effort: Effort, asks?: Corpus): TextScores {
  const indexed = all.map((concept) => lookUp(concept, corpus, asks));
  const chosen = mostDistinctive(indexed, corpus.size, effort);
  const inAsks = searchAll(chosen, asks?.size ? asks : undefined);
  const concepts = searchAll(chosen, corpus).map((variants, at): ScoredConcept => {
    const { concept } = chosen[at] as IndexedConcept;
    const strengths = bestStrengths(variants);
    const askKeys = (inAsks[at] ?? []).flatMap((each) => [...each.strengths.keys()]);
    const frequency =
      askKeys.length > 0 ? new Set([...strengths.keys(), ...askKeys.map(decisionOfAsk)]).size : strengths.size;
    // An everyday word is weak evidence that any record applies, but it still helps to choose between records.
    const weight = Math.sqrt(concept.weight) * idf(frequency, corpus.size);
    return { concept, weight, strengths, variants, inAsks: NO_ASKS };
  });
  const scored = inAsks.length > 0 ? withBestAsks(concepts, inAsks) : concepts;
  const byKey = new Map<string, number>();
  for (const { weight, strengths } of scored)
    strengths.forEach((strength, key) => {
      byKey.set(key, (byKey.get(key) ?? 0) + weight * strength);
    });
  const unknown = indexed.filter((each) => each.postings === 0).map((each) => each.concept);
  return { corpus, askCount: asks?.size ?? 0, concepts: scored, unknown, byKey };
}

export function findMatch({ variants, inAsks }: ScoredConcept, key: string): ConceptMatch | undefined {
  const best = strongestVariant(variants, key);
  const inAsk = inAsks.get(key);
  if (!best) return inAsk && { variant: inAsk, fields: ['asks'] };
  const fields = best.headlineFields.get(key) ?? ['body'];
  return { variant: best.variant, fields: inAsk ? [...fields, 'asks'] : fields };
}

/** Keys with their scores, best first. Most callers stop early, so the rest is sorted only if it is asked for. */
export function* bestFirst(scores: ReadonlyMap<string, number>): Generator<[key: string, score: number]> {
  const values = new Float64Array(scores.size);
  let filled = 0;
  scores.forEach((score) => {
    values[filled++] = score;
  });
  const bar = values.sort().at(-32) ?? 0;
  const head: [string, number][] = [];
  scores.forEach((score, key) => {
    if (score >= bar) head.push([key, score]);
  });
  yield* inOrder(head);
  yield* inOrder([...scores].filter(([, score]) => score < bar));
}

const NO_ASKS: ReadonlyMap<string, Variant> = new Map();

interface IndexedConcept {
  readonly concept: Concept;
  /** Those that some record may have, each once. */
  readonly variants: readonly Variant[];
  readonly postings: number;
}

function lookUp(concept: Concept, corpus: Corpus, asks: Corpus | undefined): IndexedConcept {
  const variants: Variant[] = [];
  let postings = 0;
  for (const variant of concept.variants) {
    const frequency = corpus.frequency(variant.terms) + (asks?.frequency(variant.terms) ?? 0);
    if (frequency === 0 || variants.some((kept) => kept.weight >= variant.weight && isSame(kept, variant))) continue;
    variants.push(variant);
    postings += frequency;
  }
  return { concept, variants, postings };
}

function isSame(a: Variant, b: Variant): boolean {
  return a.terms.length === b.terms.length && a.terms.every((term, at) => term === b.terms[at]);
}

function mostDistinctive(indexed: readonly IndexedConcept[], size: number, effort: Effort): IndexedConcept[] {
  let postings = 0;
  return indexed
    .filter((each) => each.postings > 0)
    .map((each) => ({ each, weight: each.concept.weight * idf(each.postings, size) }))
    .sort((a, b) => b.weight - a.weight)
    .slice(0, effort.concepts)
    .map(({ each }) => each)
    .filter((each, at) => {
      const fits = at === 0 || postings + each.postings <= effort.postings;
      if (fits) postings += each.postings;
      return fits;
    });
}

/** For each concept, the matches of each of its variants. */
function searchAll(concepts: readonly IndexedConcept[], corpus: Corpus | undefined): VariantMatches[][] {
  if (!corpus) return [];
  const matchesOf = corpus.search(concepts.flatMap(({ variants }) => variants.map((variant) => variant.terms)));
  return concepts.map(({ variants }) => variants.map((variant) => ({ variant, ...matchesOf(variant.terms) })));
}

function bestStrengths(variants: readonly VariantMatches[]): ReadonlyMap<string, number> {
  const [only] = variants;
  if (variants.length === 1 && only?.variant.weight === 1) return only.strengths;
  const best = new Map<string, number>();
  for (const { variant, strengths } of variants)
    strengths.forEach((strength, key) => {
      best.set(key, Math.max(best.get(key) ?? 0, variant.weight * strength));
    });
  return best;
}

function strongestVariant(variants: readonly VariantMatches[], key: string): VariantMatches | undefined {
  const strengthOf = (each?: VariantMatches): number =>
    each ? each.variant.weight * (each.strengths.get(key) ?? 0) : 0;
  return variants.reduce<VariantMatches | undefined>(
    (best, each) => (strengthOf(each) > strengthOf(best) ? each : best),
    undefined,
  );
}

/** Each decision's best ask, and no other, adds to the strengths of the concepts that it has. */
function withBestAsks(concepts: readonly ScoredConcept[], inAsks: readonly VariantMatches[][]): ScoredConcept[] {
  const askStrengths = inAsks.map(bestStrengths);
  const scores = new Map<string, number>();
  for (const [at, { weight }] of concepts.entries())
    for (const [ask, strength] of askStrengths[at] ?? []) scores.set(ask, (scores.get(ask) ?? 0) + weight * strength);
  const bestAsks = new Map(
    inOrder([...scores])
      .reverse()
      .map(([ask]) => [decisionOfAsk(ask), ask]),
  );
  return concepts.map((scored, at) => {
    const strengths = new Map(scored.strengths);
    const variants = new Map<string, Variant>();
    for (const [ask, strength] of askStrengths[at] ?? []) {
      const key = decisionOfAsk(ask);
      const match = bestAsks.get(key) === ask && strongestVariant(inAsks[at] ?? [], ask);
      if (!match) continue;
      strengths.set(key, 1 - (1 - strength) * (1 - (strengths.get(key) ?? 0)));
      variants.set(key, match.variant);
    }
    return { ...scored, strengths, inAsks: variants };
  });
}

function inOrder(scores: [string, number][]): [string, number][] {
  return scores.sort((a, b) => b[1] - a[1] || compareText(a[0], b[0]));
}
