import { bigramsOf, scriptOf, withoutLongVowel } from './chunks.ts';
import { readCodeWord } from './code-words.ts';
import { findCommonRank, stemOf } from './english.ts';
import { isCommonKoreanWord, isKoreanStopWord, nounOf, verbStemOf } from './korean.ts';
import { type Dictionary, spellingOf } from './phrases.ts';
import { type Segment, segmentsOf } from './segments.ts';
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

const PART_SHARE = 0.5;
const COMPOUND_SHARE = 0.7;
/** Of the commonest English word. It grows with the word's rank. */
const LEAST_CONTENT = 0.4;
/** Numbers, Korean verbs and common nouns, and words of one syllable or character. */
const LIGHT_CONTENT = 0.5;
/** No list ranks the words of these scripts, so each is taken for a fairly telling one. */
const UNSPACED_CONTENT = 0.8;

export function wordsOf(chunk: string, lexicon: Lexicon): Word[] {
  return scriptOf(chunk) === 'alphabet' ? codeWords(chunk) : unspacedWords(chunk, lexicon);
}

export function isHeld(word: Word, lexicon: Lexicon): boolean {
  return word.forms.some((terms) => terms.every((term) => lexicon.isIndexed(term)));
}

function contentOf(term: string): number {
  if (/^[\d.]+$/.test(term) || term.length === 1) return LIGHT_CONTENT;
  if (scriptOf(term) !== 'alphabet') return UNSPACED_CONTENT;
  return LEAST_CONTENT + (1 - LEAST_CONTENT) * (findCommonRank(term) ?? 1);
}

function fragment(text: string, terms: readonly string[]): Word {
  const forms = terms.length > 0 ? [terms] : [];
  return { text, spellings: [], forms, share: PART_SHARE, content: terms[0] ? contentOf(terms[0]) : 0, isWhole: false };
}

function codeWords(chunk: string): Word[] {
  const { whole, words } = readCodeWord(chunk);
  const share = words.length > 1 ? COMPOUND_SHARE : 1;
  const read = words.flatMap(({ text, parts }, at): Word[] => {
    const spellings = [spellingOf(text)];
    if (at === 0 && chunk.startsWith('.')) spellings.push(`.${text}`);
    // For the inside of a phrase: `blocking countries` is `block countries`.
    if (['s', 'ed', 'ing'].some((ending) => stemOf(text) + ending === text)) spellings.push(stemOf(text));
    const word = { ...fragment(text, wordTerms(text)), spellings, share, isWhole: true };
    return [word, ...parts.map((part) => fragment(part, wordTerms(part)))];
  });
  return whole ? [...read, fragment(whole, [whole])] : read;
}

function unspacedWords(chunk: string, lexicon: Lexicon): Word[] {
  const script = scriptOf(chunk);
  if (script === 'hangul' && isKoreanStopWord(chunk) && !lexicon.has(chunk) && !lexicon.has(nounOf(chunk)))
    return [{ ...fragment(chunk, []), spellings: [chunk], isWhole: true }];
  return segmentsOf(chunk, lexicon).flatMap((segment) => {
    const word = script === 'hangul' ? koreanWord(segment) : plainWord(segment);
    if (segment.isKnown || script === 'katakana' || isHeld(word, lexicon)) return word;
    // An unknown compound may still share a word with the store.
    const bigrams = (word.forms[0] ?? []).filter((term) => lexicon.isIndexed(term));
    return [word, ...bigrams.map((bigram) => fragment(bigram, [bigram]))];
  });
}

function plainWord({ text, isWhole }: Segment): Word {
  const spelling = withoutLongVowel(text);
  return { ...fragment(text, bigramsOf(spelling)), spellings: [spelling], share: isWhole ? 1 : PART_SHARE, isWhole };
}

function koreanWord(segment: Segment): Word {
  const { text, isKnown } = segment;
  const noun = isKnown ? text : nounOf(text);
  // 페이지 and 메시지를 only look like verbs.
  const isNoun = isKnown
    ? !/[워꿔려쳐겨져어아]$/.test(text)
    : noun.length > 1 && /[을를에]/.test(text.slice(noun.length));
  const stem = isNoun ? undefined : verbStemOf(text);
  const verbs = stem ? [verbTerm(stem)] : [];
  const nouns = noun.length === 1 && text.length === 2 ? [text, noun] : [noun];
  return {
    ...plainWord(segment),
    text: noun.length > 1 ? noun : text,
    spellings: [...new Set([text, noun, ...verbs])],
    forms: !isKnown && isKoreanStopWord(text) ? [] : [...nouns.map(bigramsOf), ...verbs.map((verb) => [verb])],
    content: stem || noun.length === 1 || isCommonKoreanWord(noun) ? LIGHT_CONTENT : UNSPACED_CONTENT,
  };
}
