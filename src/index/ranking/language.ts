import { chunksOf, scriptOf } from '../analysis/chunks.ts';
import { nounOf } from '../analysis/korean.ts';
import { keyOfJoined } from '../analysis/phrases.ts';
import { remember } from '../analysis/remember.ts';
import { findCorrection, findHangulTyped, mayBeSlip, type Speller, withLettersTyped } from '../analysis/typos.ts';
import { isHeld, type Lexicon, type Word, wordsOf } from '../analysis/words.ts';
import type { TextIndex } from '../text/text-index.ts';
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

/** A pasted log is full of unknown words that are no slips, and looking for each one's neighbours is slow. */
const MAX_CORRECTIONS = 4;

/** The words that a store knows. It remembers what it has read, so make a new one when the store changes. */
export class Language implements Lexicon, Speller {
  readonly meanings: Meanings;
  readonly #indexes: Indexes;
  readonly #wordsOf = remember((chunk) => this.#readChunk(chunk));
  readonly #correctionOf = remember((word) => findCorrection(word, this));
  readonly has: (key: string) => boolean = remember((key) => this.meanings.has(key) || this.#indexes.keywords.has(key));
  readonly hasPrefix: (prefix: string) => boolean = remember(
    (prefix) => this.meanings.hasPrefix(prefix) || this.#indexes.keywords.hasPrefix(prefix),
  );

  constructor(indexes: Indexes, meanings: Meanings) {
    this.#indexes = indexes;
    this.meanings = meanings;
  }

  /** The words in their order, and after them the parts of compounds, which no phrase runs through. */
  read(text: string): ReadWord[] {
    const sequence: ReadWord[] = [];
    const parts: ReadWord[] = [];
    let attempts = MAX_CORRECTIONS;
    for (const chunk of chunksOf(withLettersTyped(text, (word) => this.isWord(word)))) {
      const { words, suspect } = this.#wordsOf(chunk);
      const mended = suspect !== undefined && attempts-- > 0 ? this.#mend(suspect) : undefined;
      for (const word of mended ?? words) (word.spellings.length > 0 ? sequence : parts).push(word);
    }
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
    const [first] = wordsOf(text, this);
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

  #readChunk(chunk: string): { words: readonly Word[]; suspect?: string } {
    const words = wordsOf(chunk, this);
    const [first] = words;
    if (!first || (first.isWhole && this.#knows(first))) return { words };
    const hangul = findHangulTyped(chunk);
    if (hangul && this.isWord(hangul)) return { words: wordsOf(hangul, this) };
    const suspect = scriptOf(chunk) === 'hangul' ? nounOf(chunk) : chunk.toLowerCase();
    return mayBeSlip(suspect) ? { words, suspect } : { words };
  }

  /** A mended word is a guess, so it is ranked but fires no keyword. */
  #mend(typo: string): ReadWord[] | undefined {
    const meant = this.#correctionOf(typo);
    if (meant === undefined || meant === typo) return undefined;
    return wordsOf(meant, this).map((word) => ({ ...word, typo, isWhole: false }));
  }
}
