import { readdirSync, readFileSync, statSync } from 'node:fs';
import { Graph } from '../index/graph.ts';
import { SearchIndex } from '../index/search-index.ts';
import { parseConfig } from '../markdown/config.ts';
import { decode } from '../markdown/encoding.ts';
import { parseLog } from '../markdown/log.ts';
import { bodyOf, parseRecord } from '../markdown/parse-record.ts';
import { parseVocabulary } from '../markdown/vocabulary.ts';
import { type Config, DEFAULT_CONFIG } from '../model/config.ts';
import { toStoreError } from '../model/errors.ts';
import { compareText, scopeOf } from '../model/ids.ts';
import { type FileRole, folderOf, LOCAL_FOLDER, roleOf } from '../model/layout.ts';
import type { Problem } from '../model/problems.ts';
import type { LogEntry, Synonyms, Task, WorkRecord } from '../model/records.ts';
import { hashBytes } from './hash.ts';
import { type Place, pathOf } from './place.ts';

export type StoredFile = FileRole & { readonly key: string; readonly hash: string };
export type FileOf<Role extends FileRole['role']> = StoredFile & { readonly role: Role };

export interface Change {
  readonly key: string;
  readonly before?: WorkRecord;
  readonly after?: WorkRecord;
}

/** The project's store and the host-wide one, as of the last `refresh`. */
export class Workgraph {
  readonly place: Place;
  readonly graph = new Graph();
  readonly search = new SearchIndex(this.graph);
  readonly mode: 'watch' | 'sweep' = 'sweep';
  config: Config = DEFAULT_CONFIG;
  vocabulary: readonly Synonyms[] = [];
  readonly #files = new Map<string, StoredFile>();
  readonly #problems = new Map<string, Problem[]>();
  readonly #groups = new Map<string, Synonyms[]>();
  readonly #listeners = new Set<(change: Change) => void>();
  #isLoaded = false;

  constructor(place: Place, _options: { watch?: boolean; only?: 'triggers' } = {}) {
    this.place = place;
  }

  async refresh(): Promise<void> {
    this.reload([...new Set([...this.#files.keys(), ...this.#walk(''), ...this.#walk('global:')])]);
    if (!this.#isLoaded) this.#configure();
    this.#isLoaded = true;
  }

  reload(keys: readonly string[]): void {
    for (const key of keys) this.#load(key);
  }

  files<Role extends FileRole['role']>(role: Role): FileOf<Role>[] {
    const files = [...this.#files.values()].filter((file): file is FileOf<Role> => file.role === role);
    return files.sort((a, b) => compareText(a.key, b.key));
  }

  findFile(key: string): StoredFile | undefined {
    return this.#files.get(key);
  }

  filesOf(task: Task): FileOf<'log' | 'attachment'>[] {
    return [...this.files('attachment'), ...this.files('log')].filter((file) => file.task === task.id);
  }

  problems(): Problem[] {
    return [...this.#problems.values()].flat().sort((a, b) => compareText(a.key, b.key));
  }

  text(key: string): string {
    return decode(readFileSync(pathOf(this.place, key))).text;
  }

  body(record: WorkRecord): string {
    return bodyOf(this.text(record.key));
  }

  log(task: Task): (LogEntry & { host: string })[] {
    return this.filesOf(task)
      .flatMap((file) =>
        file.role === 'log' ? parseLog(this.text(file.key)).map((entry) => ({ ...entry, host: file.host })) : [],
      )
      .sort((a, b) => compareText(a.time, b.time));
  }

  onChange(listener: (change: Change) => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  close(): void {
    this.#listeners.clear();
  }

  #walk(prefix: string): string[] {
    try {
      return readdirSync(pathOf(this.place, prefix), { withFileTypes: true }).flatMap((entry) => {
        if (entry.name === LOCAL_FOLDER) return [];
        return entry.isDirectory() ? this.#walk(`${prefix}${entry.name}/`) : [prefix + entry.name];
      });
    } catch {
      return [];
    }
  }

  #load(key: string): void {
    const role = roleOf(key);
    if (role.role === 'ignored') return;
    const path = pathOf(this.place, key);
    const bytes = statSync(path, { throwIfNoEntry: false })?.isFile() ? readFileSync(path) : undefined;
    const hash = bytes && hashBytes(bytes);
    if (hash === this.#files.get(key)?.hash) return;
    const before = this.graph.atKey(key);
    this.graph.delete(key);
    if (before) this.search.delete(key);
    for (const map of [this.#files, this.#problems, this.#groups]) map.delete(key);
    if (role.role === 'config' && scopeOf(key) === 'project') this.config = DEFAULT_CONFIG;
    if (bytes && hash) {
      this.#files.set(key, { ...role, key, hash });
      this.#problems.set(key, this.#parse({ ...role, key, hash }, bytes));
    }
    if (role.role === 'vocabulary' || role.role === 'config') this.#configure();
    const task = 'task' in role && this.graph.atKey(`${folderOf(key.replace(/\/files\/.*/, '/files'))}/task.md`);
    if (task) this.#index(task, this.body(task));
    if (this.#isLoaded) for (const listener of this.#listeners) listener({ key, before, after: this.graph.atKey(key) });
  }

  #parse(file: StoredFile, bytes: Uint8Array): Problem[] {
    const { key, role, hash } = file;
    try {
      if (role === 'record') {
        const { record, body, problems } = parseRecord(key, decode(bytes).text, hash);
        if (record) this.graph.set(record);
        if (record) this.#index(record, body);
        return problems;
      }
      if (role === 'vocabulary') {
        const { groups, problems } = parseVocabulary(key, decode(bytes).text);
        this.#groups.set(key, groups);
        return problems;
      }
      if (role === 'config' && scopeOf(key) === 'project') {
        const { config, problems } = parseConfig(key, decode(bytes).text);
        this.config = config;
        return problems;
      }
    } catch (error) {
      return [{ key, severity: 'error', code: 'unreadable', message: toStoreError(error).message }];
    }
    const isMisplaced = role === 'stray' || role === 'conflict-copy';
    return isMisplaced ? [{ key, severity: 'warning', code: role, message: `This ${role} is not served.` }] : [];
  }

  #index(record: WorkRecord, body: string): void {
    const files = record.kind === 'task' ? this.filesOf(record) : [];
    const texts = files.map((file) => readFileSync(pathOf(this.place, file.key), 'utf8'));
    this.search.set(record, [body, ...texts].join('\n'));
  }

  #configure(): void {
    this.vocabulary = this.files('vocabulary').flatMap((file) => this.#groups.get(file.key) ?? []);
    this.search.configure({ vocabulary: this.vocabulary, glossary: this.config.glossary });
  }
}
