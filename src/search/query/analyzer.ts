import { chunksOf, scriptOf } from '../analysis/chunks.ts';
import { nounOf } from '../analysis/korean.ts';
import { memoize } from '../analysis/memoize.ts';
import { keyOfJoined } from '../analysis/phrases.ts';
import { findCorrection, findHangulTyped, mayBeTypo, type Speller, withLettersTyped } from '../analysis/typos.ts';
import { isHeld, type Lexicon, type Word, wordsOf } from '../analysis/words.ts';
import { LIMITS } from '../constants.ts';
import type { Indexes } from '../search-index.ts';
import type { SynonymMap } from './synonyms.ts';

/** A word of a request, with what was typed if that was a typo for it. */
export type QueryWord = Word & { readonly typo?: string };

/** Splits a query into words, by the words that a store knows. It remembers what it has read, so make a new one when the store changes. */
export class Analyzer implements Lexicon, Speller {
  readonly synonyms: SynonymMap;
  readonly #indexes: Indexes;
  readonly #wordsOf = memoize((chunk) => wordsOf(chunk, this));
  readonly #correctedWordsOf = memoize((chunk) => this.#correct(chunk) ?? this.#wordsOf(chunk));
  readonly has: (key: string) => boolean = memoize((key) => this.synonyms.has(key) || this.#indexes.keywords.has(key));
  readonly hasPrefix: (prefix: string) => boolean = memoize(
    (prefix) => this.synonyms.hasPrefix(prefix) || this.#indexes.keywords.hasPrefix(prefix),
  );

  constructor(indexes: Indexes, synonyms: SynonymMap) {
    this.#indexes = indexes;
    this.synonyms = synonyms;
  }

  /** The words in their order, and after them the parts of compounds, which no phrase runs through. */
  read(text: string, correctTypos: boolean): QueryWord[] {
    const sequence: QueryWord[] = [];
    const parts: QueryWord[] = [];
    const chunks = chunksOf(withLettersTyped(text, (word) => this.isWord(word)));
    const read = correctTypos && chunks.length <= LIMITS.wordsToCorrect ? this.#correctedWordsOf : this.#wordsOf;
    for (const chunk of chunks)
      for (const word of read(chunk)) (word.spellings.length > 0 ? sequence : parts).push(word);
    return sequence.concat(parts);
  }

  /** Whether the store's owner wrote this phrase down as a keyword, a synonym or a topic. */
  isOwn(key: string): boolean {
    return this.synonyms.isOwn(key) || this.#indexes.keywords.has(key);
  }

  isIndexed(term: string): boolean {
    const { decisions, others, asks } = this.#indexes;
    return [decisions, others, asks.corpus].some((corpus) => corpus.frequency([term]) > 0);
  }

  isWord(text: string): boolean {
    const [first] = this.#wordsOf(text);
    return first?.isWhole === true && first.forms.length > 0 && this.#knows(first);
  }

  candidates(decomposed: string, edits: number): string[] {
    const listed = this.synonyms.termsLike(decomposed.normalize('NFC')).filter((term) => !term.includes(' '));
    return [
      ...this.#indexes.spellings.near(decomposed, edits),
      ...listed.map((term) => term.toLowerCase().normalize('NFD')),
    ];
  }

  #knows(word: Word): boolean {
    return word.forms.length === 0 || isHeld(word, this) || word.spellings.some((each) => this.has(keyOfJoined(each)));
  }

  /** A corrected word is a guess, so it is ranked but fires no keyword. One typed in the wrong layout is certain. */
  #correct(chunk: string): QueryWord[] | undefined {
    const [first] = this.#wordsOf(chunk);
    if (!first || (first.isWhole && this.#knows(first))) return undefined;
    const hangul = findHangulTyped(chunk);
    if (hangul && this.isWord(hangul)) return this.#wordsOf(hangul).map((word) => ({ ...word, typo: chunk }));
    const typo = scriptOf(chunk) === 'hangul' ? nounOf(chunk) : chunk.toLowerCase();
    const meant = mayBeTypo(typo) ? findCorrection(typo, this) : undefined;
    if (meant === undefined || meant === typo) return undefined;
    return this.#wordsOf(meant).map((word) => ({ ...word, typo, isWhole: false }));
  }
}
