import { isNumberedDecisionId, isTaskId, normaliseId } from '../../model/ids.ts';

/** `wp-config.php` has the words `wp`, `config` and `php`; `proxy_pass` is one word, with two parts. */
export interface CodeWord {
  /** As written, if it is more than one word or starts with a dot. */
  readonly whole?: string;
  readonly words: readonly { readonly text: string; readonly parts: readonly string[] }[];
}

const PART = /[A-Z]{2,}(?=v\d)|[A-Z]+(?![a-z])|[A-Z]?[a-z]+/g;

/** Lower case, without the accents and apostrophes that people often leave out. */
function plain(word: string): string {
  const lower = word.toLowerCase();
  if (/^[\w.-]*$/.test(lower)) return lower;
  return lower
    .normalize('NFD')
    .replace(/[\u0300-\u036f]|['’](?:s|d|m|ll|re|ve)$|['’]/g, '')
    .normalize('NFC');
}

function isId(text: string): boolean {
  return isTaskId(text) || isNumberedDecisionId(text);
}

/** Ids, versions and addresses stay in one piece, so that `T7.1` never meets `T8.1`. */
export function readCodeWord(chunk: string): CodeWord {
  if (/^[A-Z]?[a-z]+$|^[\d.]+$/.test(chunk)) return { words: [{ text: chunk.toLowerCase(), parts: [] }] };
  if (isId(chunk)) return { words: [{ text: normaliseId(chunk).toLowerCase(), parts: [] }] };
  const pieces = chunk.split(/-|\.(?!\d)/).map((piece) => piece.replace(/^_+|_+$/g, ''));
  const words = pieces.filter(Boolean).map(readWord);
  return pieces.length > 1 ? { whole: plain(chunk), words } : { words };
}

function readWord(piece: string): CodeWord['words'][number] {
  // `IPs` is the plural of `IP`.
  const written = piece.replace(/^([A-Z]{2,})s$/, '$1');
  const text = plain(written);
  // Letters between digits are no words: `utf8mb4`, `i18n`, a hash.
  if (/[^\w.]|\d[a-z]/.test(written)) return { text, parts: [] };
  const parts = (written.match(PART) ?? []).map((part) => part.toLowerCase());
  // `snort3` is about snort, but `ec2` is not about `ec`.
  const least = parts.length > 1 ? 2 : 3;
  return { text, parts: parts.filter((part) => part.length >= least && part !== text) };
}
