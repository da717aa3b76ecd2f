import type { Scores } from './scores.ts';

/** The confidence needed in a store of a hundred records. */
const NEEDED = 0.08;
const STRICT_FACTOR = 1.5;
/** The weight of a request, in telling words, past which it gathers matches by chance. */
const SHORT_REQUEST = 4;
const LENGTH_POWER = 0.5;

/**
 * How sure it is that a record with this score answers the request, where 1 is sure enough to speak.
 *
 * One rare word in common proves little: "the password reset email" shares one with any store. So the score is
 * discounted by how foreign the rest of the request is to the store, and more is asked where chance matches are
 * likelier: in a larger store, and of a longer request.
 */
export function confidenceOf(score: number, { familiarity, length }: Scores, size: number, isStrict: boolean): number {
  const forSize = Math.log10(size + 1) / 2;
  const forLength = Math.max(1, length / SHORT_REQUEST) ** LENGTH_POWER;
  return (score * familiarity) / (NEEDED * forSize * forLength * (isStrict ? STRICT_FACTOR : 1));
}
