import { MultiMap } from '../../graph/multi-map.ts';
import { memoize } from './memoize.ts';
import { type Dictionary, phraseKey } from './phrases.ts';

type SynonymGroup = readonly string[];

interface ThesaurusEntry {
  readonly term: string;
  readonly group: SynonymGroup;
}

/** In the text of a thesaurus each term follows `TERM`, and each group ends in `GROUP`. No phrase holds either. */
const [TERM, GROUP] = ['\0', '\x01'];
/** The starts of terms that analysis leaves as they are. */
const PLAIN_HEAD = '(?:[a-z]{2}|[\\u30a1-\\u30fa\\u3400-\\ud7a3])';
const IS_PLAIN = new RegExp(`^${PLAIN_HEAD}`);
const OTHER_TERMS = new RegExp(`${TERM}(?!${PLAIN_HEAD})([^${TERM}${GROUP}]+)`, 'g');
const FINAL_CONSONANTS = 28;

/** The first two letters, or one CJK character. A verb's ending can change a syllable's last consonant, so that goes. */
function headOf(key: string): string {
  const code = key.charCodeAt(0);
  if (code >= 0xac00 && code <= 0xd7a3) return String.fromCharCode(code - ((code - 0xac00) % FINAL_CONSONANTS));
  return key.slice(0, code < 0x3000 ? 2 : 1);
}

/** Matches the plain terms that have this head. */
function patternOf(head: string): RegExp {
  const code = head.charCodeAt(0);
  const start = code >= 0xac00 ? `[${head}-${String.fromCharCode(code + FINAL_CONSONANTS - 1)}]` : head;
  return new RegExp(TERM + start, 'g');
}

/**
 * Groups of phrases that mean the same. They stay one text, and a phrase is found and analysed only once a word with the
 * same start is looked up. A loop over the whole glossary would take a tenth of a hook's time.
 */
export class Thesaurus implements Dictionary {
  readonly #text: string;
  /** By head, where the terms stand that only analysis gives a head, such as `.env` or `C++`. */
  readonly #otherPlaces = new MultiMap<number>();
  readonly #entriesOf = memoize((head) => this.#findEntries(head));
  readonly #bucketOf = memoize((head) => this.#analyse(head));

  /** `lines` adds groups in the glossary's form: one a line, with `|` between the terms. */
  constructor(groups: readonly SynonymGroup[], lines = '') {
    const listed = groups.map((group) => TERM + group.join(TERM) + GROUP).join('');
    this.#text = listed + (lines && TERM + lines.replaceAll('|', TERM).replaceAll('\n', GROUP + TERM) + GROUP);
    for (const match of this.#text.matchAll(OTHER_TERMS))
      this.#otherPlaces.add(headOf(phraseKey(match[1] ?? '')), match.index);
  }

  has(key: string): boolean {
    return this.#bucket(key).has(key);
  }

  hasPrefix(prefix: string): boolean {
    if (prefix.length === 1 && prefix < '\u3000') return true;
    for (const key of this.#bucket(prefix).keys()) if (key.startsWith(prefix)) return true;
    return false;
  }

  groupsOf(key: string): readonly SynonymGroup[] {
    return this.#bucket(key).get(key) ?? [];
  }

  /** The phrases, as written, that start as this word does. */
  termsLike(word: string): string[] {
    return this.#entriesOf(headOf(word)).map((entry) => entry.term);
  }

  /** In the order in which they were given. */
  #findEntries(head: string): readonly ThesaurusEntry[] {
    const text = this.#text;
    const plain = text && IS_PLAIN.test(head) ? Array.from(text.matchAll(patternOf(head)), (match) => match.index) : [];
    return [...plain, ...this.#otherPlaces.get(head)]
      .sort((a, b) => a - b)
      .map((at) => {
        const end = text.indexOf(GROUP, at);
        const [term = ''] = text.slice(at + 1, end).split(TERM, 1);
        return { term, group: text.slice(text.lastIndexOf(GROUP, at) + 2, end).split(TERM) };
      });
  }

  #bucket(key: string): ReadonlyMap<string, SynonymGroup[]> {
    return this.#bucketOf(headOf(key));
  }

  #analyse(head: string): Map<string, SynonymGroup[]> {
    const bucket = new Map<string, SynonymGroup[]>();
    for (const { term, group } of this.#entriesOf(head)) {
      const own = phraseKey(term);
      if (own) bucket.set(own, [...(bucket.get(own) ?? []), group]);
    }
    return bucket;
  }
}
