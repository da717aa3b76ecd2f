// Files that a record names, and that git says were renamed or deleted. A file that is only missing is not reported:
// it may be on another machine, or not made yet.
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import type { WorkRecord } from '../model/records.ts';
import { fieldsOf, findRepository, git } from '../store/git.ts';
import { type PathChange, readMoves } from '../store/git-moves.ts';
import { findKnownPaths, type KnownPaths, pathsWith } from '../store/git-paths.ts';
import type { Place } from '../store/place.ts';
import { isLiteral, matchesPath, parseGlobs } from '../triggers/globs.ts';

const MAX_NAMES = 40;
const MAX_TEXT_CHARACTERS = 20_000;
/** `scripts/deploy`, `./run.sh` or `nginx.conf`, but no part of a URL or of an absolute path. */
const FILE_NAME = /(?<![\w/:.@~-])(?:\.\/)?(?:(?:[\w.-]+\/)+[\w.-]*\w|[\w-][\w.-]*\.[A-Za-z]\w{0,7})(?![\w/*])/g;

export interface StaleFile {
  /** As the record has it. */
  readonly name: string;
  readonly where: 'paths' | 'sources' | 'text';
  /** Absent if the file was deleted. */
  readonly renamedTo?: string;
}

export function staleText({ name, renamedTo }: StaleFile): string {
  return renamedTo ? `${name} is now ${renamedTo}` : `${name} was deleted`;
}

/** For one answer. Git is asked only once a file that it knows is found to be missing, and then only once. */
export class StaleFiles {
  readonly #place: Place;
  /** A thorough look also checks patterns whose folder still exists, and reads the history again. */
  readonly #isThorough: boolean;
  readonly #isInGit: boolean;
  /** These two are `null` if git did not answer. */
  #moves: ReadonlyMap<string, string | undefined> | null | undefined;
  #known: KnownPaths | null | undefined;
  #files: readonly string[] | undefined;

  constructor(place: Place, { thorough = false } = {}) {
    this.#place = place;
    this.#isThorough = thorough;
    this.#isInGit = findRepository(place) !== undefined;
  }

  /** Without a body, the text is not looked at. */
  of(record: WorkRecord, body?: string): StaleFile[] {
    if (record.scope !== 'project' || !this.#isInGit) return [];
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
      // In a pattern, `./` means the project's root. In a text, it means whichever folder the command is run from.
      const move = this.#findMove(each.where === 'text' ? each.name.replace(/^\.\//, '') : each.name);
      // A text that has the new name too is about the renaming itself.
      const isKnown = each.where === 'text' && move?.[1] && inText.has(move[1]);
      return move && !isKnown ? { ...each, renamedTo: move[1] } : [];
    });
  }

  #findMove(name: string): PathChange | undefined {
    if (/^(?:[!/~]|\.\.|\w+:)/.test(name) || this.#seemsPresent(name) || !this.#mayHaveMoved(name)) return undefined;
    const moved = [...(this.#movedPaths() ?? [])].filter((path) => matchesPath(name, path));
    if (moved.length === 0 || this.#presentFiles().some((path) => matchesPath(name, path))) return undefined;
    const renamed = moved.map((path) => [path, this.#lastNameOf(path)] as const).findLast(([, to]) => to);
    return renamed?.[1] ? [name, renamedPattern(name, renamed[0], renamed[1])] : [name];
  }

  #movedPaths(): Iterable<string> | undefined {
    if (this.#moves === undefined) this.#moves = readMoves(this.#place, this.#isThorough) ?? null;
    return this.#moves?.keys();
  }

  /** False if git knows no file by this name, or one that is there. */
  #mayHaveMoved(name: string): boolean {
    if (this.#isThorough) return true;
    if (this.#known === undefined) this.#known = findKnownPaths(this.#place, () => this.#movedPaths()) ?? null;
    const list = this.#known;
    if (!list) return true;
    const named = parseGlobs(name)
      .flatMap((glob) => pathsWith(list, glob.findLast(isLiteral)))
      .filter((path) => matchesPath(name, path));
    return named.length > 0 && !named.some((path) => this.#exists(path));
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
  const [folder, pattern] = [old.join('/'), name.replace(/^\.\//, '')];
  return `${pattern}/`.startsWith(`${folder}/`) ? now.join('/') + pattern.slice(folder.length) : to;
}
