import { problemTexts } from '../answers/briefing.ts';
import { Budget } from '../answers/budget.ts';
import { bodyText, type Served, serveDecisions, servedLines } from '../answers/decisions.ts';
import { Doubts } from '../answers/doubts.ts';
import { hostsInPlay } from '../answers/hosts.ts';
import { headed, recordLine, summaryLine, warningLine } from '../answers/lines.ts';
import { splitWaitingRules, waitingLines } from '../answers/waiting-rules.ts';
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
const RESERVED_BYTES = 500;
/** However small the budgets are set, a reply can carry this much of the decisions that did not fit earlier. */
const MIN_REPLY_TOKENS = 300;
/** A heading and a decision's own line, with room to spare. */
const FRAME_BYTES = 400;
const FRAME_TOKENS = 20;

/** One hook's reply, while it is put together. What is added is noted in the memory, which is saved after printing. */
export class Message implements HookContext {
  readonly event: HookEvent;
  readonly place: Place;
  readonly action: Action | undefined;
  readonly compare: HookContext['compare'];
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
  readonly #postponed = new Set<Decision>();
  #hosts: Hosts | undefined;

  constructor(
    { event, place, action, compare }: HookContext,
    workgraph: Workgraph,
    memory: Memory,
    canRemember: boolean,
  ) {
    this.event = event;
    this.place = place;
    this.action = action;
    this.compare = compare;
    this.workgraph = workgraph;
    this.memory = memory;
    this.canRemember = canRemember;
    this.deliveries = new Deliveries(workgraph, memory, event.isTransient);
    const { maxBytes, sizeOf } = event.client.reply;
    this.#room = new Budget(Number.POSITIVE_INFINITY, maxBytes - RESERVED_BYTES, sizeOf);
    this.budget = this.newBudget(workgraph.config.budgets.context);
  }

  /** The JSON that the client expects, or nothing when there is nothing to say. */
  output(): string {
    if (this.#lines.length === 0) return '';
    const { client, name, tool } = this.event;
    const { refusal, context, subagentStart } = client.reply;
    const text = [OPENING, ...this.#lines].join('\n');
    if (tool?.kind === 'subagent' && subagentStart) return JSON.stringify(subagentStart(name, text, tool.input));
    return JSON.stringify((this.isRefusal ? refusal : context)(name, text));
  }

  /** For a part that `budget` does not pay for, such as the briefing. All parts share the client's limit in bytes. */
  newBudget(tokens: number, shareOfBytes = 1): Budget {
    return this.#room.part(shareOfBytes, tokens);
  }

  /** The tokens of a reply that holds only owed decisions. */
  get fullReplyTokens(): number {
    return Math.max(this.workgraph.config.budgets.context, MIN_REPLY_TOKENS);
  }

  get spentTokens(): number {
    return this.workgraph.config.budgets.context - this.budget.tokens;
  }

  /** Whether a later reply could hold the decision whole. */
  fitsOneReply(decision: Decision): boolean {
    const { maxBytes, sizeOf } = this.event.client.reply;
    const reply = new Budget(this.fullReplyTokens - FRAME_TOKENS, maxBytes - RESERVED_BYTES - FRAME_BYTES, sizeOf);
    return reply.fits(`${recordLine(this.workgraph.graph, decision)}\n${bodyText(this.workgraph, decision)}`);
  }

  /** Whether a later reply is sure to bring the decision whole. A refusal has to give its reason now. */
  mayWait(decision: Decision): boolean {
    return this.canRemember && !this.isRefusal && !decision.enforce && this.fitsOneReply(decision);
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

  /**
   * Leaves out those that the conversation has as they are now, and those that this message has named. One that came in
   * the briefing's index is named once more, without its text. `heading` ends with a colon.
   */
  addNewDecisions(heading: string, decisions: readonly Decision[], hosts: Hosts, share = 1): void {
    const { deliveries, workgraph } = this;
    const unnamed = decisions.filter((each) => !this.#named.has(each));
    const known = new Set(unnamed.filter((each) => deliveries.isCurrent(each)));
    const doubts = new Doubts(workgraph, hosts);
    const lineOf = (decision: Decision): string => summaryLine(doubts.summarise(decision));
    const fromIndex = [...known].filter((each) => deliveries.find(each)?.isFromIndex);
    const reminded = this.budget.part(0.5).takeEach(fromIndex, lineOf);
    for (const decision of reminded) Object.assign(deliveries.find(decision) ?? {}, { isFromIndex: false });
    this.addDecisions(
      heading,
      unnamed.filter((each) => !known.has(each)),
      hosts,
      share,
    );
    this.say(...headed(heading.replace(/:$/, ' (the briefing has their text):'), reminded.map(lineOf)));
  }

  /** Those that do not fit come with the next hooks. */
  addDecisions(heading: string, decisions: readonly Decision[], hosts: Hosts, share = 1): void {
    if (decisions.length === 0) return;
    const isAlone = decisions.length === 1 && this.#lines.length === 0;
    const isFull = this.#lines.length > 0 && this.budget.bytes < FRAME_BYTES;
    this.postpone(decisions.filter((each) => !this.deliveries.isCurrent(each)));
    if (isFull) return;
    this.budget.spend(heading);
    const budget = this.budget.part(isAlone ? 1 : share);
    const { now, waiting } = splitWaitingRules(this.workgraph, decisions, hosts, budget, (each) => this.mayWait(each));
    const served = serveDecisions(this.workgraph, now, hosts, budget);
    for (const line of waitingLines(waiting)) budget.spend(line);
    this.say(heading, ...servedLines(served), ...waitingLines(waiting));
    for (const [index, each] of served.decisions.entries()) {
      // After the given decisions come those that may conflict with them.
      const decision = now[index] ?? this.workgraph.graph.find(each.id);
      if (decision?.kind === 'decision') this.noteServed(decision, each);
    }
  }

  /**
   * Notes what the agent got of a decision, from the character `from` on. One that is too long for any reply is sent in
   * part once. Only an always-on one is then continued, since it stands for a rules file.
   */
  noteServed(decision: Decision, { cut, body }: Served, from = 0): void {
    this.#named.add(decision);
    const isPart = cut && body !== '' && !this.fitsOneReply(decision);
    if (!cut || isPart) this.deliveries.add(decision, { sentCharacters: cut && from + body.length });
    if (isPart && decision.always) this.postpone([decision]);
  }

  /** Leaves decisions to the next hooks. One that is delivered meanwhile is no longer owed. */
  postpone(decisions: readonly Decision[]): void {
    for (const decision of decisions) this.#postponed.add(decision);
    this.deliveries.owe(decisions);
  }

  hasPostponed(decision: Decision): boolean {
    return this.#postponed.has(decision);
  }

  hasMark(mark: string): boolean {
    return this.memory.once.includes(fingerprint(mark));
  }

  mark(mark: string): void {
    if (this.hasMark(mark)) return;
    const { memory, event } = this;
    memory.once.push(fingerprint(mark));
    if (event.isTransient) memory.transientMarks = [...(memory.transientMarks ?? []), fingerprint(mark)];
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
