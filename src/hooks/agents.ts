// One client session can hold several agents: the main one, its subagents and its forks. Each has its own memory.
import { textAt } from '../model/json.ts';
import type { Place } from '../store/place.ts';
import type { HookEvent } from './events.ts';
import { emptyMemory, type Memory, MemoryFile } from './memory.ts';

/** A subagent's task is a few paragraphs. Anything past this is pasted material. */
const MAX_TASK_CHARACTERS = 4000;
/** How far the time of a turn's end, as a hook saw it, may be from the client's own. */
const TURN_END_TOLERANCE_MS = 3000;

export interface AgentEvent {
  /** With `subagent` set to the agent that it is about, and for a subagent's start, its task as the prompt. */
  readonly event: HookEvent;
  /** What the agent knows, if it has no memory of its own yet. */
  readonly inherited?: Memory | undefined;
}

/** Finds out which agent an event is about. Returns nothing if it only had to be noted, for a subagent's start or end. */
export async function findAgent(place: Place, event: HookEvent): Promise<AgentEvent | undefined> {
  const main = new MemoryFile(place, { ...event, subagent: undefined });
  const isUnnamed = event.client.subagents?.areUnnamed;
  if (event.tool?.kind === 'subagent') return isUnnamed ? trackUnnamed(main, event) : queueTask(main, event);
  if (event.subagent && event.kind === 'start') return startNamed(place, main, event);
  if (event.source === 'fork') return { event, inherited: copyOf(findForkSource(place, event)) };
  const subagent = event.subagent ?? (isUnnamed && event.tool ? main.read()?.runningSubagents?.at(-1) : undefined);
  return subagent ? { event: { ...event, subagent }, inherited: workOf(main.read()) } : { event };
}

/** The event that starts a subagent does not carry its task, so the task waits here. */
async function queueTask(main: MemoryFile, event: HookEvent): Promise<undefined> {
  if (event.kind !== 'before-tool') return;
  const isFork = event.client.subagents?.isFork?.(event.tool?.input ?? {}) ?? false;
  const task = { text: taskText(event), isFork, parent: event.subagent, hasStarted: false };
  await main.update((memory) => {
    memory.subagentTasks = [...(memory.subagentTasks ?? []), task];
  });
}

/** Nothing says which of several waiting tasks is this subagent's, so it gets the decisions for all of them. */
async function startNamed(place: Place, main: MemoryFile, event: HookEvent): Promise<AgentEvent> {
  let tasks: NonNullable<Memory['subagentTasks']> = [];
  await main.update((memory) => {
    tasks = memory.subagentTasks ?? [];
    const next = tasks.find((task) => !task.hasStarted);
    if (next) next.hasStarted = true;
    if (tasks.every((task) => task.hasStarted)) memory.subagentTasks = undefined;
  });
  const parent = new MemoryFile(place, { ...event, subagent: tasks[0]?.parent }).read();
  const isFork = tasks.length > 0 && tasks.every((task) => task.isFork);
  const prompt = tasks.map((task) => task.text).join('\n');
  return {
    event: { ...event, prompt, source: isFork ? 'fork' : event.source },
    inherited: isFork ? copyOf(parent) : workOf(parent),
  };
}

/**
 * For a client whose events do not name the subagent: all tool calls between the two events of the call that runs it are
 * taken to be the subagent's. The first of the two serves as its start.
 */
async function trackUnnamed(main: MemoryFile, event: HookEvent): Promise<AgentEvent | undefined> {
  const subagent = `${Date.now()}.${Math.random()}`;
  const isStart = event.kind === 'before-tool';
  await main.update((memory) => {
    const running = memory.runningSubagents ?? [];
    memory.runningSubagents = isStart ? [...running, subagent] : running.slice(1);
  });
  if (!isStart) return undefined;
  return { event: { ...event, kind: 'start', subagent, prompt: taskText(event) }, inherited: workOf(main.read()) };
}

/** Claude Code does not name a fork's source. It says when that last answered, and only one memory may match the time. */
function findForkSource(place: Place, event: HookEvent): Memory | undefined {
  const { forkedFrom, idleSeconds } = event;
  if (forkedFrom) return new MemoryFile(place, { ...event, session: forkedFrom }).read();
  if (idleSeconds === undefined) return undefined;
  const time = Date.now() - idleSeconds * 1000;
  const [source, another] = new MemoryFile(place, event)
    .readOthers(time - TURN_END_TOLERANCE_MS)
    .filter(({ turnEndedAt = 0 }) => Math.abs(turnEndedAt - time) <= TURN_END_TOLERANCE_MS);
  return another ? undefined : source;
}

/** A new subagent has been told nothing, but works on its parent's task. */
function workOf(parent: Memory | undefined): Memory {
  return { ...emptyMemory(), activated: parent?.activated };
}

function copyOf(source: Memory | undefined): Memory | undefined {
  return source && { ...source, turn: undefined, turnEndedAt: undefined, subagentTasks: undefined };
}

function taskText({ tool }: HookEvent): string {
  return (textAt(tool?.input ?? {}, 'prompt', 'message') ?? '').slice(0, MAX_TASK_CHARACTERS);
}
