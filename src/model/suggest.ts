import { distance } from 'fastest-levenshtein';
import { fold } from './ids.ts';

/** The candidate that `typed` is most likely a typo of, if any is close enough. */
export function findNearest(typed: string, candidates: Iterable<string>): string | undefined {
  const folded = fold(typed);
  let nearest: string | undefined;
  let least = Math.max(1, Math.floor(folded.length / 3)) + 1;
  for (const candidate of candidates) {
    const edits = isSwapOf(folded, fold(candidate)) ? 1 : distance(folded, fold(candidate));
    if (edits < least) [nearest, least] = [candidate, edits];
  }
  return nearest;
}

/** Two swapped letters count as one typo, although they are two edits. */
function isSwapOf(a: string, b: string): boolean {
  if (a.length !== b.length || a === b) return false;
  const at = a.split('').findIndex((letter, index) => letter !== b[index]);
  return a[at] === b[at + 1] && a[at + 1] === b[at] && a.slice(at + 2) === b.slice(at + 2);
}
