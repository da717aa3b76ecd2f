// The pages that a store has on a wiki. A dump and a push send the same ones.
import { bare } from '../../model/ids.ts';
import { indexOf, type Source } from '../contents.ts';
import { Names, safeName } from '../names.ts';
import { identityOf, type Page } from '../pages.ts';
import { type Article, articleOf, articleText, listingsText } from './article.ts';

export interface WikiPage {
  readonly title: string;
  readonly text: string;
}

/** MediaWiki's default limit is 2 MiB, and one longer page stops a whole import. */
const MAX_PAGE_BYTES = 1_900_000;

export class Site {
  /** The index's title. Every other title starts with it, and so meets neither the wiki's own nor another project's. */
  readonly root: string;
  readonly #source: Source;
  readonly #titles: Map<Page, string>;
  readonly #categories: Map<string, string>;

  /** `givenTitles` has, by a record's uid, the title of the page that it was made from. */
  constructor(source: Source, prefix: string, givenTitles: ReadonlyMap<string | undefined, string> = new Map()) {
    const { all } = source.pages;
    const [names, categories] = [new Names(), new Names()];
    const topics = new Set(all.filter(({ kind }) => kind === 'topic').flatMap(topicsOf));
    this.root = safeName(prefix);
    this.#source = source;
    this.#titles = new Map(
      all.map((page) => [
        page,
        givenTitles.get(page.record?.uid) ?? `${this.root}/${names.claim(page.id, identityOf(page))}`,
      ]),
    );
    this.#categories = new Map([...topics].map((topic) => [topic, categories.claim(topic, topic)]));
  }

  readonly titleOf = (page: Page): string => this.#titles.get(page) ?? this.root;

  index(): WikiPage {
    return this.page(this.root, listingsText(indexOf(this.#source.pages), this.titleOf));
  }

  article(page: Page): WikiPage & Article {
    const article = articleOf(this.#source, page, this.titleOf);
    return { ...article, ...this.page(this.titleOf(page), articleText(article), topicsOf(page)) };
  }

  /** They keep the categories' links from showing as missing. */
  categoryPages(): WikiPage[] {
    return [...this.#categories.values()].map((name) => ({ title: `Category:${name}`, text: 'Pages on this topic.' }));
  }

  page(title: string, text: string, topics: readonly string[] = []): WikiPage {
    const tags = [...new Set(topics)].map((topic) => `\n[[Category:${this.#categories.get(topic)}]]`);
    return { title, text: `${this.#withinLimit(title, text)}\n${tags.join('')}`.trimEnd() };
  }

  #withinLimit(title: string, text: string): string {
    if (Buffer.byteLength(text) <= MAX_PAGE_BYTES) return text;
    this.#source.warn(
      `${title} is over MediaWiki's limit for a page, so its end was cut. Move long output to an attachment.`,
    );
    const start = Buffer.from(text).toString('utf8', 0, MAX_PAGE_BYTES);
    const closing = start.lastIndexOf('<pre>') > start.lastIndexOf('</pre>') ? '\n</pre>' : '';
    return `${start}${closing}\n\n'''The rest of this page was cut: it is too long for the wiki.'''`;
  }
}

/** A title as the wiki spells it, so that two spellings of one page compare equal. */
export function titleKey(title: string): string {
  return title
    .normalize('NFC')
    .replace(/[_\s]+/g, ' ')
    .trim()
    .replace(/^./u, (first) => first.toUpperCase());
}

function topicsOf({ id, record }: Page): readonly string[] {
  return record && record.kind !== 'topic' ? record.topics : [bare(id)];
}
