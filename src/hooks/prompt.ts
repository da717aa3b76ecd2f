import { bodyText, servedText, withBody } from '../answers/decisions.ts';
import { summarise, summaryLine, warningLine } from '../answers/lines.ts';
import { maybeLine, nearMissesOf } from '../answers/near-misses.ts';
import { findRunbookPointer } from '../answers/recovery.ts';
import { MAX_QUERY_CHARACTERS } from '../model/limits.ts';
import type { Decision, Topic } from '../model/records.ts';
import { estimateTokens } from '../model/tokens.ts';
import { noteRequest } from '../store/usage.ts';
import { addNewAlwaysOn } from './briefing.ts';
import { foldersOf } from './context.ts';
import { addDecisionChanges } from './decision-changes.ts';
import { identityOf } from './memory.ts';
import type { Message } from './message.ts';
import { kindOfPrompt } from './prompt-kind.ts';
import { addTaskChanges } from './task-changes.ts';
import { findAgentMessage } from './transcript.ts';

/** A proposal stands at the end of a message. What comes before it is a report of finished work. */
const AGENT_MESSAGE_CHARACTERS = 800;

/** What others changed since the last prompt, then what applies to this one. */
export async function addForPrompt(message: Message): Promise<void> {
  const { workgraph, memory, event } = message;
  addDecisionChanges(message);
  addNewAlwaysOn(message);
  addTaskChanges(message);
  const query = event.prompt.slice(0, MAX_QUERY_CHARACTERS);
  memory.turn = [];
  const kind = kindOfPrompt(query);
  const { brought, nearMisses } = await addForRequest(message, query, 'Decisions that apply to this request:');
  memory.request = kind === 'follow-up' ? undefined : noteRequest(message.place, query, brought);
  if (kind === 'follow-up') {
    const proposal = endOf(event.agentMessage || (memory.agentMessage ?? findAgentMessage(event) ?? ''));
    const accepted = proposal && (await addForRequest(message, proposal, 'Decisions that apply to what you proposed:'));
    if (accepted) nearMisses.unshift(...accepted.nearMisses);
  }
  if (kind !== 'remark') addMaybeLine(message, [...new Set(nearMisses)]);
  const runbook = findRunbookPointer(workgraph.graph, query);
  if (runbook && !message.hasMark(runbook) && message.offer(runbook)) message.mark(runbook);
  message.addNewErrors();
  Object.assign(memory, {
    agentMessage: undefined,
    turnEndedAt: undefined,
    subagentTasks: undefined,
    runningSubagents: undefined,
  });
}

/** At a subagent's start, its task is the request. */
export async function addForSubagentTask(message: Message): Promise<void> {
  if (message.event.prompt) await addForRequest(message, message.event.prompt, 'Decisions that apply to your task:');
}

/** No event of the next prompt carries the agent's message, so it is kept from here. */
export function endTurn({ event, memory }: Message): void {
  const agentMessage = endOf(event.agentMessage) || undefined;
  Object.assign(memory, { agentMessage, turnEndedAt: Date.now(), turn: undefined, runningSubagents: undefined });
}

async function addForRequest(
  message: Message,
  query: string,
  heading: string,
): Promise<{ brought: Decision[]; nearMisses: Decision[] }> {
  const { workgraph, memory, hosts, task } = message;
  const folders = foldersOf(message.place);
  const { similarities, problem } = (await message.compare?.(query)) ?? {};
  if (problem) message.offer(warningLine(problem));
  const found = workgraph.search.findContext({
    query,
    similarities,
    hosts,
    folders,
    currentTask: task,
    profile: 'hook',
  });
  for (const routine of found.routines) addRoutine(message, routine);
  const decisions = found.decisions.map((match) => match.decision);
  memory.turn = [...(memory.turn ?? []), ...decisions.map(identityOf)];
  message.addNewDecisions(heading, decisions, found.hosts);
  return { brought: decisions, nearMisses: [...found.nearMisses] };
}

/** The last whole lines, or else sentences, that fit. */
function endOf(text: string): string {
  if (text.length <= AGENT_MESSAGE_CHARACTERS) return text.trim();
  return text
    .slice(-AGENT_MESSAGE_CHARACTERS)
    .replace(/^[^\n.。]*[\n.。](?=[\s\S]*\S)/, '')
    .trim();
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

/** For all `Maybe:` lines between two briefings. Most near misses are wrong, so a long conversation must not go on paying for them. */
const MAX_MAYBE_TOKENS = 600;

/** Names near misses on one line, each once. Those whose text the agent has are left out. */
export function addMaybeLine(message: Message, decisions: readonly Decision[]): void {
  const { memory, deliveries } = message;
  const spent = memory.maybeTokens ?? 0;
  const isNew = (each: Decision): boolean =>
    !message.hasMark(markOf(each)) && !deliveries.isCurrent(each) && !message.hasPostponed(each);
  const nearMisses = nearMissesOf(decisions.filter(isNew), MAX_MAYBE_TOKENS - spent);
  const line = maybeLine(nearMisses);
  if (line === '' || !message.offer(line)) return;
  memory.maybeTokens = spent + estimateTokens(line);
  for (const each of nearMisses) message.mark(markOf(each));
}

function markOf({ id }: { readonly id: string }): string {
  return `maybe ${id}`;
}
