import picomatch from 'picomatch';
import { expandBraces, findGlobFault } from '../model/limits.ts';

export { findGlobFault };

const MAX_NAME_CHARACTERS = 255;
const MAX_REMEMBERED = 20_000;
const ANY_DEPTH = '**';
/** In a command's path, stands for any number of folders. `find` searches so; in a shell, `**` is one folder. */
export const SUBFOLDERS = '…';
const WILDCARD = /[*?[\\]/;
/** A run of stars, a character class, an escaped character, or any other character. */
const TOKEN = /\*+|\[[!^]?\]?(?:\[:\w+:\]|(?!\[:\w+:\])[^\]])*\]|\\.|./gsu;

/** A pattern without braces, as the names between its slashes. An absolute one starts with an empty name. */
export type Glob = readonly string[];

/** One glob for each alternative in the pattern's braces, and none for a pattern past the limits. */
export const parseGlobs: (pattern: string) => readonly Glob[] = remembering((pattern) => {
  if (findGlobFault(pattern)) return [];
  return expandBraces(pattern.trim().replace(/^!/, ''))
    .filter((each) => each !== '')
    .map((each) => (/\/./.test(each) || each.startsWith('/') ? namesOf(each) : [ANY_DEPTH, ...namesOf(each)]));
});

/** The `x` keeps picomatch from treating a lone dot as a folder. */
const classTest = remembering((token) =>
  picomatch(`x${token}`, { dot: true, noextglob: true, nobrace: true, posix: true }),
);

function remembering<T>(compute: (text: string) => T): (text: string) => T {
  const results = new Map<string, T>();
  return (text) => {
    if (results.size >= MAX_REMEMBERED) results.clear();
    const result = results.get(text) ?? compute(text);
    results.set(text, result);
    return result;
  };
}

/**
 * Whether a pattern names this path or a folder that holds it. As in .gitignore, a pattern without a slash matches at
 * any depth. A leading `!` is passed over: what an exclusion means is up to the list that holds it.
 */
export function matchesPath(pattern: string, path: string): boolean {
  const names = namesOf(path);
  return parseGlobs(pattern).some((glob) => matchesNames(glob, names));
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
  if (names.includes(SUBFOLDERS) && coversAtAnyDepth(names, glob, isTree)) return true;
  if (glob[0] === ANY_DEPTH) return coversGlob(names, glob.slice(1), isTree);
  for (const [index, part] of glob.entries()) {
    const name = names[index];
    if (part === ANY_DEPTH) return index === glob.length - 1 || (isTree && name === undefined);
    if (name === undefined) return isTree;
    // A shell's wildcards pass over hidden files.
    const isExpanded = part.startsWith('.') === name.startsWith('.');
    if (!matchesName(part, name) && !(isExpanded && matchesName(name, part))) return false;
  }
  return true;
}

function isAbsolute(names: readonly string[]): boolean {
  return names[0] === '' || names[0] === '~';
}

/**
 * For a name at any depth under a folder. `find db -name '*.log'` covers all that `db/data/**` names, but a search from
 * the top does not: otherwise one guarded folder would refuse every `find . -name '*.pyc' -delete`.
 */
function coversAtAnyDepth(names: readonly string[], glob: Glob, isTree: boolean): boolean {
  const start = names.slice(0, names.indexOf(SUBFOLDERS));
  const name = names.at(-1) ?? '';
  const isAnything = (part: string): boolean => /^\*+$/.test(part);
  if (!start.every((each, index) => glob[index] !== ANY_DEPTH && matchesName(glob[index] ?? '', each))) return false;
  const rest = glob.slice(start.length);
  if (isAnything(name) || (start.length > Number(isAbsolute(start)) && isAnything(rest.at(-1) ?? ''))) return true;
  const targets = (isTree ? rest : rest.slice(-1)).filter((part) => !isAnything(part));
  return targets.some((part) => matchesName(part, name) || matchesName(name, part));
}

/** Keeps every place reached, as `matchesNames` does. A regular expression would backtrack once for each star. */
function matchesName(part: string, name: string | undefined): boolean {
  if (part === name) return true;
  if (!name || isLiteral(part) || Math.max(name.length, part.length) > MAX_NAME_CHARACTERS) return false;
  let places = [0];
  for (const token of part.match(TOKEN) ?? []) {
    if (places.length === 0) return false;
    const first = Math.min(...places);
    places = token.startsWith('*')
      ? Array.from({ length: name.length - first + 1 }, (_, step) => first + step)
      : [...new Set(places.flatMap((place) => placesAfter(token, name, place)))];
  }
  return places.includes(name.length);
}

/** Brackets also match themselves, as in `[id].tsx`. A double quote may match nothing, as in a pattern quoted twice. */
function placesAfter(token: string, name: string, place: number): number[] {
  const text = token.length > 1 && token.startsWith('\\') ? token.slice(1) : token;
  const places = name.startsWith(text, place) ? [place + text.length] : [];
  if (token === '"') return [place, ...places];
  const isClass = /^\[.+\]$|^\\[dws]$/is.test(token);
  const takesOne = place < name.length && (token === '?' || (isClass && classTest(token)(`x${name.charAt(place)}`)));
  return takesOne ? [...places, place + 1] : places;
}
