import { CONFIDENCE } from '../constants.ts';
import type { ParsedQuery } from '../query/parse.ts';
import type { TextScores } from './text-scores.ts';

/**
 * How sure it is that a record with this score answers the request, where 1 is sure enough to serve it.
 *
 * One rare word in common proves little: almost any sentence shares one with some record. So the score is
 * discounted by how foreign the rest of the request is to the store, and more is asked where chance matches are
 * likelier: in a larger store, and of a longer request.
 */
export function confidenceOf(score: number, text: TextScores, query: ParsedQuery): number {
  const { coverage, queryWeight, size } = text;
  if (score === 0) return 0;
  // It is 1 at a hundred records, 0.6 at three, and 2 at ten thousand.
  const forSize = Math.log10(size + 10) / 2;
  const forLength = Math.sqrt(Math.max(1, queryWeight / CONFIDENCE.shortQuery));
  const evidence = (score * coverage) / (CONFIDENCE.needed * forSize * forLength);
  const capped = coverage < CONFIDENCE.minCoverage ? Math.min(evidence, coverage / CONFIDENCE.minCoverage) : evidence;
  const confidence = capped / query.profile.minConfidence;
  return isLookup(text, query) ? Math.max(1, confidence) : confidence;
}

/** A one-word request asks for every record that has the word. */
export function isLookup({ queryWeight }: TextScores, { request, profile }: ParsedQuery): boolean {
  return profile.answersLookups && queryWeight <= 1 && /^\S+$/.test(request.query.trim());
}

/** Whether all that a record shares with the request is one ordinary word, used in passing: "logs eat the disk". */
export function isCoincidence(key: string, text: TextScores, query: ParsedQuery): boolean {
  const [only, second] = text.concepts.filter(({ matches }) => matches.has(key));
  if (!only || second || only.concept.weight >= CONFIDENCE.distinctiveWord || isLookup(text, query)) return false;
  const fields = only.matches.get(key)?.term.fields ?? [];
  return fields.every((field) => query.profile.weakFields.includes(field));
}
