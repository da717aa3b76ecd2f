// Files that a record names, and that git says were renamed or deleted. A file that is only missing is not reported:
// it may be on another machine, or not made yet.
import { existsSync } from 'node:fs';
import { posix, relative, resolve } from 'node:path';
import type { WorkRecord } from '../model/records.ts';
import { fieldsOf, findRepository, git } from '../store/git.ts';
import { JsonLines } from '../store/json-lines.ts';
import type { Place } from '../store/place.ts';
import { isLiteral, matchesPath } from '../triggers/globs.ts';

const MAX_COMMITS = 2000;
const MAX_NAMES = 40;
const MAX_TEXT_CHARACTERS = 20_000;
/** For each git command that runs while a decision is served. `tidy` has no such limit. */
const QUICK_MILLISECONDS = 300;
/** `scripts/deploy`, `./run.sh` or `nginx.conf`, but no part of a URL or of an absolute path. */
const FILE_NAME = /(?<![\w/:.@~-])(?:\.\/)?(?:(?:[\w.-]+\/)+[\w.-]*\w|[\w-][\w.-]*\.[A-Za-z]\w{0,7})(?![\w/*])/g;

export interface StaleFile {
  /** As the record has it. */
  readonly name: string;
  readonly where: 'paths' | 'sources' | 'text';
  /** Absent if the file was deleted. */
  readonly renamedTo?: string;
}

/** A file's old path, and its new one if it was renamed. Both are relative to the checkout. */
type PathChange = readonly [from: string, to?: string];

/** The moves of the commits up to `head`, oldest first. */
interface CachedMoves {
  readonly checkout: string;
  readonly head: string;
  readonly moves: readonly PathChange[];
}

export function staleText({ name, renamedTo }: StaleFile): string {
  return renamedTo ? `${name} is now ${renamedTo}` : `${name} was deleted`;
}

/** For one answer. Git is asked only once a named file is found to be missing, and then only once. */
export class StaleFiles {
  readonly #place: Place;
  /** A thorough look also checks patterns whose folder still exists, and reads the history again. */
  readonly #isThorough: boolean;
  readonly #repository: string | undefined;
  #moves: ReadonlyMap<string, string | undefined> | undefined;
  #files: readonly string[] | undefined;

  constructor(place: Place, { thorough = false } = {}) {
    this.#place = place;
    this.#isThorough = thorough;
    this.#repository = findRepository(place);
  }

  /** Without a body, the text is not looked at. */
  of(record: WorkRecord, body?: string): StaleFile[] {
    if (record.scope !== 'project' || this.#repository === undefined) return [];
    const [where, entries] =
      record.kind === 'decision' ? (['paths', record.paths] as const) : (['sources', record.sources] as const);
    const inText = new Set(
      body === undefined ? [] : `${record.title}\n${body.slice(0, MAX_TEXT_CHARACTERS)}`.match(FILE_NAME),
    );
    const named = [
      ...entries.map((name) => ({ name, where })),
      ...[...inText].filter((name) => !entries.includes(name)).map((name) => ({ name, where: 'text' as const })),
    ];
    return named.slice(0, MAX_NAMES).flatMap((each) => {
      const move = this.#findMove(each.name.replace(/^\.\//, ''));
      // A text that has the new name too is about the renaming itself.
      const isKnown = each.where === 'text' && move?.[1] && inText.has(move[1]);
      return move && !isKnown ? { ...each, renamedTo: move[1] } : [];
    });
  }

  #findMove(name: string): PathChange | undefined {
    if (/^(?:[!/~]|\.\.|\w+:)/.test(name) || this.#seemsPresent(name)) return undefined;
    this.#moves ??= readMoves(this.#place, this.#repository ?? '', this.#isThorough);
    const moved = [...this.#moves.keys()].filter((path) => matchesPath(name, path));
    if (moved.length === 0 || this.#presentFiles().some((path) => matchesPath(name, path))) return undefined;
    const renamed = moved.map((path) => [path, this.#lastNameOf(path)] as const).findLast(([, to]) => to);
    return renamed?.[1] ? [name, renamedPattern(name, renamed[0], renamed[1])] : [name];
  }

  #seemsPresent(name: string): boolean {
    if (this.#exists(name)) return true;
    const parts = name.split('/');
    const wildcard = parts.findIndex((part) => !isLiteral(part) || part.includes('{'));
    return wildcard >= 0 && !this.#isThorough && this.#exists(parts.slice(0, wildcard).join('/'));
  }

  #exists(path: string): boolean {
    return existsSync(resolve(this.#place.checkout, path));
  }

  /** Follows one rename after another. Nothing if the last name was deleted. */
  #lastNameOf(path: string): string | undefined {
    const seen = new Set<string>();
    let name: string | undefined = path;
    while (name !== undefined && !seen.has(name) && !this.#exists(name)) {
      seen.add(name);
      name = this.#moves?.get(name);
    }
    return name !== undefined && this.#exists(name) ? name : undefined;
  }

  #presentFiles(): readonly string[] {
    this.#files ??= fieldsOf(git(this.#place, ['ls-files', '-z', '--cached', '--others', '--exclude-standard'])).filter(
      (path) => !this.#moves?.has(path) || this.#exists(path),
    );
    return this.#files;
  }
}

/** For a folder or a pattern, the same pattern under the folder's new name. Otherwise the file's new path. */
function renamedPattern(name: string, from: string, to: string): string {
  const [old, now] = [from.split('/'), to.split('/')];
  while (old.length > 1 && now.length > 1 && old.at(-1) === now.at(-1)) {
    old.pop();
    now.pop();
  }
  const folder = old.join('/');
  return `${name}/`.startsWith(`${folder}/`) ? now.join('/') + name.slice(folder.length) : to;
}

/** The latest move of each path, in the history and in the working tree. */
function readMoves(place: Place, repository: string, isThorough: boolean): Map<string, string | undefined> {
  const timeout = isThorough ? undefined : QUICK_MILLISECONDS;
  const options = ['-z', '--porcelain=v2', '--branch', '--no-ahead-behind', '-uno', '--ignore-submodules', '--renames'];
  const status = git(place, ['status', ...options], timeout).text;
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
  const file = new JsonLines<CachedMoves>(
    place,
    'moves',
    (row) => Array.isArray(row.moves) && /^\w+$/.test(`${row.head}`),
  );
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
  file.replace([
    ...rows.filter((row) => row.checkout !== checkout && existsSync(row.checkout)),
    { checkout, head, moves },
  ]);
  return moves;
}
