export type Script = 'alphabet' | 'hangul' | 'katakana' | 'han';

/** A stretch of one script: a word, a code word with its inner punctuation, or an unspaced CJK run. */
export interface Chunk {
  readonly text: string;
  readonly script: Script;
  /** No space lies between it and the chunk before, as with the particle in `nginx를`. */
  readonly attached: boolean;
}

// Ranges, because Unicode property classes take milliseconds to compile and a hook compiles them at every start.
const LETTER = '[0-9A-Za-z_\\u00c0-\\u00d6\\u00d8-\\u00f6\\u00f8-\\u10ff\\u1200-\\u1fff]';
/** Longer runs are cut, so that no pattern ever works on a long string. */
const RUN = '{1,64}';
const CHUNK = new RegExp(
  [
    `((?:(?<![\\w.])\\.(?=[A-Za-z]))?${LETTER}${RUN}(?:[-.'’]${LETTER}${RUN}){0,8}(?:(?:\\+\\+|#)(?!\\w))?)`,
    `([가-힣]${RUN})`,
    `([ァ-ヺー]${RUN})`,
    // Hiragana is left out: it spells particles and endings.
    `[\\u3400-\\u9fff々]${RUN}`,
  ].join('|'),
  'g',
);

/** Composes Hangul and accents, and narrows full-width letters. Case is kept, for camelCase. */
export function chunksOf(text: string): Chunk[] {
  const chunks: Chunk[] = [];
  let end = -1;
  for (const match of text.normalize('NFKC').matchAll(CHUNK)) {
    chunks.push({ text: match[0], script: scriptOf(match), attached: match.index === end });
    end = match.index + match[0].length;
  }
  return chunks;
}

function scriptOf([, alphabet, hangul, katakana]: RegExpMatchArray): Script {
  if (alphabet) return 'alphabet';
  if (hangul) return 'hangul';
  return katakana ? 'katakana' : 'han';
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
