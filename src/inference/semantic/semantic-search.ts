import { type StoreError, toStoreError } from '../../model/errors.ts';
import type { Similarities } from '../../search/similarities.ts';
import type { Workgraph } from '../../store/workgraph.ts';
import type { Embedder } from '../embedder.ts';
import { type EndpointModel, type InstalledModel, readModelSettings } from '../settings.ts';
import type { Among, VectorIndex } from './vector-index.ts';

/** What kind of process asks. Only a server lives long enough to index in the background. */
export type Lifetime = 'server' | 'command';

export interface CompareOptions {
  readonly among: Among;
  /** For a hook: the longest wait, also for a model that is still loading. */
  readonly waitMs?: number;
}

/** With no `similarities`, the answer comes from words. `problem` says why, once until the model answers again. */
export interface Comparison {
  readonly similarities?: Similarities;
  readonly problem?: string;
}

/** One attempt at using the model that the settings name. */
interface ConnectedModel {
  readonly choice: string;
  readonly embedder: Promise<Embedder>;
  readonly index: Promise<VectorIndex>;
  indexing?: Promise<void>;
  failure?: { readonly error: StoreError; readonly at: number };
}

const LOAD_WAIT_MS = 10_000;
/** Ollama needs a moment for a model that it has unloaded. */
const CALL_WAIT_MS = 2000;
/** A command has no background, so it gives this long to the records that have changed. */
const COMMAND_INDEXING_MS = 1500;
const RETRY_MS = 30_000;
const WORDS_ONLY = 'Answers come from words alone.';
const SLOW = `The embedding model is slow, or still loading. ${WORDS_ONLY} \`ctxstore model status\` tests it.`;

/**
 * Search by meaning for one process's store. With no model it costs a look at one file, and loads nothing. It never
 * throws and never waits long: a model that is missing, broken or slow only leaves the answer to the words.
 */
export class SemanticSearch {
  readonly #workgraph: Workgraph;
  readonly #lifetime: Lifetime;
  readonly #stopFollowing: () => void;
  #connection: ConnectedModel | undefined;
  #mayWaitForLoad = true;
  /** Set when a call has waited in vain. Later calls do not wait, until the model answers one of them in time. */
  #isSlow = false;
  #hasWarned = false;
  #comparing = 0;
  #isClosed = false;

  constructor(workgraph: Workgraph, lifetime: Lifetime) {
    this.#workgraph = workgraph;
    this.#lifetime = lifetime;
    this.#stopFollowing = workgraph.onChange(() => {
      if (lifetime !== 'server' || !this.#connection || this.#connection.indexing) return;
      this.warm();
      if (this.#connection) void this.#index(this.#connection);
    });
  }

  /** Starts loading the model and indexing, ahead of the first call. The workgraph must have been refreshed. */
  warm(): void {
    try {
      this.#connect();
    } catch {
      // The first call reports it.
    }
  }

  async compare(text: string, options: CompareOptions): Promise<Comparison> {
    const { similarities, problem } = await this.#compareInTime(text, options);
    const isNews = !this.#hasWarned;
    if (similarities || problem) this.#hasWarned = problem !== undefined;
    return { similarities, problem: isNews ? problem : undefined };
  }

