import type { WorkRecord } from '../model/records.ts';
import type { Workgraph } from '../store/workgraph.ts';

/** The files that others changed since a connection last looked, each with the record that it held then. */
export class UnseenChanges {
  #before = new Map<string, WorkRecord | undefined>();
  #following: { workgraph: Workgraph; stop: () => void } | undefined;
  #isOwn = false;

  /** False before the first look, and again after the store has moved. */
  follows(workgraph: Workgraph): boolean {
    return this.#following?.workgraph === workgraph;
  }

  /** Starts afresh from the store as it is now. */
  follow(workgraph: Workgraph): void {
    this.stop();
    const stop = workgraph.onChange(({ key, before }) => {
      if (!this.#isOwn && !this.#before.has(key)) this.#before.set(key, before);
    });
    this.#following = { workgraph, stop };
  }

  /** What changes while `write` runs is this connection's own doing. */
  async excluding<Result>(write: () => Result | Promise<Result>): Promise<Result> {
    this.#isOwn = true;
    try {
      return await write();
    } finally {
      this.#isOwn = false;
    }
  }

  take(): ReadonlyMap<string, WorkRecord | undefined> {
    const taken = this.#before;
    this.#before = new Map();
    return taken;
  }

  stop(): void {
    this.#following?.stop();
    this.#following = undefined;
    this.#before.clear();
  }
}
