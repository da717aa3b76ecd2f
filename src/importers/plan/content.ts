import { hashBytes } from '../../fs/hash.ts';
import { formatRecord } from '../../markdown/format-record.ts';
import { readFrontMatter } from '../../markdown/front-matter.ts';
import { compareText, type Scope } from '../../model/ids.ts';
import { type Keys, KINDS, type WorkRecord } from '../../model/records.ts';
import type { Workgraph } from '../../store/workgraph.ts';
import type { Draft, LinkedText } from '../draft.ts';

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
};

/** A record that an earlier run made. */
export interface EarlierImport {
  readonly record: WorkRecord;
  readonly provenance: Provenance;
  readonly isEdited: boolean;
}

/** Keys that the store keeps up by itself. A change to them is no edit. */
const BOOKKEEPING = ['uid', 'created', 'updated', 'refs', 'formerly', 'imported'];
const PROVENANCE_KEYS = ['format', 'folder', 'item', 'read', 'wrote'] as const;

export function findImported(workgraph: Workgraph, scope: Scope): EarlierImport[] {
  const records = KINDS.flatMap((kind): readonly WorkRecord[] => workgraph.graph.all(kind));
  return records.flatMap((record) => {
    const text = record.scope === scope ? workgraph.text(record.key) : '';
    if (!/^imported\s*:/m.test(text)) return [];
    const parsed = readFrontMatter(text);
    const provenance = parsed.values.imported as Provenance | undefined;
    if (!provenance || PROVENANCE_KEYS.some((key) => typeof provenance[key] !== 'string')) return [];
    return { record, provenance, isEdited: fingerprint(parsed) !== provenance.wrote };
  });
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

export function plainText(passage: LinkedText, findId: FindId = () => undefined): string {
  return passage.map((part) => (typeof part === 'string' ? part : (findId(part.item) ?? part.written))).join('');
}

/** `more` holds keys that come from the command and the store, not from the source. */
export function render(draft: Draft, findId: FindId, more: Keys): RecordContent {
  const title = plainText(draft.title, findId);
  const references = Object.entries(draft.references ?? {}).map(([key, items]) => {
    const ids = items.flatMap((item) => findId(item) ?? []);
    return [key, key === 'from' ? ids[0] : ids];
  });
  const keys: Keys = { title, ...draft.keys, ...Object.fromEntries(references), ...more };
  const body = draft.body
    .map((part) => {
      if (typeof part === 'string') return part;
      const id = findId(part.item);
      if (id === undefined) return part.written;
      if (part.item === draft.item) return part.label ?? id;
      return part.label ? `${part.label} ([[${id}]])` : `[[${id}]]`;
    })
    .join('');
  return { keys, body, title, fingerprint: fingerprint(readFrontMatter(formatRecord(keys, body))) };
}
