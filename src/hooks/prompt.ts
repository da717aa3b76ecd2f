import { bodyText, servedText, withBody } from '../answers/decisions.ts';
import { summarise, summaryLine } from '../answers/lines.ts';
import { findRunbookPointer } from '../answers/recovery.ts';
import { MAX_QUERY_CHARACTERS } from '../model/limits.ts';
import type { Topic } from '../model/records.ts';
import { addNewAlwaysOn } from './briefing.ts';
import { foldersOf } from './context.ts';
import { addDecisionChanges } from './decision-changes.ts';
import type { Message } from './message.ts';
import { addTaskChanges } from './task-changes.ts';

/** What others changed since the last prompt, then what applies to this one. */
export async function addForPrompt(message: Message): Promise<void> {
  const { workgraph, hosts, task } = message;
  addDecisionChanges(message);
  addNewAlwaysOn(message);
  addTaskChanges(message);
  const query = message.event.prompt.slice(0, MAX_QUERY_CHARACTERS);
  const folders = foldersOf(message.place);
  const found = workgraph.search.findContext({ query, hosts, folders, currentTask: task, profile: 'hook' });
  for (const routine of found.routines) addRoutine(message, routine);
  const decisions = found.decisions.map((match) => match.decision);
  message.addNewDecisions('Decisions that apply to this request:', decisions, found.hosts);
  const runbook = findRunbookPointer(workgraph.graph, query);
  if (runbook && !message.hasMark(runbook) && message.offer(runbook)) message.mark(runbook);
  message.addNewErrors();
}

function addRoutine(message: Message, routine: Topic): void {
  const steps = bodyText(message.workgraph, routine);
  const mark = `routine ${routine.id} ${steps}`;
  const summary = summarise(message.workgraph.graph, routine);
  const heading = 'The request names this routine:';
  if (steps === '' || message.hasMark(mark) || !message.budget.take(`${heading}\n${summaryLine(summary)}`)) return;
  const served = withBody(summary, steps, message.budget.part(0.5), 1);
  message.say(heading, servedText(served), ...(served.cut ? [`read_records ${routine.id} gives the rest.`] : []));
  message.mark(mark);
}
