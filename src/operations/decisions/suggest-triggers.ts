import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Decision } from '../../model/records.ts';
import type { Workgraph } from '../../store/workgraph.ts';
import { deriveTriggers, forbiddenCommands, namedTriggers } from '../../triggers/derive/derive.ts';

/** What to tell the caller about a new decision that no action would bring. Nothing here changes the decision. */
export function triggerAdvice(workgraph: Workgraph, decision: Decision): string[] {
  const { id, title, when, keywords, paths, commands, always } = decision;
  if (always || paths.length + commands.length > 0) return [];
  const hasWords = when.length + keywords.length > 0;
  const text = workgraph.body(decision);
  const forbidden = forbiddenCommands(`${title}\n\n${text}`);
  if (hasWords && forbidden.length === 0) return [];
  const rule = { headings: [title], text, exists: (path: string) => existsSync(join(workgraph.place.checkout, path)) };
  const named = namedTriggers(rule);
  const found = named.paths.length + named.commands.length > 0 ? named : deriveTriggers(rule);
  const suggested = (['commands', 'paths'] as const).flatMap((key) =>
    found[key].length > 0 ? `${key}: ${JSON.stringify(found[key])}` : [],
  );
  const guarded = forbidden.flatMap(({ line, isDestructive }) => (isDestructive ? line : []));
  return [
    !hasWords &&
      `${id} has no trigger, so only its own words will find it. Add when, in the words and languages that a person would use.`,
    suggested.length > 0 && `Suggested for ${id}, so that it comes with the action: ${suggested.join(', ')}.`,
    guarded.length > 0 && `If the user wants it refused, set enforce: deny with commands: ${JSON.stringify(guarded)}.`,
  ].filter((line) => typeof line === 'string');
}
