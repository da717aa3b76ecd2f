import { compareText } from '../../model/ids.ts';
import { CONFIDENCE, type Effort, SCORING } from '../constants.ts';
import type { Corpus, TermMatch } from '../corpus.ts';
import type { Concept, Variant } from '../query/concepts.ts';

/** The best way in which one record matches one concept. */
export interface ConceptMatch {
  readonly variant: Variant;
  readonly term: TermMatch;
}

export interface ScoredConcept {
  readonly concept: Concept;
  /** What a match of full strength adds to a record's score: the concept's weight times its idf. */
  readonly weight: number;
  /** By record key. */
  readonly matches: ReadonlyMap<string, ConceptMatch>;
}

export interface TextScores {
  readonly concepts: readonly ScoredConcept[];
  /** By record key. A score of 1 is a full-strength match of one uncommon word that no other record has. */
  readonly byKey: ReadonlyMap<string, number>;
  /** From 0 to 1: how much of the query is in words that some record is about. */
  readonly coverage: number;
  /** The weight of all the query's concepts, known to the store or not. */
  readonly queryWeight: number;
  /** The number of records searched. */
  readonly size: number;
}

/** Inverse document frequency, scaled to any store: 1 for a word of one record, towards 0 for a word of all. */
export function idf(frequency: number, size: number): number {
  const records = size + SCORING.idfSmoothing;
  return Math.max(0, Math.log(records / Math.max(1, frequency)) / Math.log(records));
}

export function matchStrength({ variant, term }: ConceptMatch): number {
  return variant.weight * term.strength;
}

/** Scores records by the words that they share with a query. A concept counts once, however many of its variants match. */
export function scoreText(all: readonly Concept[], corpus: Corpus, effort: Effort): TextScores {
  const known = all.map((concept) => lookUp(concept, corpus)).filter((each) => each.postings > 0);
  const chosen = mostDistinctive(known, corpus.size, effort);
  const matchesOf = corpus.search(chosen.flatMap(({ variants }) => variants.map((variant) => variant.terms)));
  const concepts = chosen.map(({ concept, variants }): ScoredConcept => {
    const matches = new Map<string, ConceptMatch>();
    for (const variant of variants) {
      for (const [key, term] of matchesOf(variant.terms)) {
        const best = matches.get(key);
        if (!best || variant.weight * term.strength > matchStrength(best)) matches.set(key, { variant, term });
      }
    }
    return { concept, matches, weight: concept.weight * idf(matches.size, corpus.size) };
  });
  const byKey = new Map<string, number>();
  let covered = 0;
  for (const { concept, weight, matches } of concepts) {
    let strongest = 0;
    for (const [key, match] of matches) {
      byKey.set(key, (byKey.get(key) ?? 0) + weight * matchStrength(match));
      strongest = Math.max(strongest, matchStrength(match));
    }
    covered += concept.weight * strongest;
  }
  const queryWeight = all.reduce((sum, concept) => sum + concept.weight, 0);
  const knownShare = weightOf(known) / (queryWeight + CONFIDENCE.coverageSmoothing);
  const coverage = covered === 0 ? 0 : (covered / weightOf(concepts)) * knownShare;
  return { concepts, byKey, coverage, queryWeight, size: corpus.size };
}

/** Keys with their scores, best first. Most callers stop early, so the rest is sorted only if it is asked for. */
export function* bestFirst(scores: ReadonlyMap<string, number>): Generator<[key: string, score: number]> {
  const bar = Float64Array.from(scores.values()).sort().at(-64) ?? 0;
  const head: [string, number][] = [];
  scores.forEach((score, key) => {
    if (score >= bar) head.push([key, score]);
  });
  yield* inOrder(head);
  yield* inOrder([...scores].filter(([, score]) => score < bar));
}

interface IndexedConcept {
  readonly concept: Concept;
  /** Those that some record may have, each once. */
  readonly variants: readonly Variant[];
  readonly postings: number;
}

function lookUp(concept: Concept, corpus: Corpus): IndexedConcept {
  const variants: Variant[] = [];
  let postings = 0;
  for (const variant of concept.variants) {
    const frequency = corpus.frequency(variant.terms);
    if (frequency === 0 || variants.some((kept) => kept.weight >= variant.weight && isSame(kept, variant))) continue;
    variants.push(variant);
    postings += frequency;
  }
  return { concept, variants, postings };
}

function isSame(a: Variant, b: Variant): boolean {
  return a.terms.length === b.terms.length && a.terms.every((term, at) => term === b.terms[at]);
}

function mostDistinctive(known: readonly IndexedConcept[], size: number, effort: Effort): IndexedConcept[] {
  let postings = 0;
  return known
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

function weightOf(items: readonly { concept: Concept }[]): number {
  return items.reduce((sum, { concept }) => sum + concept.weight, 0);
}

function inOrder(scores: [string, number][]): [string, number][] {
  return scores.sort((a, b) => b[1] - a[1] || compareText(a[0], b[0]));
}
