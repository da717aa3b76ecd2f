import { bigramsOf, type Chunk, chunksOf, withoutLongVowel } from './chunks.ts';
import { readCodeWord } from './code-words.ts';
import { isStopWord, stemOf } from './english.ts';
import { isKoreanStopWord, isNounEnding, nounOf, verbStemOf } from './korean.ts';

const MAX_REMEMBERED_CHUNKS = 50_000;
const remembered = new Map<string, readonly string[]>();

/** What a text is indexed under: every term by which a request may ask for one of its words. */
export function termsOf(text: string): string[] {
  const terms: string[] = [];
  for (const chunk of chunksOf(text)) {
    if (isParticle(chunk)) continue;
    let own = remembered.get(chunk.text);
    if (!own) {
      if (remembered.size >= MAX_REMEMBERED_CHUNKS) remembered.clear();
      own = termsOfChunk(chunk);
      remembered.set(chunk.text, own);
    }
    for (const term of own) terms.push(term);
  }
  return terms;
}

/** The Korean ending of a word in another script: `nginx를`, `reload한다`. */
export function isParticle({ text, script, attached }: Chunk): boolean {
  return attached && script === 'hangul' && isNounEnding(text);
}

/** The term of a word in an alphabet, unless it says nothing. */
export function wordTerms(word: string): string[] {
  return word.length < 2 || isStopWord(word) ? [] : [stemOf(word)];
}

/** Marked, so that a verb's stem never meets a noun or a bigram that is spelt the same. */
export function verbTerm(stem: string): string {
  return `${stem}~`;
}

function termsOfChunk({ text, script }: Chunk): string[] {
  if (script === 'hangul') return koreanTerms(text);
  if (script !== 'alphabet') return bigramsOf(withoutLongVowel(text));
  const { whole, words } = readCodeWord(text);
  const terms = words.flatMap((word) => [word.text, ...word.parts]).flatMap(wordTerms);
  return whole ? [whole, ...terms] : terms;
}

function koreanTerms(word: string): string[] {
  if (isKoreanStopWord(word)) return [];
  const noun = nounOf(word);
  const verb = verbStemOf(word);
  // The first syllable of the ending stays, in case it is the noun's last: 정확도, 게이트웨이.
  const terms = bigramsOf(word.slice(0, noun.length + 1));
  if (noun.length === 1 && word.length > 1) terms.push(noun);
  if (verb) terms.push(verbTerm(verb));
  return terms;
}
