import { idsOf, listed, oneLine, warningLine } from '../answers/lines.ts';
import type { Graph } from '../graph/graph.ts';
import { isInForce, standingOf } from '../graph/standing.ts';
import { compareText } from '../model/ids.ts';
import { describeProblem } from '../model/problems.ts';
import type { Decision } from '../model/records.ts';
import { findLostSharedRoot, lostSharedStoreError } from '../store/place.ts';
import { type ActionMatch, effectsOfAction, matchAction } from '../triggers/actions.ts';
import { deadPatterns } from '../triggers/guard-trials.ts';
import { broughtBy, hostsOf } from './action.ts';
import type { Message } from './message.ts';

const DENIED = 'This call was refused, and would be again, because of a project decision:';
const READ_FIRST =
  'This call was held back once, so that these decisions are read first. The same call passes next time:';

/** Warnings of the parser after which a guard may refuse less than its author thinks. */
const GUARD_WARNINGS = ['misspelt-key', 'loose-key', 'idle-guard', 'bad-glob', 'ambiguous-value', 'doubtful-encoding'];
const MAX_WARNINGS = 5;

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

/** Says that a command went ahead although the guards could not read all of it. */
export function addUncheckedWarning(message: Message): void {
  const cause = message.action && effectsOfAction(message.action).unchecked;
  const guards = cause ? guardsInForce(message) : [];
  if (guards.length === 0) return;
  message.say(
    warningLine(`This command was only partly checked against the guards (${listed(idsOf(guards))}): ${cause}.`),
  );
}

/** Tells the agent, once, of each guard that does not hold as it is written. */
export function addGuardWarnings(message: Message): void {
  addLostStoreWarning(message);
  const guards = guardsInForce(message);
  const keys = new Set(guards.map(({ key }) => key));
  // A decision whose `enforce` is misspelt is no guard, but was meant as one.
  const problems = message.workgraph
    .problems()
    .filter(
      ({ key, code, message: text }) => GUARD_WARNINGS.includes(code) && (keys.has(key) || /enforce/i.test(text)),
    );
  // Patterns are tried again only after a guard has changed.
  const version = `guards tried ${guards.map(({ hash }) => hash).join(' ')}`;
  const untried = guards.length === 0 || message.hasMark(version) ? [] : guards;
  const dead = untried.flatMap((guard) => deadPatterns(guard).map((text) => `${guard.key}: ${text}`));
  const due = [...problems.map(describeProblem), ...dead].filter((text) => !message.hasMark(text));
  const told = due
    .slice(0, MAX_WARNINGS)
    .filter((text) => message.offer(warningLine(oneLine(`A guard may not hold. ${text}`))));
  for (const text of told) message.mark(text);
  if (untried.length > 0 && told.length === due.length) message.mark(version);
}

/** A store that is gone takes its guards along, and hooks would otherwise just fall silent. */
export function addLostStoreWarning(message: Message): void {
  const root = findLostSharedRoot(message.workgraph.place);
  if (!root) return;
  const { message: cause, next } = lostSharedStoreError(root);
  const text = `${cause} Until it is back, none of its decisions or guards apply. ${next}`;
  if (!message.hasMark(text) && message.offer(warningLine(text))) message.mark(text);
}

function guardsInForce({ workgraph: { graph } }: Message): Decision[] {
  return graph.cached(findGuardsInForce);
}

function findGuardsInForce(graph: Graph): Decision[] {
  const guards = [...graph.records()].filter(
    (each): each is Decision => each.kind === 'decision' && each.enforce !== undefined,
  );
  return guards.filter((guard) => isInForce(standingOf(graph, guard))).sort((a, b) => compareText(a.key, b.key));
}