  async #compareInTime(text: string, { among, waitMs }: CompareOptions): Promise<Comparison> {
    try {
      const connection = text.trim() === '' ? undefined : this.#connect();
      if (!connection) return {};
      if (connection.failure) throw connection.failure.error;
      if (this.#isSlow && this.#comparing > 0) return { problem: SLOW };
      const isCall = waitMs === undefined;
      const limitMs = this.#isSlow ? 0 : (waitMs ?? (this.#mayWaitForLoad ? LOAD_WAIT_MS : CALL_WAIT_MS));
      if (isCall) this.#mayWaitForLoad = false;
      const comparison = await within(limitMs, this.#compare(connection, text, among));
      if (!comparison && isCall) this.#isSlow = true;
      return comparison ?? (this.#isSlow ? { problem: SLOW } : {});
    } catch (thrown) {
      const { message, next } = toStoreError(thrown);
      return { problem: `${message} ${WORDS_ONLY} ${next}` };
    }
  }

  /** The index, once the model has loaded, or nothing if there is no model. This one waits, and throws. */
  async openIndex(): Promise<VectorIndex | undefined> {
    return this.#connect()?.index;
  }

  close(): void {
    this.#isClosed = true;
    this.#stopFollowing();
    if (this.#connection) release(this.#connection);
  }

  async #compare(connection: ConnectedModel, text: string, among: Among): Promise<Comparison> {
    this.#comparing++;
    try {
      const index = await connection.index;
      if (this.#lifetime === 'command') await within(COMMAND_INDEXING_MS, this.#index(connection));
      const start = performance.now();
      const similarities = await index.compare(text, among);
      if (performance.now() - start < CALL_WAIT_MS) this.#isSlow = false;
      const { missing } = index.counts;
      if (this.#lifetime !== 'command' || missing === 0) return { similarities };
      return { similarities, problem: `Only words find ${missing} of the records. Run \`ctxstore model index\`.` };
    } catch (error) {
      throw fail(connection, error);
    } finally {
      this.#comparing--;
    }
  }

  /** Follows the settings, so that a running server notices `model install`, `use` and `remove`. */
  #connect(): ConnectedModel | undefined {
    const settings = this.#isClosed ? {} : readModelSettings(this.#workgraph.place.home);
    const model = settings.embed ?? settings.installed;
    const choice = JSON.stringify(model);
    const old = this.#connection;
    const isRetryDue = old?.failure && Date.now() - old.failure.at > RETRY_MS;
    if (old?.choice === choice && !isRetryDue) return old;
    if (old) release(old);
    this.#connection = undefined;
    if (!model) return undefined;
    if (old?.choice !== choice) [this.#mayWaitForLoad, this.#isSlow, this.#hasWarned] = [true, false, false];
    const embedder = this.#openEmbedder(model);
    const index = Promise.all([import('./vector-index.ts'), embedder]).then(([{ VectorIndex }, opened]) =>
      VectorIndex.open(this.#workgraph, opened),
    );
    const connection: ConnectedModel = { choice, embedder, index };
    index.catch((error) => fail(connection, error));
    if (this.#lifetime === 'server') void this.#index(connection);
    this.#connection = connection;
    return connection;
  }

  async #openEmbedder(model: EndpointModel | InstalledModel): Promise<Embedder> {
    const { home, env } = this.#workgraph.place;
    if ('url' in model) return new (await import('../endpoint.ts')).EndpointEmbedder(model, env);
    return new (await import('../local/local-embedder.ts')).LocalEmbedder(home, model);
  }

  #index(connection: ConnectedModel): Promise<void> {
    const run = async (): Promise<void> => {
      try {
        const index = await connection.index;
        // `warm` reads the settings again, so that no more text goes to a model that the user has since removed.
        do await index.embedMissing(() => this.warm());
        while (index.counts.missing > 0);
      } catch (error) {
        fail(connection, error);
      }
      connection.indexing = undefined;
    };
    connection.indexing ??= run();
    return connection.indexing;
  }
}

/** The first failure is the cause. Those after it come from closing. */
function fail(connection: ConnectedModel, thrown: unknown): StoreError {
  connection.failure ??= { error: toStoreError(thrown), at: Date.now() };
  release(connection);
  return connection.failure.error;
}

function release({ embedder, index }: ConnectedModel): void {
  for (const part of [embedder, index]) part.then((opened) => opened.close()).catch(() => undefined);
}

/** Gives undefined if the work takes longer than the limit. The work itself is not cancelled. */
function within<Result>(limitMs: number, work: Promise<Result>): Promise<Result | undefined> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => resolve(undefined), limitMs);
    work.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}
