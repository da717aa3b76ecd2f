/** Limits far above real use. Past one, input is refused at once instead of slowing every call. */
export const MAX_RECORD_BYTES = 4 * 1024 * 1024;
export const MAX_FRONT_MATTER_BYTES = 64 * 1024;
export const MAX_YAML_ALIASES = 100;
export const MAX_YAML_DEPTH = 16;
export const MAX_TURN_DEPTH = 8;
export const MAX_ATTACHMENT_BYTES = 64 * 1024 * 1024;
export const MAX_QUERY_CHARACTERS = 100_000;
/** Only the start of a longer text is searchable, so that a pasted log stalls no call. */
export const MAX_INDEXED_CHARACTERS = 64 * 1024;

const MAX_GLOB_CHARACTERS = 500;
const MAX_GLOB_WILDCARDS = 16;
/** The first release never matches a name with more, and a guard must hold on every host. */
const MAX_STARS_IN_NAME = 4;
const MAX_ALTERNATIVES = 64;
const INNERMOST_BRACES = /\{([^{}]*,[^{}]*)\}/;

/** Why this pattern can never match, as a clause. */
export function findGlobFault(pattern: string): string | undefined {
  if (pattern.length > MAX_GLOB_CHARACTERS) return `it is longer than ${MAX_GLOB_CHARACTERS} characters`;
  if (countOf(pattern, /\*+|\?/g) > MAX_GLOB_WILDCARDS) return `it has more than ${MAX_GLOB_WILDCARDS} wildcards`;
  if (/[@+!]\(.*\)/.test(pattern)) return 'extended globs such as @(a|b) are not read, so write {a,b}';
  const alternatives = expandBraces(pattern);
  if (alternatives.length > MAX_ALTERNATIVES) return `its braces give more than ${MAX_ALTERNATIVES} alternatives`;
  const isSlow = alternatives.some((each) => each.split('/').some(hasTooManyStars));
  return isSlow ? `it has more than ${MAX_STARS_IN_NAME} stars between two slashes` : undefined;
}

/** Each alternative in a pattern's braces. It stops once past the limit, so that the count shows it. */
export function expandBraces(pattern: string): string[] {
  const alternatives = new Set([pattern]);
  for (const each of alternatives) {
    const braces = INNERMOST_BRACES.exec(each);
    if (!braces) continue;
    alternatives.delete(each);
    const [before, after] = [each.slice(0, braces.index), each.slice(braces.index + braces[0].length)];
    for (const choice of (braces[1] ?? '').split(',')) alternatives.add(before + choice.trim() + after);
    if (alternatives.size > MAX_ALTERNATIVES) break;
  }
  return [...alternatives];
}

function hasTooManyStars(name: string): boolean {
  return countOf(name, /\*+/g) > MAX_STARS_IN_NAME;
}

function countOf(text: string, pattern: RegExp): number {
  return text.match(pattern)?.length ?? 0;
}
