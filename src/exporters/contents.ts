// What a page says, apart from how a vault or a wiki spells it.

import { withoutComments, withoutTitle } from '../markdown/sections.ts';
import { toStoreError } from '../model/errors.ts';
import { isReference, valuesOf } from '../model/keys.ts';
import type { LogEntry, WorkRecord } from '../model/records.ts';
import type { FileOf, Workgraph } from '../store/workgraph.ts';
import type { Page, Pages, Relations } from './pages.ts';

/** What an export reads from. */
export interface Source {
  readonly workgraph: Workgraph;
  readonly pages: Pages;
  readonly warn: (text: string) => void;
}

export interface Listing {
  readonly heading: string;
  readonly pages: readonly Page[];
}

/** A warning at the top of a page, and the pages to read instead. */
export interface Notice {
  readonly text: string;
  readonly successors: readonly Page[];
}

type Fact = [key: string, value: string | true | readonly string[]];

/** Relations that are shown as listings, or that the text shows by itself. */
const NOT_PROPERTIES = ['turns', 'decisions', 'members', 'links', 'linked_from'];
const DECISION_NOTICES: Readonly<Record<string, string>> = {
  superseded: 'Superseded: this decision is no longer in force.',
  obsolete: 'Obsolete: this decision is no longer in force.',
  rejected: 'Rejected: this decision is not in force.',
  proposed: 'Proposed: this decision is not in force yet.',
  disputed: 'Disputed: this decision and another each claim to replace the other.',
};

export function findNotice({ kind, status = '' }: Page, relations: Relations): Notice | undefined {
  const taskNotice = status === 'superseded' ? 'Superseded: this work was undone or redone.' : undefined;
  const text = kind === 'decision' ? DECISION_NOTICES[status] : taskNotice;
  const successors = pagesOf(relations, 'superseded_by').filter((each) => !/proposed|rejected/.test(each.status ?? ''));
  return text === undefined ? undefined : { text, successors };
}

/** The record's keys that are not references, under their names in its file. */
export function factsOf(record: WorkRecord | undefined): Fact[] {
  if (!record) return [];
  const { formerly, created = '', updated = '' } = record;
  const own = valuesOf(record).flatMap(([key, value]): Fact[] => (isReference(key) ? [] : [[key.name, value]]));
  return [...own, ...Object.entries({ formerly, created, updated }).filter(([, value]) => value.length > 0)];
}

export function linkPropertiesOf(relations: Relations): [key: string, targets: readonly (Page | string)[]][] {
  return [...relations].filter(([name]) => !NOT_PROPERTIES.includes(name));
}

/** A task's turns and the decisions that it left, or a topic's members. */
export function listingsOf(relations: Relations): Listing[] {
  const others = grouped([...pagesOf(relations, 'decisions'), ...pagesOf(relations, 'members')]);
  return [{ heading: 'Turns', pages: pagesOf(relations, 'turns') }, ...others].filter(({ pages }) => pages.length > 0);
}

/** The way in to a whole export. Turns are reached through their task. */
export function indexOf(pages: Pages): Listing[] {
  const isTurn = (page: Page): boolean =>
    pages.edgesFrom(page).some(({ edge, target }) => edge.kind === 'parent' && target);
  return grouped(pages.all.filter((page) => !isTurn(page)));
}

export function bodyOfPage({ workgraph }: Source, { record }: Page): string {
  return record ? withoutTitle(workgraph.body(record), record.title) : '';
}

/** Each entry of a task's log, as the markdown of a list item. */
export function logOf(source: Source, { record }: Page, comments: 'kept' | 'dropped'): string[] {
  const entries = record?.kind === 'task' ? findReadable(source, () => source.workgraph.log(record)) : [];
  return (entries ?? []).map((entry) => {
    const text = comments === 'kept' ? entryText(entry) : withoutComments(entryText(entry));
    return `- ${text.trimEnd().replaceAll('\n', '\n  ')}`;
  });
}

export function attachmentsOf({ workgraph }: Source, { record }: Page): FileOf<'attachment'>[] {
  return record?.kind === 'task' ? workgraph.attachmentsOf(record) : [];
}

/** A file that cannot be read costs only itself. */
export function findReadable<T>({ warn }: Source, read: () => T): T | undefined {
  try {
    return read();
  } catch (thrown) {
    warn(`Left out of the export: ${toStoreError(thrown).message}`);
    return undefined;
  }
}

function entryText({ time, kind, host, text, fields }: LogEntry & { host: string }): string {
  const named = Object.entries(fields).map(([name, value]) => `\n- ${name}: ${value}`);
  // A fence or a list has to start its line.
  return `${time} ${kind} (${host}):${text.includes('\n') ? '\n' : ' '}${text}${named.join('')}`;
}

function pagesOf(relations: Relations, name: string): Page[] {
  return (relations.get(name) ?? []).filter((each) => typeof each !== 'string');
}

function grouped(pages: readonly Page[]): Listing[] {
  const decisions = pages.filter(({ kind }) => kind === 'decision');
  return [
    { heading: 'Topics', pages: pages.filter(({ kind }) => kind === 'topic') },
    { heading: 'Decisions', pages: decisions.filter(({ isRetired }) => !isRetired) },
    { heading: 'Tasks', pages: pages.filter(({ kind }) => kind === 'task') },
    { heading: 'Retired decisions', pages: decisions.filter(({ isRetired }) => isRetired) },
  ].filter((listing) => listing.pages.length > 0);
}
