// Reads the lists that a person keeps under known headings, in whichever markdown they chose. Loaded only when needed:
// remark is slow to load.
import type { Parents, RootContent, Table } from 'mdast';
import { remark } from 'remark';
import remarkGfm from 'remark-gfm';
import { oneLine } from '../../answers/lines.ts';
import { withoutComments } from '../../markdown/sections.ts';
import { fold } from '../../model/ids.ts';
import { MAX_INDEXED_CHARACTERS } from '../../model/limits.ts';
import type { ListedRow } from './system.ts';

const MAX_LABEL_CHARACTERS = 60;
const SECTION_DEPTH = 2;
/** Deeper than any heading, so that the next heading ends what a label such as `**Criteria:**` began. */
const LABEL_DEPTH = 7;
const LABEL = /^(?:(\*\*|__)(.+?)\1:?|([^:：|]+)[:：](?=\s|$))\s*(.*)$/;
const COUNTING_COLUMN = /^(?:#|no\.?|번호|순서|)$/i;

/** What stands under one heading. */
interface HeadedList {
  readonly name: string | undefined;
  readonly depth: number;
  readonly items: ListedRow[];
  readonly subheadings: ListedRow[];
  readonly prose: ListedRow[];
}

const parser = remark().use(remarkGfm).freeze();

/**
 * The rows under each heading or `Label:` that matches a name, and of each table whose first column does. Where a
 * section has no list or table, its subheadings are its rows, and failing that its lines.
 */
export function readListings<Name extends string>(
  body: string,
  names: Record<Name, RegExp>,
): Record<Name, ListedRow[]> {
  const text = withoutComments(body).slice(0, MAX_INDEXED_CHARACTERS);
  const reader = new ListingReader(text, names);
  for (const node of parser.parse(text).children) reader.read(node);
  const rowsFor = (name: string): ListedRow[] => reader.listings.filter((each) => each.name === name).flatMap(rowsOf);
  return Object.fromEntries(Object.keys(names).map((name) => [name, rowsFor(name)])) as Record<Name, ListedRow[]>;
}

class ListingReader {
  readonly listings: HeadedList[] = [];
  readonly #text: string;
  readonly #names: Readonly<Record<string, RegExp>>;
  #open: HeadedList;

  constructor(text: string, names: Readonly<Record<string, RegExp>>) {
    this.#text = text;
    this.#names = names;
    this.#open = this.#begin(undefined, 0);
  }

  read(node: RootContent): void {
    if (node.type === 'heading') this.#readHeading(this.#inside(node), node.depth);
    if (node.type === 'paragraph') for (const line of this.#inside(node).split('\n')) this.#readLine(line);
    if (node.type === 'list') {
      const rows = node.children.map((item) => rowOf(this.#inside(item)));
      add(this.#open, 'items', rows);
    }
    if (node.type === 'table') {
      const { firstHeader, rows } = readTable(node, (cell) => this.#inside(cell));
      const name = this.#nameFor(firstHeader);
      add(name && name !== this.#open.name ? this.#begin(name, 0) : this.#open, 'items', rows);
    }
  }

  #readHeading(heading: string, depth: number): void {
    const name = this.#nameFor(heading);
    const isInside = this.#open.name !== undefined && depth > this.#open.depth;
    if (isInside && (name === undefined || name === this.#open.name)) this.#open.subheadings.push(rowOf(heading));
    // A page's title, such as "Our goals for the shop", does not own the sections below it.
    else this.#open = this.#begin(name, Math.max(depth, SECTION_DEPTH));
  }

  #readLine(line: string): void {
    const [, , bold, plain, rest = ''] = LABEL.exec(line.trim()) ?? [];
    const name = this.#nameFor(bold ?? plain ?? '');
    const isOtherLabel = Boolean(bold ?? plain) && rest === '' && this.#open.depth === LABEL_DEPTH;
    if (name || isOtherLabel) this.#open = this.#begin(name, LABEL_DEPTH);
    add(this.#open, 'prose', [rowOf(name ? rest : line)]);
  }

  #begin(name: string | undefined, depth: number): HeadedList {
    const listing = { name, depth, items: [], subheadings: [], prose: [] };
    this.listings.push(listing);
    return listing;
  }

  #nameFor(label: string): string | undefined {
    if (label.length > MAX_LABEL_CHARACTERS) return undefined;
    return Object.keys(this.#names).find((name) => this.#names[name]?.test(fold(label)));
  }

  /** As it was typed, without the marks of the heading, item or cell around it. */
  #inside({ children }: Parents): string {
    return this.#text.slice(children[0]?.position?.start.offset ?? 0, children.at(-1)?.position?.end.offset ?? 0);
  }
}

function rowsOf({ items, subheadings, prose }: HeadedList): ListedRow[] {
  // Items that recur under each subheading, such as "logs to:", describe it. Otherwise it only groups them.
  const areDetails = subheadings.length > 0 && new Set(items.map(({ name }) => name)).size < items.length;
  const choices = [areDetails ? [] : items, subheadings, prose].map((rows) => rows.filter(({ name }) => name !== ''));
  return choices.find((rows) => rows.length > 0) ?? [];
}

function add(listing: HeadedList, part: 'items' | 'prose', rows: readonly ListedRow[]): void {
  listing[part].push(...rows);
  const above = listing.subheadings.pop();
  if (above) listing.subheadings.push({ ...above, text: [above, ...rows].map(({ text }) => text).join('; ') });
}

function readTable(table: Table, textOf: (cell: Parents) => string): { firstHeader: string; rows: ListedRow[] } {
  const [headers = [], ...body] = table.children.map((row) => row.children.map((cell) => oneLine(textOf(cell))));
  const isCounted = COUNTING_COLUMN.test(headers[0] ?? '') && body.every(([first = '']) => /^\d*\.?$/.test(first));
  const first = isCounted ? 1 : 0;
  const rows = body.map((cells) => {
    const details = cells.flatMap((cell, at) => (at > first && cell ? `${headers[at] ?? ''}: ${cell}` : []));
    return { name: withoutMarks(cells[first] ?? ''), text: [cells[first], ...details].join('; ') };
  });
  return { firstHeader: headers[first] ?? '', rows };
}

/** An item's name is what stands before its colon or dash. */
function rowOf(source: string): ListedRow {
  const text = oneLine(source);
  const marked = /^(\*\*|`)(.+?)\1/.exec(text)?.[2];
  return { name: withoutMarks(marked ?? text.split(/[:：;](?:\s|$)| [-–—→|] | -> /, 1)[0] ?? ''), text };
}

function withoutMarks(name: string): string {
  return name.replace(/\*\*|`|:$/g, '').trim();
}
