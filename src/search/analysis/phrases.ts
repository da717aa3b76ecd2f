import { bigramsOf, chunksOf, scriptOf, withoutLongVowel } from './chunks.ts';
import { readCodeWord } from './code-words.ts';
import { isStopWord, uninflected } from './english.ts';
import { nounOf, verbStemOf } from './korean.ts';
import { nounTerms } from './loanwords.ts';
import { memoize } from './memoize.ts';
import { verbTerm, wordTerms } from './terms.ts';

/** Phrases, under the keys that `phraseKey` gives them. */
export interface Dictionary {
  has(key: string): boolean;
  hasPrefix(prefix: string): boolean;
}

/** A word of a phrase that someone wrote down: a keyword, a synonym or a topic's name. */
interface PhraseWord {
  readonly spelling: string;
  readonly terms: readonly string[];
}

function wordsOf(chunk: string): PhraseWord[] {
  const script = scriptOf(chunk);
  if (script === 'hangul') return [koreanPhraseWord(chunk)];
  if (script !== 'alphabet') {
    const spelling = withoutLongVowel(chunk);
    return [{ spelling, terms: bigramsOf(spelling) }];
  }
  return readCodeWord(chunk).words.map(({ text }, at) => ({
    spelling: at === 0 && chunk.startsWith('.') ? `.${text}` : spellingOf(text),
    terms: wordTerms(text),
  }));
}

/** Words are joined without spaces, except after a stop word: `log in` is `login`, but `on line 4` is not `online`. */
export function spellingOf(word: string): string {
  return isStopWord(word) ? `${word} ` : word;
}

/** Phrases are written in dictionary forms, so only endings that cannot be part of a noun are taken off. */
export function koreanPhraseWord(word: string): PhraseWord {
  const noun = /..[을를]$|..[하되]다$/.test(word) ? nounOf(word) : word;
  const stem = noun.endsWith('다') ? verbStemOf(noun) : undefined;
  return stem ? { spelling: verbTerm(stem), terms: [verbTerm(stem)] } : { spelling: noun, terms: nounTerms(noun) };
}

/** The key of words that have been joined. Only the last one may be inflected. */
export const keyOfJoined: (joined: string) => string = memoize((joined) =>
  joined.trimEnd().replace(/[a-z]{4,}$/, uninflected),
);

/** One spelling for a phrase in any case, inflection and spacing: `Time zones` and `timezone`, `국가 차단` and `국가차단`. */
export function phraseKey(phrase: string): string {
  const words = chunksOf(phrase).flatMap(wordsOf);
  return keyOfJoined(words.map((word) => word.spelling).join(''));
}

/** The terms that a text must hold, all of them, to hold this phrase. */
export function phraseTerms(phrase: string): string[] {
  const words = chunksOf(phrase).flatMap(wordsOf);
  const telling = words.filter((word) => word.terms.length > 0);
  // What is left of `log out` without its stop word is another word altogether.
  return telling.length === 1 && words.length > 1 ? [] : telling.flatMap((word) => word.terms);
}

export interface FoundPhrase {
  readonly key: string;
  /** The positions of its first word and of the word after its last. */
  readonly start: number;
  readonly end: number;
}

/** Every phrase of the dictionary that consecutive words spell. Each word offers the ways in which it may be read. */
export function findPhrases(
  words: readonly { readonly spellings: readonly string[] }[],
  dictionary: Dictionary,
): FoundPhrase[] {
  const found: FoundPhrase[] = [];
  const extend = (prefix: string, start: number, at: number): void => {
    for (const spelling of words[at]?.spellings ?? []) {
      const joined = prefix + spelling;
      const key = keyOfJoined(joined);
      if (dictionary.has(key)) found.push({ key, start, end: at + 1 });
      if (dictionary.hasPrefix(joined)) extend(joined, start, at + 1);
    }
  };
  for (let start = 0; start < words.length; start++) extend('', start, start);
  return found;
}
