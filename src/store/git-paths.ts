// Every path that git tracks or has seen move. Decisions name many files that were never in the repository, and
// starting git for those would triple the time of an answer, so the list is cached.
import { resolve } from 'node:path';
import { findStats } from '../fs/disk.ts';
import { bisect } from '../search/postings/sorted-strings.ts';
import { fieldsOf, git } from './git.ts';
import { historyStamp, ofOtherCheckouts, QUICK_MILLISECONDS } from './git-moves.ts';
import { JsonLines } from './json-lines.ts';
import type { Place } from './place.ts';
import { stampOf } from './read/tree.ts';

/** No path holds it. */
const SEPARATOR = '//';

/** It holds while git's index and its log of `HEAD` keep their stamps, and no more history has been read. */
export interface KnownPaths {
  readonly checkout: string;
  readonly stamps: readonly (readonly [path: string, stamp: number])[];
  readonly history: number;
  /** One text, which is far quicker to load and search than a list. */
  readonly paths: string;
  /** The names of their files and folders, sorted, with a slash on each side. It spares a search of all the paths. */
  readonly names: string;
}

/** Spares a server reading the file for each answer. */
let latest: KnownPaths | undefined;

/** Nothing if git does not answer in time. `moved` is called only if the list has to be made again. */
export function findKnownPaths(place: Place, moved: () => Iterable<string> | undefined): KnownPaths | undefined {
  const holds = (known: KnownPaths): boolean =>
    known.checkout === place.checkout &&
    known.history === historyStamp(place) &&
    known.stamps.every(([path, stamp]) => stampAt(place, path) === stamp);
  if (latest && holds(latest)) return latest;
  const file = fileOf(place);
  const rows = file.read();
  const saved = rows.find(holds);
  latest = saved ?? askGit(place, moved);
  if (latest && !saved) file.replace([...ofOtherCheckouts(rows, place), latest]);
  return latest;
}

/** Those that have a file or a folder of this name, or with no name all. */
export function pathsWith({ paths, names }: KnownPaths, name: string | undefined): string[] {
  if (!name) return paths.split(SEPARATOR).filter(Boolean);
  const nameAt = (at: number): string => names.slice(names.lastIndexOf('/', at) + 1, names.indexOf('/', at + 1));
  if (nameAt(bisect(names.length - 1, nameAt, name)) !== name) return [];
  const found: string[] = [];
  for (let at = paths.indexOf(name); at >= 0; at = paths.indexOf(name, at + 1)) {
    if (paths[at - 1] === '/' && paths[at + name.length] === '/')
      found.push(paths.slice(paths.lastIndexOf(SEPARATOR, at) + SEPARATOR.length, paths.indexOf(SEPARATOR, at)));
  }
  return found;
}

function askGit(place: Place, moved: () => Iterable<string> | undefined): KnownPaths | undefined {
  const own = git(place, ['rev-parse', '--git-path', 'index', '--git-path', 'logs/HEAD'], QUICK_MILLISECONDS);
  if (own.failure) return undefined;
  const stamps = own.text
    .trimEnd()
    .split('\n')
    .map((path) => [path, stampAt(place, path)] as const);
  const gone = moved();
  if (!gone) return undefined;
  const tracked = git(place, ['ls-files', '-z'], QUICK_MILLISECONDS);
  if (tracked.failure) return undefined;
  const paths = ['', ...fieldsOf(tracked), ...gone, ''].join(SEPARATOR).normalize('NFC');
  const names = `${[...new Set(paths.split('/'))].sort().join('/')}/`;
  return { checkout: place.checkout, stamps, history: historyStamp(place), paths, names };
}

function stampAt({ checkout }: Place, path: string): number {
  const stats = findStats(resolve(checkout, path));
  return stats ? stampOf(stats) : 0;
}

function fileOf(place: Place): JsonLines<KnownPaths> {
  return new JsonLines(
    place,
    'known-paths',
    ({ stamps, paths, names }) =>
      Array.isArray(stamps) &&
      stamps.every(Array.isArray) &&
      typeof names === 'string' &&
      typeof paths === 'string' &&
      paths.endsWith(SEPARATOR),
  );
}
