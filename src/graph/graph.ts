import { type Edge, type EdgeKind, edgesOf, referencesOf } from '../model/edges.ts';
import { bare, compareText, fold, qualify, sortKey, topicName } from '../model/ids.ts';
import type { Kind, RecordOf, WorkRecord } from '../model/records.ts';
import { MultiMap } from './multi-map.ts';

/** Id order. The key breaks ties, so that no answer depends on the order in which files were read. */
export function inIdOrder<R extends WorkRecord>(records: Iterable<R>): R[] {
  return [...records]
    .map((record) => ({ record, order: `${sortKey(record.id)}\0${record.key}` }))
    .sort((a, b) => compareText(a.order, b.order))
    .map(({ record }) => record);
}

/** An index that is derived from the records, and kept current by the graph. */
export interface Follower {
  add(record: WorkRecord): void;
  remove(record: WorkRecord): void;
}

/**
 * The records of the project's store and the host-wide one, and their links. References are stored as written and
 * resolved when asked, so a change to one record never has to touch another.
 */
export class Graph {
  readonly #byKey = new Map<string, WorkRecord>();
  readonly #byId = new MultiMap<WorkRecord>();
  /** Keyed by the uid that the edge is pinned to, else by its folded target. Memberships are not in it. */
  readonly #incoming = new MultiMap<Edge>();
  /** These two are made on first use: most commands and hooks need neither, and memberships are most of the edges. */
  #byUid: MultiMap<WorkRecord> | undefined;
  #byTopic: MultiMap<WorkRecord> | undefined;
  readonly #topicUses = new Map<string, number>();
  readonly #sorted = new Map<Kind, WorkRecord[]>();
  readonly #followers: Follower[] = [];
  readonly #followersByClass = new Map<unknown, Follower>();
  readonly #cache = new Map<(graph: Graph) => unknown, unknown>();

  get size(): number {
    return this.#byKey.size;
  }

