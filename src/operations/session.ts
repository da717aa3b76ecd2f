import { problemTexts } from '../answers/briefing.ts';
import { Budget } from '../answers/budget.ts';
import { hostsInPlay } from '../answers/hosts.ts';
import { warningLine } from '../answers/lines.ts';
import type { Graph } from '../graph/graph.ts';
import type { Hosts } from '../graph/standing.ts';
import { currentTaskFrom } from '../graph/task-relations.ts';
import type { Scope } from '../model/ids.ts';
import { describeProblem } from '../model/problems.ts';
import type { Task } from '../model/records.ts';
import { findCurrentTask } from '../store/hosts/now.ts';
import { noStoreError, type Place } from '../store/place.ts';
import { describeWorktreeWrite, findSeparateStores } from '../store/sync/worktree.ts';
import type { AnsweredRequest } from '../store/usage.ts';
import type { Workgraph } from '../store/workgraph.ts';
import { type Writer, withWriter } from '../store/write/writer.ts';
import type { OpenStore } from './open-store.ts';
import type { Operation } from './operation.ts';
import { UnseenChanges } from './unseen-changes.ts';

/** A person at a terminal. */
export interface Terminal {
  /** Shows the text, then asks. */
  confirm(text: string, question: string): Promise<boolean>;
  /** Shows the text, then reads a line. Nothing once the input has ended. */
  ask(text: string, question: string): Promise<string | undefined>;
  progress(text: string): void;
}

export interface SessionOptions {
  /** `agent` for a tool call, `person` for a command. */
  readonly caller: 'agent' | 'person';
  readonly terminal?: Terminal | undefined;
  /** True for a viewer, whose calls must not even heal the store. */
  readonly readOnly?: boolean;
  /** True over HTTP, where the caller may be on another machine, and so reaches this project alone. */
  readonly isRemote?: boolean | undefined;
  /** Every operation. One that reports on the others gets them here, since the registry imports it. */
  readonly operations?: readonly Operation[];
}

/** One connection, or one command: what belongs to the caller and not to the store. */
export class Session {
  readonly store: OpenStore;
  readonly caller: 'agent' | 'person';
  readonly terminal: Terminal | undefined;
  readonly readOnly: boolean;
  readonly isRemote: boolean;
  readonly operations: readonly Operation[];
  /** The name that an MCP client gave in its handshake. */
  clientName: string | undefined;
  readonly unseen = new UnseenChanges();
  /** The uid that each id had when this caller was first shown it. */
  readonly knownUids = new Map<string, string>();
  /** An agent's latest `get_context`. A decision that it then has to read by itself is a miss. */
  lastRequest: AnsweredRequest | undefined;
  /** Ids that now belong to another record, and about which this caller has been warned. */
  readonly refusedIds = new Set<string>();
  readonly startedAt = Date.now();
  #hasWritten = false;
  #current: { readonly task: Task | undefined } | undefined;
  #warnings = new Set<string>();
  #toldProblems = new Set<string>();

  constructor(
    store: OpenStore,
    { caller, terminal, readOnly = false, isRemote = false, operations = [] }: SessionOptions,
  ) {
    this.readOnly = readOnly;
    this.isRemote = isRemote;
    this.operations = operations;
    this.store = store;
    this.caller = caller;
    this.terminal = terminal;
  }

  get workgraph(): Workgraph {
    return this.store.workgraph;
  }

  get graph(): Graph {
    return this.workgraph.graph;
  }

  get place(): Place {
    return this.store.place;
  }

  /** The activated task while it is open, then its nearest open parent. */
  currentTask(): Task | undefined {
    return currentTaskFrom(this.graph, this.activatedTask());
  }

  /** It starts as the task last activated in this checkout, and from then on only this session changes it. */
  activatedTask(): Task | undefined {
    this.#current ??= { task: findCurrentTask(this.workgraph) };
    const { task } = this.#current;
    const now = task && (task.uid ? this.graph.findByUid(task.uid) : this.graph.atKey(task.key));
    return now?.kind === 'task' ? now : undefined;
  }

  activate(writer: Writer, task: Task): void {
    writer.setCurrentTask(task);
    this.#current = { task };
  }

  hosts(): Hosts {
    return hostsInPlay(this.workgraph, this.currentTask());
  }

  /** Runs `change` under the store's lock, on records read after taking it. Look records up inside, not before. */
  async write<Result>(scope: Scope, change: (writer: Writer) => Result | Promise<Result>): Promise<Result> {
    if (scope === 'project' && !this.place.hasStore) throw noStoreError(this.place);
    const earlier = new Set(this.#warnings);
    try {
      const result = await withWriter(this.workgraph, scope, (writer) => this.unseen.excluding(() => change(writer)));
      if (scope === 'project') this.#warnOfWorktree();
      return result;
    } catch (error) {
      // Warnings such as "Saved as a proposal" speak of a write that did not happen.
      this.#warnings = earlier;
      throw error;
    }
  }

  /** At the first write from a git worktree, says which store it went to. */
  #warnOfWorktree(): void {
    if (this.#hasWritten) return;
    this.#hasWritten = true;
    const texts = [describeWorktreeWrite(this.place), ...findSeparateStores(this.place).map(({ message }) => message)];
    for (const text of texts) if (text) this.warn(text);
  }

  /** Opens the store that `createStore` has just made. */
  async relocate(): Promise<void> {
    this.store.relocate();
    await this.workgraph.refresh();
  }

  /** An allowance for this call's answer, less what its warnings take. */
  budget(tokens: number = this.workgraph.config.budgets.answer): Budget {
    const budget = new Budget(tokens);
    for (const warning of this.#warnings) budget.spend(warningLine(warning));
    return budget;
  }

  progress(text: string): void {
    this.terminal?.progress(text);
  }

  /** Adds a line that starts with `!` under this call's answer. */
  warn(text: string): void {
    this.#warnings.add(text);
  }

  /** Warns of each problem once. `repeatErrors` names broken files again, since the caller may be looking for one. */
  warnOfProblems({ repeatErrors = false } = {}): void {
    const due = this.workgraph
      .problems()
      .filter((each) => !this.#toldProblems.has(describeProblem(each)) || (repeatErrors && each.severity === 'error'));
    for (const text of problemTexts(due)) this.warn(text);
    this.markProblemsTold();
  }

  /** For an answer that lists the problems itself. */
  markProblemsTold(): void {
    this.#toldProblems = new Set(this.workgraph.problems().map(describeProblem));
  }

  /** For a call that has just done what these warnings advise. */
  dropWarningsAdvising(command: string): void {
    for (const text of this.#warnings) if (text.includes(`\`ctxstore ${command}\``)) this.#warnings.delete(text);
  }

  takeWarnings(): string[] {
    const warnings = [...this.#warnings];
    this.#warnings.clear();
    return warnings;
  }

  close(): void {
    this.unseen.stop();
  }
}
