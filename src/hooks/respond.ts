import type { HookKind } from '../clients/client.ts';
import { recordHookRun } from '../clients/hook-runs.ts';
import type { Place } from '../store/place.ts';
import { noteShownIds } from '../store/sync/shown-ids.ts';
import { Workgraph } from '../store/workgraph.ts';
import { addForAction, readTaskHosts } from './action.ts';
import { findAgent } from './agents.ts';
import { addOwedBriefing, restart } from './briefing.ts';
import { addByWords, addForErrors, hasNewWords } from './by-words.ts';
import { type HookContext, hookContext } from './context.ts';
import { addDependants, owesDependants } from './dependants.ts';
import type { HookEvent } from './events.ts';
import { addGuardWarnings, addLostStoreWarning, addUncheckedWarning, checkGuards } from './guard.ts';
import { noteInstructionBlocks } from './instruction-blocks.ts';
import { noticeCorrection, noticeMisses, settleCorrection } from './learning.ts';
import { emptyMemory, type Memory, MemoryFile } from './memory.ts';
import { Message } from './message.ts';
import { addOwed } from './owed.ts';
import { afterOwnWork, beforeOwnWork, findOwnWork } from './own-work.ts';
import { addForPrompt, addForSubagentTask, endTurn } from './prompt.ts';
import { noticeCompaction } from './transcript.ts';

/** One handler for each kind of event. A handler adds to the message, and changes the memory that comes with it. */
const HANDLERS: Record<HookKind, (message: Message) => void | Promise<void>> = {
  async start(message) {
    const { client, source } = message.event;
    restart(message);
    if (source !== undefined && source === client.discardedStart) return;
    addOwedBriefing(message);
    addLostStoreWarning(message);
    await addForSubagentTask(message);
  },

  // The reply to this event reaches no agent, so the briefing is left to the next one.
  compaction: restart,

  async prompt(message) {
    addOwedBriefing(message);
    noticeCorrection(message);
    await addForPrompt(message);
    addGuardWarnings(message);
    addOwed(message);
  },

  'before-tool'(message) {
    checkGuards(message);
    if (message.isRefusal) return;
    beforeOwnWork(message);
    addToolContext(message);
  },

  'after-tool'(message) {
    noticeMisses(message);
    afterOwnWork(message);
    addToolContext(message);
    addForErrors(message);
  },

  'turn-end'(message) {
    settleCorrection(message);
    endTurn(message);
  },
};

/**
 * Answers one event. The conversation's memory changes only after `print` has succeeded. `open` is a store that the
 * caller keeps open. Without it, as little of the store is read as the event needs.
 */
export async function respond(
  place: Place,
  sent: HookEvent,
  print: (output: string) => Promise<void>,
  open?: Workgraph,
  compare?: HookContext['compare'],
): Promise<void> {
  if (sent.kind === 'start' || sent.kind === 'prompt' || sent.tool?.own) recordHookRun(place, sent.client);
  const agent = await findAgent(place, sent);
  if (!agent) return;
  const { event, inherited } = agent;
  const context = { ...hookContext(place, event), compare };
  const file = new MemoryFile(place, event);
  const recall = (saved: Memory | undefined): Memory => {
    const memory = saved ?? structuredClone(inherited) ?? emptyMemory();
    noticeCompaction(event, memory);
    return memory;
  };
  await open?.refresh();
  const workgraph = open ?? (await readStore(context, recall(file.read())));
  try {
    await file.locked(async (canRemember) => {
      const saved = file.read();
      const message = new Message(context, workgraph, recall(saved), canRemember);
      // There was no start event, as when the hooks were added in mid-conversation.
      if (!saved && event.kind !== 'start') noteInstructionBlocks(message);
      await HANDLERS[event.kind](message);
      const output = message.output();
      await print(output);
      noteShownIds(place, workgraph.graph, output);
      file.write(message.memory);
    });
    if (event.kind === 'start') file.removeOldOnes();
  } finally {
    if (!open) workgraph.close();
  }
}

/** What a file or a command brings. Each client takes it at one of a call's two events. */
function addToolContext(message: Message): void {
  const { kind, client, tool } = message.event;
  if (kind !== client.reply.toolContextAt) return;
  addOwedBriefing(message);
  if (!tool?.own) {
    addUncheckedWarning(message);
    addForAction(message);
    addByWords(message);
    addDependants(message);
    message.addNewErrors();
    addGuardWarnings(message);
  }
  addOwed(message);
}

/** Tool calls are frequent, so for them the tasks and the search index are read only if the reply needs them. */
async function readStore(context: HookContext, memory: Memory): Promise<Workgraph> {
  const { place, action, event } = context;
  if (!needsWholeStore(context, memory)) {
    const triggers = new Workgraph(place, { only: 'triggers' });
    await triggers.refresh();
    const { graph } = triggers;
    const addsContext = action && event.kind === event.client.reply.toolContextAt;
    if (!addsContext || !(owesDependants(graph, action, memory) || hasNewWords(graph, action, memory))) {
      if (action) readTaskHosts(triggers, action, memory);
      return triggers;
    }
    triggers.close();
  }
  const whole = new Workgraph(place);
  await whole.refresh();
  return whole;
}

function needsWholeStore(context: HookContext, memory: Memory): boolean {
  const { kind, client, tool } = context.event;
  if (kind === 'start' || kind === 'prompt' || tool?.errors.length) return true;
  return findOwnWork(context) !== undefined || (kind === client.reply.toolContextAt && memory.owesBriefing === true);
}