  set(record: WorkRecord): void {
    this.delete(record.key);
    this.#byKey.set(record.key, record);
    this.#byId.add(fold(record.id), record);
    for (const edge of referencesOf(record)) this.#incoming.add(slotOf(edge), edge);
    this.#countTopics(record, 1);
    this.#sorted.delete(record.kind);
    if (this.#cache.size > 0) this.#cache.clear();
    for (const follower of this.#followers) follower.add(record);
  }

  delete(key: string): void {
    const record = this.#byKey.get(key);
    if (!record) return;
    this.#byKey.delete(key);
    this.#byId.remove(fold(record.id), (each) => each === record);
    for (const edge of referencesOf(record)) this.#incoming.remove(slotOf(edge), (each) => each.source === record);
    this.#countTopics(record, -1);
    this.#sorted.delete(record.kind);
    if (this.#cache.size > 0) this.#cache.clear();
    for (const follower of this.#followers) follower.remove(record);
  }

  /** Gives the follower every record held now, and from then on each change. */
  follow(follower: Follower): void {
    for (const record of this.#byKey.values()) follower.add(record);
    this.#followers.push(follower);
  }

  /** This graph's one follower of a class. It is made from `args` at the first need. */
  followerOf<Args extends unknown[], Made extends Follower>(type: new (...args: Args) => Made, ...args: Args): Made {
    const known = this.#followersByClass.get(type);
    if (known) return known as Made;
    const follower = new type(...args);
    this.#followersByClass.set(type, follower);
    this.follow(follower);
    return follower;
  }

  /** The value that `derive` makes from this graph, kept until any record changes. */
  cached<Value>(derive: (graph: Graph) => Value): Value {
    if (!this.#cache.has(derive)) this.#cache.set(derive, derive(this));
    return this.#cache.get(derive) as Value;
  }

  atKey(key: string): WorkRecord | undefined {
    return this.#byKey.get(key);
  }

  /** Every record, in no particular order. */
  records(): IterableIterator<WorkRecord> {
    return this.#byKey.values();
  }

  /** In id order. It sorts again after each change, so keep it off paths that run at every call. */
  all<K extends Kind>(kind: K): readonly RecordOf<K>[] {
    let records = this.#sorted.get(kind);
    if (!records) {
      records = inIdOrder([...this.#byKey.values()].filter((record) => record.kind === kind));
      this.#sorted.set(kind, records);
    }
    return records as RecordOf<K>[];
  }

  /** More than one after a sync in which two hosts issued the same id. */
  withId(id: string): readonly WorkRecord[] {
    const records = this.#byId.get(fold(id));
    return records.length > 1 ? inIdOrder(records) : records;
  }

  find(id: string): WorkRecord | undefined {
    return this.withId(id)[0];
  }

  findByUid(uid: string): WorkRecord | undefined {
    this.#byUid ??= this.#indexBy((record) => (record.uid ? [record.uid] : []));
    const records = this.#byUid.get(uid);
    return records.length > 1 ? inIdOrder(records)[0] : records[0];
  }

  /** What `source` means by `id`. A pin outranks the id, and an unresolved pin resolves to nothing. */
  resolve(source: WorkRecord, id: string): WorkRecord | undefined {
    const pin = source.refs[id];
    if (pin === undefined) return this.find(id) ?? this.topicFiles(bare(id))[0];
    // A file copied by hand shares its original's uid, so the id decides between the two.
    return this.withId(id).find((record) => record.uid === pin) ?? this.findByUid(pin);
  }

  /** The records that `source` points at by edges of this kind. */
  targets(source: WorkRecord, kind: EdgeKind): WorkRecord[] {
    const edges = (kind === 'topic' ? edgesOf : referencesOf)(source).filter((edge) => edge.kind === kind);
    return edges.length > 0 ? [...new Set(edges.flatMap((edge) => this.resolve(source, edge.target) ?? []))] : [];
  }

  /** Every edge that resolves to `record`, in no particular order. */
  edgesTo(record: WorkRecord): Edge[] {
    const memberships = record.kind === 'topic' ? this.#memberships(bare(record.id)) : [];
    return [...this.#referencesTo(record), ...memberships];
  }

  /** The records that point at `record` by edges of this kind, in id order. */
  sources(record: WorkRecord, kind: EdgeKind): WorkRecord[] {
    const edges = this.edgesTo(record).filter((edge) => edge.kind === kind);
    return edges.length > 0 ? inIdOrder(new Set(edges.map((edge) => edge.source))) : [];
  }

  /** Every topic that has a file or that a record names, sorted. */
  topicNames(): string[] {
    return [...this.#topicUses.keys()].sort(compareText);
  }

  hasTopic(name: string): boolean {
    return this.#topicUses.has(name);
  }

  /** The topic's file in the project, then the one in the host-wide store. A topic works without either. */
  topicFiles(name: string): RecordOf<'topic'>[] {
    return [...this.withId(name), ...this.withId(qualify(name, 'global'))].filter((each) => each.kind === 'topic');
  }

  /** The first topic, in id order, that has this name as an alias. */
  findByAlias(name: string): RecordOf<'topic'> | undefined {
    return this.all('topic').find(({ aliases }) => aliases.some((alias) => topicName(alias) === name));
  }

  /** Every edge that names this topic, whether or not it has a file, in no particular order. */
  edgesToTopic(name: string): readonly Edge[] {
    return [...this.#incoming.get(name), ...this.#memberships(name)];
  }

  /** The tasks and decisions that name this topic, in no particular order. */
  members(name: string): WorkRecord[] {
    this.#byTopic ??= this.#indexBy((record) => (record.kind === 'topic' ? [] : record.topics));
    return [...this.#byTopic.get(name)];
  }

  #memberships(name: string): Edge[] {
    return this.members(name).map((source) => ({ kind: 'topic', source, target: name }));
  }

  #referencesTo(record: WorkRecord): Edge[] {
    const slot = fold(record.id);
    const edges = this.#incoming.get(slot).slice();
    if (record.kind === 'topic' && bare(record.id) !== slot) edges.push(...this.#incoming.get(bare(record.id)));
    if (record.uid) edges.push(...this.#incoming.get(pinSlot(record.uid)));
    return edges.filter((edge) => this.resolve(edge.source, edge.target) === record);
  }

  #indexBy(keysOf: (record: WorkRecord) => readonly string[]): MultiMap<WorkRecord> {
    const index = new MultiMap<WorkRecord>();
    this.follow({
      add(record) {
        for (const key of keysOf(record)) index.add(key, record);
      },
      remove(record) {
        for (const key of keysOf(record)) index.remove(key, (each) => each === record);
      },
    });
    return index;
  }

  #countTopics(record: WorkRecord, step: number): void {
    for (const name of record.kind === 'topic' ? [bare(record.id)] : record.topics) {
      const uses = (this.#topicUses.get(name) ?? 0) + step;
      if (uses > 0) this.#topicUses.set(name, uses);
      else this.#topicUses.delete(name);
    }
  }
}

function pinSlot(uid: string): string {
  return `\0${uid}`;
}

function slotOf({ source, target }: Edge): string {
  const pin = source.refs[target];
  return pin === undefined ? fold(target) : pinSlot(pin);
}
