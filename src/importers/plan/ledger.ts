import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { hashBytes } from '../../fs/hash.ts';
import { MultiMap } from '../../graph/multi-map.ts';
import { systemCode } from '../../model/errors.ts';
import { qualify, type Scope } from '../../model/ids.ts';
import { ensureHostName } from '../../store/host.ts';
import { type Place, pathOf } from '../../store/place.ts';
import type { Writer } from '../../store/write/writer.ts';

const FOLDER = 'imports';
const HEADING = '# What this host has imported\n\nDelete a line to let the next import bring a removed item back.\n\n';
const LINE = /^- (.+) ([0-9a-f]{16})(?::([0-9a-f]{16}))?\s*$/gm;

export interface LedgerEntry {
  /** A record's id, or an attachment's task and name. */
  readonly label: string;
  /** See `markOf`. */
  readonly mark: string;
  /** Of an attachment's bytes. */
  readonly hash?: string | undefined;
}

export function markOf(...names: string[]): string {
  return hashBytes(JSON.stringify(names));
}

/**
 * What a record's own provenance cannot tell: that it was imported and has been removed since, and which bytes each
 * attachment came with. Each host writes a file of its own, after the records, so that an interrupted run never
 * passes for a removal.
 */
export class Ledger {
  readonly #entries = new MultiMap<LedgerEntry>();
  readonly #place: Place;
  readonly #scope: Scope;

  constructor(place: Place, scope: Scope) {
    this.#place = place;
    this.#scope = scope;
    const folder = pathOf(place, qualify(FOLDER, scope));
    for (const name of unlessMissing(() => readdirSync(folder), []).filter((each) => /^[^.].*\.md$/.test(each))) {
      for (const [, label = '', mark = '', hash] of readFileSync(join(folder, name), 'utf8').matchAll(LINE)) {
        this.#entries.add(mark, { label, mark, hash });
      }
    }
  }

  /** Oldest first. */
  entries(mark: string): readonly LedgerEntry[] {
    return this.#entries.get(mark);
  }

  /** Writes those of the entries that no host has yet. */
  add(writer: Writer, entries: readonly LedgerEntry[]): void {
    const lines = entries
      .filter(({ mark, hash }) => !this.entries(mark).some((known) => known.hash === hash))
      .map(({ label, mark, hash }) => `- ${label.replace(/\s+/g, ' ')} ${mark}${hash ? `:${hash}` : ''}\n`);
    if (lines.length === 0) return;
    const key = qualify(`${FOLDER}/${ensureHostName(this.#place)}.md`, this.#scope);
    const text = unlessMissing(() => readFileSync(pathOf(this.#place, key), 'utf8'), HEADING);
    writer.writeFile(key, `${text}${text.endsWith('\n') ? '' : '\n'}${lines.join('')}`);
  }
}

export function unlessMissing<Value>(read: () => Value, fallback: Value): Value {
  try {
    return read();
  } catch (error) {
    if (systemCode(error) === 'ENOENT') return fallback;
    throw error;
  }
}
