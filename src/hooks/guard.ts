import { isInForce, standingOf } from '../graph/standing.ts';
import { type ActionMatch, matchAction } from '../triggers/actions.ts';
import { broughtBy, hostsOf } from './action.ts';
import type { Message } from './message.ts';

const DENIED = 'This call was refused, and would be again, because of a project decision:';
const READ_FIRST =
  'This call was held back once, so that these decisions are read first. The same call passes next time:';

/** Turns the message into a refusal if a guard matches. `read-first` needs a memory, or it would refuse for ever. */
export function checkGuards(message: Message): void {
  const { action, canRemember } = message;
  if (!action) return;
  const { graph } = message.workgraph;
  const matches = matchAction(graph, action, message.hosts);
  const guards = matches.filter(
    ({ decision, hosts, isRead }) => decision.enforce && !isRead && isInForce(standingOf(graph, decision, hosts)),
  );
  const markOf = ({ decision }: ActionMatch): string => `read-first ${message.deliveries.versionOf(decision)}`;
  const denying = guards.filter(({ decision }) => decision.enforce === 'deny');
  const unread = canRemember ? guards.filter((match) => !message.hasMark(markOf(match))) : [];
  const refusing = denying.length > 0 ? denying : unread;
  if (refusing.length === 0) return;
  message.isRefusal = true;
  message.addDecisions(denying.length > 0 ? DENIED : READ_FIRST, broughtBy(graph, refusing), hostsOf(refusing));
  if (denying.length === 0) {
    for (const match of unread) message.mark(markOf(match));
    message.addNewDecisions('These apply to it too:', broughtBy(graph, matches), hostsOf(matches));
  }
}
