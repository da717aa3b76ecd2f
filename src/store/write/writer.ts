import { findBytes, findStats, namesIn, quietly } from '../../fs/disk.ts';
import { turnsOf } from '../../graph/task-relations.ts';
import { formatRecord } from '../../markdown/format-record.ts';
import { formatLogEntry } from '../../markdown/log.ts';
import { setKeys } from '../../markdown/set-keys.ts';
import { formatSynonyms } from '../../markdown/vocabulary.ts';
import { dayOf } from '../../model/dates.ts';
import { StoreError } from '../../model/errors.ts';
import {
  bare,
  fold,
  isNumberedDecisionId,
  isTaskId,
  normaliseId,
  parentId,
  qualify,
  type Scope,
} from '../../model/ids.ts';
import { folderOf, taskFolder } from '../../model/layout.ts';
import { MAX_ATTACHMENT_BYTES, MAX_RECORD_BYTES, MAX_TURN_DEPTH } from '../../model/limits.ts';
import type { Decision, Keys, Synonyms, Task, Topic, WorkRecord } from '../../model/records.ts';
import { isHeld } from '../hosts/claims.ts';
import type { RecordIdentity } from '../hosts/entries.ts';
import { workingEntry } from '../hosts/now.ts';
import { pathOf } from '../place.ts';
import type { Workgraph } from '../workgraph.ts';
import { announceWrite } from './announce.ts';
import type { Snapshot } from './history.ts';
import { type LockedStore, withLockedStore } from './locked-store.ts';
import { attachmentKey, decisionPath, newUid, topicPath } from './names.ts';
import { withPins } from './pins.ts';
import {
  createClaimed,
  getFile,
  parseDraft,
  refuseOversize,
  retryIfChanged,
  rewriteRecord,
  writtenRecord,
} from './record-files.ts';

/** A formatter would turn `__init__` into `**init**`. This comment makes Prettier leave the list below it alone. */
const FORMATTER_OFF = '<!-- prettier-ignore -->';
const MARKUP = /[*\\]|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])| {2}/u;

/** A new record. Ids in `keys` are as they will stand in the file. */
export interface RecordDraft {
  readonly keys: Keys;
  readonly body: string;
}

export interface NumberedDraft extends RecordDraft {
  /** By default, the next one. */
  readonly id?: string | undefined;
  /** Accepts an `id` that `findUnwrittenClaim` shows a crash to have left without its file. */
  readonly resume?: boolean | undefined;
}

/**
 * Locks a store, brings the workgraph up to date, runs `change` and unlocks. The host-wide store is made on its first
 * write. Each step is seen by the workgraph at once, and is durable when the promise resolves. Calls cannot be nested.
 */
export function withWriter<T>(
  workgraph: Workgraph,
  scope: Scope,
  change: (writer: Writer) => T | Promise<T>,
): Promise<T> {
  return withLockedStore(workgraph, scope, (store) => change(new Writer(store)));
}

export class Writer {
  /** The steps beneath the writer's own, for restoring and repairing. */
  readonly store: LockedStore;

  constructor(store: LockedStore) {
    this.store = store;
  }

  /** Takes the next id, or `id` if that was never issued. */
  createTask(draft: NumberedDraft & { parent?: Task | undefined }): Task {
    const prefix = draft.parent ? `${bare(draft.parent.id)}.` : 'T';
    return this.#createNumbered(draft, prefix, isTaskId, (id) => this.#taskKey(id));
  }

  /** Takes the next id, or `id` if that was never issued. */
  createDecision(draft: NumberedDraft): Decision {
    const title = typeof draft.keys.title === 'string' ? draft.keys.title : '';
    return this.#createNumbered(draft, 'D', isNumberedDecisionId, (id) => this.store.keyOf(decisionPath(id, title)));
  }

  /** A topic gets no uid: one name means the same topic on every host. */
  createTopic(name: string, draft: RecordDraft): Topic {
    const key = this.store.keyOf(topicPath(name));
    const { file, record } = this.#prepare(key, draft);
    const rival = this.store.workgraph.graph.find(record.id)?.key ?? this.#findBrokenTopic(record.id);
    if (rival || !this.store.create(record, file)) {
      const next = 'Change that file instead, or mend it if `ctxstore doctor` reports it.';
      throw new StoreError('refused', `${rival ?? key} exists already.`, next);
    }
    announceWrite(this.store, record, undefined, file);
    return writtenRecord(this.store, file);
  }

