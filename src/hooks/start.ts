import { alwaysOnDecisions, buildBriefing, decisionsServedIn, renderBriefing } from '../answers/briefing.ts';
import { addDecisionChanges } from './decision-changes.ts';
import type { HookEvent } from './events.ts';
import { noteInstructionBlocks } from './instruction-blocks.ts';
import type { Message } from './message.ts';
import { watchCurrentTask } from './task-changes.ts';

/** The briefing, less the decisions that the conversation has from its instruction files or from before a resume. */
export function addBriefing(message: Message, event: HookEvent): void {
  const { workgraph, deliveries, memory } = message;
  memory.owesBriefing = false;
  noteInstructionBlocks(message, event);
  addDecisionChanges(message);
  if (workgraph.place.hasStore || message.task) {
    const briefing = buildBriefing(workgraph, {
      currentTask: message.task,
      skip: (decision) => deliveries.isCurrent(decision),
      bytes: message.bytesLeft,
    });
    message.say(renderBriefing(briefing));
    message.markTold(briefing.problems);
    for (const id of decisionsServedIn(briefing)) {
      const record = workgraph.graph.find(id);
      if (record?.kind === 'decision') deliveries.add(record);
    }
  } else {
    message.addNewDecisions(
      'Always in force on this host:',
      alwaysOnDecisions(workgraph.graph, message.hosts),
      message.hosts,
    );
    message.addNewErrors();
  }
  memory.tasks = [];
  watchCurrentTask(message);
}
