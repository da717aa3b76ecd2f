import { bodyText } from '../answers/decisions.ts';
import { directPredecessors } from '../graph/standing.ts';
import { fold, normaliseId } from '../model/ids.ts';
import { textAt, textsIn } from '../model/json.ts';
import { pathOf } from '../store/place.ts';
import { effectsOfAction } from '../triggers/actions.ts';
import { programName } from '../triggers/command-patterns.ts';
import { readOptions } from '../triggers/shell/options.ts';
import type { HookContext } from './context.ts';
import { mayUseStore } from './events.ts';
import { type Identity, identityOf, OUTDATED } from './memory.ts';
import type { Message } from './message.ts';
import { acceptOwnChanges, keepOutsideChanges, watchCurrentTask } from './task-changes.ts';

const READING_TOOLS = ['check_workgraph_updates', 'get_context', 'search_workgraph', 'read_records'];
const WRITING_COMMAND = /^(?:task (?:start|done|set|log)|decision set|remove|restore|report|verify|approve)\b/;
const PROGRAM = /^ctxstore(?:\.js|-mcp)?(?:@.*)?$/;
const RECORD_LINE = /^\[([^\]\s]+)\]/gm;

/** What a tool call does with the store itself: through our tools, our command, or by editing its files. */
interface OwnWork {
  readonly writtenIds: readonly string[];
  readonly writtenPaths: readonly string[];
  readonly activated: string | undefined;
}

export function findOwnWork({ event: { tool }, action }: HookContext): OwnWork | undefined {
  if (!tool || !action || !mayUseStore(tool)) return undefined;
  if (tool.own) {
    const ids = READING_TOOLS.includes(tool.own)
      ? []
      : [textAt(tool.input, 'id', 'task') ?? [], textsIn(tool.input.members)];
    const activates = tool.own === 'update_task' && String(tool.input.activate) === 'true';
    const next = tool.own === 'update_task' ? textAt(tool.input, 'next') : undefined;
    const activated = next || (activates ? textAt(tool.input, 'id') : undefined);
    return { writtenIds: [...ids.flat(), ...(next ? [next] : [])], writtenPaths: [], activated };
  }
  const { runs, files } = effectsOfAction(action);
  const calls = runs.flatMap(({ words, hosts }) => {
    const at = words.slice(0, words[0] === 'node' ? 2 : 1).findIndex((word) => PROGRAM.test(programName(word)));
    return at < 0 || hosts.length > 0 ? [] : readCommand(words.slice(at + 1));
  });
  const writtenPaths = files.flatMap(({ isEdit, absolute }) =>
    isEdit && absolute[0]?.includes('/.workgraph/') ? absolute[0] : [],
  );
  if (calls.length + writtenPaths.length === 0) return undefined;
  const activated = calls.findLast((call) => call.activates)?.id;
  return { writtenIds: calls.flatMap((call) => call.id ?? []), writtenPaths, activated };
}

/** Before the call: notes what others changed in the records that it will write, which its write must not hide. */
export function beforeOwnWork(message: Message): void {
  const work = findOwnWork(message);
  if (!work) return;
  const { workgraph, memory, deliveries } = message;
  for (const watched of memory.tasks) if (isWritten(message, work, watched)) keepOutsideChanges(workgraph, watched);
  for (const { entry, decision } of deliveries.all()) {
    if (decision && isWritten(message, work, entry) && !deliveries.isCurrent(decision)) entry.version = OUTDATED;
  }
  noteActivation(message, work);
}

/** After it: the conversation knows what it wrote and what it was answered, and is told neither again. */
export function afterOwnWork(message: Message): void {
  const work = findOwnWork(message);
  if (!work) return;
  const { workgraph, memory, deliveries } = message;
  memory.tasks = memory.tasks.filter((each) => !isWritten(message, work, each) || acceptOwnChanges(workgraph, each));
  noteActivation(message, work);
  for (const { entry, decision } of deliveries.all()) {
    if (!isWritten(message, work, entry) || entry.version === OUTDATED) continue;
    if (decision && message.isInForce(decision)) deliveries.add(decision);
    else deliveries.remove(entry);
  }
  noteAnswer(message);
}

/** A decision counts as delivered only if the call or its answer really held all of its text. */
function noteAnswer(message: Message): void {
  const { client, tool } = message.event;
  const { workgraph, deliveries } = message;
  const { graph } = workgraph;
  const answer = textsIn(tool?.response).join('\n');
  const isAnswerSeen = !client.hidesWriteAnswers || !tool?.own || READING_TOOLS.includes(tool.own);
  const seen = [...textsIn(tool?.input), isAnswerSeen ? answer : ''].join('\n');
  for (const [, id = ''] of answer.matchAll(RECORD_LINE)) {
    const decision = graph.find(id);
    if (decision?.kind !== 'decision' || !message.isInForce(decision) || !seen.includes(decision.title)) continue;
    if (!seen.includes(bodyText(workgraph, decision))) continue;
    deliveries.add(decision, { isFromIndex: tool?.own === 'check_workgraph_updates' && !decision.always });
    // Its line has said what it replaces.
    for (const old of directPredecessors(graph, decision))
      if (!message.isInForce(old)) deliveries.remove(deliveries.find(old));
  }
}

function readCommand(args: readonly string[]): { id: string | undefined; activates: boolean }[] {
  const { operands, options } = readOptions(args, '--root');
  const command = WRITING_COMMAND.exec(operands.join(' '))?.[0];
  const id = command && operands[command.split(' ').length];
  const next = command?.startsWith('task') ? /(?:^|\0)--next[=\0]([^\0]+)/.exec(args.join('\0'))?.[1] : undefined;
  const own = { id, activates: command === 'task start' || options.has('--activate') };
  return next ? [own, { id: next, activates: true }] : [own];
}

function noteActivation(message: Message, { activated }: OwnWork): void {
  const task = message.workgraph.graph.find(normaliseId(activated ?? ''));
  if (task?.kind !== 'task') return;
  message.memory.activated = identityOf(task);
  watchCurrentTask(message);
}

function isWritten({ workgraph }: Message, work: OwnWork, { id, key }: Identity): boolean {
  const activated = fold(normaliseId(work.activated ?? ''));
  return (
    // Activating a turn starts its parents too.
    activated.startsWith(`${fold(id)}.`) ||
    work.writtenIds.some((each) => fold(normaliseId(each)) === fold(id)) ||
    work.writtenPaths.includes(pathOf(workgraph.place, key))
  );
}
