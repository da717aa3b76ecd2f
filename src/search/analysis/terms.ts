import { bigramsOf, chunksOf, scriptOf, withoutLongVowel } from './chunks.ts';
import { readCodeWord } from './code-words.ts';
import { isStopWord, stemOf } from './english.ts';
import { isKoreanStopWord, nounOf, verbStemOf } from './korean.ts';
import { nounTerms } from './loanwords.ts';
import { memoize } from './memoize.ts';

/** Indexing a store meets the same words again and again. */
const MAX_REMEMBERED_CHUNKS = 20_000;

const termsOfChunk = memoize((text): readonly string[] => {
  const script = scriptOf(text);
  if (script === 'hangul') return koreanTerms(text);
  if (script !== 'alphabet') return bigramsOf(withoutLongVowel(text));
  const { whole, words } = readCodeWord(text);
  const terms = words.flatMap((word) => [word.text, ...word.parts]).flatMap(wordTerms);
  return whole ? [whole, ...terms] : terms;
}, MAX_REMEMBERED_CHUNKS);

/** What a text is indexed under: every term by which a request may ask for one of its words. */
export function termsOf(text: string): string[] {
  const terms: string[] = [];
  for (const chunk of chunksOf(text)) for (const term of termsOfChunk(chunk)) terms.push(term);
  return terms;
}

/** The term of a word in an alphabet, unless it says nothing. */
export function wordTerms(word: string): string[] {
  return word.length < 2 || isStopWord(word) ? [] : [stemOf(word)];
}

/** Marked, so that a verb's stem never meets a noun or a bigram that is spelt the same. */
export function verbTerm(stem: string): string {
  return `${stem}~`;
}

function koreanTerms(word: string): string[] {
  if (isKoreanStopWord(word)) return [];
  const noun = nounOf(word);
  const verb = verbStemOf(word);
  // The first syllable of the ending stays, in case it is the noun's last: 정확도, 게이트웨이.
  const terms = noun.length > 1 ? nounTerms(noun) : [];
  if (noun.length < word.length || noun.length === 1) terms.push(word.slice(noun.length - 1, noun.length + 1));
  if (noun.length === 1 && word.length > 1) terms.push(noun);
  if (verb) terms.push(verbTerm(verb));
  return terms;
}
