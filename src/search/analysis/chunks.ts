import { isNounEnding } from './korean.ts';

export type Script = 'alphabet' | 'hangul' | 'katakana' | 'han';

// Ranges, because Unicode property classes take milliseconds to compile and a hook compiles them at every start.
const LETTER = '[0-9A-Za-z_\\u00c0-\\u00d6\\u00d8-\\u00f6\\u00f8-\\u10ff\\u1200-\\u1fff]';
/** Longer runs are cut, so that no pattern ever works on a long string. */
const RUN = '{1,64}';
const CHUNK = new RegExp(
  [
    `(?:(?<![\\w.])\\.(?=[A-Za-z]))?${LETTER}${RUN}(?:[-.'’]${LETTER}${RUN}){0,8}(?:\\+\\+(?![A-Za-z_])|#(?!\\w))?`,
    `[가-힣]${RUN}`,
    `[ァ-ヺー]${RUN}`,
    // Hiragana is left out: it spells particles and endings.
    `[\\u3400-\\u9fff々]${RUN}`,
  ].join('|'),
  'g',
);
/** Hangul that follows another script with no space, as in `nginx를` and `` `reload`한다 ``. */
const ATTACHED_HANGUL = /(?<=[^\s가-힣(["'`])[가-힣]+|(?<=\S["'`])[가-힣]+/g;

/**
 * Cuts text into stretches of one script: words, code words with their inner punctuation, and unspaced CJK runs.
 * Hangul and accents are composed and full-width letters narrowed. Case is kept, for camelCase.
 */
export function chunksOf(text: string): string[] {
  let normal = text.normalize('NFKC');
  if (/[가-힣]/.test(normal)) normal = normal.replace(ATTACHED_HANGUL, (run) => (isNounEnding(run) ? ' ' : run));
  return normal.match(CHUNK) ?? [];
}

export function scriptOf(chunk: string): Script {
  const code = chunk.charCodeAt(0);
  if (code < 0x3000) return 'alphabet';
  if (code >= 0xac00) return 'hangul';
  return code >= 0x30a0 && code < 0x3100 ? 'katakana' : 'han';
}

const SCRIPTS: [Script, RegExp][] = [
  ['alphabet', /[A-Za-z]{3}/],
  ['hangul', /[가-힣\u1100-\u11ff]/],
  ['katakana', /[ァ-ヺ]/],
  ['han', /[\u3400-\u9fff]/],
];

export function scriptsIn(text: string): Script[] {
  return SCRIPTS.filter(([, pattern]) => pattern.test(text)).map(([script]) => script);
}

/** Overlapping pairs of characters, which find a word inside unspaced text without a dictionary. */
export function bigramsOf(run: string): string[] {
  if (run.length < 3) return [run];
  const bigrams: string[] = [];
  for (let at = 0; at < run.length - 1; at++) bigrams.push(run.slice(at, at + 2));
  return bigrams;
}

/** `サーバー` and `サーバ` are one word. */
export function withoutLongVowel(run: string): string {
  return run.length > 3 && run.endsWith('ー') ? run.slice(0, -1) : run;
}
