import { compareText } from '../../model/ids.ts';
import type { Corpus, Presence } from './corpus.ts';
import type { Concept, Wording } from './reading.ts';

/** How one record holds one concept. */
export interface Match {
  readonly wording: Wording;
  readonly presence: Presence;
}

/** A concept, and the records that hold it. */
export interface Evidence {
  readonly concept: Concept;
  /** What a record earns by holding it as firmly as can be. */
  readonly worth: number;
  readonly matches: ReadonlyMap<string, Match>;
}

export interface Scores {
  readonly evidence: readonly Evidence[];
  /** By record key. A score of 1 is one telling word that no other record has, held as firmly as can be. */
  readonly byKey: ReadonlyMap<string, number>;
  /** From 0 to 1: how much of the request is in words that some record is about. */
  readonly familiarity: number;
  /** The weight of all that the request says, whether or not the store has heard of it. */
  readonly length: number;
}

/** Time follows the postings read, so a request is cut down to its most telling concepts. The first always counts. */
export interface Effort {
  readonly concepts: number;
  readonly postings: number;
}

/** Without these, a word would be common in a store of three for being in two of its records. */
const IMAGINED_RECORDS = 20;
/** Counted as unfamiliar in every request, so that one word alone never makes it wholly familiar. */
const DOUBT = 0.5;

/** From 1 for a word of one record towards 0 for a word of all, in a store of any size. */
export function rarity(holders: number, size: number): number {
  const records = size + IMAGINED_RECORDS;
  return Math.max(0, Math.log(records / Math.max(1, holders)) / Math.log(records));
}

export function firmness({ wording, presence }: Match): number {
  return wording.weight * presence.strength;
}

interface Known {
  readonly concept: Concept;
  /** Those that some record may hold, each once. */
  readonly wordings: readonly Wording[];
  readonly postings: number;
}

function knownOf(concept: Concept, corpus: Corpus): Known {
  const wordings: Wording[] = [];
  let postings = 0;
  for (const wording of concept.wordings) {
    const frequency = corpus.frequency(wording.terms);
    if (frequency === 0 || wordings.some((kept) => kept.weight >= wording.weight && isSame(kept, wording))) continue;
    wordings.push(wording);
    postings += frequency;
  }
  return { concept, wordings, postings };
}

function isSame(a: Wording, b: Wording): boolean {
  return a.terms.length === b.terms.length && a.terms.every((term, at) => term === b.terms[at]);
}

function mostTelling(known: readonly Known[], size: number, effort: Effort): Known[] {
  let postings = 0;
  return known
    .map((each) => ({ each, worth: each.concept.weight * rarity(each.postings, size) }))
    .sort((a, b) => b.worth - a.worth)
    .slice(0, effort.concepts)
    .map(({ each }) => each)
    .filter((each, at) => {
      const fits = at === 0 || postings + each.postings <= effort.postings;
      if (fits) postings += each.postings;
      return fits;
    });
}

function evidenceOf({ concept, wordings }: Known, corpus: Corpus): Evidence {
  const matches = new Map<string, Match>();
  for (const wording of wordings) {
    for (const [key, presence] of corpus.holders(wording.terms)) {
      const best = matches.get(key);
      if (!best || wording.weight * presence.strength > firmness(best)) matches.set(key, { wording, presence });
    }
  }
  return { concept, matches, worth: concept.weight * rarity(matches.size, corpus.size) };
}

function weightOf(items: readonly { concept: Concept }[]): number {
  return items.reduce((sum, { concept }) => sum + concept.weight, 0);
}

export function scoreRecords(concepts: readonly Concept[], corpus: Corpus, effort: Effort): Scores {
  const all = concepts.map((concept) => knownOf(concept, corpus));
  const known = all.filter((each) => each.postings > 0);
  const evidence = mostTelling(known, corpus.size, effort).map((each) => evidenceOf(each, corpus));
  const byKey = new Map<string, number>();
  let held = 0;
  for (const { concept, worth, matches } of evidence) {
    let firmest = 0;
    for (const [key, match] of matches) {
      byKey.set(key, (byKey.get(key) ?? 0) + worth * firmness(match));
      firmest = Math.max(firmest, firmness(match));
    }
    held += concept.weight * firmest;
  }
  const length = weightOf(all);
  const familiarity = held === 0 ? 0 : (held / weightOf(evidence)) * (weightOf(known) / (length + DOUBT));
  return { evidence, byKey, familiarity, length };
}

function inOrder(scores: [string, number][]): [string, number][] {
  return scores.sort((a, b) => b[1] - a[1] || compareText(a[0], b[0]));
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