  isIssued(id: string): boolean {
    return this.store.workgraph.issuedIds().has(qualify(normaliseId(id), this.store.scope));
  }

  /** The ids that the next calls of `createTask` would take. Asking issues nothing. */
  nextTaskIds(count: number, parent?: Task): string[] {
    return this.store.workgraph.issuedIds().next(parent ? `${bare(parent.id)}.` : 'T', this.store.scope, count);
  }

  /**
   * Applies `change` to the file's text as it is now, and again if a hand edit lands meanwhile. If the text changed,
   * it sets `updated` and pins the references that were added.
   */
  edit<R extends WorkRecord>(record: R, change: (text: string) => string): R {
    return rewriteRecord(this.store, record, (text, current) => {
      const changed = change(text);
      if (changed === text) return text;
      const pinned = withPins(this.store, changed, parseDraft(record.key, changed), current);
      const dated = current.updated === dayOf() ? pinned : setKeys(pinned, { updated: dayOf() });
      if (dated !== changed) parseDraft(record.key, dated);
      return dated;
    });
  }

  /** Removes a record, and a task's logs and attachments with it. All can be restored. Turns must go first. */
  remove(record: WorkRecord): void {
    const { store } = this;
    const turns = record.kind === 'task' ? turnsOf(store.workgraph.graph, record) : [];
    if (turns.length > 0) {
      const ids = turns.map(({ id }) => id).join(', ');
      throw new StoreError('refused', `${record.id} still has turns: ${ids}.`, 'Remove those first.');
    }
    // While two tasks have one id they share a folder, and the other host's log is the other task's.
    const rivals = store.claims.on(record.id).filter((claim) => isHeld(claim) && claim.uid !== record.uid);
    const keys = (record.kind === 'task' ? store.workgraph.filesOf(record) : [])
      .filter((file) => file.role !== 'log' || !rivals.some(({ host }) => host === file.host))
      .map(({ key }) => key);
    // Reading everything first means that a file which cannot be kept stops the removal before it starts.
    const file = getFile(store, record);
    const taskFiles = keys.flatMap((key) => store.find(key) ?? []);
    const isNumbered = isTaskId(record.id) || isNumberedDecisionId(record.id);
    if (isNumbered) store.claim(record, ['removed']);
    try {
      retryIfChanged(record.key, () => store.delete(record, getFile(store, record)));
    } catch (error) {
      if (isNumbered) quietly(() => store.claim(record));
      throw error;
    }
    announceWrite(store, record, file, undefined);
    for (const taskFile of taskFiles) store.delete(record, taskFile);
  }

  appendLog(task: Task, entry: { kind: string; text: string; fields?: Record<string, string> | undefined }): void {
    const lines = formatLogEntry({ ...entry, fields: entry.fields ?? {}, time: nextLogTime() });
    this.#append(`${folderOf(task.key)}/log.${this.store.host}.md`, lines);
  }

  addSynonyms(group: Synonyms): void {
    this.#append(this.store.keyOf(`vocabulary.${this.store.host}.md`), formatSynonyms(group));
  }

  /** Replaces an attachment of the same name, which stays in the history. */
  attach(task: Task, name: string, bytes: Uint8Array, options: Pick<Snapshot, 'executable' | 'mode'> = {}): void {
    const wanted = attachmentKey(folderOf(task.key), name);
    refuseOversize(name, bytes.length, MAX_ATTACHMENT_BYTES);
    const key = this.store.workgraph.filesOf(task).find((file) => fold(file.key) === fold(wanted))?.key ?? wanted;
    this.#put(task, { key, bytes, executable: options.executable, mode: options.mode });
  }

