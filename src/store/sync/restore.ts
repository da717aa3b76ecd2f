import { quietly } from '../../fs/disk.ts';
import { hashBytes } from '../../fs/hash.ts';
import { StoreError } from '../../model/errors.ts';
import { fold, isNumberedDecisionId, isTaskId, scopeOf } from '../../model/ids.ts';
import { findOwnerId, folderOf, roleOf } from '../../model/layout.ts';
import type { WorkRecord } from '../../model/records.ts';
import { isHeld, isMoved, isRemoved } from '../hosts/claims.ts';
import type { Workgraph } from '../workgraph.ts';
import { announceWrite } from '../write/announce.ts';
import { History, type KeptVersion, type Snapshot, versionName } from '../write/history.ts';
import type { LockedStore } from '../write/locked-store.ts';
import { findRecordIn, replacedError, retryIfChanged, writtenRecord } from '../write/record-files.ts';
import { Backup } from './backup.ts';
import { moveNow } from './healing.ts';
import { relocated } from './move.ts';

const MIN_VERSION_CHARACTERS = 4;
const TRY_ELSEWHERE = 'Each host has its own history: try the one where it was written, or git.';

export interface Restored {
  /** Absent only for a file that belongs to no record. */
  readonly record?: WorkRecord | undefined;
  /** The keys written. */
  readonly files: readonly string[];
  /** The version that was there before, which is now in the history. */
  readonly replaced?: string | undefined;
}

/**
 * What is kept under an id, oldest first: the versions of the record that has it, under its former ids too, and of
 * any that had it and is gone. A record that has moved away takes its versions along.
 */
export function versionsUnder(workgraph: Workgraph, id: string): KeptVersion[] {
  const { graph, place } = workgraph;
  const history = new History(place);
  const holders = graph.withId(id);
  const ids = new Set([...holders.flatMap(({ formerly }) => formerly), id]);
  const all = [...ids].flatMap((each) => history.list(each)).flatMap((version) => history.read(version) ?? []);
  const belongs = (version: KeptVersion): boolean =>
    version.uid !== undefined && graph.findByUid(version.uid)
      ? holders.some(({ uid }) => uid === version.uid)
      : !holders.some(({ formerly }) => formerly.includes(version.id));
  return all.filter(belongs).sort((a, b) => a.time - b.time);
}

/** Adds to the history the last seen copies of the files under this id that are gone. */
export function addLostToHistory(workgraph: Workgraph, id: string): void {
  const backup = new Backup(workgraph, scopeOf(id));
  const lost = backup.findMissing().filter(({ key }) => fold(findOwnerId(key) ?? key) === fold(id));
  for (const entry of lost) quietly(() => backup.addToHistory(entry));
}

export function getVersion(versions: readonly KeptVersion[], id: string, typed: string): KeptVersion {
  const name = typed.trim().toLowerCase();
  const matches = name.length < MIN_VERSION_CHARACTERS ? [] : versions.filter(({ hash }) => hash.startsWith(name));
  const version = matches.at(-1);
  if (version && matches.every(({ hash }) => hash === version.hash)) return version;
  throw new StoreError(
    'not-found',
    `${id} has no version "${typed}".`,
    `\`ctxstore history ${id}\` lists its versions.`,
  );
}

/**
 * Brings back the named version. With none named: a record that is gone, else the logs and attachments that went with
 * a removal, else the version before this one. Whatever it replaces stays in the history.
 */
export function restore(store: LockedStore, id: string, name?: string): Restored {
  const versions = versionsUnder(store.workgraph, id);
  if (name !== undefined) return restoreVersion(store, getVersion(versions, id, name));
  const holder = store.workgraph.graph.find(id);
  const usable = versions.filter((version) => roleOf(version.key).role === 'record' && findRecordIn(version));
  const gone = usable.findLast((version) => !findHolder(store, version) && (!holder || isOurs(store, version)));
  if (gone) return withLostTurns(store, restoreVersion(store, gone));
  const plainFile = versions.findLast(({ key }) => key === id && !store.find(key));
  if (plainFile) return restoreVersion(store, plainFile);
  const claim = holder && store.claims.find(holder);
  // A sync brought it back after its removal, and restoring it means keeping it.
  if (holder && claim && isRemoved(claim)) {
    store.claim(holder);
    return { record: holder, files: [holder.key, ...restoreTaskFiles(store, holder)] };
  }
  const files = holder ? restoreTaskFiles(store, holder) : [];
  if (files.length > 0) return { record: holder, files };
  const others = usable.filter(({ hash, uid }) => hash !== holder?.hash && uid === holder?.uid);
  const lastWrite = usable.findLast(({ event }) => event === 'written')?.time ?? 0;
  const earlier = others.findLast(({ event, time }) => event === 'lost' && time > lastWrite) ?? others.at(-1);
  if (earlier) return restoreVersion(store, earlier);
  throw new StoreError('not-found', `This host has kept no ${holder ? 'other ' : ''}version of ${id}.`, TRY_ELSEWHERE);
}

