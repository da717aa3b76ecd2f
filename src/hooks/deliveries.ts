import { bodyText } from '../answers/decisions.ts';
import type { Decision } from '../model/records.ts';
import type { Workgraph } from '../store/workgraph.ts';
import { type Delivered, findAgain, fingerprint, type Identity, identityOf, type Memory } from './memory.ts';

/** The decisions that a conversation has been given, and in which version; and those that it is still owed. */
export class Deliveries {
  readonly #workgraph: Workgraph;
  readonly #memory: Memory;
  readonly #isTransient: true | undefined;

  /** `isTransient` is for a reply that the client drops when the conversation is resumed. */
  constructor(workgraph: Workgraph, memory: Memory, isTransient: boolean) {
    this.#workgraph = workgraph;
    this.#memory = memory;
    this.#isTransient = isTransient || undefined;
  }

  /** Each with the decision as it is now, if it is still there. */
  all(): { entry: Delivered; decision: Decision | undefined }[] {
    return this.#memory.decisions.map((entry) => ({ entry, decision: this.resolve([entry])[0] }));
  }

  /** The decisions that are still in the store. */
  resolve(identities: readonly Identity[]): Decision[] {
    return identities.map((each) => findAgain(this.#workgraph.graph, each)).filter((each) => each?.kind === 'decision');
  }

  find(decision: Decision): Delivered | undefined {
    return this.#memory.decisions.find((entry) => this.#names(entry, decision));
  }

  isCurrent(decision: Decision): boolean {
    const entry = this.find(decision);
    return entry !== undefined && entry.version === this.versionOf(decision);
  }

  add(decision: Decision, details: Partial<Pick<Delivered, 'version' | 'sentCharacters' | 'isFromIndex'>> = {}): void {
    this.remove(this.find(decision));
    this.#memory.owed &&= this.#memory.owed.filter((each) => !this.#names(each, decision));
    this.#memory.decisions.push({
      ...identityOf(decision),
      title: decision.title,
      version: details.version ?? this.versionOf(decision),
      isTransient: this.#isTransient,
      ...details,
    });
  }

  remove(entry: Delivered | undefined): void {
    this.#memory.decisions = this.#memory.decisions.filter((each) => each !== entry);
  }

  /** Puts decisions that did not fit into this reply first in line for the next ones. */
  owe(decisions: readonly Decision[]): void {
    if (decisions.length === 0) return;
    this.#memory.owed = [...new Set([...decisions, ...this.resolve(this.#memory.owed ?? [])])].map(identityOf);
  }

  /** A hash of what the agent reads, so that a new keyword or a comment sends nothing again. */
  versionOf(decision: Decision): string {
    const { id, title, enforce, hosts } = decision;
    return fingerprint(JSON.stringify([id, title, enforce, hosts, bodyText(this.#workgraph, decision)]));
  }

  #names(identity: Identity, decision: Decision): boolean {
    const mayMatch = identity.id === decision.id || (identity.uid !== undefined && identity.uid === decision.uid);
    return (mayMatch || identity.key === decision.key) && findAgain(this.#workgraph.graph, identity) === decision;
  }
}