  /** Creates or replaces a file that is no record, such as `config.yaml`. */
  writeFile(key: string, text: string): void {
    refuseOversize(key, Buffer.byteLength(text), MAX_RECORD_BYTES);
    this.#put({ id: this.store.keyOf(key) }, { key: this.store.keyOf(key), bytes: Buffer.from(text) });
  }

  /** For this checkout on this host. */
  setCurrentTask(task: Task): void {
    this.store.announce(workingEntry(this.store.workgraph.place, task));
  }

  #createNumbered<R extends WorkRecord>(
    draft: NumberedDraft,
    prefix: string,
    isValid: (id: string) => boolean,
    keyOf: (id: string) => string,
  ): R {
    const { store } = this;
    return retryIfChanged(store.keyOf(prefix), () => {
      const chosen = draft.id === undefined ? undefined : qualify(normaliseId(draft.id), store.scope);
      const [id = ''] = chosen === undefined ? store.workgraph.issuedIds().next(prefix, store.scope) : [chosen];
      if (!isValid(id)) throw new StoreError('usage', `"${draft.id}" is not such an id.`, `Use one like ${prefix}7.`);
      const begun = draft.resume ? store.workgraph.issuedIds().findUnwrittenClaim(id) : undefined;
      if (chosen && !begun && this.isIssued(id)) {
        throw new StoreError('refused', `${id} has been issued before.`, 'Leave the id out to get the next free one.');
      }
      const { file, record } = this.#prepare(keyOf(id), draft, begun?.uid ?? newUid());
      // The claim comes first: a crash may then waste an id, but never leaves a record with no owner.
      if (!begun) store.claim(record, [], { isNew: true });
      // A caller that can resume keeps its claim when the write fails, so that its next run gets the same id.
      const isCreated = draft.resume ? store.create(record, file) : createClaimed(store, record, file);
      return isCreated ? writtenRecord<R>(store, file) : undefined;
    });
  }

  #prepare(key: string, { keys, body }: RecordDraft, uid?: string): { file: Snapshot; record: WorkRecord } {
    const text = formatRecord({ ...keys, created: keys.created ?? dayOf(), uid }, body);
    const record = parseDraft(key, text);
    const pinned = withPins(this.store, text, record);
    if (pinned !== text) parseDraft(key, pinned);
    return { file: { key, bytes: Buffer.from(pinned) }, record };
  }

  #taskKey(id: string): string {
    const [, ...levels] = id.split('.');
    if (levels.length > MAX_TURN_DEPTH) {
      const message = `${id} would be more than ${MAX_TURN_DEPTH} levels of turns deep.`;
      throw new StoreError('limit', message, 'Add it to a task higher up.');
    }
    // A folder made by hand may be spelt `t07`, and its turns belong inside it.
    const parent = this.store.workgraph.graph.find(parentId(id) ?? '');
    return `${parent ? `${folderOf(parent.key)}/${levels.at(-1)}` : this.store.keyOf(taskFolder(id))}/task.md`;
  }

  #findBrokenTopic(id: string): string | undefined {
    const folder = this.store.keyOf('topics');
    const keys = namesIn(pathOf(this.store.workgraph.place, folder)).map((name) => `${folder}/${name}`);
    return keys.find((key) => fold(key) === `${folder}/${bare(id)}.md`);
  }

  #append(key: string, lines: string): void {
    const path = pathOf(this.store.workgraph.place, key);
    const size = findStats(path)?.size ?? 0;
    refuseOversize(key, size + Buffer.byteLength(lines), MAX_RECORD_BYTES);
    const needsComment = MARKUP.test(lines) && !findBytes(path)?.includes(FORMATTER_OFF);
    this.store.append(key, needsComment ? `${FORMATTER_OFF}\n${lines}` : lines);
  }

  #put(subject: RecordIdentity, file: Snapshot): void {
    retryIfChanged(file.key, () => {
      const old = this.store.find(file.key);
      return old ? this.store.replace(subject, old, file) : this.store.create(subject, file);
    });
  }
}

let lastLogTime = 0;

/** Entries are ordered by their times alone, so two made in one millisecond must still differ. */
function nextLogTime(): string {
  lastLogTime = Math.max(Date.now(), lastLogTime + 1);
  return new Date(lastLogTime).toISOString();
}
