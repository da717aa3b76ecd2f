import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { join, posix, relative } from 'node:path';
import { hashBytes } from '../fs/hash.ts';
import { decode } from '../markdown/encoding.ts';
import { readFrontMatter } from '../markdown/front-matter.ts';
import type { Span } from '../markdown/lines.ts';
import { findCredential } from '../markdown/secrets.ts';
import { toStoreError } from '../model/errors.ts';
import { MAX_ATTACHMENT_BYTES } from '../model/limits.ts';
import type { Kind } from '../model/records.ts';
import { isInside } from '../store/place.ts';
import type { Skipped, SourceLines } from './draft.ts';
import type { FileListing, SourceFile } from './listing.ts';
import { addEntry, findObstacle, LIKELY_SECRET } from './listing.ts';
import { firstFrom } from './text/document.ts';

const BLOCK_START = '<!-- ctxstore:start';
export const OWN_BLOCK = /<!-- ctxstore:start[\s\S]*?<!-- ctxstore:end -->\n?/g;

/** What `export obsidian` wrote for this project. Paths are absolute. */
export interface OwnExports {
  /** The id of the record that a file with this front matter is a copy of. */
  readonly findCopied: (values: Record<string, unknown>) => string | undefined;
  /** The same for a note's folded name, also where the note is not among the imported files. */
  readonly findId: (name: string) => string | undefined;
  /** False for an import into the host-wide store, where the project's ids would name other records. */
  readonly areLinkable: boolean;
  readonly holds: (path: string) => boolean;
  /** What a new note is, where its folder in an export says so. */
  readonly findKind: (path: string) => Kind | undefined;
}

export interface SourceReader {
  /** What a rule's `paths` will be relative to. */
  readonly checkout: string;
  readonly exports: OwnExports;
  readonly progress: (done: number, total: number) => void;
}

/** The files of an import. Each format takes those that it knows, so that none is read twice or goes unreported. */
export class ImportSource {
  /** The folder that paths are relative to, as the person named it: its name may tell the format. */
  readonly root: string;
  readonly folders: readonly string[];
  readonly skipped: Skipped[];
  /** Warnings about files that were read, by their paths. */
  readonly doubts = new Map<string, string>();
  readonly #reader: SourceReader;
  readonly #realRoot: string;
  /** The checkout, or the root itself where that lies outside it. */
  readonly #project: string;
  readonly #hashes = new Map<string, string>();
  readonly #lineBreaks = new Map<string, { start: number }[]>();
  #left: SourceFile[];
  #read = 0;
  readonly #total: number;

  constructor(root: string, { files, folders, skipped }: FileListing, reader: SourceReader) {
    this.root = root;
    this.folders = folders;
    this.skipped = skipped;
    this.#reader = reader;
    this.#realRoot = realpathSync.native(root);
    this.#project = isInside(reader.checkout, this.#realRoot) ? reader.checkout : this.#realRoot;
    this.#left = files;
    this.#total = files.length;
  }

  /** The files that no format has taken. */
  get remaining(): readonly SourceFile[] {
    return this.#left;
  }

  get exports(): OwnExports {
    return this.#reader.exports;
  }

  /** The id of the record that this text is an export of. */
  findExportedId(text: string): string | undefined {
    return /^(?:uid|kind):/m.test(text) ? this.exports.findCopied(readFrontMatter(text).values) : undefined;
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

  /** A path of the source, relative to the project's root, which is ''. */
  inProject(path: string): string {
    return relative(this.#project, join(this.#realRoot, path));
  }

  /** Whether the project has this file or folder. */
  readonly exists = (pathInProject: string): boolean => existsSync(join(this.#project, pathInProject));

  /** A file that another one names, listed or not. It must lie in the project, and be one that a listing would take. */
  findFile(path: string): SourceFile | undefined {
    const absolute = join(this.#realRoot, path);
    if (!existsSync(absolute) || !isInside(this.#project, realpathSync.native(absolute))) return undefined;
    if ([path, relative(this.#project, realpathSync.native(absolute))].some(findObstacle)) return undefined;
    const listing: FileListing = { files: [], folders: [], skipped: [] };
    addEntry(listing, this.#realRoot, path);
    return listing.files[0];
  }

  /** The lines of a file that a span of its text covers. */
  linesAt(file: SourceFile, text: string, { start, end }: Span): SourceLines {
    const breaks = this.#lineBreaks.get(text) ?? [...text.matchAll(/\n/g)].map(({ index }) => ({ start: index }));
    this.#lineBreaks.set(text, breaks);
    const lineAt = (offset: number): number => firstFrom(breaks, offset);
    return { file, hash: this.#hashes.get(file.path), from: lineAt(start), to: lineAt(end - 1) + 1 };
  }

  /** A file's text, to tell its format by. Empty if it cannot be read; nothing is reported. */
  peek(file: SourceFile): string {
    try {
      return file.size > MAX_ATTACHMENT_BYTES ? '' : normalised(decode(readFileSync(file.absolute)).text);
    } catch {
      return '';
    }
  }

  /** The text of a file that is checked for credentials entry by entry. Without it, the report says why. */
  findRawText(file: SourceFile): string | undefined {
    this.#reader.progress(this.#read++, this.#total);
    if (file.size > MAX_ATTACHMENT_BYTES) return this.skip(file.path, 'too large to read as text');
    try {
      const bytes = readFileSync(file.absolute);
      const { text, doubt } = decode(bytes);
      this.#hashes.set(file.path, hashBytes(bytes));
      if (doubt) this.doubts.set(file.path, doubt);
      return normalised(text);
    } catch (error) {
      return this.skip(file.path, toStoreError(error).message.replace(file.absolute, 'it'));
    }
  }

  /** A document's text, with blank lines for the block that ctxstore wrote there. Without a text, the report says why. */
  findText(file: SourceFile): string | undefined {
    const raw = this.findRawText(file);
    if (raw === undefined) return undefined;
    const text = raw.replace(OWN_BLOCK, (block) => block.replace(/.+/g, ''));
    if (text.includes(BLOCK_START)) return this.skip(file.path, 'its ctxstore block has no `<!-- ctxstore:end -->`');
    if (text.trim() === '') return this.skip(file.path, 'it holds no text to import');
    const exported = this.findExportedId(text);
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

function normalised(text: string): string {
  return text.replace(/\r\n?/g, '\n').normalize('NFC');
}
