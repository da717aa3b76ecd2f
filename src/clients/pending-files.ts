import { readFileSync, readlinkSync, rmdirSync, symlinkSync, unlinkSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { writeAtomically } from '../fs/atomic.ts';
import { followLinks } from '../fs/disk.ts';
import { decode, type Encoding, encode } from '../markdown/encoding.ts';
import { StoreError, systemCode } from '../model/errors.ts';
import { isInside, type Place } from '../store/place.ts';
import { shownPath } from './client.ts';
import { CLIENTS } from './clients.ts';

/** One thing that setup puts into a client's files. The methods change only pending files, and may be repeated. */
export interface Setting {
  readonly path: string;
  isWired(): boolean;
  /** What the person has changed in it stays as it is. */
  wire(): void;
  unwire(): void;
}

export interface FileChange {
  readonly path: string;
  readonly change: 'created' | 'updated' | 'removed' | 'linked';
}

/** A file as it is on disk, and as it is meant to become. No text means no file. */
export interface PendingFile {
  readonly path: string;
  readonly before: string | undefined;
  readonly encoding: Encoding | undefined;
  after: string | undefined;
}

/**
 * The clients' files, with changes that are planned but not made. Each step sees the earlier ones, a dry run is the
 * real run without its last step, and a file that does not parse stops everything before anything is written.
 */
export class PendingFiles {
  readonly #files = new Map<string, PendingFile>();
  /** Links to make, by their path, to a target in the same folder. No target means that the link goes. */
  readonly links = new Map<string, string | undefined>();

  read(path: string): string | undefined {
    return this.#fileAt(path).after;
  }

  has(path: string): boolean {
    return this.read(path) !== undefined;
  }

  write(path: string, text: string | undefined): void {
    const target = this.targetOf(path);
    // Removing a link's target would leave the link dangling.
    const isLinked = target !== join(followLinks(dirname(path)), basename(path));
    this.#fileAt(path).after = text === undefined && isLinked && this.has(path) ? '' : text;
  }

  changed(): PendingFile[] {
    return [...this.#files.values()].filter((entry) => entry.before !== entry.after);
  }

  /** The file that a path leads to. Two names for one file share an entry. */
  targetOf(path: string): string {
    return followLinks(resolve(dirname(path), this.links.get(path) ?? path));
  }

  /** Makes the changes, or with `isDryRun` only lists them. */
  save(place: Place, isDryRun: boolean): FileChange[] {
    // Encoding can fail, so all of it comes before the first write.
    const files = this.changed().map((file) => ({
      ...file,
      bytes: file.after === undefined ? undefined : encode(file.after, file.encoding),
    }));
    const changes: FileChange[] = [];
    for (const { path, before, bytes } of files) {
      if (!isDryRun) saveFile(place, path, bytes);
      const change = bytes === undefined ? 'removed' : before === undefined ? 'created' : 'updated';
      changes.push({ path: shownPath(place, path), change });
    }
    for (const [path, target] of this.links) {
      if (!isDryRun && target) symlinkSync(target, path);
      else if (!isDryRun) unlinkSync(path);
      changes.push({ path: shownPath(place, path), change: target ? 'linked' : 'removed' });
    }
    return changes;
  }

  #fileAt(path: string): PendingFile {
    const target = this.targetOf(path);
    let entry = this.#files.get(target);
    if (!entry) {
      const file = readDecoded(target);
      entry = { path: target, before: file?.text, after: file?.text, encoding: file?.encoding };
      this.#files.set(target, entry);
    }
    return entry;
  }
}

export function unreadableError(path: string, cause: string): StoreError {
  return new StoreError('broken-file', `${path}: ${cause}.`, 'Nothing was changed. Mend the file, then try again.');
}

export function lineEndingOf(text: string): string {
  return text.includes('\r\n') ? '\r\n' : '\n';
}

function readDecoded(path: string): ReturnType<typeof decode> | undefined {
  try {
    return decode(readFileSync(path));
  } catch (error) {
    if (error instanceof StoreError) throw unreadableError(path, error.message.replace(/\.$/, ''));
    if (systemCode(error) === 'ENOENT') return undefined;
    throw error;
  }
}

export function findLinkTarget(path: string): string | undefined {
  try {
    return readlinkSync(path);
  } catch {
    return undefined;
  }
}

export function changeLines(files: readonly FileChange[]): string[] {
  return files.map(({ path, change }) => `  ${change.padEnd(7)} ${path}`);
}

function saveFile(place: Place, path: string, bytes: Uint8Array | undefined): void {
  if (bytes) {
    writeAtomically(path, bytes);
  } else {
    unlinkSync(path);
    removeIfEmpty(place, dirname(path));
  }
}

/** Setup makes a client's folder in a project. An empty one left behind would make the client seem to be in use. */
function removeIfEmpty(place: Place, folder: string): void {
  if (!CLIENTS.some((client) => isInside(client.folder(place, 'project'), folder))) return;
  try {
    rmdirSync(folder);
    removeIfEmpty(place, dirname(folder));
  } catch {
    // It holds the person's own files.
  }
}
