import { distance } from 'fastest-levenshtein';
import { fold } from './ids.ts';

/** The candidate that `typed` is most likely a slip for, if any is close enough. */
export function findNearest(typed: string, candidates: Iterable<string>): string | undefined {
  const folded = fold(typed);
  let nearest: string | undefined;
  let least = Math.max(1, Math.floor(folded.length / 3)) + 1;
  for (const candidate of candidates) {
    const edits = distance(folded, fold(candidate));
    if (edits < least) [nearest, least] = [candidate, edits];
  }
  return nearest;
}
