import { distance } from 'fastest-levenshtein';

/** Which characters a term holds, folded into 32 bits. One edit sets at most one bit, and clears at most one. */
export function signatureOf(term: string): number {
  let bits = 0;
  for (let index = 0; index < term.length; index++) bits |= 1 << (term.charCodeAt(index) & 31);
  return bits;
}

/** The terms within `edits` of this one. Signatures rule out nearly all of them without a look at their text. */
export function findNear(
  term: string,
  edits: number,
  signatures: ArrayLike<number>,
  termAt: (index: number) => string,
): string[] {
  const own = signatureOf(term);
  const found: string[] = [];
  for (let index = 0; index < signatures.length; index++) {
    const other = signatures[index] ?? 0;
    if (hasMoreBits(own & ~other, edits) || hasMoreBits(other & ~own, edits)) continue;
    const candidate = termAt(index);
    if (Math.abs(candidate.length - term.length) <= edits && distance(term, candidate) <= edits) found.push(candidate);
  }
  return found;
}

function hasMoreBits(bits: number, limit: number): boolean {
  let left = bits;
  for (let cleared = 0; cleared < limit; cleared++) left &= left - 1;
  return left !== 0;
}
