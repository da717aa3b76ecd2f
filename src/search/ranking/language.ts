import { chunksOf, scriptOf } from '../analysis/chunks.ts';
import { nounOf } from '../analysis/korean.ts';
import { keyOfJoined } from '../analysis/phrases.ts';
import { remember } from '../analysis/remember.ts';
import { findCorrection, findHangulTyped, mayBeSlip, type Speller, withLettersTyped } from '../analysis/typos.ts';
import { isHeld, type Lexicon, type Word, wordsOf } from '../analysis/words.ts';
import type { TextIndex } from '../postings/text-index.ts';
import type { Corpus } from './corpus.ts';
import type { KeywordIndex } from './keyword-index.ts';
import type { Meanings } from './meanings.ts';

export interface Indexes {
  readonly decisions: Corpus;
  /** Tasks and topics. Kept apart, so that a thousand tasks about nginx do not make it a common word in decisions. */
  readonly others: Corpus;
  readonly keywords: KeywordIndex;
  /** The words of titles and triggers as they are written, for mending slips. */
  readonly spellings: TextIndex<'words'>;
}

/** A word of a request, with what was typed if that was a slip for it. */
export type ReadWord = Word & { readonly typo?: string };

/** Looking for a word's neighbours is slow. A longer text has other words to go by, and a log's are no slips. */
const MAX_MENDED_CHUNKS = 30;

/** The words that a store knows. It remembers what it has read, so make a new one when the store changes. */
export class Language implements Lexicon, Speller {
  readonly meanings: Meanings;
  readonly #indexes: Indexes;
  readonly #wordsOf = remember((chunk) => wordsOf(chunk, this));
  readonly #mendedWordsOf = remember((chunk) => this.#mend(chunk) ?? this.#wordsOf(chunk));
  readonly has: (key: string) => boolean = remember((key) => this.meanings.has(key) || this.#indexes.keywords.has(key));
  readonly hasPrefix: (prefix: string) => boolean = remember(
    (prefix) => this.meanings.hasPrefix(prefix) || this.#indexes.keywords.hasPrefix(prefix),
  );

  constructor(indexes: Indexes, meanings: Meanings) {
    this.#indexes = indexes;
    this.meanings = meanings;
  }

  /** The words in their order, and after them the parts of compounds, which no phrase runs through. */
  read(text: string, mendsSlips: boolean): ReadWord[] {
    const sequence: ReadWord[] = [];
    const parts: ReadWord[] = [];
    const chunks = chunksOf(withLettersTyped(text, (word) => this.isWord(word)));
    const read = mendsSlips && chunks.length <= MAX_MENDED_CHUNKS ? this.#mendedWordsOf : this.#wordsOf;
    for (const chunk of chunks)
      for (const word of read(chunk)) (word.spellings.length > 0 ? sequence : parts).push(word);
    return sequence.concat(parts);
  }

  /** Whether the store's owner singled this phrase out, as a keyword, a synonym or a topic. */
  isOwn(key: string): boolean {
    return this.meanings.isOwn(key) || this.#indexes.keywords.has(key);
  }

  isIndexed(term: string): boolean {
    return this.#indexes.decisions.frequency([term]) > 0 || this.#indexes.others.frequency([term]) > 0;
  }

  isWord(text: string): boolean {
    const [first] = this.#wordsOf(text);
    return first?.isWhole === true && first.forms.length > 0 && this.#knows(first);
  }

  candidates(decomposed: string, edits: number): string[] {
    const listed = this.meanings.termsLike(decomposed.normalize('NFC')).filter((term) => !term.includes(' '));
    return [
      ...this.#indexes.spellings.near(decomposed, edits),
      ...listed.map((term) => term.toLowerCase().normalize('NFD')),
    ];
  }

  #knows(word: Word): boolean {
    return word.forms.length === 0 || isHeld(word, this) || word.spellings.some((each) => this.has(keyOfJoined(each)));
  }

  /** A corrected word is a guess, so it is ranked but fires no keyword. One typed in the wrong layout is certain. */
  #mend(chunk: string): ReadWord[] | undefined {
    const [first] = this.#wordsOf(chunk);
    if (!first || (first.isWhole && this.#knows(first))) return undefined;
    const hangul = findHangulTyped(chunk);
    if (hangul && this.isWord(hangul)) return this.#wordsOf(hangul).map((word) => ({ ...word, typo: chunk }));
    const typo = scriptOf(chunk) === 'hangul' ? nounOf(chunk) : chunk.toLowerCase();
    const meant = mayBeSlip(typo) ? findCorrection(typo, this) : undefined;
    if (meant === undefined || meant === typo) return undefined;
    return this.#wordsOf(meant).map((word) => ({ ...word, typo, isWhole: false }));
  }
}
