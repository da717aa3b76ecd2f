// Which of the project's files git has seen renamed or deleted.
import { posix, relative } from 'node:path';
import { findStats } from '../fs/disk.ts';
import { findRepository, git } from './git.ts';
import { JsonLines } from './json-lines.ts';
import type { Place } from './place.ts';

const MAX_COMMITS = 2000;
/** For each git command that runs while a decision is served. `tidy` has no such limit. */
export const QUICK_MILLISECONDS = 300;

/** A file's old path, and its new one if it was renamed. Both are relative to the checkout. */
export type PathChange = readonly [from: string, to?: string];

/** The moves of the commits up to `head`, oldest first. */
interface CachedMoves {
  readonly checkout: string;
  readonly head: string;
  readonly moves: readonly PathChange[];
}

/** The latest move of each path, in the history and in the working tree. Nothing if git fails or is too slow. */
export function readMoves(place: Place, isThorough: boolean): Map<string, string | undefined> | undefined {
  const repository = findRepository(place);
  if (repository === undefined) return undefined;
  const timeout = isThorough ? undefined : QUICK_MILLISECONDS;
  const options = ['-z', '--porcelain=v2', '--branch', '--no-ahead-behind', '-uno', '--ignore-submodules', '--renames'];
  const { text: status, failure } = git(place, ['status', ...options], timeout);
  if (failure) return undefined;
  const head = /# branch\.oid ([0-9a-f]+)/.exec(status)?.[1];
  const local = (path: string): string => posix.relative(`/${relative(repository, place.checkout)}`, `/${path}`);
  const deleted = [...status.matchAll(/\0[1] (?:D.|.D)(?: \S+){6} ([^\0]+)/g)].map(
    ([, path = '']): PathChange => [local(path)],
  );
  const renamed = [...status.matchAll(/\0[2] R.(?: \S+){7} ([^\0]+)\0([^\0]+)/g)].map(
    ([, to = '', from = '']): PathChange => [local(from), local(to)],
  );
  const moves = [...(head ? committedMoves(place, head, timeout) : []), ...deleted, ...renamed];
  return new Map(moves.map(([from, to]) => [from, to]));
}

/** Within a timeout only the commits since the last call are read, and what was read in time is kept. */
function committedMoves(place: Place, head: string, timeout: number | undefined): readonly PathChange[] {
  const { checkout } = place;
  const file = movesFile(place);
  const rows = file.read();
  const known = timeout === undefined ? undefined : rows.find((row) => row.checkout === checkout);
  if (known?.head === head) return known.moves;
  const range = known ? [head, `^${known.head}`] : [head];
  const options = [`-${MAX_COMMITS}`, '--ignore-missing', '--no-show-signature', '--format=', '--name-status', '-z'];
  const log = git(place, ['log', ...options, '-M', '--diff-filter=DR', '--relative', ...range, '--'], timeout).text;
  const found = [...log.matchAll(/(?:D\0([^\0]+)|R\d+\0([^\0]+)\0([^\0]+))\0/g)].map(
    ([, deleted, from = '', to = '']): PathChange => (deleted ? [deleted] : [from, to]),
  );
  const moves = [...(known?.moves ?? []), ...found.reverse()];
  file.replace([...ofOtherCheckouts(rows, place), { checkout, head, moves }]);
  return moves;
}

/** It changes when more of the history has been read, as by `tidy` after a quick look ran out of time. */
export function historyStamp(place: Place): number {
  return movesFile(place).bytes();
}

function movesFile(place: Place): JsonLines<CachedMoves> {
  return new JsonLines(place, 'moves', (row) => Array.isArray(row.moves) && /^\w+$/.test(`${row.head}`));
}

/** The rows to keep in a file that all checkouts of a project share. */
export function ofOtherCheckouts<Row extends { readonly checkout: string }>(rows: readonly Row[], place: Place): Row[] {
  return rows.filter((row) => row.checkout !== place.checkout && findStats(row.checkout));
}
