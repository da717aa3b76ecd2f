import type { Decision } from '../model/records.ts';
import { estimateTokens } from '../model/tokens.ts';
import { oneLine } from './lines.ts';

const MAX_NEAR_MISSES = 5;
const MAX_LINE_TOKENS = 110;
const MAX_TITLE_CHARACTERS = 70;
const SEPARATOR = ' · ';

/** A decision that may apply, named by its title only. */
export interface NearMiss {
  readonly id: string;
  readonly title: string;
}

/** The first of these decisions that fit on one `Maybe:` line, of at most `tokens`. */
export function nearMissesOf(decisions: readonly Decision[], tokens: number = MAX_LINE_TOKENS): NearMiss[] {
  const named = decisions.slice(0, MAX_NEAR_MISSES).map(({ id, title }) => ({ id, title }));
  while (named.length > 0 && estimateTokens(maybeLine(named)) > Math.min(tokens, MAX_LINE_TOKENS)) named.pop();
  return named;
}

/** `Maybe: D4 Its title · D9 Its title`, or nothing when there are none. */
export function maybeLine(nearMisses: readonly NearMiss[]): string {
  const items = nearMisses.map(({ id, title }) =>
    `${oneLine(id)} ${oneLine(title, MAX_TITLE_CHARACTERS)}`.replaceAll(SEPARATOR, ', '),
  );
  return items.length > 0 ? `Maybe: ${items.join(SEPARATOR)}` : '';
}
