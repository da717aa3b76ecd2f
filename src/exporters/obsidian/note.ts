import { stringify } from 'yaml';
import { oneLine } from '../../answers/lines.ts';
import { readFrontMatter } from '../../markdown/front-matter.ts';
import { trimLines } from '../../markdown/lines.ts';
import { keyNamesOf } from '../../model/keys.ts';
import {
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
import { labelOf, type Page, type Relations } from '../pages.ts';
import { fenced } from '../pieces.ts';
import { closed, plain, wikiLink } from './links.ts';

/** What a note needs to know about the rest of the vault. */
export interface Naming {
  readonly nameOf: (page: Page) => string;
  /** Rewrites the links in the record's own markdown. */
  readonly relink: (markdown: string) => string;
  readonly attachments: readonly (readonly [name: string, label: string])[];
}

/** A note's text, and the blocks below its heading. */
export interface Note extends Pick<Page, 'id' | 'record'> {
  readonly text: string;
  readonly head: readonly string[];
  /** The record's own text, with the vault's links. */
  readonly body: string;
  /** The same, as the record has it. */
  readonly source: string;
  readonly tail: readonly string[];
}

export function noteOf(source: Source, page: Page, naming: Naming): Note {
  const { nameOf, relink, attachments } = naming;
  const relations = source.pages.relationsOf(page);
  const notice = findNotice(page, relations);
  const log = logOf(source, page, 'kept').map((entry) => relink(closed(entry)));
  const files = attachments.map(([name, label]) => `- ${wikiLink(name, label)}`);
  const own = trimLines(bodyOfPage(source, page));
  const head = notice ? [callout(notice, nameOf)] : [];
  const body = trimLines(relink(closed(own)));
  const listings = listingsOf(relations).map((listing) => listingSection(listing, nameOf));
  const tail = [...listings, section('Attachments', files), section('Log', log)].filter(Boolean);
  const blocks = [`# ${plain(oneLine(page.title))}`, ...head, body, ...tail];
  const text = formatNote(propertiesOf(source, page, relations, naming), blocks);
  return { id: page.id, record: page.record, text, head, body, source: own, tail };
}

/** A note for text that is no record, such as a command's output. It stays text, whatever it holds. */
export function outputNote(title: string, output: string): string {
  return formatNote({ kind: 'output', title }, [fenced(output)]);
}

export function indexNote(listings: readonly Listing[], nameOf: Naming['nameOf']): string {
  return formatNote(
    { kind: 'index' },
    listings.map((listing) => listingSection(listing, nameOf)),
  );
}

function propertiesOf(source: Source, page: Page, relations: Relations, naming: Naming): Record<string, unknown> {
  const { id, kind, title, status, record } = page;
  const own = ownKeysOf(source, page);
  const typedAliases = record?.kind === 'topic' ? record.aliases : [own.get('aliases') ?? []].flat().map(String);
  const aliases = [...new Set([id, title, ...typedAliases])];
  const links = linkPropertiesOf(relations).map(([key, targets]) => {
    const values = targets.map((target) => (typeof target === 'string' ? target : wikiLink(naming.nameOf(target))));
    return [key, key === 'parent' || key === 'from' ? values[0] : values];
  });
  const facts = Object.fromEntries([...links, ...factsOf(record)]);
  const stated = { id, kind, title, ...(status && { status }), ...facts, aliases };
  // In a property, only a whole value is a link.
  const relinked = (value: unknown): unknown => {
    if (Array.isArray(value)) return value.map(relinked);
    return typeof value === 'string' && /^\[\[.*\]\]$/.test(value) ? naming.relink(value) : value;
  };
  const others = [...own].filter(([key]) => !Object.hasOwn(stated, key));
  return { ...stated, ...Object.fromEntries(others.map(([key, value]) => [key, relinked(value)])), uid: record?.uid };
}

/** The person's own keys. They include those that mean something only in another kind of record. */
function ownKeysOf({ workgraph }: Source, { record }: Page): Map<string, unknown> {
  if (!record) return new Map();
  const { values } = readFrontMatter(workgraph.text(record.key));
  return new Map(
    Object.entries(values).filter(([key]) => key !== 'imported' && !keyNamesOf(record.kind).includes(key)),
  );
}

function callout({ text, successors }: Notice, nameOf: Naming['nameOf']): string {
  const lines = successors.map((next) => `> Replaced by ${wikiLink(nameOf(next), labelOf(next))}`);
  return [`> [!warning] ${text}`, ...lines].join('\n');
}

function listingSection({ heading, pages }: Listing, nameOf: Naming['nameOf']): string {
  return section(
    heading,
    pages.map((page) => `- ${wikiLink(nameOf(page), labelOf(page))}`),
  );
}

function section(heading: string, lines: readonly string[]): string {
  return lines.length > 0 ? [`## ${heading}`, ...lines].join('\n') : '';
}

function formatNote(properties: Record<string, unknown>, blocks: readonly string[]): string {
  const frontMatter = stringify(properties, { lineWidth: 0, aliasDuplicateObjects: false, blockQuote: false });
  return `---\n${frontMatter}---\n${blocks.filter(Boolean).join('\n\n')}\n`;
}
