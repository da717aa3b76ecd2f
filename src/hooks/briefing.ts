import { alwaysOnDecisions, buildBriefing, decisionsServedIn, renderBriefing } from '../answers/briefing.ts';
import { idsOf } from '../answers/lines.ts';
import { addDecisionChanges } from './decision-changes.ts';
import { noteInstructionBlocks } from './instruction-blocks.ts';
import { forgetDeliveries } from './memory.ts';
import type { Message } from './message.ts';
import { watchCurrentTask } from './task-changes.ts';

/** A conversation starts, or goes on after a compaction. One that is resumed still has what it was given. */
export function restart({ event, memory }: Message): void {
  if (event.source !== 'resume' || event.client.forgetsOnResume) forgetDeliveries(memory);
  if (event.source === 'clear') memory.activated = undefined;
  memory.owesBriefing = true;
}

/** The briefing, without the decisions that the conversation has from its instruction files or from before a resume. */
export function addOwedBriefing(message: Message): void {
  const { workgraph, deliveries, memory } = message;
  if (!memory.owesBriefing) return;
  const alwaysOn = alwaysOnDecisions(workgraph.graph, message.hosts);
  memory.owesBriefing = false;
  memory.alwaysOn = idsOf(alwaysOn);
  noteInstructionBlocks(message);
  addDecisionChanges(message);
  if (workgraph.place.hasStore || message.task) {
    const briefing = buildBriefing(workgraph, {
      currentTask: message.task,
      skip: (decision) => deliveries.isCurrent(decision),
      budget: message.newBudget(workgraph.config.budgets.briefing),
    });
    message.say(renderBriefing(briefing));
    message.markTold(briefing.problems);
    for (const id of decisionsServedIn(briefing)) {
      const record = workgraph.graph.find(id);
      if (record?.kind === 'decision') deliveries.add(record);
    }
  } else {
    message.addNewDecisions('Always in force on this host:', alwaysOn, message.hosts);
    message.addNewErrors();
  }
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
