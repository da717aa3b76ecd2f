import { withoutComments } from '../markdown/sections.ts';
import type { Kind } from '../model/records.ts';
import type { SourceFile } from './listing.ts';

/** A place in a text that names another item of the same collection, whose id is known only once it is planned. */
export interface ItemMention {
  readonly item: string;
  /** As the source has it, which is what stays if that item is not imported. */
  readonly written: string;
  /** Words to keep in front of the link. */
  readonly label?: string;
}

/** The item that stands for a record which the store holds already. No path in a source starts like this. */
export function itemOfRecord(id: string): string {
  return `/${id}`;
}

export function findRecordId(item: string | undefined): string | undefined {
  return item?.startsWith('/') ? item.slice(1) : undefined;
}

export type LinkedText = readonly (string | ItemMention)[];

export type ReferenceKey = 'depends_on' | 'supersedes' | 'superseded_by' | 'refines' | 'from' | 'related';

export interface DraftAttachment {
  /** Its path under the task's `files/`. */
  readonly name: string;
  readonly file: SourceFile;
}

/** Lines of a file, counted from 0. `to` is the first line after them. */
export interface SourceLines {
  readonly file: SourceFile;
  /** Of the file's bytes when it was read. */
  readonly hash: string | undefined;
  readonly from: number;
  readonly to: number;
  /** A line that holds one of these texts stays in the file. */
  readonly kept?: ReadonlySet<string>;
}

/** A record as its source states it, before it has an id. */
export interface Draft {
  readonly kind: Kind;
  /** Its name in its collection, by which a later run knows it. A part of something larger is `whole#part`. */
  readonly item: string;
  /** The files that its text came from. */
  readonly sources: readonly string[];
  /** The id, or topic name, that it keeps if that is free. A turn gives only its last part: `B` for T1.B. */
  readonly preferredId?: string | undefined;
  /** The item of a turn's parent, which comes earlier in the collection or is in the store. */
  readonly parent?: string | undefined;
  readonly title: LinkedText;
  /** Front matter, apart from the title and the references. */
  readonly keys: Readonly<Record<string, string | boolean | readonly string[] | undefined>>;
  /**
   * Triggers that the source does not state. They depend on the project's files and on this version's rules, so a
   * change in them does not count as a change of the source.
   */
  readonly derived?: Draft['keys'];
  /** The items that each reference key names. */
  readonly references?: Partial<Record<ReferenceKey, readonly string[]>>;
  readonly body: LinkedText;
  readonly attachments?: readonly DraftAttachment[];
  /** What `--move` may take out of its source files. Lines that several drafts name go only if all of them arrive. */
  readonly lines?: readonly SourceLines[];
  /** What the person should know or check, for the report. */
  readonly note?: string | undefined;
}

/** Drafts whose items share one namespace: a Workspace, a folder of decision records, a vault. */
export interface Collection {
  /** The importer's name. It is saved in each record and a later run matches on it, so it must never change. */
  readonly format: string;
  /** Relative to the source's root, which is ''. */
  readonly folder: string;
  readonly drafts: readonly Draft[];
}

export interface Skipped {
  readonly source: string;
  readonly reason: string;
}

export const UNKNOWN_FORMAT = 'not in a format that can be imported';

export function plainText(text: LinkedText, findId: (item: string) => string | undefined = () => undefined): string {
  return text.map((part) => (typeof part === 'string' ? part : (findId(part.item) ?? part.written))).join('');
}

/** The same for two copies of a rule, although each has its own spacing and calls the agent by its own name. */
export function comparableText(text: string): string {
  return withoutComments(text)
    .replace(/\b(?:agents|claude|gemini)\.md\b|\b(?:claude code|claude|codex|gemini cli|gemini)\b(?!-)/gi, 'agent')
    .replace(/\s+/g, ' ')
    .trim();
}
