import { reach } from '../graph/walk.ts';
import { parentId, qualify, scopeOf } from '../model/ids.ts';
import { taskFolder } from '../model/layout.ts';
import { currentTaskId } from '../store/hosts/now.ts';
import type { Place } from '../store/place.ts';
import { Workgraph } from '../store/workgraph.ts';
import type { Action } from '../triggers/actions.ts';
import { actionOf, addForAction, addRefusal, dependsOnHosts } from './action.ts';
import { type HookEvent, informsOfAction } from './events.ts';
import { noteInstructionBlocks } from './instruction-blocks.ts';
import { emptyMemory, fingerprint, forgetDeliveries, type Memory } from './memory.ts';
import { MemoryFile } from './memory-file.ts';
import { Message } from './message.ts';
import { fitsClient, formatReply, MAX_OUTPUT_BYTES } from './output.ts';
import { afterOwnWork, beforeOwnWork, findOwnWork, type OwnWork } from './own-work.ts';
import { addForPrompt } from './prompt.ts';
import { addBriefing } from './start.ts';
import { addDependants, dependantsMark, editedTopics } from './topic-sources.ts';
import { noticeCompaction } from './transcript.ts';

/** Escaping makes the output longer than its text, by how much depends on the text. These are tried in turn. */
const TEXT_BYTES = [0.9, 0.7, 0.45, 0.2].map((share) => share * MAX_OUTPUT_BYTES);

interface Occasion {
  readonly event: HookEvent;
  readonly action: Action | undefined;
  readonly work: OwnWork | undefined;
  readonly workgraph: Workgraph;
  /** False when only decisions and topics were read. */
  readonly isWhole: boolean;
}

/** Answers one event. The conversation's memory changes only after `print` has succeeded. */
export async function respond(place: Place, event: HookEvent, print: (output: string) => Promise<void>): Promise<void> {
  const file = new MemoryFile(place, event);
  const recall = (): Memory | undefined => file.read() ?? inheritedMemory(place, event);
  const occasion = await prepare(place, event, recall() ?? emptyMemory());
  await file.locked(async () => {
    const before = recall();
    const { output, memory } = compose(occasion, before, true);
    const isStaged = file.stage(memory);
    await print(isStaged ? output : compose(occasion, before, false).output);
    if (isStaged) file.commit();
  });
  if (event.moment === 'start') file.removeOldOnes();
  occasion.workgraph.close();
}

/** A subagent has been told nothing, but works on its parent's task. */
function inheritedMemory(place: Place, event: HookEvent): Memory | undefined {
  if (!event.subagent) return undefined;
  return { ...emptyMemory(), activated: new MemoryFile(place, { ...event, subagent: undefined }).read()?.activated };
}

/** Tool calls are many, so for them the tasks and the search index are read only where the answer needs them. */
async function prepare(place: Place, event: HookEvent, memory: Memory): Promise<Occasion> {
  const action = event.tool && actionOf(place, event.tool);
  const work = event.tool && action && findOwnWork(event.tool, action);
  const isBriefingDue = memory.owesBriefing && event.moment === 'after-tool';
  if (event.moment === 'compaction' || (action && !work && !isBriefingDue)) {
    const workgraph = new Workgraph(place, { only: 'triggers' });
    await workgraph.refresh();
    if (!action || !owesDependants(workgraph, action, memory)) {
      if (action) readTaskHosts(workgraph, action, memory);
      return { event, action, work, workgraph, isWhole: false };
    }
    workgraph.close();
  }
  const workgraph = new Workgraph(place);
  await workgraph.refresh();
  return { event, action, work, workgraph, isWhole: true };
}

function owesDependants({ graph }: Workgraph, action: Action, memory: Memory): boolean {
  return editedTopics(graph, action).some((topic) => !memory.once.includes(fingerprint(dependantsMark(topic))));
}

/** Reads the current task and its parents, if their `hosts` could change what the action brings. */
function readTaskHosts(workgraph: Workgraph, action: Action, memory: Memory): void {
  const current = memory.activated?.id ?? currentTaskId(workgraph.place);
  if (current === undefined || !dependsOnHosts(workgraph.graph, action)) return;
  const ids = [current, ...reach(current, (id) => [parentId(id) ?? []].flat())];
  workgraph.reload(ids.map((id) => qualify(`${taskFolder(id)}/task.md`, scopeOf(id))));
}

function compose(
  occasion: Occasion,
  before: Memory | undefined,
  canRemember: boolean,
): { output: string; memory: Memory } {
  for (const bytes of TEXT_BYTES) {
    const message = new Message(occasion.workgraph, structuredClone(before) ?? emptyMemory(), bytes);
    // Without a start event, as when the hooks were added in mid-conversation.
    if (!before && occasion.event.moment !== 'start') noteInstructionBlocks(message, occasion.event);
    const isRefusal = fill(message, occasion, canRemember);
    const output = formatReply(occasion.event, { text: message.text, isRefusal });
    if (fitsClient(occasion.event, output)) return { output, memory: message.memory };
  }
  return { output: '', memory: before ?? emptyMemory() };
}

/** Returns whether the message refuses the tool call. */
function fill(message: Message, occasion: Occasion, canRemember: boolean): boolean {
  const { event, action, work } = occasion;
  const { memory } = message;
  if (event.client === 'gemini' && event.transcript) noticeCompaction(memory, event.transcript);
  if (event.moment === 'start' || event.moment === 'compaction') restart(memory, event);
  if (event.moment === 'before-tool' && action && addRefusal(message, action, canRemember)) return true;
  if (work && event.moment === 'before-tool') beforeOwnWork(message, work);
  if (work && event.moment === 'after-tool') afterOwnWork(message, work, event);
  if (event.moment === 'start' || event.moment === 'prompt' || informsOfAction(event)) inform(message, occasion);
  return false;
}

function inform(message: Message, { event, action, isWhole }: Occasion): void {
  if (message.memory.owesBriefing && isWhole) addBriefing(message, event);
  if (event.moment === 'prompt') addForPrompt(message, event.prompt);
  if (!action || event.tool?.own) return;
  addForAction(message, action);
  for (const topic of isWhole ? editedTopics(message.workgraph.graph, action) : []) addDependants(message, topic);
  message.addNewErrors();
}

/** A resumed conversation still has what it was given, except in Gemini CLI, which leaves hooks' messages out. */
function restart(memory: Memory, { client, source }: HookEvent): void {
  if (source !== 'resume' || client === 'gemini') forgetDeliveries(memory);
  if (source === 'clear') memory.activated = undefined;
  memory.owesBriefing = true;
}
