// Which of the files that are gone from a store were removed on purpose, and which are lost.
import { parentId } from '../../model/ids.ts';
import { findOwnerId, roleOf, STORE_FOLDER } from '../../model/layout.ts';
import type { Problem } from '../../model/problems.ts';
import { isHeld, isMoved } from '../hosts/claims.ts';
import { hostFiles, type ListEntry, readEntries } from '../hosts/entries.ts';
import { findRecordIn } from '../write/record-files.ts';
import type { BackupEntry } from './backup.ts';
import { findRolledBack, findUnsettledRestores } from './rollback.ts';
import { type SyncState, titleOf } from './state.ts';

const MIN_MASS_LOSS = 3;
const MAX_NAMED = 5;

export interface Losses {
  /** Gone, and nothing shows that this was meant. */
  readonly lost: readonly BackupEntry[];
  /** Removed through ctxstore, on this host or another. */
  readonly removed: readonly BackupEntry[];
  /** Renamed, or moved to a new id: the content is still in the store. */
  readonly moved: readonly BackupEntry[];
  /** Other hosts' runs of `restore --all` that are new to this host, and the files that they took back in time. */
  readonly restores: readonly ListEntry[];
  readonly rolledBack: readonly BackupEntry[];
  /** Most of the store is lost, or such a restore has undone something. The backup must stay as it is. */
  readonly needsRestoreAll: boolean;
}

/** Compares the backup with the store. It writes nothing. */
export function findLosses(state: SyncState): Losses {
  const missing = sortMissing(state);
  const restores = findUnsettledRestores(state);
  const rolledBack = restores.length > 0 ? findRolledBack(state) : [];
  const isUndone = restores.length > 0 && (rolledBack.length > 0 || missing.lost.some(({ isOldLoss }) => !isOldLoss));
  return { ...missing, restores, rolledBack, needsRestoreAll: missing.needsRestoreAll || isUndone };
}

function sortMissing(state: SyncState): Omit<Losses, 'restores' | 'rolledBack'> {
  const groups = { lost: [] as BackupEntry[], removed: [] as BackupEntry[], moved: [] as BackupEntry[] };
  const missing = state.backup.findMissing();
  if (missing.length === 0) return { ...groups, needsRestoreAll: false };
  const keysByHash = new Map(Array.from(state.workgraph.allFiles(), ({ hash, key }) => [hash, key]));
  const announced = announcedRemovals(state);
  for (const entry of missing) {
    if (hasMoved(state, entry, keysByHash.get(entry.hash))) groups.moved.push(entry);
    else
      groups[
        announced.has(`${findOwnerId(entry.key)} ${entry.hash}`) || wasRemoved(state, entry) ? 'removed' : 'lost'
      ].push(entry);
  }
  const kept = state.backup.entries.size - missing.length;
  // In a large store with few files gone, there is no need to look at each.
  const needsRestoreAll =
    groups.lost.length > 0 && (kept < 100 || groups.lost.length > kept / 4) && isMostOfStore(state, groups.lost);
  return { ...groups, needsRestoreAll };
}

/** The per-host lists and git's rules do not count: every store has them, however little it holds. */
export function isMostOfStore({ backup, workgraph }: SyncState, lost: readonly BackupEntry[]): boolean {
  const hasContent = ({ key }: BackupEntry): boolean => !['ignored', 'claims', 'now'].includes(roleOf(key).role);
  const lostCount = lost.filter(hasContent).length;
  const left = [...backup.entries.values()].filter(
    (entry) => workgraph.findFile(entry.key) && hasContent(entry),
  ).length;
  const hasLostLists = lost.some(({ key }) => roleOf(key).role === 'claims');
  return lostCount > left && (lostCount >= MIN_MASS_LOSS || (left === 0 && hasLostLists));
}

