import { QUERY } from '../constants.ts';
import { bigramsOf, scriptOf, withoutLongVowel } from './chunks.ts';
import { readCodeWord } from './code-words.ts';
import { findCommonRank, stemOf } from './english.ts';
import { isCommonKoreanWord, isKoreanStopWord, looksForeign, nounOf, verbStemOf } from './korean.ts';
import { nounTerms } from './loanwords.ts';
import { type Dictionary, koreanPhraseWord, spellingOf } from './phrases.ts';
import { type RunPiece, segmentsOf } from './segments.ts';
import { verbTerm, wordTerms } from './terms.ts';

/** A word of a request. */
export interface Word {
  readonly text: string;
  /** How it may be read as part of a phrase. None for the inner parts of a compound, or for the compound whole. */
  readonly spellings: readonly string[];
  /** The ways in which a text may hold it, each a list of terms that must all be there. None for a stop word. */
  readonly forms: readonly (readonly string[])[];
  /** How much of a word it is: the pieces of a compound are less than one each. */
  readonly share: number;
  /** How much such a word says in any store, up to 1: `make` and 바꿔줘 say little. */
  readonly content: number;
  /** Only a whole word fires a keyword. */
  readonly isWhole: boolean;
}

/** What is known where the request is read: unspaced text is cut at known words. */
export interface Lexicon extends Dictionary {
  isIndexed(term: string): boolean;
}

export function wordsOf(chunk: string, lexicon: Lexicon): Word[] {
  return scriptOf(chunk) === 'alphabet' ? codeWords(chunk) : unspacedWords(chunk, lexicon);
}

export function isHeld(word: Word, lexicon: Lexicon): boolean {
  return word.forms.some((terms) => terms.every((term) => lexicon.isIndexed(term)));
}

function contentOf(term: string): number {
  // HTTP errors and ports are as specific as names.
  if (/^(?:[45]\d\d|[3-9]\d{3})$/.test(term)) return 1;
  if (/^[\d.]+$/.test(term) || term.length === 1) return QUERY.lightWord;
  if (scriptOf(term) !== 'alphabet') return QUERY.cjkWord;
  return QUERY.commonestWord + (1 - QUERY.commonestWord) * (findCommonRank(term) ?? 1);
}

function plainWord(
  text: string,
  terms: readonly string[],
  spellings: readonly string[],
  share: number,
  isWhole: boolean,
): Word {
  const [first] = terms;
  return { text, spellings, forms: first ? [terms] : [], share, content: first ? contentOf(first) : 0, isWhole };
}

function fragment(text: string, terms: readonly string[]): Word {
  return plainWord(text, terms, [], QUERY.part, false);
}

function codeWords(chunk: string): Word[] {
  const { whole, words } = readCodeWord(chunk);
  const read: Word[] = [];
  for (const { text, parts } of words) {
    const spellings = [spellingOf(text)];
    if (read.length === 0 && chunk.startsWith('.')) spellings.push(`.${text}`);
    // For the inside of a phrase: `blocking countries` is `block countries`.
    const stem = stemOf(text);
    if (text.startsWith(stem) && /^(?:s|ed|ing)$/.test(text.slice(stem.length))) spellings.push(stem);
    read.push(plainWord(text, wordTerms(text), spellings, 1, true));
    for (const part of parts) read.push(fragment(part, wordTerms(part)));
  }
  if (whole) read.push(fragment(whole, [whole]));
  return read;
}

function unspacedWords(chunk: string, lexicon: Lexicon): Word[] {
  const script = scriptOf(chunk);
  if (script === 'hangul' && isKoreanStopWord(chunk) && !lexicon.has(chunk) && !lexicon.has(nounOf(chunk)))
    return [plainWord(chunk, [], [chunk], 1, true)];
  return segmentsOf(chunk, lexicon).flatMap((segment) => {
    const word = script === 'hangul' ? koreanWord(segment) : uninflectedWord(segment);
    if (segment.isKnown || script === 'katakana' || isHeld(word, lexicon)) return word;
    // An unknown compound may still share a word with the store. Inside a loanword, two syllables are only chance.
    const terms = word.forms[0] ?? [];
    const isIndexed = (at: number): boolean => terms[at] !== undefined && lexicon.isIndexed(terms[at]);
    const needsThree = script === 'hangul' && looksForeign(word.text) && !verbStemOf(segment.text);
    const shared = terms.filter((_, at) => isIndexed(at) && (!needsThree || isIndexed(at - 1) || isIndexed(at + 1)));
    return [word, ...shared.map((bigram) => fragment(bigram, [bigram]))];
  });
}

function uninflectedWord({ text, isWhole }: RunPiece): Word {
  const spelling = withoutLongVowel(text);
  return plainWord(text, bigramsOf(spelling), [spelling], isWhole ? 1 : QUERY.part, isWhole);
}

function koreanWord({ text, isKnown, isWhole, ending = '' }: RunPiece): Word {
  const noun = isKnown ? text : nounOf(text);
  // 페이지 and 메시지를 only look like verbs.
  const isNoun = isKnown
    ? !/[워꿔려쳐겨져어아]$/.test(text)
    : noun.length > 1 && /[을를에]/.test(text.slice(noun.length));
  const stem = isNoun ? undefined : verbStemOf(text);
  const verbs = stem ? [verbTerm(stem)] : [];
  const nouns = noun.length === 1 && text.length === 2 ? [text, noun] : [noun];
  return {
    text: noun.length > 1 ? noun : text,
    // A phrase keeps most particles (서버가 느려요), and takes a noun that ends in 다 (람다) for a verb.
    spellings: [...new Set([text, text + ending, noun, koreanPhraseWord(noun).spelling, ...verbs])],
    forms: !isKnown && isKoreanStopWord(text) ? [] : [...nouns.map(nounTerms), ...verbs.map((verb) => [verb])],
    share: isWhole ? 1 : QUERY.part,
    content: stem || noun.length === 1 || isCommonKoreanWord(noun) ? QUERY.lightWord : QUERY.cjkWord,
    isWhole,
  };
}
