import { forbiddenPatterns, namedTriggers } from '../../triggers/derive/derive.ts';
import { type Draft, plainText } from '../draft.ts';
import type { ImportSource } from '../source.ts';
import { servedTokens } from '../text/split.ts';

/** A longer note names many commands and paths that it is not about. */
const MOST_RULE_TOKENS = 250;

/** Gives a decision from a note the commands and paths that it names, unless the note states its own. */
export function withNamedTriggers({ exists }: ImportSource, draft: Draft): Draft {
  const states = (key: string): boolean => [draft.keys[key] ?? []].flat().length > 0;
  if (states('commands') || states('paths')) return draft;
  const text = `${plainText(draft.title)}\n\n${plainText(draft.body)}`;
  if (servedTokens(text) > MOST_RULE_TOKENS) return { ...draft, derived: { commands: forbiddenPatterns(text) } };
  const { paths, commands } = namedTriggers({ headings: [], text, exists });
  return { ...draft, derived: { paths, commands } };
}
