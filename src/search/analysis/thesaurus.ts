import { MultiMap } from '../../graph/multi-map.ts';
import { type Dictionary, phraseKey } from './phrases.ts';

type Group = readonly string[];

interface Entry {
  readonly term: string;
  readonly group: Group;
}

const EMPTY_SHELF: ReadonlyMap<string, Group[]> = new Map();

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
  readonly #entries = new MultiMap<Entry>();
  readonly #shelves = new Map<string, Map<string, Group[]>>();

  constructor(groups: Iterable<Group>) {
    for (const group of groups) {
      for (const term of group)
        if (term) this.#entries.add(headOf(hasPlainHead(term) ? term : phraseKey(term)), { term, group });
    }
  }

  has(key: string): boolean {
    return this.#shelf(key).has(key);
  }

  hasPrefix(prefix: string): boolean {
    if (prefix.length === 1 && prefix < '\u3000') return true;
    for (const key of this.#shelf(prefix).keys()) if (key.startsWith(prefix)) return true;
    return false;
  }

  groupsOf(key: string): readonly Group[] {
    return this.#shelf(key).get(key) ?? [];
  }

  /** The phrases, as written, that start as this word does. */
  termsLike(word: string): string[] {
    return this.#entries.get(headOf(word)).map((entry) => entry.term);
  }

  #shelf(key: string): ReadonlyMap<string, Group[]> {
    const head = headOf(key);
    if (this.#entries.get(head).length === 0) return EMPTY_SHELF;
    let shelf = this.#shelves.get(head);
    if (!shelf) {
      shelf = new Map();
      for (const { term, group } of this.#entries.get(head)) {
        const own = phraseKey(term);
        if (own) shelf.set(own, [...(shelf.get(own) ?? []), group]);
      }
      this.#shelves.set(head, shelf);
    }
    return shelf;
  }
}
