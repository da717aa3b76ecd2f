import picomatch from 'picomatch';
import { expandBraces, findGlobFault, hasTooManyStars } from '../model/glob-limits.ts';

export { findGlobFault };

const MAX_NAME_CHARACTERS = 255;
const MAX_REMEMBERED_NAMES = 5000;
const ANY_DEPTH = '**';
const WILDCARD = /[*?[\\]/;

/** A pattern without braces, as the names between its slashes. An absolute one starts with an empty name. */
export type Glob = readonly string[];

const nameTests = new Map<string, (name: string) => boolean>();

/**
 * Whether a pattern names this path or a folder that holds it. As in .gitignore, a pattern without a slash matches at
 * any depth. A leading `!` is passed over: what an exclusion means is up to the list that holds it.
 */
export function matchesPath(pattern: string, path: string): boolean {
  const names = namesOf(path);
  return parseGlobs(pattern).some((glob) => matchesNames(glob, names));
}

/** One glob for each alternative in the pattern's braces, and none for a pattern past the limits. */
export function parseGlobs(pattern: string): Glob[] {
  if (findGlobFault(pattern)) return [];
  return expandBraces(pattern.trim().replace(/^!/, ''))
    .filter((each) => each !== '')
    .map((each) => (/\/./.test(each) || each.startsWith('/') ? namesOf(each) : [ANY_DEPTH, ...namesOf(each)]));
}

export function namesOf(path: string): string[] {
  const names = path.normalize('NFC').split('/');
  return names.filter((name, index) => name !== '.' && (name !== '' || (index === 0 && names.length > 1)));
}

export function isLiteral(name: string): boolean {
  return !WILDCARD.test(name);
}

/**
 * Matches name by name, keeping every place reached. One expression for the whole path would backtrack across its
 * folders, and a few stars in each would then take minutes.
 */
export function matchesNames(glob: Glob, names: readonly string[]): boolean {
  let places = [0];
  for (const part of glob) {
    const [first] = places;
    if (first === undefined) return false;
    places =
      part === ANY_DEPTH
        ? Array.from({ length: names.length - first + 1 }, (_, step) => first + step)
        : places.filter((place) => matchesName(part, names[place])).map((place) => place + 1);
  }
  return places.length > 0;
}

/**
 * Whether a command's argument takes in files of this glob without naming them: through its own wildcards
 * (`secrets/*`), or, with `isTree`, as a folder above them. Nothing is known of what lies under a `**`, so a glob
 * for any depth is taken to start at the top.
 */
export function coversGlob(names: readonly string[], glob: Glob, isTree: boolean): boolean {
  if (isAbsolute(glob) !== isAbsolute(names)) return false;
  if (glob[0] === ANY_DEPTH) return coversGlob(names, glob.slice(1), isTree);
  for (const [index, part] of glob.entries()) {
    const name = names[index];
    if (part === ANY_DEPTH) return index === glob.length - 1 || (isTree && name === undefined);
    if (name === undefined) return isTree;
    // A shell's wildcards pass over hidden files.
    const isExpanded = part.startsWith('.') === name.startsWith('.') && !hasTooManyStars(name);
    if (!matchesName(part, name) && !(isExpanded && matchesName(name, part))) return false;
  }
  return true;
}

function isAbsolute(names: readonly string[]): boolean {
  return names[0] === '' || names[0] === '~';
}

function matchesName(part: string, name: string | undefined): boolean {
  if (part === name) return true;
  if (!name || isLiteral(part) || Math.max(name.length, part.length) > MAX_NAME_CHARACTERS) return false;
  let test = nameTests.get(part);
  if (!test) {
    if (nameTests.size >= MAX_REMEMBERED_NAMES) nameTests.clear();
    // Parentheses and bars are part of real names, as in `app/(auth)`, and would otherwise reach the expression.
    const escaped = part.replace(/\*+/g, '*').replace(/(?<!\\)[()|+]/g, '\\$&');
    test = picomatch(escaped, { dot: true, noextglob: true, nonegate: true, nobrace: true, posix: true });
    nameTests.set(part, test);
  }
  return test(name);
}
