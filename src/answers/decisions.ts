import type { Hosts } from '../graph/standing.ts';
import type { Decision, WorkRecord } from '../model/records.ts';
import type { Workgraph } from '../store/workgraph.ts';
import type { Budget } from './budget.ts';
import { Doubts } from './doubts.ts';
import { belowTitle, recordLine, type Summary, summaryLine } from './lines.ts';

/** A shorter start of a body says too little to be worth its tokens. */
const MIN_EXCERPT_TOKENS = 60;
/** With less left than this, no file is worth reading. */
const MIN_BODY_TOKENS = 15;
export const CUT_NOTE = 'Bodies left out or ending in … did not fit: read_records gives them whole.';

/** A record with as much of its body as the budget allowed. */
export interface Served extends Summary {
  readonly body: string;
  /** Present when the body is only a start, or was left out. */
  readonly cut?: true;
}

export interface ServedDecisions {
  readonly decisions: readonly Served[];
  /** How many more there were, for which not even a line was left. */
  readonly omitted: number;
}

/** A record's body as an agent gets it. */
export function bodyText(workgraph: Workgraph, record: WorkRecord): string {
  return belowTitle(workgraph.body(record), record.title);
}

export function decisionText(workgraph: Workgraph, decision: Decision, hosts: Hosts): string {
  return `${recordLine(workgraph.graph, decision, hosts)}\n${bodyText(workgraph, decision)}`.trimEnd();
}

/**
 * Lines are paid for before bodies, so that a decision that does not fit is still named. The first always is. The given
 * decisions keep their places, and those that may conflict with them follow.
 */
export function serveDecisions(
  workgraph: Workgraph,
  decisions: readonly Decision[],
  hosts: Hosts,
  budget: Budget,
): ServedDecisions {
  if (decisions.length === 0) return { decisions: [], omitted: 0 };
  budget.spend(`${CUT_NOTE} ${omittedNote(decisions.length)}`);
  const doubts = new Doubts(workgraph, hosts);
  const queue = new Set(decisions);
  const named: { decision: Decision; summary: Summary }[] = [];
  const room = budget.part(0.6);
  for (const decision of queue) {
    const summary = doubts.summarise(decision);
    const fits = room.take(summaryLine(summary));
    if (fits || named.length === 0) named.push({ decision, summary });
    if (!fits) break;
    if (named.length <= decisions.length) for (const rival of doubts.rivalsOf(decision)) queue.add(rival);
  }
  const served = named.map(({ decision, summary }, at): Served => {
    const share = at === named.length - 1 ? 1 : 0.5;
    if (budget.tokens < MIN_BODY_TOKENS) return { ...summary, body: '', cut: true };
    return withBody(summary, bodyText(workgraph, decision), budget, share);
  });
  return { decisions: served, omitted: queue.size - named.length };
}

/** The whole text if it fits, else a start that takes at most `share` of what is left. */
export function withBody(summary: Summary, text: string, budget: Budget, share: number): Served {
  if (text === '' || budget.take(text)) return { ...summary, body: text };
  const room = budget.part(share);
  return { ...summary, body: room.tokens < MIN_EXCERPT_TOKENS ? '' : room.takeStart(text), cut: true };
}

export function servedText(served: Served): string {
  return served.body ? `${summaryLine(served)}\n${served.body}${served.cut ? '…' : ''}` : summaryLine(served);
}

export function servedLines({ decisions, omitted }: ServedDecisions): string[] {
  const notes = [decisions.some((each) => each.cut) && CUT_NOTE, omitted > 0 && omittedNote(omitted)].filter(Boolean);
  return [...decisions.map(servedText), ...(notes.length > 0 ? [notes.join(' ')] : [])];
}

function omittedNote(count: number): string {
  return `${count} more left out: search_workgraph lists them.`;
}
