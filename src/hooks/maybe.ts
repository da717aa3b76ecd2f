import { maybeLine, nearMissesOf } from '../answers/near-misses.ts';
import type { Decision } from '../model/records.ts';
import { estimateTokens } from '../model/tokens.ts';
import type { Message } from './message.ts';

/** Between two briefings. Most near misses are wrong, so a long conversation must not go on paying for them. */
const MAX_TOKENS = 600;

/** Names near misses on one line, each once. Those whose text the agent has are left out. */
export function addMaybeLine(message: Message, decisions: readonly Decision[]): void {
  const { memory, deliveries } = message;
  const spent = memory.maybeTokens ?? 0;
  const isNew = (each: Decision): boolean =>
    !message.hasMark(markOf(each)) && !deliveries.isCurrent(each) && !message.hasPostponed(each);
  const nearMisses = nearMissesOf(decisions.filter(isNew), MAX_TOKENS - spent);
  const line = maybeLine(nearMisses);
  if (line === '' || !message.offer(line)) return;
  memory.maybeTokens = spent + estimateTokens(line);
  for (const each of nearMisses) message.mark(markOf(each));
}

function markOf({ id }: { readonly id: string }): string {
  return `maybe ${id}`;
}
