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

export type LinkedText = readonly (string | ItemMention)[];

export type ReferenceKey = 'depends_on' | 'supersedes' | 'superseded_by' | 'refines' | 'from' | 'related';

export interface DraftAttachment {
  /** Its path under the task's `files/`. */
  readonly name: string;
  readonly file: SourceFile;
}

/** A record as its source states it, before it has an id. */
export interface Draft {
  readonly kind: Kind;
  /** Its name in its collection, by which a later run knows it. A part of something larger is `whole#part`. */
  readonly item: string;
  /** The files that its text came from. */
  readonly sources: readonly string[];
  /** The id, or topic name, that it keeps if that is free. A turn gives only its last part: `B` for T1.B. */
  readonly wanted?: string | undefined;
  /** The item of a turn's parent, which comes earlier in the collection. */
  readonly parent?: string | undefined;
  readonly title: LinkedText;
  /** Front matter, apart from the title and the references. */
  readonly keys: Readonly<Record<string, string | boolean | readonly string[] | undefined>>;
  /** The items that each reference key names. */
  readonly references?: Partial<Record<ReferenceKey, readonly string[]>>;
  readonly body: LinkedText;
  readonly attachments?: readonly DraftAttachment[];
  /** What the person should know or check, for the report. */
  readonly note?: string | undefined;
}

/** Drafts whose items share one namespace: a Workspace, a folder of decision records, a vault. */
export interface Collection {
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