/** Brings back the version before this one of a file that is no record. The task that it belongs to is left alone. */
export function restoreFile(store: LockedStore, key: string): Restored {
  const hash = hashBytes(store.workgraph.bytes(key));
  const versions = [key, findOwnerId(key) ?? []].flat().flatMap((id) => versionsUnder(store.workgraph, id));
  const earlier = versions.sort((a, b) => a.time - b.time).findLast((each) => each.key === key && each.hash !== hash);
  if (earlier) return restoreVersion(store, earlier);
  throw new StoreError('not-found', `This host has kept no other version of ${key}.`, TRY_ELSEWHERE);
}

/** A task whose folder was deleted lost its turns too. */
function withLostTurns(store: LockedStore, restored: Restored): Restored {
  const { record } = restored;
  const backup = new Backup(store.workgraph, store.scope);
  const lost =
    record?.kind === 'task'
      ? backup.findMissing().filter(({ key }) => findOwnerId(key)?.startsWith(`${record.id}.`))
      : [];
  const files = lost.flatMap(({ key }) => backup.read(key) ?? []).filter((file) => store.putBack(file));
  return { ...restored, files: [...restored.files, ...files.map(({ key }) => key)] };
}

function restoreVersion(store: LockedStore, version: KeptVersion): Restored {
  const holder = findHolder(store, version);
  const old = roleOf(version.key).role === 'record' ? findRecordIn(version) : undefined;
  if (roleOf(version.key).role === 'record' && !old) {
    const next = `Mend the text that \`ctxstore history ${version.id} ${versionName(version.hash)}\` shows by hand.`;
    throw new StoreError('broken-file', `That version of ${version.id} cannot be read as a record.`, next);
  }
  if (!old) return { record: holder, ...put(store, version, { ...version, key: keyNow(version, holder) }) };
  if (!holder) return bringBack(store, old, version);
  const file = holder.id === old.id ? { ...version, key: holder.key } : relocated(version, old, holder);
  const result = put(store, version, file, holder);
  return { record: writtenRecord(store, file), ...result };
}

/** It never overwrites another record: if its id is taken, it gets a new one. */
function bringBack(store: LockedStore, old: WorkRecord, version: KeptVersion): Restored {
  if (store.workgraph.graph.find(old.id)) {
    if (!isTaskId(old.id) && !isNumberedDecisionId(old.id)) {
      throw new StoreError('refused', `Another record has the name ${old.id} now.`, 'Rename or remove that one first.');
    }
    const moved = moveNow(store, old, version, 'it was restored');
    return { record: moved, files: [moved.key] };
  }
  const claim = store.claims.find(old);
  const needsClaim = old.uid !== undefined && claim !== undefined && !isHeld(claim);
  if (needsClaim) store.claim(old);
  let result: Omit<Restored, 'record'>;
  try {
    result = put(store, version, version, old);
  } catch (error) {
    // A sync may have just put another record there, and its host would wait on our claim for ever.
    if (needsClaim) quietly(() => store.claim(old, ['removed']));
    throw error;
  }
  const record = writtenRecord(store, version);
  return { ...result, record, files: [...result.files, ...restoreTaskFiles(store, record)] };
}

function restoreTaskFiles(store: LockedStore, record: WorkRecord): string[] {
  const missing = store.history.taskFiles(record).filter(({ key }) => !store.find(key));
  return missing.filter((file) => store.create(record, file)).map(({ key }) => key);
}

/** `record` is given for a record's own file, whose change the other hosts must hear of. */
function put(store: LockedStore, version: KeptVersion, file: Snapshot, record?: WorkRecord): Omit<Restored, 'record'> {
  return retryIfChanged(file.key, () => {
    const current = store.find(file.key);
    const occupant = current && record?.uid ? findRecordIn(current) : undefined;
    if (record && occupant?.uid && occupant.uid !== record.uid) throw replacedError(record, occupant);
    const replaced = current && hashBytes(current.bytes);
    if (replaced === hashBytes(file.bytes)) return { files: [] };
    const subject = record ?? version;
    if (!(current ? store.replace(subject, current, file) : store.create(subject, file))) return undefined;
    if (record) announceWrite(store, record, current, file);
    return { files: [file.key], replaced: replaced && versionName(replaced) };
  });
}

function findHolder({ workgraph: { graph } }: LockedStore, { id, uid }: KeptVersion): WorkRecord | undefined {
  if (uid === undefined) return graph.withId(id).find((record) => record.uid === undefined);
  return graph.withId(id).find((record) => record.uid === uid) ?? graph.findByUid(uid);
}

/** This host still holds the record's id, or removed it. */
function isOurs({ claims, host }: LockedStore, version: KeptVersion): boolean {
  const claim = claims.find(version);
  return claim !== undefined && !isMoved(claim) && claim.host === host;
}

/** An attachment goes where its task is now. */
function keyNow({ id, key }: KeptVersion, holder: WorkRecord | undefined): string {
  const role = roleOf(key);
  if (!holder || holder.id === id || !('task' in role)) return key;
  return `${folderOf(holder.key)}/${role.role === 'log' ? `log.${role.host}.md` : `files/${role.name}`}`;
}
