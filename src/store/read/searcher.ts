import { hashBytes } from '../../fs/hash.ts';
import { decode } from '../../markdown/encoding.ts';
import { bodyOf } from '../../markdown/parse-record.ts';
import { MAX_INDEXED_CHARACTERS } from '../../model/limits.ts';
import type { WorkRecord } from '../../model/records.ts';
import type { ByteSource } from '../../search/postings/segment.ts';
import { SearchIndex } from '../../search/search-index.ts';
import type { Place } from '../place.ts';
import { DamagedCache } from './cache.ts';
import type { Catalog } from './catalog.ts';
import { findText, readHead, readWhole, SEARCHABLE_BYTES } from './files.ts';

export type SavedSearch = (name: string) => ByteSource | undefined;

/**
 * The search index of a store. Each query first reads and indexes the files that changed, so a call that searches
 * nothing pays nothing. The saved index is read piece by piece, so damage can show in the middle of a query. The index
 * is then rebuilt from the files, and the query runs again.
 */
export class Searcher {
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
  }

  findContext(...args: Parameters<SearchIndex['findContext']>): ReturnType<SearchIndex['findContext']> {
    return this.withIndex((index) => index.findContext(...args));
  }

  findStrongMatches(
    ...args: Parameters<SearchIndex['findStrongMatches']>
  ): ReturnType<SearchIndex['findStrongMatches']> {
    return this.withIndex((index) => index.findStrongMatches(...args));
  }

  explain(...args: Parameters<SearchIndex['explain']>): ReturnType<SearchIndex['explain']> {
    return this.withIndex((index) => index.explain(...args));
  }

  search(...args: Parameters<SearchIndex['search']>): ReturnType<SearchIndex['search']> {
    return this.withIndex((index) => index.search(...args));
  }

  restore(saved: SavedSearch, outdated: readonly string[]): void {
    this.#saved = saved;
    for (const key of outdated) this.outdated.add(key);
  }

  /** Runs a query on the up-to-date index. It may run twice, so it must have no side effects. */
  withIndex<T>(query: (index: SearchIndex) => T): T {
    try {
      return query(this.#current());
    } catch (error) {
      if (!(error instanceof DamagedCache)) throw error;
      this.wasDamaged = true;
      this.#saved = this.#index = this.#settings = undefined;
      for (const { key } of this.#catalog.graph.records()) this.outdated.add(key);
      return query(this.#current());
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
        const start = readHead(this.#place, file.key, SEARCHABLE_BYTES);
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
