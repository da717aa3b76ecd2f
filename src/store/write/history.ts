import { renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { atPath, findBytes, findStats, giveTo, ifPresent, namesIn, syncFolder } from '../../fs/disk.ts';
import { hashBytes } from '../../fs/hash.ts';
import { systemCode } from '../../model/errors.ts';
import { bare, fold, scopeOf } from '../../model/ids.ts';
import { roleOf } from '../../model/layout.ts';
import type { RecordIdentity } from '../hosts/entries.ts';
import type { Place } from '../place.ts';
import { localFolders, writeLocally } from './local-state.ts';

const MAX_VERSIONS = 50;
const MAX_BYTES = 16 * 1024 * 1024;
const VERSION_NAME = /^(\d{13,})-(written|found|removed|lost)-(\w+)-(\w+)$/;

/**
 * How a version came to be kept. `written`: by ctxstore on this host. `found`: a hand edit or a sync put it there.
 * `removed`: it was the last before a removal. `lost`: a sync replaced it with a version that does not build on it.
 */
export type VersionEvent = 'written' | 'found' | 'removed' | 'lost';

/** What a version's file name says. Listing opens no file, and no two processes ever write the same one. */
export interface Version {
  readonly path: string;
  readonly time: number;
  readonly event: VersionEvent;
  /** The same for all versions of one file of one record. */
  readonly series: string;
  readonly hash: string;
}

export interface Snapshot {
  readonly key: string;
  readonly bytes: Uint8Array;
  readonly executable?: boolean | undefined;
  /** A copy of the file is never more readable than this. */
  readonly mode?: number | undefined;
}

export function snapshotOf(key: string, bytes: Uint8Array, fileMode: number | undefined): Snapshot {
  const mode = fileMode && fileMode & 0o777;
  return { key, bytes, executable: ((mode ?? 0) & 0o100) !== 0 || undefined, mode };
}

export type KeptVersion = Version & Snapshot & RecordIdentity;

/** Earlier versions of a store's files, on this host alone: a folder for each id, and in it a file for each version. */
export class History {
  readonly #place: Place;

  constructor(place: Place) {
    this.#place = place;
  }

  /** Of every file of every record that had this id, oldest first. */
  list(id: string): Version[] {
    const versions = localFolders(this.#place, scopeOf(id), folderName(id)).flatMap(versionsIn);
    return versions.sort((a, b) => a.time - b.time);
  }

  /** Of the record's own file, under its former ids too, oldest first. */
  ofRecord(subject: RecordIdentity & { readonly formerly?: readonly string[] }): Version[] {
    const series = seriesOf(subject);
    const ids = [...(subject.uid === undefined ? [] : (subject.formerly ?? [])), subject.id];
    const versions = ids.flatMap((id) => this.list(id)).filter((version) => version.series === series);
    return versions.sort((a, b) => a.time - b.time);
  }

  /** Nothing, if it was pruned meanwhile or cut off by a crash. */
  read(version: Version): KeptVersion | undefined {
    const content = findBytes(version.path) ?? Buffer.alloc(0);
    const headerEnd = content.indexOf('\n');
    const bytes = content.subarray(headerEnd + 1);
    if (headerEnd < 0 || hashBytes(bytes) !== version.hash) return undefined;
    return { ...JSON.parse(content.toString('utf8', 0, headerEnd)), ...version, bytes };
  }

  readNewest(versions: readonly Version[]): KeptVersion | undefined {
    for (const version of versions.toReversed()) {
      const kept = this.read(version);
      if (kept) return kept;
    }
    return undefined;
  }

  /** The newest version of each log and attachment that is known of this record. */
  taskFiles(subject: RecordIdentity): KeptVersion[] {
    const newest = new Map(this.list(subject.id).map((version) => [version.series, version]));
    const kept = [...newest.values()].flatMap((version) => this.read(version) ?? []);
    return kept.filter(({ uid, key }) => uid === subject.uid && 'task' in roleOf(key));
  }

  markLost({ path, time, series, hash }: Version): void {
    ifPresent(() => renameSync(path, join(dirname(path), [time, 'lost', series, hash].join('-'))));
  }

  /** Returns a function that takes the version back, for a write that then fails. */
  keep(subject: RecordIdentity, event: VersionEvent, file: Snapshot, { flush = true } = {}): () => void {
    const { key, bytes, executable, mode } = file;
    const { id, uid } = subject;
    const [series, hash] = [seriesOf(subject, key), hashBytes(bytes)];
    const all = this.list(id);
    const earlier = all.filter((version) => version.series === series);
    const last = earlier.at(-1);
    if (event === 'found' && last?.hash === hash && last.event !== 'removed' && this.read(last)) return () => {};
    const time = Math.max(Date.now(), (all.at(-1)?.time ?? 0) + 1);
    const content = Buffer.concat([Buffer.from(`${JSON.stringify({ id, uid, key, executable, mode })}\n`), bytes]);
    const path = writeLocally(this.#place, scopeOf(id), folderName(id), (folder) =>
      save(join(folder, [time, event, series, hash].join('-')), content, flush),
    );
    prune(earlier);
    return () => rmSync(path, { force: true });
  }
}

/** Whether the history in this state folder has a version of the record. */
export function historyHolds(stateFolder: string, record: RecordIdentity): boolean {
  return versionsIn(join(stateFolder, folderName(record.id))).some(({ series }) => series === seriesOf(record));
}

/** What a person types to name a version: the start of its hash. */
export function versionName(hash: string): string {
  return hash.slice(0, 7);
}

/** A record's own file is one series wherever it lies; its logs and attachments go by their keys. */
function seriesOf({ uid }: RecordIdentity, key?: string): string {
  return hashBytes(`${uid ?? ''} ${key === undefined || roleOf(key).role === 'record' ? '' : key}`);
}

function folderName(id: string): string {
  const name = fold(bare(id));
  return join('history', /^[a-z0-9][\w.-]{0,99}$/.test(name) ? name : `_${hashBytes(name)}`);
}

function versionsIn(folder: string): Version[] {
  return readableNamesIn(folder).flatMap((name) => {
    const [, time, event, series = '', hash] = VERSION_NAME.exec(name) ?? [];
    return hash ? { path: join(folder, name), time: Number(time), event: event as VersionEvent, series, hash } : [];
  });
}

/** A user's folder that is another user's, as under `su`, leaves the history to the spare folder. */
function readableNamesIn(folder: string): string[] {
  try {
    return namesIn(folder);
  } catch (error) {
    if (systemCode(error) === 'EACCES') return [];
    throw error;
  }
}

function save(path: string, content: Buffer, flush: boolean): string {
  try {
    atPath(dirname(path), () => writeFileSync(path, content, { flush, mode: 0o600 }));
  } catch (error) {
    if (findStats(path)) rmSync(path, { force: true });
    throw error;
  }
  giveTo(path, findStats(dirname(path)));
  if (flush) syncFolder(dirname(path));
  return path;
}

/** Drops the oldest of a series. The last one written here stays, and so does whatever a sync replaced. */
function prune(earlier: readonly Version[]): void {
  const lastWritten = earlier.findLast(({ event }) => event === 'written');
  let bytes = 0;
  for (const [index, version] of earlier.toReversed().entries()) {
    bytes += findStats(version.path)?.size ?? 0;
    const isNeeded = index === 0 || version === lastWritten || version.event === 'lost';
    if (!isNeeded && (index + 1 >= MAX_VERSIONS || bytes > MAX_BYTES)) rmSync(version.path, { force: true });
  }
}
