import type { Config } from '../../model/config.ts';
import { MAX_INDEXED_CHARACTERS } from '../../model/limits.ts';
import type { Synonyms } from '../../model/records.ts';
import { GLOSSARY } from '../glossary/terms.ts';
import { chunksOf } from './chunks.ts';
import { memoize } from './memoize.ts';
import { findPhrases, phraseKey, phraseTerms } from './phrases.ts';
import { Thesaurus } from './thesaurus.ts';
import { type Lexicon, wordsOf } from './words.ts';

/** The things that a text speaks of, with one spelling for a word's inflections, synonyms and translations. */
export type ReadConcepts = (text: string) => ReadonlySet<string>;

/** Reads each word or phrase as the first term of its line in the vocabulary, else in the glossary. */
export function conceptReader(language: { vocabulary: readonly Synonyms[]; config: Config }): ReadConcepts {
  const thesaurus = new Thesaurus(
    language.vocabulary.map(({ term, aliases }) => [term, ...aliases]),
    language.config.glossary ? GLOSSARY : '',
  );
  const lexicon: Lexicon = {
    has: (key) => thesaurus.has(key),
    hasPrefix: memoize((prefix) => thesaurus.hasPrefix(prefix)),
    isIndexed: () => false,
  };
  // The decisions of one store use the same words again and again.
  const wordsOfChunk = memoize((chunk) => wordsOf(chunk, lexicon));
  const termsOfPhrase = memoize((key) => phraseTerms(firstTerm(thesaurus, key)));
  return (whole) => {
    const text = whole.slice(0, MAX_INDEXED_CHARACTERS);
    const words = chunksOf(text).flatMap(wordsOfChunk);
    const concepts = words.map(({ forms, spellings }) =>
      spellings.length > 0 && forms[0] ? [forms[0].join(' ')] : [],
    );
    const shortestFirst = findPhrases(words, lexicon).sort((a, b) => a.end - a.start - (b.end - b.start));
    for (const { key, start, end } of shortestFirst) {
      const terms = termsOfPhrase(key);
      if (terms.length > 0) concepts.fill(terms, start, end);
    }
    // A number is often all that makes a reading new, and search passes over short ones.
    return new Set([...concepts.flat(), ...(text.match(/\d+/g) ?? [])]);
  };
}

/** Two steps, so that a term of the glossary reaches the vocabulary's word for it. */
function firstTerm(thesaurus: Thesaurus, key: string): string {
  const term = thesaurus.groupsOf(key)[0]?.[0] ?? key;
  return thesaurus.groupsOf(phraseKey(term))[0]?.[0] ?? term;
}
