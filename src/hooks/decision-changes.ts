import { oneLine } from '../answers/lines.ts';
import { type Hosts, standingOf, successorsInForce } from '../graph/standing.ts';
import type { Decision } from '../model/records.ts';
import type { Message } from './message.ts';

/** Tells of decisions that the conversation was given and that have since been edited, replaced or withdrawn. */
export function addDecisionChanges(message: Message): void {
  const { workgraph, deliveries, hosts } = message;
  const edited: Decision[] = [];
  const successors: Decision[] = [];
  // Notices may not crowd out the decisions that apply. Those that do not fit come with the next prompt.
  const notices = message.budget.part(0.4);
  for (const { entry, decision } of deliveries.all()) {
    if (decision && message.isInForce(decision)) {
      if (!deliveries.isCurrent(decision)) edited.push(decision);
      continue;
    }
    // A file that is there but broken has withdrawn nothing, and has its own warning.
    if (!decision && workgraph.findFile(entry.key) && !workgraph.graph.atKey(entry.key)) continue;
    const next = decision ? successorsInForce(workgraph.graph, decision, hosts) : [];
    const notice = `Decision ${entry.id} (${oneLine(entry.title, 80)}) no longer holds: ${fateOf(message, decision, next, hosts)}.`;
    if (!notices.take(notice)) continue;
    message.say(notice);
    deliveries.remove(entry);
    successors.push(...next);
  }
  message.addNewDecisions('Now in force:', [...new Set(successors)], hosts, 0.5);
  message.addNewDecisions('Decisions that have changed, as they read now:', edited, hosts, 0.6);
}

function fateOf(
  { workgraph }: Message,
  decision: Decision | undefined,
  next: readonly Decision[],
  hosts: Hosts,
): string {
  if (!decision) return 'it was removed';
  if (next.length > 0) return `it was replaced by ${next.map((each) => each.id).join(', ')}`;
  return `it is now ${standingOf(workgraph.graph, decision, hosts)}`;
}
