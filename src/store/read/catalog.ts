import { Graph } from '../../graph/graph.ts';
import { MultiMap } from '../../graph/multi-map.ts';
import { type Config, DEFAULT_CONFIG } from '../../model/config.ts';
import { compareText, fold } from '../../model/ids.ts';
import { type FileRole, folderOf } from '../../model/layout.ts';
import type { Problem } from '../../model/problems.ts';
import type { Synonyms, Task, WorkRecord } from '../../model/records.ts';
import type { FileOf, ParsedFile, StoredFile } from './parse.ts';
import { partOf, type StorePart } from './tree.ts';

/** A record with `null` for each empty list. Most lists are empty, and read back from JSON each would take memory. */
type SavedRecord = Record<string, unknown>;

const EMPTY: readonly never[] = Object.freeze([]);

export interface SavedCatalog {
  readonly records: SavedRecord[];
  readonly others: ParsedFile[];
  readonly sharedIds: string[];
}

/** What the stores' files say. A file that is a sound record, as most are, is held by the graph alone. */
export class Catalog {
  readonly graph = new Graph();
  /** Whatever else is known of a file. These never hold a record. */
  readonly #others = new Map<string, ParsedFile>();
  readonly #byRole = new Map<FileRole['role'], Map<string, StoredFile>>();
  readonly #byTask = new MultiMap<FileOf<'log' | 'attachment'>>();
  readonly #problems = new Map<string, readonly Problem[]>();
  readonly #sharedIds = new Set<string>();
  #allProblems: Problem[] | undefined;
  #settings: { config: Config; vocabulary: readonly Synonyms[] } | undefined;

  restore({ records, others, sharedIds }: SavedCatalog): void {
    for (const record of records) this.graph.set(fromSaved(record));
    for (const parsed of others) this.#keep(parsed);
    for (const id of sharedIds) this.#sharedIds.add(id);
  }

  save(part: StorePart): SavedCatalog {
    const isInPart = ({ key }: { key: string }): boolean => partOf(key) === part;
    return {
      records: [...this.graph.records()].filter(isInPart).map(toSaved),
      others: [...this.#others.values()].filter(isInPart),
      sharedIds: [...this.#sharedIds],
    };
  }

  /** Replaces all that is known of a file. A reading with nothing but its key removes it. */
  set({ record, ...rest }: ParsedFile): void {
    const before = this.graph.atKey(rest.key);
    this.#drop(rest.key);
    if (record) this.graph.set(record);
    else this.graph.delete(rest.key);
    if (rest.problems?.length || (rest.file && !record)) this.#keep(record ? { ...rest, file: undefined } : rest);
    const id = (record ?? before)?.id;
    if (id === undefined) return;
    if (this.#sharedIds.delete(fold(id))) this.#allProblems = undefined;
    if (this.graph.withId(id).length < 2) return;
    this.#sharedIds.add(fold(id));
    this.#allProblems = undefined;
  }

  findFile(key: string): StoredFile | undefined {
    const record = this.graph.atKey(key);
    return record ? fileOf(record) : this.#others.get(key)?.file;
  }

  files<Role extends FileRole['role']>(role: Role): FileOf<Role>[] {
    const sound = role === 'record' ? Array.from(this.graph.records(), fileOf) : [];
    return [...sound, ...(this.#byRole.get(role)?.values() ?? [])].sort(byKey) as FileOf<Role>[];
  }

  /** Every file that could be read, in no order. */
  *allFiles(): Iterable<{ readonly key: string; readonly hash: string; readonly uid?: string | undefined }> {
    yield* this.graph.records();
    for (const files of this.#byRole.values()) yield* files.values();
  }

  filesUnder(taskId: string): FileOf<'log' | 'attachment'>[] {
    return this.#byTask.get(taskId).toSorted(byKey);
  }

  filesOf(task: Task): FileOf<'log' | 'attachment'>[] {
    // Two folders can spell one id, as T7 and t07 do.
    const folder = `${folderOf(task.key)}/`;
    return this.#byTask
      .get(task.id)
      .filter((file) => file.key.startsWith(folder))
      .sort(byKey);
  }

  problems(): Problem[] {
    this.#allProblems ??= [
      ...[...this.#problems.values()].flat(),
      ...[...this.#sharedIds].flatMap((id) => sharedIdProblems(this.graph.withId(id))),
    ].sort(byKey);
    return [...this.#allProblems];
  }

  /** The same object for as long as neither the config nor a vocabulary changes. */
  get settings(): { config: Config; vocabulary: readonly Synonyms[] } {
    const parsedFiles = (role: FileRole['role']): ParsedFile[] =>
      this.files(role).flatMap(({ key }) => this.#others.get(key) ?? []);
    this.#settings ??= {
      config: parsedFiles('config').find((each) => each.config)?.config ?? DEFAULT_CONFIG,
      vocabulary: parsedFiles('vocabulary').flatMap((each) => each.synonyms ?? []),
    };
    return this.#settings;
  }

  #keep(parsed: ParsedFile): void {
    const { key, file, problems } = parsed;
    this.#others.set(key, parsed);
    if (problems?.length) this.#problems.set(key, problems);
    if (file) this.#byRole.set(file.role, (this.#byRole.get(file.role) ?? new Map()).set(key, file));
    if (file && 'task' in file) this.#byTask.add(file.task, file);
    this.#outdate(parsed);
  }

  #drop(key: string): void {
    const parsed = this.#others.get(key);
    if (!parsed) return;
    const { file } = parsed;
    this.#others.delete(key);
    this.#problems.delete(key);
    if (file) this.#byRole.get(file.role)?.delete(key);
    if (file && 'task' in file) this.#byTask.remove(file.task, (each) => each === file);
    this.#outdate(parsed);
  }

  #outdate({ problems, config, synonyms }: ParsedFile): void {
    if (problems?.length) this.#allProblems = undefined;
    if (config || synonyms) this.#settings = undefined;
  }
}

function fileOf({ key, hash, kind, id }: WorkRecord): StoredFile {
  return { role: 'record', kind, id, key, hash };
}

function byKey(a: { key: string }, b: { key: string }): number {
  return compareText(a.key, b.key);
}

/** A warning on each file but the first of those that hold one id. All of them are served. */
function sharedIdProblems([first, ...others]: readonly WorkRecord[]): Problem[] {
  if (!first) return [];
  return others.map((record) => ({
    key: record.key,
    severity: 'warning',
    code: 'duplicate-id',
    message: describeSharedId(first, record),
  }));
}

function describeSharedId(first: WorkRecord, second: WorkRecord): string {
  if (first.kind === 'topic' && second.kind === 'topic') {
    return `This and ${first.key} are one topic, "${first.id}": names that differ only in case, spacing or Unicode form are one name. Merge the two files.`;
  }
  if (first.uid !== undefined && first.uid === second.uid) {
    return `This and ${first.key} are copies of one record, ${first.id} (they have the same uid), and both are served. Merge them, or give one a free id and delete its uid line.`;
  }
  return `This and ${first.key} both have the id ${first.id}, and both are served. Rename one, or see what \`ctxstore doctor --fix\` offers.`;
}

function toSaved(record: WorkRecord): SavedRecord {
  const saved: SavedRecord = { ...record };
  for (const name in saved) if (Array.isArray(saved[name]) && saved[name].length === 0) saved[name] = null;
  return saved;
}

function fromSaved(saved: SavedRecord): WorkRecord {
  for (const name in saved) if (saved[name] === null) saved[name] = EMPTY;
  return saved as unknown as WorkRecord;
}
