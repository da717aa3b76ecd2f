import { hashBytes } from '../../fs/hash.ts';
import { StoreError } from '../../model/errors.ts';
import { NO_FILE } from '../write/announce.ts';
import { versionName } from '../write/history.ts';
import type { LockedStore } from '../write/locked-store.ts';
import { isContested } from './diagnosis.ts';
import { findForks } from './forks.ts';
import { hasMutagenConflict } from './mutagen-sessions.ts';
import { syncStateOf } from './state.ts';

/**
 * Settles a file that two hosts changed, in favour of the other host. Where the sync kept both versions, this host's
 * goes to the history and its file is deleted: an edit beats a deletion, so the sync then brings the other. Returns
 * the name of the version that was given up, or nothing if the sync had replaced it already.
 */
export function resolveConflict(store: LockedStore, key: string): string | undefined {
  if (isContested(store.workgraph, key)) {
    throw new StoreError(
      'refused',
      `Two hosts issued the id of ${key}, so these are two records and both are kept.`,
      'Run any ctxstore command on the other host, then let the sync finish.',
    );
  }
  const state = syncStateOf(store.workgraph, store.scope);
  const forks = findForks(state).filter((fork) => fork.record.key === key && fork.isOpen);
  const inMutagen = store.scope === 'project' ? hasMutagenConflict(store.workgraph.place, key) : undefined;
  const hasCopy = store.workgraph.files('conflict-copy').some(({ original }) => original === key);
  // Deleting a file that is in step would delete it on the other host too.
  const areBothKept = inMutagen ?? (!hasCopy && forks.some(({ yieldingHost }) => yieldingHost));
  const file = store.find(key);
  if (!areBothKept || !file) {
    const replaced = forks.filter(({ yieldingHost }) => !yieldingHost);
    for (const { once } of replaced) state.notes.add(`accepted ${once}`);
    if (replaced.length > 0) return undefined;
    const next = hasCopy
      ? 'Move what you need from its conflict copy into it, then delete the copy.'
      : 'Let the sync finish; `ctxstore doctor` then lists the conflicts that this host can see.';
    throw new StoreError(
      'refused',
      `This host knows of no conflict that keeps ${key} from syncing, so nothing was changed.`,
      next,
    );
  }
  const record = store.workgraph.graph.atKey(key);
  const hash = hashBytes(file.bytes);
  if (!store.delete(record ?? { id: key }, file))
    throw new StoreError('io', `${key} has just changed.`, 'Look at it, then try again.');
  if (record) store.announce({ id: record.id, uid: record.uid, words: ['lost', hash, NO_FILE] });
  return versionName(hash);
}
