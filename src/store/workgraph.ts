import type { Graph } from '../graph/graph.ts';
import { decode } from '../markdown/encoding.ts';
import { parseLog } from '../markdown/log.ts';
import { bodyOf } from '../markdown/parse-record.ts';
import type { Config } from '../model/config.ts';
import { StoreError, toStoreError } from '../model/errors.ts';
import { compareText } from '../model/ids.ts';
import type { FileRole } from '../model/layout.ts';
import type { Problem } from '../model/problems.ts';
import type { LogEntry, Synonyms, Task, WorkRecord } from '../model/records.ts';
import { Claims } from './hosts/claims.ts';
import { IssuedIds } from './hosts/issued-ids.ts';
import { findLinkProblems, type LinkedStore } from './links.ts';
import type { Place } from './place.ts';
import type { Catalog } from './read/catalog.ts';
import { readListed, readLogText, readWhole } from './read/files.ts';
import { Indexer, type StoreChange } from './read/indexer.ts';
import type { FileOf, StoredFile } from './read/parse.ts';
import type { Searcher } from './read/searcher.ts';
import { PARTS } from './read/tree.ts';

export type { FileOf, StoreChange, StoredFile };

const MAX_KEPT_CHARACTERS = 200_000;

export interface WorkgraphOptions {
  /** For a process that lives long: it follows file events where they can be trusted, and keeps the cache current. */
  readonly watch?: boolean;
  /** Reads decisions, topics and the config, and no task but those given to `reload`. */
  readonly only?: 'triggers';
}

/**
 * The project's store, the host-wide one and the linked ones, as of the last `refresh`. A folder may be missing, and is
 * noticed when it appears. Nothing is read before the first `refresh`, and nothing is ever written inside a store.
 */
export class Workgraph {
  readonly place: Place;
  readonly graph: Graph;
  readonly search: Searcher;
  readonly #indexer: Indexer;
  /** The same few decisions are served again and again. `asOf` is the indexer's count of touched files. */
  #bodies = { byRecord: new Map<WorkRecord, string>(), characters: 0, asOf: 0 };
  #claims: Claims | undefined;
  #issuedIds: IssuedIds | undefined;

  constructor(place: Place, { watch = false, only }: WorkgraphOptions = {}) {
    this.place = place;
    this.#indexer = new Indexer(place, only ? [only] : PARTS, watch);
    this.graph = this.#indexer.catalog.graph;
    this.search = this.#indexer.searcher;
  }

  /** The project's. */
  get config(): Config {
    return this.#indexer.catalog.settings.config;
  }

  get links(): readonly LinkedStore[] {
    return this.#indexer.links;
  }

  /** Of all the stores. */
  get vocabulary(): readonly Synonyms[] {
    return this.#indexer.catalog.settings.vocabulary;
  }

  get mode(): 'watch' | 'sweep' {
    return this.#indexer.mode;
  }

  /** How many files the refresh under way has still to read. */
  get unreadFiles(): number {
    return this.#indexer.unreadFiles;
  }

  /** Afterwards, every edit that was saved before the call is seen. Calls may overlap. */
  refresh(): Promise<void> {
    return this.#indexer.refresh();
  }

  /** Reads files that were just written or removed, by the same route as a hand edit. */
  reload(keys: readonly string[]): void {
    this.#indexer.reload(keys);
  }

  /** Every host's claims on ids, in both stores, as they are on disk now. */
  claims(): Claims {
    this.#claims ??= new Claims(this.place);
    this.#claims.refresh();
    return this.#claims;
  }

  /** It takes no lock and creates nothing, so a preview can use it. Refresh first. */
  issuedIds(): IssuedIds {
    const claims = this.claims();
    this.#issuedIds ??= new IssuedIds(this.place, this.#indexer, claims);
    return this.#issuedIds;
  }

  /** By key. The role `record` includes broken files, and is the only one whose cost follows the store's size. */
  files<Role extends FileRole['role']>(role: Role): FileOf<Role>[] {
    return this.#indexer.catalog.files(role);
  }

  allFiles(): ReturnType<Catalog['allFiles']> {
    return this.#indexer.catalog.allFiles();
  }

  findFile(key: string): StoredFile | undefined {
    return this.#indexer.catalog.findFile(key);
  }

  /** Its logs and attachments, by key, without those of its turns and those that cannot be read. */
  filesOf(task: Task): FileOf<'log' | 'attachment'>[] {
    return this.#indexer.catalog.filesOf(task);
  }

  /** Like `filesOf`, and also where the task's own file is gone. */
  filesUnder(taskId: string): FileOf<'log' | 'attachment'>[] {
    return this.#indexer.catalog.filesUnder(taskId);
  }

  attachmentsOf(task: Task): FileOf<'attachment'>[] {
    return this.filesOf(task).filter((file) => file.role === 'attachment');
  }

  /** Linked stores that are missing, then those of single files and ids that two files hold, by key. */
  problems(): Problem[] {
    return [...findLinkProblems(this.links), ...this.#indexer.catalog.problems()];
  }

  /** Read from disk now. It refuses a pipe or device, a file over the limit, and an attachment linked from outside. */
  bytes(key: string): Uint8Array {
    return withKeyInErrors(key, () => this.#read(key));
  }

  /** Read from disk now, as `bytes` does, and decoded. */
  text(key: string): string {
    return withKeyInErrors(key, () => decode(this.#read(key)).text);
  }

  /** Kept until a refresh or a write finds that any file of the stores was touched. */
  body(record: WorkRecord): string {
    const asOf = this.#indexer.touchedFiles;
    if (this.#bodies.asOf !== asOf || this.#bodies.characters > MAX_KEPT_CHARACTERS)
      this.#bodies = { byRecord: new Map(), characters: 0, asOf };
    let body = this.#bodies.byRecord.get(record);
    if (body === undefined) {
      const text = this.text(record.key);
      body = bodyOf(text);
      this.#bodies.byRecord.set(record, body);
      this.#bodies.characters += text.length;
    }
    return body;
  }

  /** All hosts' entries, by time. */
  log(task: Task): (LogEntry & { host: string })[] {
    return this.filesOf(task)
      .filter((file) => file.role === 'log')
      .flatMap(({ key, host }) => parseLog(readLogText(this.place, key)).map((entry) => ({ ...entry, host })))
      .sort((a, b) => compareText(a.time, b.time));
  }

  /** Tells of each file whose content changes after the first refresh. Returns the way to stop. */
  onChange(listener: (change: StoreChange) => void): () => void {
    this.#indexer.listeners.add(listener);
    return () => this.#indexer.listeners.delete(listener);
  }

  /** Stops watching, and saves the cache if that is worth it. It never throws. */
  close(): void {
    this.#indexer.close();
  }

  #read(key: string): Uint8Array {
    const listed = this.findFile(key);
    return listed ? readListed(this.place, key, listed.hash) : readWhole(this.place, key);
  }
}

/** A failed system call names its path, but the other reasons for not reading a file do not. */
function withKeyInErrors<T>(key: string, read: () => T): T {
  try {
    return read();
  } catch (error) {
    throw error instanceof StoreError
      ? new StoreError(error.code, `${key}: ${error.message}`, error.next)
      : toStoreError(error);
  }
}
