import type { ContextRequest } from './context.ts';
import type { Scores } from './scores.ts';

/** The confidence needed in a store of a hundred records. */
const NEEDED = 0.09;
const STRICT_FACTOR = 1.5;
/** The weight of a request, in telling words, past which it gathers matches by chance. */
const SHORT_REQUEST = 4;

/**
 * How sure it is that a record with this score answers the request, where 1 is sure enough to speak.
 *
 * One rare word in common proves little: almost any sentence shares one with some record. So the score is
 * discounted by how foreign the rest of the request is to the store, and more is asked where chance matches are
 * likelier: in a larger store, and of a longer request.
 */
export function confidenceOf(score: number, scores: Scores, size: number, request: ContextRequest): number {
  const { familiarity, length } = scores;
  if (score === 0) return 0;
  const forSize = Math.log10(size + 1) / 2;
  const forLength = Math.sqrt(Math.max(1, length / SHORT_REQUEST));
  const confidence = (score * familiarity) / (NEEDED * forSize * forLength);
  if (request.strict) return confidence / STRICT_FACTOR;
  // Whoever asks for one word wants what holds it.
  return /^\S+$/.test(request.query.trim()) && length <= 1 ? Math.max(1, confidence) : confidence;
}
