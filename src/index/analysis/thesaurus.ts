import { MultiMap } from '../multi-map.ts';
import { type Dictionary, phraseKey } from './phrases.ts';

type Group = readonly string[];

interface Entry {
  readonly term: string;
  readonly group: Group;
}

/** A start that analysis cannot change. */
const PLAIN_HEAD = /^(?:[a-z]{2}|[가-힣](?!다)|[ァ-ヺ\u3400-\u9fff])/;

function headOf(key: string): string {
  return key.slice(0, key.charCodeAt(0) < 0x3000 ? 2 : 1);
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
        this.#entries.add(PLAIN_HEAD.exec(term)?.[0] ?? headOf(phraseKey(term)), { term, group });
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

  #shelf(key: string): Map<string, Group[]> {
    const head = headOf(key);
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
