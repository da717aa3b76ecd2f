import { bodyText, servedText, withBody } from '../answers/decisions.ts';
import { summarise, summaryLine } from '../answers/lines.ts';
import { findRuleFile } from '../answers/rule-file.ts';
import type { Decision } from '../model/records.ts';
import { identityOf } from './memory.ts';
import type { Message } from './message.ts';

const HEADING = 'Decisions that did not fit earlier:';
/** A continuation starts again at the line that was cut, unless that repeats more than this. */
const MAX_REPEATED_CHARACTERS = 300;

/** Sends, in order, what earlier replies had no room for. What does not fit now waits for the next hook. */
export function addOwed(message: Message): void {
  const { workgraph, deliveries, memory } = message;
  if (!memory.owed?.length) return;
  const isDue = (each: Decision): boolean => message.isInForce(each) && sentCharacters(message, each) !== undefined;
  // A request's long records must not keep the rules of every conversation waiting.
  const isRule = (each: Decision): boolean => each.always || findRuleFile(workgraph, each) !== undefined;
  const due = deliveries.resolve(memory.owed).filter(isDue);
  const owed = [...new Set([...due.filter(isRule), ...due])];
  memory.owed = owed.map(identityOf);
  const budget = message.newBudget(message.fullReplyTokens - message.spentTokens);
  budget.spend(HEADING);
  const lines: string[] = [];
  for (const decision of owed.filter((each) => !message.hasPostponed(each))) {
    const [body, sent = 0] = [bodyText(workgraph, decision), sentCharacters(message, decision)];
    const lineStart = body.lastIndexOf('\n', sent) + 1;
    const from = sent - lineStart < MAX_REPEATED_CHARACTERS ? lineStart : sent;
    const summary = summarise(workgraph.graph, decision, message.hosts);
    if (!budget.take(summaryLine(summary))) break;
    const served = withBody(summary, body.slice(from), budget, message.fitsOneReply(decision) ? 0 : 1);
    if (served.cut && from + served.body.length <= sent) break;
    lines.push(servedText({ ...served, body: from > 0 ? `…${served.body}` : served.body }));
    message.noteServed(decision, served, from);
    if (!served.cut) continue;
    if (!decision.always) lines.push(`read_records ${decision.id} gives the rest.`);
    break;
  }
  if (lines.length > 0) message.say(HEADING, ...lines);
}

/** How much of the body the conversation has, or nothing if it has all. */
function sentCharacters({ deliveries }: Message, decision: Decision): number | undefined {
  return deliveries.isCurrent(decision) ? deliveries.find(decision)?.sentCharacters : 0;
}
