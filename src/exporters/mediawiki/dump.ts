import { bare } from '../../model/ids.ts';
import { indexOf, type Source } from '../contents.ts';
import { Names, safeName } from '../names.ts';
import { identityOf, type Page } from '../pages.ts';
import { articleOf, listingsText } from './article.ts';
import { escapeTags } from './escape.ts';

export interface Dump {
  readonly xml: string;
  readonly pages: number;
}

interface WikiPage {
  readonly title: string;
  readonly namespace: number;
  readonly time: string;
  readonly text: string;
}

const MAIN_NAMESPACE = 0;
const CATEGORY_NAMESPACE = 14;
/** MediaWiki's default limit is 2 MiB, and one longer page stops the whole import. */
const MAX_PAGE_BYTES = 1_900_000;
/** The newest revision is the one shown, so a page with this date never displaces one that the wiki has. */
const BEFORE_ANY_WIKI = '2001-01-01T00:00:00Z';

/** Titles start with `prefix`, so that they meet neither the wiki's own pages nor another project's. */
export function dumpOf(source: Source, prefix: string, now: Date): Dump {
  const { pages } = source;
  const root = safeName(prefix);
  const claimed = new Names();
  const names = new Map(pages.all.map((page) => [page, claimed.claim(page.id, identityOf(page))]));
  const titleOf = (page: Page): string => `${root}/${names.get(page)}`;
  const categories = categoryNames(source);
  const time = now.toISOString().replace(/\.\d+/, '');
  const wikiPage = (title: string, text: string, topics: readonly string[] = []): WikiPage => {
    const tags = [...new Set(topics)].map((topic) => `\n[[Category:${categories.get(topic)}]]`);
    return { title, namespace: MAIN_NAMESPACE, time, text: `${withinLimit(source, title, text)}\n${tags.join('')}` };
  };
  const all = [
    wikiPage(root, listingsText(indexOf(pages), titleOf)),
    ...pages.all.map((page) => wikiPage(titleOf(page), articleOf(source, page, titleOf), topicsOf(page))),
    ...[...categories.values()].map(categoryPage),
  ];
  const opening = '<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/" version="0.11" xml:lang="en">';
  const xml = ['<?xml version="1.0" encoding="UTF-8"?>', opening, ...all.map(pageXml), '</mediawiki>\n'].join('\n');
  return { xml, pages: all.length };
}

function topicsOf({ id, record }: Page): readonly string[] {
  return record && record.kind !== 'topic' ? record.topics : [bare(id)];
}

function categoryNames({ pages }: Source): Map<string, string> {
  const claimed = new Names();
  const topics = new Set(pages.all.filter(({ kind }) => kind === 'topic').flatMap(topicsOf));
  return new Map([...topics].map((topic) => [topic, claimed.claim(topic, topic)]));
}

/** It keeps the category's link from showing as missing. */
function categoryPage(name: string): WikiPage {
  return {
    title: `Category:${name}`,
    namespace: CATEGORY_NAMESPACE,
    time: BEFORE_ANY_WIKI,
    text: 'Pages on this topic.',
  };
}

function withinLimit({ warn }: Source, title: string, text: string): string {
  if (Buffer.byteLength(text) <= MAX_PAGE_BYTES) return text;
  warn(`${title} is over MediaWiki's limit for a page, so its end was cut. Move long output to an attachment.`);
  const start = Buffer.from(text).toString('utf8', 0, MAX_PAGE_BYTES);
  const closing = start.lastIndexOf('<pre>') > start.lastIndexOf('</pre>') ? '\n</pre>' : '';
  return `${start}${closing}\n\n'''The rest of this page was cut: it is too long for the wiki.'''`;
}

function pageXml({ title, namespace, time, text }: WikiPage): string {
  return `  <page>
    <title>${escapeTags(title)}</title>
    <ns>${namespace}</ns>
    <revision>
      <timestamp>${time}</timestamp>
      <contributor><username>ctxstore</username></contributor>
      <comment>Exported by ctxstore</comment>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text xml:space="preserve">${escapeTags(text.trimEnd())}</text>
    </revision>
  </page>`;
}
