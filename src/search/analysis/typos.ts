import { distance } from 'fastest-levenshtein';
import { compareText } from '../../model/ids.ts';
import { chunksOf, scriptOf } from './chunks.ts';
import { findCommonRank, isStopWord, stemOf } from './english.ts';
import { nounOf } from './korean.ts';
import { memoize } from './memoize.ts';

// Loaded on demand: it builds its tables as it loads, and few requests are typed in the wrong layout.
const esHangul = (): typeof import('es-hangul') => require('es-hangul');

/** In letters, or in jamo. A shorter word is one typo away from too many others. */
const MIN_LETTERS = 5;
const LETTERS_FOR_TWO_EDITS = 9;
const CORRECTABLE = /^(?:[a-z][a-z\d]{3,24}|[가-힣]{3,8})$/;

const spellingsOfChunk = memoize((chunk) =>
  (scriptOf(chunk) === 'hangul' ? [nounOf(chunk)] : chunk.toLowerCase().split(/[-._]/))
    .filter((word) => CORRECTABLE.test(word) && !isStopWord(word))
    .map((word) => word.normalize('NFD')),
);

/** The words of a text that a typo may be corrected to. Hangul is decomposed, so that one wrong key is one edit. */
export function spellingsOf(text: string): string[] {
  return [...new Set(chunksOf(text).flatMap(spellingsOfChunk))];
}

/** The word with each pair of neighbours exchanged: one typo, but two edits. */
function transpositionsOf(word: string): string[] {
  return [...word.slice(1)].map((next, at) => word.slice(0, at) + next + word.charAt(at) + word.slice(at + 2));
}

export interface Speller {
  isWord(word: string): boolean;
  /** Decomposed words, among which are all that lie within so many edits. */
  candidates(decomposed: string, edits: number): string[];
}

/** An ordinary word that the store lacks is no typo: `tablet` is not `table`. */
export function mayBeTypo(word: string): boolean {
  return CORRECTABLE.test(word) && findCommonRank(stemOf(word)) === undefined;
}

/** The known word that this unknown one is a typo for, if any. People seldom miss the first letter. */
export function findCorrection(word: string, speller: Speller): string | undefined {
  const isAlphabet = scriptOf(word) === 'alphabet';
  const transposed = isAlphabet ? transpositionsOf(word).find((each) => speller.isWord(each)) : undefined;
  const typed = word.normalize('NFD');
  if (transposed || typed.length < MIN_LETTERS) return transposed;
  const edits = word.length >= LETTERS_FOR_TWO_EDITS ? 2 : 1;
  return speller
    .candidates(typed, edits)
    .filter((each) => each[0] === typed[0] && distance(each, typed) <= edits)
    .sort((a, b) => distance(a, typed) - distance(b, typed) || compareText(a, b))[0]
    ?.normalize('NFC');
}

const CONSONANT_KEY = '[qwertasdfgzxcv]';
const VOWEL_KEY = '(?:h[kol]|n[jpl]|ml|[yuiophjklbnm])';
const SYLLABLE_KEYS = new RegExp(`^(?:${CONSONANT_KEY}${VOWEL_KEY}${CONSONANT_KEY}{0,2}){2,}$`, 'i');

/** What these letters spell on the Korean keyboard: `qkdghkqur` is 방화벽. */
export function findHangulTyped(letters: string): string | undefined {
  if (letters.length > 40 || !SYLLABLE_KEYS.test(letters)) return undefined;
  try {
    const hangul = esHangul().convertQwertyToHangul(letters);
    return /^[가-힣]+$/.test(hangul) ? hangul : undefined;
  } catch {
    // It refuses key sequences that spell no syllable.
    return undefined;
  }
}

/** The other way round: `ㅜ햐ㅜㅌ` is nginx. Call it before Unicode normalisation, which fuses the loose jamo. */
export function withLettersTyped(text: string, isWord: (word: string) => boolean): string {
  if (!/[ㄱ-ㅣ]/.test(text)) return text;
  return text.replace(/[가-힣ㄱ-ㅣ]{2,24}/g, (run) => {
    const letters = /[ㄱ-ㅣ]/.test(run) ? esHangul().convertHangulToQwerty(run).toLowerCase() : '';
    return letters.length > 2 && isWord(letters) ? letters : run;
  });
}
