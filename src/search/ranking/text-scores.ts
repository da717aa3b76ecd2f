import { decisionOfAsk } from '../ask-index.ts';
import { type Effort, SCORING } from '../constants.ts';
import { type Corpus, fieldsIn, type TermMatches } from '../corpus.ts';
import type { Concept, Variant } from '../query/concepts.ts';
import { inOrder, type ScoredKey, Scores } from '../scores.ts';

interface VariantMatches extends TermMatches {
  readonly variant: Variant;
}

export interface ScoredConcept {
  readonly concept: Concept;
  /** What a match of full strength adds to a record's score: by the concept's weight and its idf. */
  readonly weight: number;
  /** By record key, from 0 to 1: of its best variant there, and of the record's best ask. */
  readonly strengths: Scores;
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
  readonly byKey: Scores;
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
    const askKeys = (inAsks[at] ?? []).flatMap((each) => each.strengths.keys());
    const frequency =
      askKeys.length > 0 ? new Set([...strengths.keys(), ...askKeys.map(decisionOfAsk)]).size : strengths.size;
    // An everyday word is weak evidence that any record applies, but it still helps to choose between records.
    const weight = Math.sqrt(concept.weight) * idf(frequency, corpus.size);
    return { concept, weight, strengths, variants, inAsks: NO_ASKS };
  });
  const scored = inAsks.length > 0 ? withBestAsks(concepts, inAsks, corpus) : concepts;
  const byKey = weightedSum(scored);
  const unknown = indexed.filter((each) => each.postings === 0).map((each) => each.concept);
  return { corpus, askCount: asks?.size ?? 0, concepts: scored, unknown, byKey };
}

export function findMatch({ variants, inAsks }: ScoredConcept, key: string): ConceptMatch | undefined {
  const best = strongestVariant(variants, key);
  const inAsk = inAsks.get(key);
  if (!best) return inAsk && { variant: inAsk, fields: ['asks'] };
  const fields = fieldsIn(best, key);
  return { variant: best.variant, fields: inAsk ? [...fields, 'asks'] : fields };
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

function bestStrengths(variants: readonly VariantMatches[]): Scores {
  const [only] = variants;
  if (variants.length === 1 && only?.variant.weight === 1) return only.strengths;
  return variants.reduce(
    (best, { variant, strengths }) =>
      best.merge(strengths, (most, strength) => Math.max(most, variant.weight * strength)),
    Scores.NONE,
  );
}

function weightedSum(concepts: readonly Pick<ScoredConcept, 'weight' | 'strengths'>[]): Scores {
  return concepts.reduce(
    (total, { weight, strengths }) => total.merge(strengths, (sum, strength) => sum + weight * strength),
    Scores.NONE,
  );
}

function strongestVariant(variants: readonly VariantMatches[], key: string): VariantMatches | undefined {
  const strengthOf = (each?: VariantMatches): number => (each ? each.variant.weight * each.strengths.get(key) : 0);
  return variants.reduce<VariantMatches | undefined>(
    (best, each) => (strengthOf(each) > strengthOf(best) ? each : best),
    undefined,
  );
}

/** Each decision's best ask, and no other, adds to the strengths of the concepts that it has. */
function withBestAsks(
  concepts: readonly ScoredConcept[],
  inAsks: readonly VariantMatches[][],
  corpus: Corpus,
): ScoredConcept[] {
  const askStrengths = inAsks.map(bestStrengths);
  const scores = weightedSum(
    concepts.map(({ weight }, at) => ({ weight, strengths: askStrengths[at] ?? Scores.NONE })),
  );
  const bestAsks = new Map(
    inOrder(scores.entries())
      .reverse()
      .map(([ask]) => [decisionOfAsk(ask), ask]),
  );
  return concepts.map((scored, at) => {
    const added: ScoredKey[] = [];
    const variants = new Map<string, Variant>();
    for (const [ask, strength] of askStrengths[at]?.entries() ?? []) {
      const key = decisionOfAsk(ask);
      const match = bestAsks.get(key) === ask && strongestVariant(inAsks[at] ?? [], ask);
      if (!match) continue;
      added.push([key, strength]);
      variants.set(key, match.variant);
    }
    const either = (own: number, inAsk: number): number => (inAsk ? 1 - (1 - inAsk) * (1 - own) : own);
    return {
      ...scored,
      strengths: scored.strengths.merge(Scores.of(corpus.numbering, added), either),
      inAsks: variants,
    };
  });
}
