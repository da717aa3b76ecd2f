import { MultiMap } from '../../graph/multi-map.ts';
import { type Dictionary, phraseKey } from './phrases.ts';

type SynonymGroup = readonly string[];

interface ThesaurusEntry {
  readonly term: string;
  readonly group: SynonymGroup;
}

const EMPTY_BUCKET: ReadonlyMap<string, SynonymGroup[]> = new Map();

/** The first two letters, or one CJK character. A verb's ending can change a syllable's last consonant, so that goes. */
function headOf(key: string): string {
  const code = key.charCodeAt(0);
  if (code >= 0xac00 && code <= 0xd7a3) return String.fromCharCode(code - ((code - 0xac00) % 28));
  return key.slice(0, code < 0x3000 ? 2 : 1);
}

/** Whether analysis leaves the head as it is. Character codes, because a hook asks this of the whole glossary. */
function hasPlainHead(term: string): boolean {
  const [first, second] = [term.charCodeAt(0), term.charCodeAt(1)];
  const isCjk = (first > 0x30a0 && first < 0x30fb) || (first >= 0x3400 && first <= 0xd7a3);
  return isCjk || (first >= 0x61 && first <= 0x7a && second >= 0x61 && second <= 0x7a);
}

/**
 * Groups of phrases that mean the same. A phrase is analysed only once a word with the same start is looked up, so a
 * process that answers one request pays for a few of them.
 */
export class Thesaurus implements Dictionary {
  readonly #entries = new MultiMap<ThesaurusEntry>();
  readonly #buckets = new Map<string, Map<string, SynonymGroup[]>>();

  constructor(groups: Iterable<SynonymGroup>) {
    for (const group of groups) {
      for (const term of group)
        if (term) this.#entries.add(headOf(hasPlainHead(term) ? term : phraseKey(term)), { term, group });
    }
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
    return this.#entries.get(headOf(word)).map((entry) => entry.term);
  }

  #bucket(key: string): ReadonlyMap<string, SynonymGroup[]> {
    const head = headOf(key);
    if (this.#entries.get(head).length === 0) return EMPTY_BUCKET;
    let bucket = this.#buckets.get(head);
    if (!bucket) {
      bucket = new Map();
      for (const { term, group } of this.#entries.get(head)) {
        const own = phraseKey(term);
        if (own) bucket.set(own, [...(bucket.get(own) ?? []), group]);
      }
      this.#buckets.set(head, bucket);
    }
    return bucket;
  }
}
