import type { Source } from '../contents.ts';
import { escapeTags } from './escape.ts';
import { Site, type WikiPage } from './site.ts';

export interface Dump {
  readonly xml: string;
  readonly pages: number;
}

export const DUMP_COMMENT = 'Exported by ctxstore';

const MAIN_NAMESPACE = 0;
const CATEGORY_NAMESPACE = 14;
/** The newest revision is the one shown, so a page with this date never displaces one that the wiki has. */
const BEFORE_ANY_WIKI = '2001-01-01T00:00:00Z';

export function dumpOf(source: Source, prefix: string, now: Date): Dump {
  const site = new Site(source, prefix);
  const time = now.toISOString().replace(/\.\d+/, '');
  const articles = source.pages.all.map((page) => {
    const article = site.article(page);
    if (article.credential)
      source.warn(`${page.id} seems to hold ${article.credential}. Remove it before you publish this dump.`);
    return article;
  });
  const all = [
    ...[site.index(), ...articles].map((page) => pageXml(page, MAIN_NAMESPACE, time)),
    ...site.categoryPages().map((page) => pageXml(page, CATEGORY_NAMESPACE, BEFORE_ANY_WIKI)),
  ];
  const opening = '<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/" version="0.11" xml:lang="en">';
  const xml = ['<?xml version="1.0" encoding="UTF-8"?>', opening, ...all, '</mediawiki>\n'].join('\n');
  return { xml, pages: all.length };
}

function pageXml({ title, text }: WikiPage, namespace: number, time: string): string {
  return `  <page>
    <title>${escapeTags(title)}</title>
    <ns>${namespace}</ns>
    <revision>
      <timestamp>${time}</timestamp>
      <contributor><username>ctxstore</username></contributor>
      <comment>${DUMP_COMMENT}</comment>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text xml:space="preserve">${escapeTags(text)}</text>
    </revision>
  </page>`;
}
