import { readFileSync, readlinkSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { followLinks } from '../fs/disk.ts';
import { decode, type Encoding } from '../markdown/encoding.ts';
import { StoreError, systemCode } from '../model/errors.ts';

/** A file as it is on disk, and as it is meant to become. No text means no file. */
export interface Draft {
  readonly path: string;
  readonly before: string | undefined;
  readonly encoding: Encoding | undefined;
  after: string | undefined;
}

/**
 * The clients' files, with changes that are planned but not made. Each step sees the earlier ones, a dry run is the
 * real run without its last step, and a file that does not parse stops everything before anything is written.
 */
export class Drafts {
  readonly #files = new Map<string, Draft>();
  /** Links to make, by their path, to a target in the same folder. No target means that the link goes. */
  readonly links = new Map<string, string | undefined>();

  read(path: string): string | undefined {
    return this.#draftOf(path).after;
  }

  has(path: string): boolean {
    return this.read(path) !== undefined;
  }

  write(path: string, text: string | undefined): void {
    const target = this.targetOf(path);
    // Removing a link's target would leave the link dangling.
    const isLinked = target !== join(followLinks(dirname(path)), basename(path));
    this.#draftOf(path).after = text === undefined && isLinked && this.has(path) ? '' : text;
  }

  changed(): Draft[] {
    return [...this.#files.values()].filter((draft) => draft.before !== draft.after);
  }

  /** The file that a path leads to. Two names for one file share a draft. */
  targetOf(path: string): string {
    return followLinks(resolve(dirname(path), this.links.get(path) ?? path));
  }

  #draftOf(path: string): Draft {
    const target = this.targetOf(path);
    let draft = this.#files.get(target);
    if (!draft) {
      const file = readDecoded(target);
      draft = { path: target, before: file?.text, after: file?.text, encoding: file?.encoding };
      this.#files.set(target, draft);
    }
    return draft;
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
