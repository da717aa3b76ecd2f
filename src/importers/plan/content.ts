import { posix } from 'node:path';
import { hashBytes } from '../../fs/hash.ts';
import { formatRecord } from '../../markdown/format-record.ts';
import { readFrontMatter } from '../../markdown/front-matter.ts';
import { findLinks, findWikiLinks } from '../../markdown/links.ts';
import { proseOf, replaceSpans } from '../../markdown/prose.ts';
import { compareText, type Scope } from '../../model/ids.ts';
import { type Keys, KINDS, type WorkRecord } from '../../model/records.ts';
import type { Workgraph } from '../../store/workgraph.ts';
import { comparableText, type Draft, plainText } from '../draft.ts';
import { findLinkTarget, inlineLinksIn, withInlineLinks } from '../text/links.ts';

/** A record's `imported` key. */
export type Provenance = {
  readonly format: string;
  /** Names the collection. It stays as it was first written, wherever the folder moves. */
  readonly folder: string;
  readonly item: string;
  /** Of the draft: it tells whether the source has changed. */
  readonly read: string;
  /** Of the record: it tells whether someone has edited it. */
  readonly wrote: string;
  /** The day on which `--move` took its text out of the source. A later section with the same heading is another rule. */
  readonly moved?: string;
};

/** A record that an earlier run made. */
export interface EarlierImport {
  readonly record: WorkRecord;
  readonly provenance: Provenance;
  readonly isEdited: boolean;
  /** Its body, as `comparableText` gives it. Empty for a task. */
  readonly text: string;
}

/** A change to these is no edit. The store keeps them up by itself, and `asks` is what an import asks the agent to add. */
const BOOKKEEPING = ['uid', 'created', 'updated', 'refs', 'formerly', 'imported', 'asks'];
/** A file of each kind of record, for where its relative links start. */
const SAMPLE_KEYS = { task: 'tasks/T1/task.md', decision: 'decisions/D1.md', topic: 'topics/a.md' };
const PROVENANCE_KEYS = ['format', 'folder', 'item', 'read', 'wrote'] as const;

export function findImported(workgraph: Workgraph, scope: Scope): EarlierImport[] {
  const records = KINDS.flatMap((kind): readonly WorkRecord[] => workgraph.graph.all(kind));
  return records.flatMap((record) => {
    const text = record.scope === scope ? workgraph.text(record.key) : '';
    if (!/^imported\s*:/m.test(text)) return [];
    const parsed = readFrontMatter(text);
    const provenance = parsed.values.imported as Provenance | undefined;
    if (!provenance || PROVENANCE_KEYS.some((key) => typeof provenance[key] !== 'string')) return [];
    const isEdited = fingerprint(parsed) !== provenance.wrote;
    return { record, provenance, isEdited, text: record.kind === 'task' ? '' : comparableText(parsed.body) };
  });
}

/** Whether an import wrote this record's text, and nobody has edited it since. */
export function isAsImported(text: string): boolean {
  const parsed = readFrontMatter(text);
  return (parsed.values.imported as Provenance | undefined)?.wrote === fingerprint(parsed);
}

/** A hash of what a record says, whatever its line endings, its quoting and the order of its keys. */
export function fingerprint({ values, body }: { values: Record<string, unknown>; body: string }): string {
  const entries = contentKeys(values).map((key) => [key, values[key]]);
  return hashBytes(JSON.stringify([entries, body.replaceAll('\r\n', '\n').trim()]));
}

export function contentKeys(values: Record<string, unknown>): string[] {
  return Object.keys(values)
    .filter((key) => !BOOKKEEPING.includes(key))
    .sort(compareText);
}

/** A hash of what a draft says. Its own name is left out, so that a renamed file is known again. */
export function digest({ kind, title, keys, references = {}, body }: Draft): string {
  const stated = (entries: object): unknown[] =>
    Object.entries(entries)
      .filter(([, value]) => value !== undefined && value.length !== 0)
      .sort(([a], [b]) => compareText(a, b));
  return hashBytes(JSON.stringify([kind, title, stated(keys), stated(references), body]));
}

/** A draft with its references spelt as ids. */
export interface RecordContent {
  readonly keys: Keys;
  readonly body: string;
  readonly title: string;
  readonly fingerprint: string;
}

type FindId = (item: string) => string | undefined;

/** What a draft's text may refer to. */
export interface LinkContext {
  readonly findId: FindId;
  /** Whether the store has a record or a topic of this name. */
  readonly isInStore: (id: string) => boolean;
  /** The folder of the draft's source file, relative to the project's root. */
  readonly folder: string;
}

/** `more` holds keys that come from the command and the store, not from the source. */
export function render(draft: Draft, context: LinkContext, more: Keys): RecordContent {
  const { findId } = context;
  const title = plainText(draft.title, findId);
  const references = Object.entries(draft.references ?? {}).map(([key, items]) => {
    const ids = items.flatMap((item) => findId(item) ?? []);
    return [key, key === 'from' ? ids[0] : ids];
  });
  const keys: Keys = { title, ...draft.keys, ...draft.derived, ...Object.fromEntries(references), ...more };
  const body = renderBody(draft, context);
  return { keys, body, title, fingerprint: fingerprint(readFrontMatter(formatRecord(keys, body))) };
}

export function renderBody(draft: Draft, { findId, isInStore, folder }: LinkContext): string {
  const linked = new Set<string>();
  const parts = draft.body.map((part) => {
    if (typeof part === 'string') return part;
    const id = findId(part.item);
    if (id === undefined) return part.written;
    if (part.item === draft.item) return part.label ?? id;
    linked.add(id);
    return part.label ? `${part.label} ([[${id}]])` : `[[${id}]]`;
  });
  return withoutFalseLinks(parts.join(''), SAMPLE_KEYS[draft.kind], folder, (id) => linked.has(id) || isInStore(id));
}

/**
 * In the store, `[guide](RELEASING.md)` would be read as a link to a decision, and `[[Ideas]]` as one to a topic. Such
 * links become plain text, with the file's path from the project's root.
 */
function withoutFalseLinks(body: string, key: string, folder: string, exists: (id: string) => boolean): string {
  if (findLinks(key, body).length === 0) return body;
  const inline = withInlineLinks(body);
  const files = inlineLinksIn(inline).filter(({ url }) => findLinks(key, `[](<${url}>)`).length > 0);
  const plain = replaceSpans(inline, files, ({ label, url }) => {
    const target = findLinkTarget(url) ?? url;
    const path = `\`${posix.join(folder, target)}\``;
    return posix.basename(label.replaceAll('`', '')) === posix.basename(target) ? path : `${label} (${path})`;
  });
  const names = findWikiLinks(proseOf(plain))
    .filter(({ target }) => !findLinks(key, `[[${target}]]`).every(exists))
    .map(({ start, end }) => ({ start: start - '[['.length, end: plain.indexOf(']]', end) + ']]'.length }));
  return replaceSpans(plain, names, ({ start, end }) => plain.slice(start + 2, end - 2).replace(/.*\|/, ''));
}
