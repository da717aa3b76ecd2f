import { rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { bare, fold, scopeOf } from '../../model/ids.ts';
import { roleOf } from '../../model/layout.ts';
import { hashBytes } from '../hash.ts';
import type { Place } from '../place.ts';
import { atPath, findBytes, findStats, giveTo, namesIn, syncFolder } from './disk.ts';
import { localFolders, writeLocally } from './local-state.ts';

const MAX_VERSIONS = 50;
const MAX_BYTES = 16 * 1024 * 1024;
const VERSION_NAME = /^(\d{13,})-(written|found|removed|lost)-(\w+)-(\w+)$/;

/**
 * How a version came to be kept. `written`: by ctxstore on this host. `found`: a hand edit or a sync put it there.
 * `removed`: it was the last before a removal. `lost`: a sync replaced it with a version that does not build on it.
 */
export type VersionEvent = 'written' | 'found' | 'removed' | 'lost';

/** The record that a file belongs to. The uid tells apart two records that had one id. */
export interface Subject {
  readonly id: string;
  readonly uid?: string | undefined;
}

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
}

export type KeptVersion = Version & Snapshot & Subject;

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

  /** Of the record's own file, oldest first. */
  ofRecord(subject: Subject): Version[] {
    const series = seriesOf(subject);
    return this.list(subject.id).filter((version) => version.series === series);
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

  /** Keeps a version durably. Returns a function that takes it back, for a write that then fails. */
  keep(subject: Subject, event: VersionEvent, { key, bytes, executable }: Snapshot): () => void {
    const { id, uid } = subject;
    const [series, hash] = [seriesOf(subject, key), hashBytes(bytes)];
    const all = this.list(id);
    const earlier = all.filter((version) => version.series === series);
    const last = earlier.at(-1);
    if (event === 'found' && last?.hash === hash && last.event !== 'removed' && this.read(last)) return () => {};
    const time = Math.max(Date.now(), (all.at(-1)?.time ?? 0) + 1);
    const content = Buffer.concat([Buffer.from(`${JSON.stringify({ id, uid, key, executable })}\n`), bytes]);
    const path = writeLocally(this.#place, scopeOf(id), folderName(id), (folder) =>
      save(join(folder, [time, event, series, hash].join('-')), content),
    );
    prune(earlier);
    return () => rmSync(path, { force: true });
  }
}

/** A record's own file is one series wherever it lies; its logs and attachments go by their keys. */
function seriesOf({ uid }: Subject, key?: string): string {
  return hashBytes(`${uid ?? ''} ${key === undefined || roleOf(key).role === 'record' ? '' : key}`);
}

function folderName(id: string): string {
  const name = fold(bare(id));
  return join('history', /^[a-z0-9][\w.-]{0,99}$/.test(name) ? name : `_${hashBytes(name)}`);
}

function versionsIn(folder: string): Version[] {
  return namesIn(folder).flatMap((name) => {
    const [, time, event, series = '', hash] = VERSION_NAME.exec(name) ?? [];
    return hash ? { path: join(folder, name), time: Number(time), event: event as VersionEvent, series, hash } : [];
  });
}

function save(path: string, content: Buffer): string {
  try {
    atPath(dirname(path), () => writeFileSync(path, content, { flush: true, mode: 0o600 }));
  } catch (error) {
    if (findStats(path)) rmSync(path, { force: true });
    throw error;
  }
  giveTo(path, findStats(dirname(path)));
  syncFolder(dirname(path));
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
