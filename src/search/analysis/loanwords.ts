import { GLOSSARY } from '../glossary/terms.ts';
import { bigramsOf } from './chunks.ts';
import { looksForeign } from './korean.ts';
import type { Dictionary } from './phrases.ts';
import { segmentsOf } from './segments.ts';

let koreanGlossary: Dictionary | undefined;

/** The index must not depend on a store's settings, so it uses the built-in words alone. */
function loadKoreanGlossary(): Dictionary {
  const words = new Set(GLOSSARY.match(/(?<![가-힣])[가-힣]{2,}/g));
  const prefixes = new Set<string>();
  for (const word of words) for (let length = 2; length <= word.length; length++) prefixes.add(word.slice(0, length));
  return { has: (key) => words.has(key), hasPrefix: (prefix) => prefixes.has(prefix) };
}

/**
 * The bigrams of a Korean noun. One that only happens to spell a word inside a loanword is marked, so that a search for
 * 파일 does not find 프로파일러, nor one for 로그 find 로그인.
 */
export function nounTerms(noun: string): string[] {
  const bigrams = bigramsOf(noun);
  if (noun.length < 3 || !looksForeign(noun)) return bigrams;
  koreanGlossary ??= loadKoreanGlossary();
  const { has } = koreanGlossary;
  if (!bigrams.some(has)) return bigrams;
  const pieces = segmentsOf(noun, koreanGlossary).map((piece) => piece.text);
  const isAccidental = (bigram: string): boolean =>
    has(bigram) && pieces.some((piece) => piece.length > 2 && piece.includes(bigram) && looksForeign(piece));
  return bigrams.map((bigram) => (isAccidental(bigram) ? `${bigram}-` : bigram));
}
