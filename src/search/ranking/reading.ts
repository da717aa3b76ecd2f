import { findPhrases } from '../analysis/phrases.ts';
import type { Language, ReadWord } from './language.ts';
import type { Meaning, Source } from './meanings.ts';

/** One way in which a record may hold a concept. */
export interface Wording {
  readonly terms: readonly string[];
  readonly weight: number;
  /** Only a synonym has these. */
  readonly text?: string;
  readonly source?: Source;
}

/** One thing that the request speaks of. It counts once, however many of its wordings a record holds. */
export interface Concept {
  readonly text: string;
  /** What was typed, if `text` is a correction of it. */
  readonly typo?: string;
  /** How much of the request it is: 1 for a whole, telling word. */
  weight: number;
  readonly wordings: Wording[];
  /** It is an inner part of a compound, or a compound whose words count too. */
  readonly isPart: boolean;
}

/** A phrase of the request that leads to a keyword or names a topic. */
export interface Mention {
  readonly text: string;
  /** How many telling words it has. */
  readonly words: number;
  /** Less than 1 through a synonym. */
  readonly weight: number;
}

/** What a request says, in the store's terms. */
export interface Reading {
  readonly concepts: readonly Concept[];
  /** By phrase key: the phrases that fire any keyword that is spelt like them. */
  readonly keywords: ReadonlyMap<string, Mention>;
  readonly topics: ReadonlyMap<string, Mention>;
}

const TYPO_WEIGHT = 0.8;

export function readText(text: string, language: Language, { mendsSlips = true } = {}): Reading {
  const words = language.read(text, mendsSlips);
  const concepts = new Map<string, Concept>();
  const conceptAt = words.map((word) => conceptOf(word, concepts));
  const keywords = new Map<string, Mention>();
  const topics = new Map<string, Mention>();
  const seen = new Set<string>();
  for (const { key, start, end } of findPhrases(words, language)) {
    const span = words.slice(start, end);
    const isWhole = span.every((word) => word.isWhole);
    const said = span.map((word) => word.text).join(' ');
    const occurrence = `${key} ${said} ${isWhole}`;
    if (seen.has(occurrence)) continue;
    seen.add(occurrence);
    const meaning = language.meanings.of(key);
    const covered = new Set<Concept>();
    for (const [at, word] of span.entries()) {
      const concept = conceptAt[start + at];
      if (!concept) continue;
      covered.add(concept);
      concept.wordings.push(...meaning.synonyms.filter((synonym) => synonym.terms.length > 0));
      // However common it is elsewhere, a word that the owner singled out says much here.
      if (language.isOwn(key)) concept.weight = Math.max(concept.weight, shareOf(word));
    }
    const mention = { text: said, words: covered.size, weight: 1 };
    for (const topic of meaning.topics) keepStronger(topics, topic, mention);
    if (isWhole) noteKeywords(keywords, key, meaning, mention);
  }
  return { concepts: [...concepts.values()], keywords, topics };
}

function shareOf(word: ReadWord): number {
  return word.typo === undefined || word.isWhole ? word.share : word.share * TYPO_WEIGHT;
}

function conceptOf(word: ReadWord, concepts: Map<string, Concept>): Concept | undefined {
  const name = word.forms[0]?.join(' ');
  if (name === undefined) return undefined;
  let concept = concepts.get(name);
  if (!concept) {
    concept = {
      text: word.text,
      typo: word.typo,
      isPart: word.spellings.length === 0,
      weight: 0,
      wordings: word.forms.map((terms) => ({ terms, weight: 1 })),
    };
    concepts.set(name, concept);
  }
  concept.weight = Math.max(concept.weight, shareOf(word) * word.content);
  return concept;
}

/** The glossary is not the owner's word, so it ranks but fires nothing. */
function noteKeywords(keywords: Map<string, Mention>, key: string, meaning: Meaning, mention: Mention): void {
  keepStronger(keywords, key, mention);
  for (const { key, weight, source } of meaning.synonyms)
    if (source !== 'glossary') keepStronger(keywords, key, { ...mention, weight });
}

function keepStronger(mentions: Map<string, Mention>, name: string, mention: Mention): void {
  const rival = mentions.get(name);
  if (!rival || mention.weight * mention.words > rival.weight * rival.words) mentions.set(name, mention);
}
