import type { ContextRequest } from './context.ts';
import type { Scores } from './scores.ts';

/** The confidence needed in a store of a hundred records. */
const NEEDED = 0.09;
/** A word that weighs less than this is an ordinary one. */
const TELLING_WEIGHT = 0.8;
const STRICT_FACTOR = 1.5;
/** The weight of a request, in telling words, past which it gathers matches by chance. */
const SHORT_REQUEST = 4;
/** A request that is less familiar than this is about something else, however small the store. */
const LEAST_FAMILIARITY = 0.15;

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
  // It is 1 at a hundred records, 0.6 at three, and 2 at ten thousand.
  const forSize = Math.log10(size + 10) / 2;
  const forLength = Math.sqrt(Math.max(1, length / SHORT_REQUEST));
  const evidence = (score * familiarity) / (NEEDED * forSize * forLength);
  const confidence = familiarity < LEAST_FAMILIARITY ? Math.min(evidence, familiarity / LEAST_FAMILIARITY) : evidence;
  if (request.strict) return confidence / STRICT_FACTOR;
  return isLookUp(scores, request) ? Math.max(1, confidence) : confidence;
}

/** Whoever asks for one word wants what holds it. */
function isLookUp({ length }: Scores, { query, strict }: ContextRequest): boolean {
  return !strict && length <= 1 && /^\S+$/.test(query.trim());
}

/**
 * Whether all that a record shares with the request is one ordinary word, said in passing: "logs eat the disk". Nobody
 * wants to be interrupted for one in a title either.
 */
export function isCoincidence(key: string, scores: Scores, request: ContextRequest): boolean {
  const [only, second] = scores.evidence.filter(({ matches }) => matches.has(key));
  if (!only || second || only.concept.weight >= TELLING_WEIGHT || isLookUp(scores, request)) return false;
  const fields = only.matches.get(key)?.presence.fields ?? [];
  return fields.every((field) => field === 'body' || (field === 'title' && request.strict));
}
