import { SemanticSearch } from '../inference/semantic/semantic-search.ts';
import { compareDecisions } from '../store/conflict-cache.ts';
import { findPlace, isFolder, type Place, type PlaceRequest, storeFolder } from '../store/place.ts';
import { Reconciler } from '../store/sync/reconcile.ts';
import { Workgraph } from '../store/workgraph.ts';

const WARM_AFTER_MS = 100;

/** A process's one view of a store, shared by all its sessions. It runs their calls one at a time. */
export class OpenStore {
  readonly #request: PlaceRequest;
  readonly #watch: boolean;
  #workgraph: Workgraph;
  #reconciler: Reconciler | undefined;
  #semantic: SemanticSearch | undefined;
  #lastTurn: Promise<unknown> = Promise.resolve();
  #isUnused = true;

  /** Watching pays only in a process that lives for many calls. */
  constructor(request: PlaceRequest, { watch = false }: { watch?: boolean } = {}) {
    this.#request = request;
    this.#watch = watch;
    this.#workgraph = new Workgraph(findPlace(request), { watch });
  }

  get workgraph(): Workgraph {
    return this.#workgraph;
  }

  get place(): Place {
    return this.#workgraph.place;
  }

  get semantic(): SemanticSearch {
    this.#semantic ??= new SemanticSearch(this.#workgraph, this.#watch ? 'server' : 'command');
    return this.#semantic;
  }

  /** Afterwards every saved edit is seen, and a server has begun to embed what is new. */
  async refresh(): Promise<void> {
    await this.#workgraph.refresh();
    if (this.#watch) this.semantic.warm();
  }

  /** Notices a store that was made or removed since the process started. */
  relocate(): void {
    if (this.place.hasStore && isFolder(storeFolder(this.place, 'project'))) return;
    const place = findPlace(this.#request);
    if (!place.hasStore && !this.place.hasStore) return;
    this.#release();
    this.#workgraph = new Workgraph(place, { watch: this.#watch });
    this.#reconciler = undefined;
  }

  /** Heals what a sync has left, and returns what to tell the caller. Refresh first. */
  reconcile(): Promise<string[]> {
    this.#reconciler ??= new Reconciler(this.#workgraph);
    return this.#reconciler.run();
  }

  /** Copies the files that changed since the last call, so that they can be restored. It never throws. */
  backUp(): void {
    this.#reconciler ??= new Reconciler(this.#workgraph);
    this.#reconciler.backUp();
  }

  /** Runs `call` once every earlier one has ended. Clients send calls in parallel, and expect them in order. */
  enqueue<Result>(call: () => Promise<Result>): Promise<Result> {
    this.#isUnused = false;
    return this.#inLine(call);
  }

  #inLine<Result>(call: () => Promise<Result>): Promise<Result> {
    const result = this.#lastTurn.then(call);
    this.#lastTurn = result.catch(() => undefined);
    return result;
  }

  /** Reads the store ahead of the first call, unless that call comes at once. It reports whatever goes wrong. */
  warm(): void {
    const whenUnused = (delay: number, work: () => Promise<void>): void => {
      const start = (): void => {
        if (this.place.hasStore && this.#isUnused) this.#inLine(work).catch(() => undefined);
      };
      setTimeout(start, delay).unref();
    };
    whenUnused(WARM_AFTER_MS, async () => {
      await this.refresh();
      // In a store that has not been analysed, the first decision served would wait for this.
      whenUnused(WARM_AFTER_MS, async () => compareDecisions(this.#workgraph, 'few'));
    });
  }

  /** Waits for the calls under way. */
  close(): Promise<void> {
    return this.enqueue(async () => this.#release());
  }

  #release(): void {
    this.#semantic?.close();
    this.#semantic = undefined;
    this.#workgraph.close();
  }
}
