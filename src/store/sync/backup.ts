// A copy of each file of a store as this host last saw it, so that whatever a sync, git or a person removes can come back.
import { lstatSync, readdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { exists, findBytes, findStats, quietly } from '../../fs/disk.ts';
import { hashBytes, hashName } from '../../fs/hash.ts';
import { qualify, type Scope, scopeOf } from '../../model/ids.ts';
import { findOwnerId, isTemporaryName, LOCAL_FOLDER, MUTAGEN_FILE, roleOf } from '../../model/layout.ts';
import { isHeld } from '../hosts/claims.ts';
import { asWord, fromWord, isShared } from '../hosts/entries.ts';
import { pathOf } from '../place.ts';
import { readWhole } from '../read/files.ts';
import { isWorthReading, stampOf } from '../read/tree.ts';
import { BACKUP_FOLDER, SHARED_MARKER, stateFolder } from '../state-folder.ts';
import type { Workgraph } from '../workgraph.ts';
import { History, type Snapshot, snapshotOf } from '../write/history.ts';
import { LocalList, localFolders, writeLocally } from '../write/local-state.ts';

/** More changed records than this are a first sight, an import or a checkout. They get a backup, but no history entry. */
const MAX_HISTORY_ENTRIES_AT_ONCE = 200;
/** The index is rewritten once it has this many lines that later ones replace. */
const MAX_STALE_LINES = 1000;
/** Besides records, the files whose earlier versions are worth keeping. */
const EDITED_BY_HAND = /(?:^|:)(?:config\.yaml|vocabulary\.md)$/i;
const NONE = '-';
const OLD_LOSS = '!';

/** A line of the index: `HASH UID KEY`. The last line on a key holds, and one with no hash drops the key. */
export interface BackupEntry {
  readonly key: string;
  /** The workgraph's hash of the file, or a stamp for a file that the workgraph does not read. */
  readonly hash: string;
  /** Of the record that the file is, or belongs to. */
  readonly uid?: string | undefined;
  /** The file was already gone at an earlier call. */
  readonly isOldLoss?: boolean;
}

export class Backup {
  readonly #workgraph: Workgraph;
  readonly #scope: Scope;
  readonly #index: LocalList;
  readonly #history: History;
  #entries: Map<string, BackupEntry> | undefined;

  constructor(workgraph: Workgraph, scope: Scope) {
    this.#workgraph = workgraph;
    this.#scope = scope;
    this.#index = new LocalList(workgraph.place, scope, 'files');
    this.#history = new History(workgraph.place);
  }

  /** By key. The index is read once; `reload` shows what other processes have added since. */
  get entries(): ReadonlyMap<string, BackupEntry> {
    this.#entries ??= this.#readIndex();
    return this.#entries;
  }

  reload(): void {
    this.#entries = undefined;
  }

  /** The files that differ from their copies: of these keys, or of the whole store. */
  findChanged(keys?: Iterable<string>): BackupEntry[] {
    const workgraph = this.#workgraph;
    const listed = keys ? [...keys].flatMap((key) => workgraph.findFile(key) ?? []) : workgraph.allFiles();
    const changed: BackupEntry[] = [];
    for (const { key, hash } of listed) {
      const entry = this.entries.get(key);
      if (hash === '' || (entry?.hash === hash && !entry.isOldLoss) || scopeOf(key) !== this.#scope) continue;
      changed.push({ key, hash, uid: this.#ownerUid(key) });
    }
    return [...changed, ...this.#unreadFiles().filter(({ key, hash }) => this.entries.get(key)?.hash !== hash)];
  }

  /** Copies these files. A record also goes to the history, because a sync may overwrite a hand edit next. */
  save(changed: readonly BackupEntry[]): void {
    const { graph } = this.#workgraph;
    const isFew = changed.filter(({ key }) => graph.atKey(key)).length <= MAX_HISTORY_ENTRIES_AT_ONCE;
    const saved = changed.filter((entry) => !/[\r\n]/.test(entry.key) && quietly(() => this.#saveOne(entry, isFew)));
    this.#append(saved);
    if (saved.length > 0 && this.#scope === 'project') quietly(() => this.#noteSharing());
  }

  /** The entries whose files are no longer in the store. */
  findMissing(): BackupEntry[] {
    const { place } = this.#workgraph;
    const missing: BackupEntry[] = [];
    for (const entry of this.entries.values()) {
      if (!this.#workgraph.findFile(entry.key) && quietly(() => exists(pathOf(place, entry.key))) === false)
        missing.push(entry);
    }
    return missing;
  }

  /** Nothing, if the copy is gone or a crash cut it off. */
  read(key: string): Snapshot | undefined {
    for (const path of this.#copyPaths(key)) {
      const content = quietly(() => findBytes(path)) ?? Buffer.alloc(0);
      const [hash, mode] = content.toString('latin1', 0, Math.max(0, content.indexOf('\n'))).split(' ');
      const bytes = content.subarray(content.indexOf('\n') + 1);
      if (hash === hashBytes(bytes)) return snapshotOf(key, bytes, Number(mode));
    }
    return undefined;
  }

  /** Makes the copy a version that `history` lists and `restore` finds. */
  addToHistory({ key, uid }: BackupEntry): void {
    const file = this.read(key);
    const owner = { id: findOwnerId(key) ?? key, uid };
    const hash = file && hashBytes(file.bytes);
    if (!file || this.#history.list(owner.id).some((version) => version.hash === hash)) return;
    this.#history.keep(owner, 'found', file, { flush: false });
  }

  /** For files that were removed on purpose. */
  drop(entries: readonly BackupEntry[]): void {
    this.#append(entries.map(({ key }) => ({ key, hash: NONE })));
    for (const path of entries.flatMap(({ key }) => this.#copyPaths(key))) quietly(() => rmSync(path, { force: true }));
  }

  markAsOldLosses(entries: readonly BackupEntry[]): void {
    this.#append(entries.filter(({ isOldLoss }) => !isOldLoss).map((entry) => ({ ...entry, isOldLoss: true })));
  }

  #saveOne({ key, hash, uid }: BackupEntry, withHistory: boolean): boolean {
    const { place, graph } = this.#workgraph;
    const [record, old] = [graph.atKey(key), this.entries.get(key)];
    const file = snapshotOf(key, readWhole(place, key), findStats(pathOf(place, key))?.mode);
    const actualHash = hashBytes(file.bytes);
    // A sync may have put another record there since the refresh. The next refresh brings the file here again.
    if (record && actualHash !== hash) return false;
    const isRecord = roleOf(key).role === 'record';
    if (old && (isRecord ? withHistory || old.uid !== uid : EDITED_BY_HAND.test(key))) this.addToHistory(old);
    if (record && withHistory && this.#lastVersionHash(record) !== hash)
      this.#history.keep(record, 'found', file, { flush: false });
    writeLocally(place, this.#scope, BACKUP_FOLDER, (folder) => {
      const [path, temporary] = [join(folder, hashName(key)), join(folder, `${process.pid}.tmp`)];
      const content = Buffer.concat([Buffer.from(`${actualHash} ${file.mode ?? 0o644}\n`), file.bytes]);
      writeFileSync(old ? temporary : path, content, { mode: 0o600 });
      if (old) renameSync(temporary, path);
    });
    return true;
  }

  #lastVersionHash(record: Parameters<History['ofRecord']>[0]): string | undefined {
    const last = this.#history.ofRecord(record).at(-1);
    return last?.event === 'removed' ? undefined : last?.hash;
  }

  /** While two tasks have one id they share a folder, and each host's log belongs to its own task. */
  #ownerUid(key: string): string | undefined {
    const { graph } = this.#workgraph;
    const file = graph.atKey(key) ? undefined : roleOf(key);
    if (!file || !('task' in file)) return graph.atKey(key)?.uid;
    const claims = file.role === 'log' ? this.#workgraph.claims().on(file.task) : [];
    const own = claims.find((claim) => isHeld(claim) && 'host' in file && claim.host === file.host);
    return own?.uid ?? graph.find(file.task)?.uid;
  }

  /** The files that the workgraph has no use for, such as `.gitignore`, a README or a picture. */
  #unreadFiles(): BackupEntry[] {
    const { place } = this.#workgraph;
    const root = qualify('', this.#scope);
    const walk = (key: string): BackupEntry[] => {
      const stats = quietly(() => lstatSync(pathOf(place, key)));
      if (stats?.isFile()) return [{ key, hash: String(stampOf(stats)) }];
      // A hidden folder is another program's, such as Syncthing's old versions.
      if (!stats?.isDirectory() || key.startsWith(`${root}.`)) return [];
      return namesToKeep(pathOf(place, key)).flatMap((name) => walk(`${key}/${name}`));
    };
    const atTop = namesToKeep(pathOf(place, root)).filter((name) => !isWorthReading(root, name));
    const below = this.#workgraph.files('ignored').filter(({ key }) => scopeOf(key) === this.#scope);
    return [...atTop.map((name) => root + name), ...below.map(({ key }) => key)].flatMap(walk);
  }

  #noteSharing(): void {
    const { place } = this.#workgraph;
    const marker = join(stateFolder(place, 'project'), SHARED_MARKER);
    const signs = [join(place.root, MUTAGEN_FILE), join(place.root, '.stfolder'), pathOf(place, '.stfolder')];
    if (!exists(marker) && (isShared(place, 'project') || signs.some(exists))) writeFileSync(marker, '');
  }

  #copyPaths(key: string): string[] {
    return localFolders(this.#workgraph.place, this.#scope, BACKUP_FOLDER).map((folder) => join(folder, hashName(key)));
  }

  #append(entries: readonly BackupEntry[]): void {
    this.#index.append(entries.map(formatEntry));
    for (const entry of entries) {
      if (entry.hash === NONE) this.#entries?.delete(entry.key);
      else this.#entries?.set(entry.key, entry);
    }
  }

  #readIndex(): Map<string, BackupEntry> {
    const lines = this.#index.read();
    const entries = parseBackupIndex(lines);
    if (lines.length > entries.size + MAX_STALE_LINES) this.#index.replace([...entries.values()].map(formatEntry));
    return entries;
  }
}

export function parseBackupIndex(lines: readonly string[]): Map<string, BackupEntry> {
  const entries = new Map<string, BackupEntry>();
  // Every command reads a line for each file of the store, so this avoids `split` and destructuring.
  for (const line of lines) {
    const uidAt = line.indexOf(' ') + 1;
    const keyAt = line.indexOf(' ', uidAt) + 1;
    const isOldLoss = line.startsWith(OLD_LOSS);
    const hash = line.slice(Number(isOldLoss), uidAt - 1);
    const uid = line.slice(uidAt, keyAt - 1);
    const key = line.slice(keyAt);
    if (hash === NONE) entries.delete(key);
    else if (keyAt > 0) entries.set(key, { key, hash, uid: uid === NONE ? undefined : fromWord(uid), isOldLoss });
  }
  return entries;
}

function formatEntry({ key, hash, uid, isOldLoss }: BackupEntry): string {
  return `${isOldLoss ? OLD_LOSS : ''}${hash} ${uid === undefined ? NONE : asWord(uid)} ${key}`;
}

function namesToKeep(folder: string): string[] {
  return (quietly(() => readdirSync(folder)) ?? []).filter((name) => name !== LOCAL_FOLDER && !isTemporaryName(name));
}
