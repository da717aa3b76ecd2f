import { findCredential } from '../../markdown/secrets.ts';
import { withoutComments } from '../../markdown/sections.ts';
import {
  attachmentsOf,
  bodyOfPage,
  factsOf,
  findNotice,
  type Listing,
  linkPropertiesOf,
  listingsOf,
  logOf,
  type Notice,
  type Source,
} from '../contents.ts';
import type { Passage } from '../merge.ts';
import { headingOf, labelOf, type Page, type Relations } from '../pages.ts';
import { escapeText } from './escape.ts';
import { code } from './inline.ts';
import { toPassages, toWikitext, wikiTable } from './wikitext.ts';

export type TitleOf = (page: Page) => string;

const CODE_FACTS = ['paths', 'commands', 'done_when', 'sources'];

/** A record's page, without its categories. */
export interface Article {
  /** The title, a notice and the table of keys. */
  readonly head: string;
  readonly body: readonly Passage[];
  /** Listings, attachments and the log. */
  readonly tail: string;
  /** What kind of credential it seems to hold. */
  readonly credential: string | undefined;
}

export function articleOf(source: Source, page: Page, titleOf: TitleOf): Article {
  const { record } = page;
  const relations = source.pages.relationsOf(page);
  const notice = findNotice(page, relations);
  const body = bodyOfPage(source, page);
  const log = logOf(source, page, 'dropped').join('\n');
  const findTitle = (link: string): string | undefined => {
    const linked = record && source.pages.findLinked(record, link);
    return linked && titleOf(linked);
  };
  const files = attachmentsOf(source, page).map(({ name }) => `* ${code(name)}`);
  return {
    head: joinBlocks([
      `<big>'''${escapeText(headingOf(page))}'''</big>`,
      notice ? noticeBox(notice, titleOf) : '',
      factsTable(page, relations, titleOf),
    ]),
    body: toPassages(body, findTitle),
    tail: joinBlocks([
      listingsText(listingsOf(relations), titleOf),
      section('Attachments', files.join('\n')),
      section('Log', log && toWikitext(log, findTitle)),
    ]),
    credential: findCredential([page.title, ...factsOf(record).flat(2), withoutComments(body), log].join('\n')),
  };
}

export function articleText({ head, body, tail }: Article): string {
  return joinBlocks([head, body.flatMap(({ copy }) => copy).join('\n'), tail]);
}

function joinBlocks(blocks: readonly string[]): string {
  return blocks.filter(Boolean).join('\n\n');
}

export function listingsText(listings: readonly Listing[], titleOf: TitleOf): string {
  const items = (pages: readonly Page[]): string => pages.map((page) => `* ${pageLink(page, titleOf)}`).join('\n');
  return listings.map(({ heading, pages }) => section(heading, items(pages))).join('\n\n');
}

function noticeBox({ text, successors }: Notice, titleOf: TitleOf): string {
  const sentences = [`'''${text}'''`, ...successors.map((next) => `Replaced by ${pageLink(next, titleOf)}.`)];
  return `<div style="border: 2px solid #d33; padding: 0.5em">${sentences.join(' ')}</div>`;
}

function factsTable({ status, record }: Page, relations: Relations, titleOf: TitleOf): string {
  const links = linkPropertiesOf(relations).map(([key, targets]) =>
    row(
      key,
      targets.map((each) => (typeof each === 'string' ? escapeText(each) : pageLink(each, titleOf))),
    ),
  );
  const facts = factsOf(record).map(([key, value]) =>
    row(
      key,
      [value]
        .flat()
        .map(String)
        .map(CODE_FACTS.includes(key) ? code : escapeText),
    ),
  );
  const rows = [...(status ? [row('status', [status])] : []), ...links, ...facts];
  return rows.length > 0 ? wikiTable(rows) : '';
}

function row(key: string, values: readonly string[]): string {
  return `! ${key.charAt(0).toUpperCase()}${key.slice(1).replace('_', ' ')}\n| ${values.join('<br />')}`;
}

function pageLink(page: Page, titleOf: TitleOf): string {
  return `[[${titleOf(page)}|${escapeText(labelOf(page))}]]`;
}

function section(heading: string, wikitext: string): string {
  return wikitext && `== ${heading} ==\n${wikitext}`;
}
