import { problemTexts } from '../answers/briefing.ts';
import { Budget } from '../answers/budget.ts';
import { serveDecisions, servedLines } from '../answers/decisions.ts';
import { hostsInPlay } from '../answers/hosts.ts';
import { warningLine } from '../answers/lines.ts';
import { type Hosts, isInForce, standingOf } from '../graph/standing.ts';
import { currentTaskFrom } from '../graph/task-relations.ts';
import { describeProblem, type Problem } from '../model/problems.ts';
import type { Decision, Task } from '../model/records.ts';
import { findCurrentTask } from '../store/hosts/now.ts';
import type { Place } from '../store/place.ts';
import type { Workgraph } from '../store/workgraph.ts';
import type { Action } from '../triggers/actions.ts';
import type { HookContext } from './context.ts';
import { Deliveries } from './deliveries.ts';
import type { HookEvent } from './events.ts';
import { findAgain, fingerprint, type Memory } from './memory.ts';

/**
 * Short, since every message pays for it and the instruction block says what ctxstore is. The rest states facts: clients
 * distrust injected text that gives orders.
 */
const OPENING = 'From ctxstore:';
/** Kept free for the JSON around the text, and for the few headings that no budget counts. */
const RESERVED_BYTES = 600;

/** One hook's reply, while it is put together. Whatever is added is noted in the memory, which is saved only once it is printed. */
export class Message implements HookContext {
  readonly event: HookEvent;
  readonly place: Place;
  readonly action: Action | undefined;
  readonly workgraph: Workgraph;
  readonly memory: Memory;
  readonly deliveries: Deliveries;
  readonly budget: Budget;
  /** False where the memory cannot be saved, so that every hook starts from nothing. */
  readonly canRemember: boolean;
  /** True makes the message the reason why the tool call is refused. */
  isRefusal = false;
  readonly #lines: string[] = [];
  /** What the client takes in one reply. Each part of the message has a budget of tokens within it. */
  readonly #room: Budget;
  readonly #named = new Set<Decision>();
  #hosts: Hosts | undefined;

  constructor({ event, place, action }: HookContext, workgraph: Workgraph, memory: Memory, canRemember: boolean) {
    this.event = event;
    this.place = place;
    this.action = action;
    this.workgraph = workgraph;
    this.memory = memory;
    this.canRemember = canRemember;
    this.deliveries = new Deliveries(workgraph, memory);
    const { maxBytes, sizeOf } = event.client.reply;
    this.#room = new Budget(Number.POSITIVE_INFINITY, maxBytes - RESERVED_BYTES, sizeOf);
    this.budget = this.newBudget(workgraph.config.budgets.context);
  }

  /** The JSON that the client expects, or nothing when there is nothing to say. */
  output(): string {
    if (this.#lines.length === 0) return '';
    const { client, name } = this.event;
    const format = this.isRefusal ? client.reply.refusal : client.reply.context;
    return JSON.stringify(format(name, [OPENING, ...this.#lines].join('\n')));
  }

  /** For a part that `budget` does not pay for, such as the briefing. All parts share the client's limit in bytes. */
  newBudget(tokens: number): Budget {
    return this.#room.part(1, tokens);
  }

  get task(): Task | undefined {
    return findConversationTask(this.workgraph, this.memory);
  }

  get hosts(): Hosts {
    this.#hosts ??= hostsInPlay(this.workgraph, this.task);
    return this.#hosts;
  }

  isInForce(decision: Decision): boolean {
    return isInForce(standingOf(this.workgraph.graph, decision, this.hosts));
  }

  /** For lines that the budget has already been charged for, or that have a budget of their own. */
  say(...lines: string[]): void {
    this.#lines.push(...lines);
  }

  /** Says the line if it fits, and tells whether it did. */
  offer(line: string): boolean {
    const fits = this.budget.take(line);
    if (fits) this.say(line);
    return fits;
  }

  /** Leaves out those that the conversation has as they are now, and those that this message has named. */
  addNewDecisions(heading: string, decisions: readonly Decision[], hosts: Hosts, share = 1): void {
    const due = decisions.filter((each) => !this.#named.has(each) && !this.deliveries.isCurrent(each));
    this.addDecisions(heading, due, hosts, share);
  }

  /** One whose body did not fit is not delivered, and comes whole at its next match. */
  addDecisions(heading: string, decisions: readonly Decision[], hosts: Hosts, share = 1): void {
    if (decisions.length === 0) return;
    const isAlone = decisions.length === 1 && this.#lines.length === 0;
    this.budget.spend(heading);
    const served = serveDecisions(this.workgraph, decisions, hosts, this.budget.part(isAlone ? 1 : share));
    this.say(heading, ...servedLines(served));
    for (const [index, decision] of decisions.slice(0, served.decisions.length).entries()) {
      this.#named.add(decision);
      // One that is too long for a whole message would otherwise be sent in part at every match.
      if (!served.decisions[index]?.cut || isAlone) this.deliveries.add(decision);
    }
  }

  hasMark(mark: string): boolean {
    return this.memory.once.includes(fingerprint(mark));
  }

  mark(mark: string): void {
    if (!this.hasMark(mark)) this.memory.once.push(fingerprint(mark));
  }

  /** A file that cannot be read may be the very decision that applies, so the agent hears of each, once. */
  addNewErrors(): void {
    const isDue = (problem: Problem): boolean =>
      problem.severity === 'error' && !this.hasMark(describeProblem(problem));
    const due = this.workgraph.problems().filter(isDue);
    if (due.length > 0 && this.offer(problemTexts(due).map(warningLine).join('\n'))) this.markTold(due);
  }

  markTold(problems: readonly Problem[]): void {
    for (const problem of problems) if (problem.severity === 'error') this.mark(describeProblem(problem));
  }
}

/** The task that the conversation activated, or else the one last activated in this checkout. */
function findConversationTask(workgraph: Workgraph, memory: Memory): Task | undefined {
  const record = memory.activated ? findAgain(workgraph.graph, memory.activated) : findCurrentTask(workgraph);
  return record?.kind === 'task' ? currentTaskFrom(workgraph.graph, record) : undefined;
}
