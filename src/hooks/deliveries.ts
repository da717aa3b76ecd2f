import { bodyText } from '../answers/decisions.ts';
import type { Decision } from '../model/records.ts';
import type { Workgraph } from '../store/workgraph.ts';
import { type Delivered, findAgain, fingerprint, identityOf, type Memory } from './memory.ts';

/** The decisions that a conversation has been given, and in which version. */
export class Deliveries {
  readonly #workgraph: Workgraph;
  readonly #memory: Memory;

  constructor(workgraph: Workgraph, memory: Memory) {
    this.#workgraph = workgraph;
    this.#memory = memory;
  }

  /** Each with the decision as it is now, if it is still there. */
  all(): { entry: Delivered; decision: Decision | undefined }[] {
    return this.#memory.decisions.map((entry) => {
      const record = findAgain(this.#workgraph.graph, entry);
      return { entry, decision: record?.kind === 'decision' ? record : undefined };
    });
  }

  find(decision: Decision): Delivered | undefined {
    return this.#memory.decisions.find((entry) => findAgain(this.#workgraph.graph, entry) === decision);
  }

  isCurrent(decision: Decision): boolean {
    const entry = this.find(decision);
    return entry !== undefined && entry.version === this.versionOf(decision);
  }

  add(decision: Decision, version: string = this.versionOf(decision)): void {
    this.remove(this.find(decision));
    this.#memory.decisions.push({ ...identityOf(decision), title: decision.title, version });
  }

  remove(entry: Delivered | undefined): void {
    this.#memory.decisions = this.#memory.decisions.filter((each) => each !== entry);
  }

  /** Of what the agent reads, so that a new keyword or a comment sends nothing again. */
  versionOf(decision: Decision): string {
    const { id, title, enforce, hosts } = decision;
    return fingerprint(JSON.stringify([id, title, enforce, hosts, bodyText(this.#workgraph, decision)]));
  }
}
