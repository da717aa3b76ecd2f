import { readFileSync } from 'node:fs';
import { posix } from 'node:path';
import { decode } from '../markdown/encoding.ts';
import { readFrontMatter } from '../markdown/front-matter.ts';
import { findCredential } from '../markdown/secrets.ts';
import { toStoreError } from '../model/errors.ts';
import { MAX_ATTACHMENT_BYTES } from '../model/limits.ts';
import type { Skipped } from './draft.ts';
import type { FileListing, SourceFile } from './listing.ts';
import { LIKELY_SECRET } from './listing.ts';

const BLOCK_START = '<!-- ctxstore:start';
const OWN_BLOCK = /<!-- ctxstore:start[\s\S]*?<!-- ctxstore:end -->\n?/g;

export interface SourceReader {
  /** The id of the record that a file with this front matter is a copy of. */
  readonly findExported: (values: Record<string, unknown>) => string | undefined;
  readonly progress: (done: number, total: number) => void;
}

/** The files of an import. Each format takes those that it knows, so that none is read twice or goes unreported. */
export class ImportSource {
  /** The folder that paths are relative to, as the person named it: its name may tell the format. */
  readonly root: string;
  readonly folders: readonly string[];
  readonly skipped: Skipped[];
  readonly #reader: SourceReader;
  #left: SourceFile[];
  #read = 0;
  readonly #total: number;

  constructor(root: string, { files, folders, skipped }: FileListing, reader: SourceReader) {
    this.root = root;
    this.folders = folders;
    this.skipped = skipped;
    this.#reader = reader;
    this.#left = files;
    this.#total = files.length;
  }

  /** The files that no format has taken. */
  get left(): readonly SourceFile[] {
    return this.#left;
  }

  take(accept: (file: SourceFile) => boolean): SourceFile[] {
    const taken: SourceFile[] = [];
    const left: SourceFile[] = [];
    for (const file of this.#left) (accept(file) ? taken : left).push(file);
    this.#left = left;
    return taken;
  }

  skip(source: string, reason: string): undefined {
    this.skipped.push({ source, reason });
    return undefined;
  }

  /** A path with the folders above the root, for telling a format by where it lies. */
  fullPath(path: string): string {
    return posix.join(this.root, path);
  }

  /** A file's text, to tell its format by. Empty if it cannot be read; nothing is reported. */
  peek(file: SourceFile): string {
    try {
      return textOf(file);
    } catch {
      return '';
    }
  }

  /** The text of a file that is checked for credentials entry by entry. Without it, the report says why. */
  findRawText(file: SourceFile): string | undefined {
    this.#reader.progress(this.#read++, this.#total);
    if (file.size > MAX_ATTACHMENT_BYTES) return this.skip(file.path, 'too large to read as text');
    try {
      return textOf(file);
    } catch (error) {
      return this.skip(file.path, toStoreError(error).message.replace(file.absolute, 'it'));
    }
  }

  /** A document's text, without the block that ctxstore itself wrote there. Without it, the report says why. */
  findText(file: SourceFile): string | undefined {
    const raw = this.findRawText(file);
    if (raw === undefined) return undefined;
    const text = raw.replace(OWN_BLOCK, '');
    if (text.includes(BLOCK_START)) return this.skip(file.path, 'its ctxstore block has no `<!-- ctxstore:end -->`');
    if (text.trim() === '') return this.skip(file.path, 'it holds no text to import');
    const exported = /^(?:uid|kind):/m.test(text) && this.#reader.findExported(readFrontMatter(text).values);
    if (exported) return this.skip(file.path, `an export of ${exported}, which the store holds`);
    const secret = findSecretInFile(raw);
    return secret ? this.skip(file.path, secret) : text;
  }
}

/** The reason to leave this text out of a store that gets committed and synced. It never quotes the secret. */
export function findSecret(text: string): string | undefined {
  const credential = findCredential(text);
  return credential && `${LIKELY_SECRET}: it holds ${credential}`;
}

/** The same for a whole file, with the line to take out where one line holds all of it. */
export function findSecretInFile(text: string): string | undefined {
  const reason = findSecret(text);
  const line = reason ? text.split('\n').findIndex((each) => findSecret(each) === reason) + 1 : 0;
  return line > 0 ? `${reason} on line ${line}` : reason;
}

function textOf(file: SourceFile): string {
  if (file.size > MAX_ATTACHMENT_BYTES) return '';
  return decode(readFileSync(file.absolute)).text.replace(/\r\n?/g, '\n').normalize('NFC');
}
