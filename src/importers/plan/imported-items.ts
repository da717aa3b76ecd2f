import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { writeAtomically } from '../../fs/atomic.ts';
import { hashBytes } from '../../fs/hash.ts';
import { MultiMap } from '../../graph/multi-map.ts';
import { decodeLossy } from '../../markdown/encoding.ts';
import { systemCode } from '../../model/errors.ts';
import { qualify, type Scope } from '../../model/ids.ts';
import { LOCAL_FOLDER } from '../../model/layout.ts';
import { hostName } from '../../store/host.ts';
import { type Place, pathOf, storeFolder } from '../../store/place.ts';
import type { Writer } from '../../store/write/writer.ts';

const FOLDER = 'imports';
const HEADING = '# What this host has imported\n\nDelete a line to let the next import bring a removed item back.\n\n';
const LINE = /^- (.+) ([0-9a-f]{16})(?::([0-9a-f]{16}))?\s*$/gm;

export interface ImportedItem {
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
 * attachment came with. Each host writes a file of its own, after the records, so that an interrupted run is
 * never mistaken for a removal.
 */
export class ImportedItems {
  readonly #entries = new MultiMap<ImportedItem>();
  readonly #place: Place;
  readonly #scope: Scope;

  constructor(place: Place, scope: Scope) {
    this.#place = place;
    this.#scope = scope;
    const folder = pathOf(place, qualify(FOLDER, scope));
    for (const name of unlessMissing(() => readdirSync(folder), []).filter((each) => /^[^.].*\.md$/.test(each))) {
      for (const [, label = '', mark = '', hash] of decodeLossy(readFileSync(join(folder, name))).matchAll(LINE)) {
        this.#entries.add(mark, { label, mark, hash });
      }
    }
  }

  /** Oldest first. */
  entries(mark: string): readonly ImportedItem[] {
    return this.#entries.get(mark);
  }

  /** Writes those of the entries that no host has yet. */
  add(writer: Writer, entries: readonly ImportedItem[]): void {
    const lines = entries
      .filter(
        ({ label, mark, hash }) =>
          !this.entries(mark).some((known) => known.hash === hash && (hash || known.label === label)),
      )
      .map(({ label, mark, hash }) => `- ${label.replace(/\s+/g, ' ')} ${mark}${hash ? `:${hash}` : ''}\n`);
    if (lines.length === 0) return;
    const key = qualify(`${FOLDER}/${hostName(this.#place)}.md`, this.#scope);
    const text = unlessMissing(() => decodeLossy(readFileSync(pathOf(this.#place, key))), HEADING);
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

/**
 * An id is claimed before its record is written. While a run lasts, this note says which item each new id is for, so
 * that after a crash the next run can tell a claim that was cut short from a record that someone deleted.
 */
function notePath(place: Place, scope: Scope): string {
  return join(storeFolder(place, scope), LOCAL_FOLDER, 'unfinished-import');
}

/** Ids, by the marks of their items. */
export function readUnfinished(place: Place, scope: Scope): Map<string, string> {
  const text = unlessMissing(() => readFileSync(notePath(place, scope), 'utf8'), '');
  return new Map([...text.matchAll(/^(\w+) (.+)$/gm)].map(([, mark = '', id = '']) => [mark, id]));
}

export function noteUnfinished(place: Place, scope: Scope, planned: readonly { mark: string; id: string }[]): void {
  if (planned.length > 0)
    writeAtomically(notePath(place, scope), planned.map(({ mark, id }) => `${mark} ${id}\n`).join(''));
}

export function clearUnfinished(place: Place, scope: Scope): void {
  rmSync(notePath(place, scope), { force: true });
}
