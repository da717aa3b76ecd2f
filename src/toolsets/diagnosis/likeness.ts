import type { Config } from '../../model/config.ts';
import { plain } from '../../model/ledger.ts';
import { MAX_INDEXED_CHARACTERS } from '../../model/limits.ts';
import type { Synonyms } from '../../model/records.ts';
import { chunksOf } from '../../search/analysis/chunks.ts';
import { findPhrases, phraseKey, phraseTerms } from '../../search/analysis/phrases.ts';
import { remember } from '../../search/analysis/remember.ts';
import { Thesaurus } from '../../search/analysis/thesaurus.ts';
import { type Lexicon, wordsOf } from '../../search/analysis/words.ts';
import { GLOSSARY } from '../../search/glossary/terms.ts';

/** The things that a text speaks of, with one spelling for a word's inflections, synonyms and translations. */
export type ReadConcepts = (text: string) => ReadonlySet<string>;

/** Of the shorter text's concepts. To err high costs only a piece of evidence. */
const REWORDING_SHARE = 0.6;
const LEAST_SHARED = 2;

/** Tells whether two texts say the same. It sees words, not meaning. */
export class Likeness {
  readonly #read: ReadConcepts;

  constructor(read: ReadConcepts) {
    this.#read = read;
  }

  /** `Caching`, `캐시` and `page cache` are each the class `cache`. */
  isSameClass(a: string, b: string): boolean {
    return plain(a) === plain(b) || this.#isWithin(a, b) || this.#isWithin(b, a);
  }

  /** In any order. Short texts, such as commands, may differ in a mere letter, and must match as typed. */
  isSame(a: string, b: string): boolean {
    return plain(a) === plain(b) || (this.#read(a).size > 3 && this.#isWithin(a, b) && this.#isWithin(b, a));
  }

  /** Every hypothesis ends in the symptom, so its words make no two alike. */
  isRewording(a: string, b: string, symptom: string): boolean {
    const common = this.#read(symptom);
    const [first = [], second = []] = [a, b].map((text) => [...this.#read(text)].filter((each) => !common.has(each)));
    const shared = first.filter((each) => second.includes(each)).length;
    return (
      this.isSame(a, b) || shared >= Math.max(LEAST_SHARED, Math.min(first.length, second.length) * REWORDING_SHARE)
    );
  }

  /** Whether the text says nothing that `known` does not. */
  addsNothing(text: string, known: string): boolean {
    return plain(known).includes(plain(text)) || this.#isWithin(text, known);
  }

  #isWithin(part: string, whole: string): boolean {
    const [some, all] = [this.#read(part), this.#read(whole)];
    return some.size > 0 && [...some].every((each) => all.has(each));
  }
}

/** Reads each word or phrase as the first term of its line in the vocabulary, else in the glossary. */
export function conceptReader(language: { vocabulary: readonly Synonyms[]; config: Config }): ReadConcepts {
  const thesaurus = new Thesaurus([
    ...language.vocabulary.map(({ term, aliases }) => [term, ...aliases]),
    ...(language.config.glossary ? GLOSSARY.split('\n').map((line) => line.split('|')) : []),
  ]);
  return remember((text) => conceptsOf(text.slice(0, MAX_INDEXED_CHARACTERS), thesaurus));
}

function conceptsOf(text: string, thesaurus: Thesaurus): Set<string> {
  const lexicon: Lexicon = {
    has: (key) => thesaurus.has(key),
    hasPrefix: (prefix) => thesaurus.hasPrefix(prefix),
    isIndexed: () => false,
  };
  const words = chunksOf(text).flatMap((chunk) => wordsOf(chunk, lexicon));
  const concepts = words.map(({ forms, spellings }) => (spellings.length > 0 && forms[0] ? [forms[0].join(' ')] : []));
  const shortestFirst = findPhrases(words, thesaurus).sort((a, b) => a.end - a.start - (b.end - b.start));
  for (const { key, start, end } of shortestFirst) {
    const terms = phraseTerms(firstTerm(thesaurus, key));
    if (terms.length > 0) concepts.fill(terms, start, end);
  }
  // A number is often all that makes a reading new, and search passes over short ones.
  return new Set([...concepts.flat(), ...(text.match(/\d+/g) ?? [])]);
}

/** Two steps, so that a term of the glossary reaches the vocabulary's word for it. */
function firstTerm(thesaurus: Thesaurus, key: string): string {
  const term = thesaurus.groupsOf(key)[0]?.[0] ?? key;
  return thesaurus.groupsOf(phraseKey(term))[0]?.[0] ?? term;
}
