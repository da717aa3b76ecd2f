import { alwaysOnDecisions, type Briefing, buildBriefing, renderBriefing } from '../answers/briefing.ts';
import type { Served } from '../answers/decisions.ts';
import { idsOf } from '../answers/lines.ts';
import type { Decision } from '../model/records.ts';
import { addDecisionChanges } from './decision-changes.ts';
import { noteInstructionBlocks } from './instruction-blocks.ts';
import { forgetDeliveries, forgetTransient } from './memory.ts';
import type { Message } from './message.ts';
import { watchCurrentTask } from './task-changes.ts';

/** Of a reply's bytes, the briefing's share when decisions for a request or a tool call follow it. */
const SHARE_BEFORE_DECISIONS = 0.65;

/** A conversation starts, or goes on after a compaction. One that is resumed or forked still has what it was given. */
export function restart({ event, memory }: Message): void {
  if (event.source === 'resume' || event.source === 'fork') forgetTransient(memory);
  else forgetDeliveries(memory);
  if (event.source === 'clear')
    Object.assign(memory, { activated: undefined, turn: undefined, agentMessage: undefined });
  // A resumed conversation may get a new transcript, or an old one that holds an earlier compaction.
  if (event.kind === 'start') memory.transcriptBytes = undefined;
}

/** The briefing, without the decisions that the conversation has from its instruction files or from before a resume. */
export function addOwedBriefing(message: Message): void {
  const { workgraph, deliveries, memory, event } = message;
  if (!memory.owesBriefing) return;
  const alwaysOn = alwaysOnDecisions(workgraph.graph, message.hosts);
  memory.owesBriefing = false;
  memory.briefing = event.isTransient ? 'transient' : 'kept';
  memory.alwaysOn = idsOf(alwaysOn);
  noteInstructionBlocks(message);
  addDecisionChanges(message);
  // A compaction in mid-turn has taken these away from the agent that is still working on the request.
  const forTurn = deliveries.resolve(memory.turn ?? []).filter((each) => message.isInForce(each));
  if (event.kind !== 'prompt')
    message.addNewDecisions('Decisions that apply to the current request:', forTurn, message.hosts, 0.6);
  if (workgraph.place.hasStore || message.task) {
    const briefing = buildBriefing(workgraph, {
      currentTask: message.task,
      skip: (decision) => deliveries.isCurrent(decision),
      mayWait: (decision) => message.mayWait(decision),
      room: message.newBudget(
        Number.POSITIVE_INFINITY,
        event.kind === 'start' && !event.prompt ? 1 : SHARE_BEFORE_DECISIONS,
      ),
    });
    message.say(renderBriefing(briefing));
    noteBriefing(message, briefing);
  } else {
    message.addNewDecisions('Always in force on this host:', alwaysOn, message.hosts);
    message.addNewErrors();
  }
  message.postpone(alwaysOn.filter((each) => !deliveries.isCurrent(each)));
  memory.tasks = [];
  watchCurrentTask(message);
}

/** No request would ever bring an always-on decision that took effect after the briefing. */
export function addNewAlwaysOn(message: Message): void {
  const { workgraph, memory, hosts } = message;
  if (!memory.alwaysOn) return;
  const known = new Set(memory.alwaysOn);
  const alwaysOn = alwaysOnDecisions(workgraph.graph, hosts);
  const added = alwaysOn.filter((decision) => !known.has(decision.id));
  message.addNewDecisions('Always in force from now on:', added, hosts, 0.5);
  memory.alwaysOn = idsOf(alwaysOn);
}

function noteBriefing(message: Message, { always, current, index, problems }: Briefing): void {
  const { workgraph, deliveries } = message;
  const withId = (id: string): Decision[] => workgraph.graph.withId(id).filter((each) => each.kind === 'decision');
  // After a sync, two decisions may share an id.
  const decisionsOf = ({ id, title }: Served): Decision[] => withId(id).filter((each) => each.title === title);
  message.markTold(problems);
  message.postpone(index.deferred.flatMap(withId));
  for (const served of [...always.decisions, ...(current?.applying.decisions ?? [])]) {
    for (const decision of decisionsOf(served)) message.noteServed(decision, served);
  }
  for (const decision of index.whole.flatMap(decisionsOf)) deliveries.add(decision, { isFromIndex: true });
}