export function massLossProblem({ scope }: SyncState, { lost, restores, rolledBack }: Losses): Problem {
  const records = lost.filter(({ key }) => roleOf(key).role === 'record').length;
  const undone = [...lost.filter(({ isOldLoss }) => !isOldLoss), ...rolledBack].map(({ key }) => key);
  const named = `${undone.slice(0, MAX_NAMED).join(', ')}${undone.length > MAX_NAMED ? ' and more' : ''}`;
  const message =
    (restores[0] && undone.length > 0
      ? `${restores[0].host} restored the store from an older copy. This host has seen later versions of these files: ${named}. `
      : `Most of the store is gone: ${lost.length} files that this host had seen, ${records} of them records. `) +
    '`ctxstore restore --all` brings them back. If this was meant, as on another git branch, `ctxstore init --fresh` accepts it.';
  return {
    key: scope === 'global' ? `global:${STORE_FOLDER}` : STORE_FOLDER,
    severity: 'error',
    code: 'mass-loss',
    message,
  };
}

/** The lost records whose ids this host still holds. A change of git branch takes the claims along, so it has none. */
export function goneRecordProblems(state: SyncState, { lost, needsRestoreAll }: Losses): Problem[] {
  if (needsRestoreAll) return [];
  const gone = lost.flatMap(({ key, uid }) => {
    const file = roleOf(key);
    const claim = file.role === 'record' ? state.claims.find({ id: file.id, uid }) : undefined;
    return claim?.host === state.host && uid !== undefined ? { key, id: claim.id } : [];
  });
  // A task's folder holds its turns, so they usually go together.
  const tops = gone.filter(({ id }) => !gone.some((other) => other.id === parentId(id)));
  if (tops.length > MAX_NAMED) {
    const message =
      `${gone.length} records are gone, though nobody removed them: ${tops
        .slice(0, MAX_NAMED)
        .map(({ id }) => id)
        .join(', ')} and more. ` +
      '`ctxstore restore --all` brings them back, and `ctxstore init --fresh` accepts the loss.';
    return [{ key: STORE_FOLDER, severity: 'warning', code: 'gone', message }];
  }
  return tops.map(({ key, id }) => {
    const copy = state.backup.read(key);
    const record = copy && findRecordIn(copy);
    const message =
      `${id}${record ? ` ${titleOf(record)}` : ''} is gone: a person or a sync deleted its file. ` +
      `\`ctxstore restore ${id}\` brings it back, and \`ctxstore remove ${id}\` confirms the removal.`;
    return { key, severity: 'warning', code: 'gone', message };
  });
}

/** Forgets these files. They stay in the history, where `restore` still finds each by its id or path. */
export function acceptLosses({ backup }: SyncState, entries: readonly BackupEntry[]): void {
  for (const entry of entries) backup.addToHistory(entry);
  backup.drop(entries);
}

function hasMoved({ workgraph: { graph }, claims }: SyncState, { key, uid }: BackupEntry, twinKey?: string): boolean {
  const file = roleOf(key);
  const id = findOwnerId(key);
  if (id === undefined) return twinKey !== undefined;
  if (isMoved(claims.find({ id, uid }))) return true;
  if (file.role === 'record')
    return uid === undefined
      ? graph.withId(id).some((each) => !each.uid) || twinKey !== undefined
      : !!graph.findByUid(uid);
  // Two tasks may well have equal attachments, so a twin counts only in a task that once had this id.
  const owner = graph.find(findOwnerId(twinKey ?? '') ?? '');
  return owner !== undefined && (owner.formerly.includes(id) || (owner.uid === uid && uid !== undefined));
}

function wasRemoved({ claims, history }: SyncState, { key, uid }: BackupEntry): boolean {
  if (roleOf(key).role === 'conflict-copy') return true;
  const id = findOwnerId(key) ?? key;
  const claim = claims.find({ id, uid });
  if (claim && !isHeld(claim)) return true;
  const versions = history.list(id);
  if (!versions.some(({ event }) => event === 'removed')) return false;
  return versions.findLast((version) => history.read(version)?.key === key)?.event === 'removed';
}

/** Topics have no claims, so only the list of recent writes shows that another host removed one. */
function announcedRemovals({ workgraph: { place }, scope }: SyncState): Set<string> {
  const entries = hostFiles(place, scope, 'now').flatMap(({ key }) => readEntries(place, key));
  return new Set(entries.flatMap(({ id, words }) => (words[0] === 'removed' ? `${id} ${words[1]}` : [])));
}
