import type { Hosts } from '../graph/standing.ts';
import type { Decision } from '../model/records.ts';
import type { Workgraph } from '../store/workgraph.ts';
import type { Budget } from './budget.ts';
import { CUT_NOTE, decisionText } from './decisions.ts';
import { idsOf, listed } from './lines.ts';
import { findRuleFile } from './rule-file.ts';

/**
 * For a reply that later hooks continue. An imported rule is sent whole or waits, since its title or its start would be
 * paid for again with the rest. `mayWait` is false for one that no reply could hold. Nothing is spent.
 */
export function splitWaitingRules(
  workgraph: Workgraph,
  decisions: readonly Decision[],
  hosts: Hosts,
  budget: Budget,
  mayWait: (decision: Decision) => boolean,
): { now: Decision[]; waiting: Decision[] } {
  const room = budget.copy();
  room.spend(CUT_NOTE);
  const now: Decision[] = [];
  const waiting: Decision[] = [];
  for (const decision of decisions) {
    const fits = room.take(decisionText(workgraph, decision, hosts));
    const waits = !fits && findRuleFile(workgraph, decision) !== undefined && mayWait(decision);
    (waits ? waiting : now).push(decision);
    if (!fits && !waits) return { now: [...now, ...decisions.slice(now.length + waiting.length)], waiting };
  }
  return { now, waiting };
}

export function waitingLines(waiting: readonly Decision[]): string[] {
  return waiting.length > 0 ? [`With the next hooks: ${listed(idsOf(waiting))}.`] : [];
}
