import { hashBytes } from '../../fs/hash.ts';
import { decode, encode } from '../../markdown/encoding.ts';
import { renameReferences } from '../../markdown/references.ts';
import { setKeys } from '../../markdown/set-keys.ts';
import { bare, parentId } from '../../model/ids.ts';
import { folderOf, taskFolder } from '../../model/layout.ts';
import type { WorkRecord } from '../../model/records.ts';
import { isHeld } from '../hosts/claims.ts';
import { readEntries } from '../hosts/entries.ts';
import { currentEntries, nowKey } from '../hosts/now.ts';
import { announceWrite } from '../write/announce.ts';
import type { Snapshot } from '../write/history.ts';
import type { LockedStore } from '../write/locked-store.ts';
import { decisionPath, newUid } from '../write/names.ts';
import { retryIfChanged, writtenRecord } from '../write/record-files.ts';
import { findMovedParent, holderOf } from './diagnosis.ts';
import type { SyncState } from './state.ts';

const NOTHING = new Uint8Array();

/** A log or an attachment that goes with a moving task. */
interface TaskFile {
  /** Its path inside the task's folder. */
  readonly name: string;
  readonly file: Snapshot;
  /** False where it may be the other task's, which keeps its copy. */
  readonly isOwn: boolean;
}

/**
 * Gives a record a new id, with `source` as its file. It writes before it deletes, and a move that was cut off can be
 * run again. The caller gives up the old id afterwards.
 */
export function moveRecord(store: LockedStore, state: SyncState, record: WorkRecord, source: Snapshot): WorkRecord {
  const taskFiles = record.kind === 'task' ? filesToMove(store, record) : [];
  const moved = findOrCreateAtNewId(store, state, record, source);
  for (const { name, file } of taskFiles) {
    const key = `${folderOf(moved.key)}/${name}`;
    // The new id can collide too. The history then has the file, and healing takes it from there.
    const isThere =
      store.create(moved, { ...file, key }) || Buffer.compare(store.find(key)?.bytes ?? NOTHING, file.bytes) === 0;
    if (!isThere) store.history.keep(moved, 'written', { ...file, key });
  }
  for (const { file, isOwn } of taskFiles) if (isOwn && store.find(file.key)) store.delete(record, file);
  // Only if the file still holds these bytes: a sync may have put the other host's record there.
  store.delete(record, source);
  followInCurrentTasks(store, moved);
  return moved;
}

/** A version's file as it reads once its record has gone from one id to another. */
export function relocated(
  file: Snapshot,
  from: WorkRecord,
  to: Pick<WorkRecord, 'id' | 'key' | 'uid' | 'formerly'>,
): Snapshot {
  const { text, encoding } = decode(file.bytes);
  const [oldParent, newParent] = [parentId(bare(from.id)), parentId(bare(to.id))];
  const renamed = oldParent && newParent ? renameReferences(to.key, text, new Map([[oldParent, newParent]])) : text;
  const keys = { formerly: to.formerly.length === 1 ? bare(to.formerly[0] ?? '') : to.formerly.map(bare) };
  return {
    key: to.key,
    mode: file.mode,
    bytes: encode(setKeys(renamed, from.uid ? keys : { uid: to.uid, ...keys }), encoding),
  };
}

function findOrCreateAtNewId(store: LockedStore, state: SyncState, record: WorkRecord, source: Snapshot): WorkRecord {
  const uid = record.uid ?? newUid();
  return retryIfChanged(record.key, () => {
    const elsewhere = store.claims.of(uid).findLast((claim) => isHeld(claim) && claim.id !== record.id);
    const finished = elsewhere && holderOf(state, elsewhere);
    if (finished) return finished;
    const begun = elsewhere?.host === store.host ? elsewhere : undefined;
    const id = begun?.id ?? pickId(state, record);
    const key = store.keyOf(record.kind === 'task' ? `${taskFolder(id)}/task.md` : renamedPath(record, id));
    const file = relocated(source, record, { id, key, uid, formerly: [...record.formerly, record.id] });
    if (!begun) store.claim({ id, uid });
    if (!store.create({ id, uid }, file)) return void store.claim({ id, uid }, ['removed']);
    announceWrite(store, { id, uid }, source, file);
    return writtenRecord(store, file);
  });
}

/** A turn that follows its parent keeps its own number where it can. */
function pickId(state: SyncState, record: WorkRecord): string {
  const ids = state.workgraph.issuedIds();
  const parent = findMovedParent(state, record)?.id ?? parentId(record.id);
  const sameNumber = parent && parent + record.id.slice(record.id.lastIndexOf('.'));
  if (sameNumber && !ids.has(sameNumber)) return sameNumber;
  const prefix = parent ? `${bare(parent)}.` : record.kind === 'task' ? 'T' : 'D';
  return ids.next(prefix, record.scope)[0] ?? '';
}

function renamedPath(record: WorkRecord, id: string): string {
  const path = bare(record.key).replace(/(?<=\/)D\d+(?=[^/]*$)/i, bare(id));
  return path === bare(record.key) ? decisionPath(id, record.title) : path;
}

function filesToMove(store: LockedStore, task: WorkRecord & { kind: 'task' }): TaskFile[] {
  const nameOf = (key: string): string => key.slice(folderOf(task.key).length + 1);
  const claim = store.claims.find(task);
  const kept = store.history.taskFiles(task);
  // What a removed task had is all in the history, and what lies in its folder now is another's.
  if (claim && !isHeld(claim)) return kept.map((file) => ({ name: nameOf(file.key), file, isOwn: false }));
  const owner = claim?.host ?? store.host;
  // Two branches on one host wrote one log between them.
  const isLogShared = store.claims.on(task.id).some(({ uid, host }) => host === owner && uid !== task.uid);
  const attached = kept.filter(({ key }) => nameOf(key).startsWith('files/'));
  const taskFiles: TaskFile[] = attached.map((file) => ({ name: nameOf(file.key), file, isOwn: true }));
  for (const stored of store.workgraph.filesOf(task)) {
    const file = stored.role === 'log' && stored.host !== owner ? undefined : store.find(stored.key);
    const ours = attached.find(({ key }) => key === stored.key);
    if (!file || ours?.hash === hashBytes(file.bytes)) continue;
    const name = ours ? nameOf(file.key).replace('files/', `files/from-${bare(task.id)}/`) : nameOf(file.key);
    taskFiles.push({ name, file, isOwn: stored.role === 'log' && !isLogShared });
  }
  return taskFiles;
}

function followInCurrentTasks(store: LockedStore, moved: WorkRecord): void {
  for (const entry of currentEntries(readEntries(store.workgraph.place, nowKey(store.host, store.scope)))) {
    if (entry.uid === moved.uid && entry.id !== moved.id) store.announce({ ...entry, id: moved.id });
  }
}
