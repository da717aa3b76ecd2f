import { stem } from 'porter2';
import { COMMON_STEMS } from './common-words.ts';
import { memoize } from './memoize.ts';

/** Grammar, and the words that requests are wrapped in. */
const STOP_WORDS = new Set(
  `a about above actually after again against ago all almost already also although always am an and another any anybody
  anyone anything anyway are arent as at be because been before being below between both btw but by can cannot cant could
  couldnt did didnt do does doesnt doing done dont during each either else etc even ever every everything for from get
  gets getting go goes going gonna got had has hasnt have havent having he hello her here hey hi him his how however i if
  im in instead into is isnt it its itself ive just kindly let lets may maybe me might more most much must my myself need
  needs neither never no nor not nothing now of off oh ok okay on once one ones only onto or other others our ours out
  over per please pls quite rather really same shall she should shouldnt since so some somebody someone something still
  such sure than thank thanks that the their theirs them then there these they thing things this those though through
  thus to today tomorrow tonight too under until up upon us very via want wanted wants was wasnt we well were weve what
  whatever when whenever where whether which while who whom whose why will with within without wont would wouldnt yeah
  yes yesterday yet you your youre yours`.split(/\s+/),
);

export function isStopWord(word: string): boolean {
  return STOP_WORDS.has(word);
}

/** Short words are mostly acronyms, whose `s` is no plural: `ids` is not `id`. */
function mayInflect(word: string): boolean {
  return word.length > 3 && /^[a-z]+$/.test(word);
}

/** Joins a word's whole family, for ranking: `migrate` and `migration`. */
export const stemOf: (word: string) => string = memoize((word) => (mayInflect(word) ? stem(word) : word));

/** Joins only the inflections of one word, for triggers: `containers` is `container`, and `contains` is not. */
export function uninflected(word: string): string {
  if (!mayInflect(word)) return word;
  const base = word.replace(/(?<=[^su])s$/, '').replace(/(?<=[aeiouy].*[^e]|[aeiouy].+e(?=ing))(?:ed|ing)$/, '');
  // Porter's rules know when an ending took an `e` away or doubled a letter: `noted` is `note`, `stopped` is `stop`.
  if (base.length < 5) return stemOf(word);
  return base
    .replace(/e$/, '')
    .replace(/y$/, 'i')
    .replace(/([^s])\1$/, '$1');
}

let commonRanks: Map<string, number> | undefined;

/** Where this stem stands among the common words, from 0 for the commonest to 1. Nothing for an uncommon one. */
export function findCommonRank(stem: string): number | undefined {
  if (!commonRanks) {
    const stems = COMMON_STEMS.split(' ');
    commonRanks = new Map();
    for (let at = 0; at < stems.length; at++) commonRanks.set(stems[at] as string, at / stems.length);
  }
  return commonRanks.get(stem);
}
