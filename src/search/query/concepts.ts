import { findPhrases } from '../analysis/phrases.ts';
import { QUERY } from '../constants.ts';
import type { Analyzer, QueryWord } from './analyzer.ts';
import type { Expansion, SynonymSource } from './synonyms.ts';

/** One way in which a record may spell a concept. */
export interface Variant {
  readonly terms: readonly string[];
  readonly weight: number;
  /** Only a synonym has these. */
  readonly text?: string;
  readonly source?: SynonymSource;
}

/** One thing that the request speaks of. It counts once, however many of its variants a record holds. */
export interface Concept {
  readonly text: string;
  /** What was typed, if `text` is a correction of it. */
  readonly typo?: string;
  /** How much of the request it is: 1 for a whole, uncommon word. */
  weight: number;
  readonly variants: Variant[];
  /** It is an inner part of a compound, or a compound whose words count too. */
  readonly isPart: boolean;
  /** It comes from a file name or a quoted value. */
  readonly isValue?: boolean;
  /** A term of the field and no everyday word: it is uncommon, an error code, or in the glossary or vocabulary. */
  isTechnical: boolean;
}

/** A phrase of the request that leads to a keyword or names a topic. */
export interface PhraseMention {
  readonly text: string;
  /** How many words it has, stop words aside. */
  readonly words: number;
  /** Less than 1 through a synonym. */
  readonly weight: number;
}

/** What a request says, in the store's terms. */
export interface AnalyzedText {
  readonly concepts: readonly Concept[];
  /** By phrase key: the phrases that fire any keyword that is spelt like them. */
  readonly keywords: ReadonlyMap<string, PhraseMention>;
  readonly topics: ReadonlyMap<string, PhraseMention>;
}

export function analyzeText(text: string, analyzer: Analyzer, { correctTypos = true } = {}): AnalyzedText {
  const words = analyzer.read(text, correctTypos);
  const concepts = new Map<string, Concept>();
  const conceptAt = words.map((word) => conceptOf(word, concepts));
  const keywords = new Map<string, PhraseMention>();
  const topics = new Map<string, PhraseMention>();
  const seen = new Set<string>();
  for (const { key, start, end } of findPhrases(words, analyzer)) {
    const span = words.slice(start, end);
    const isWhole = span.every((word) => word.isWhole);
    const said = span.map((word) => word.text).join(' ');
    const occurrence = `${key} ${said} ${isWhole}`;
    if (seen.has(occurrence)) continue;
    seen.add(occurrence);
    const expansion = analyzer.synonyms.of(key);
    const covered = new Set<Concept>();
    for (const [at, word] of span.entries()) {
      const concept = conceptAt[start + at];
      if (!concept) continue;
      covered.add(concept);
      concept.variants.push(...expansion.synonyms.filter((synonym) => synonym.terms.length > 0));
      weighKnownWord(concept, word, analyzer.isOwn(key), span.length === 1 && isWhole);
    }
    const mention = { text: said, words: covered.size, weight: 1 };
    for (const topic of expansion.topics) keepStronger(topics, topic, mention);
    if (isWhole) noteKeywords(keywords, key, expansion, mention);
  }
  return { concepts: [...concepts.values()], keywords, topics };
}

/** For a word of a phrase in the glossary, or in the owner's own keywords, topics or vocabulary. */
function weighKnownWord(concept: Concept, word: QueryWord, isOwn: boolean, isWholePhrase: boolean): void {
  // However common it is elsewhere, a word that the owner wrote down says much here.
  if (isOwn) concept.weight = Math.max(concept.weight, shareOf(word));
  // No list ranks Korean and Japanese words, so there the glossary tells which are technical.
  if (isWholePhrase && (isOwn || word.content === QUERY.cjkWord)) concept.isTechnical = true;
}

function shareOf(word: QueryWord): number {
  return word.typo === undefined || word.isWhole ? word.share : word.share * QUERY.correctedTypo;
}

function conceptOf(word: QueryWord, concepts: Map<string, Concept>): Concept | undefined {
  const name = word.forms[0]?.join(' ');
  if (name === undefined) return undefined;
  let concept = concepts.get(name);
  if (!concept) {
    concept = {
      text: word.text,
      typo: word.typo,
      isPart: word.spellings.length === 0,
      isTechnical: word.isWhole && word.content === 1,
      weight: 0,
      variants: word.forms.map((terms) => ({ terms, weight: 1 })),
    };
    concepts.set(name, concept);
  }
  concept.weight = Math.max(concept.weight, shareOf(word) * word.content);
  return concept;
}

/** The store's owner did not write the glossary, so its synonyms affect the ranking but fire no keyword. */
function noteKeywords(
  keywords: Map<string, PhraseMention>,
  key: string,
  expansion: Expansion,
  mention: PhraseMention,
): void {
  keepStronger(keywords, key, mention);
  for (const { key, weight, source } of expansion.synonyms)
    if (source !== 'glossary') keepStronger(keywords, key, { ...mention, weight });
}

function keepStronger(mentions: Map<string, PhraseMention>, name: string, mention: PhraseMention): void {
  const rival = mentions.get(name);
  if (!rival || mention.weight * mention.words > rival.weight * rival.words) mentions.set(name, mention);
}
