import { hashBytes } from '../../fs/hash.ts';
import { decode } from '../../markdown/encoding.ts';
import { bodyOf } from '../../markdown/parse-record.ts';
import { MAX_INDEXED_CHARACTERS } from '../../model/limits.ts';
import type { WorkRecord } from '../../model/records.ts';
import type { ByteSource } from '../../search/postings/text-index.ts';
import { SearchIndex } from '../../search/search-index.ts';
import type { Place } from '../place.ts';
import type { Catalog } from './catalog.ts';
import { findText, readStart, readWhole, SEARCHABLE_BYTES } from './read-file.ts';
import { DamagedCache } from './sections.ts';

export type SavedSearch = (name: string) => ByteSource | undefined;

/**
 * Brings the search index up to date when it is asked something, so that a call which searches nothing pays nothing.
 * The saved index is read piece by piece, so damage can show in the middle of a query: that one is then asked again
 * of an index built from the files.
 */
export class LazySearch {
  /** Stands in for the index. */
  readonly facade: SearchIndex;
  /** Set when the saved index turned out to be damaged, until it is replaced. */
  wasDamaged = false;
  /** The records whose text the index does not have as it is now. */
  readonly outdated = new Set<string>();
  readonly #place: Place;
  readonly #catalog: Catalog;
  #saved: SavedSearch | undefined;
  #index: SearchIndex | undefined;
  #settings: Catalog['settings'] | undefined;

  constructor(place: Place, catalog: Catalog) {
    this.#place = place;
    this.#catalog = catalog;
    this.facade = new Proxy(SearchIndex.prototype, {
      get: (methods, name) => {
        const method = Reflect.get(methods, name);
        return typeof method === 'function' ? (...args: unknown[]) => this.#ask(method, args) : method;
      },
    });
  }

  restore(saved: SavedSearch, outdated: readonly string[]): void {
    this.#saved = saved;
    for (const key of outdated) this.outdated.add(key);
  }

  #ask(method: (...args: unknown[]) => unknown, args: unknown[]): unknown {
    try {
      return method.apply(this.#current(), args);
    } catch (error) {
      if (!(error instanceof DamagedCache)) throw error;
      this.wasDamaged = true;
      this.#saved = this.#index = this.#settings = undefined;
      for (const { key } of this.#catalog.graph.records()) this.outdated.add(key);
      return method.apply(this.#current(), args);
    }
  }

  #current(): SearchIndex {
    const { graph, settings } = this.#catalog;
    this.#index ??= new SearchIndex(graph, this.#saved);
    if (settings !== this.#settings) {
      this.#index.configure({ vocabulary: settings.vocabulary, glossary: settings.config.glossary });
      this.#settings = settings;
    }
    for (const key of this.outdated) {
      const record = graph.atKey(key);
      const found = record && this.#textOf(record);
      if (record && found) this.#index.set(record, found.text);
      else this.#index.delete(key);
      // A file edited since the last refresh might be changed back, and then no refresh would bring it here again.
      if (!found || found.isAsListed) this.outdated.delete(key);
    }
    return this.#index;
  }

  #textOf(record: WorkRecord): { text: string; isAsListed: boolean } {
    let text = '';
    try {
      const bytes = readWhole(this.#place, record.key);
      let isAsListed = hashBytes(bytes) === record.hash;
      const files = record.kind === 'task' ? this.#catalog.filesOf(record) : [];
      text = bodyOf(decode(bytes).text);
      for (const file of files) {
        if (text.length >= MAX_INDEXED_CHARACTERS) break;
        const start = readStart(this.#place, file.key, SEARCHABLE_BYTES);
        isAsListed &&= start.hash === file.hash;
        text += `\n\n${findText(start) ?? ''}`;
      }
      return { text, isAsListed };
    } catch {
      // The next refresh finds out why, and reports it.
      return { text, isAsListed: false };
    }
  }
}
