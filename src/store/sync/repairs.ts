import { compareIds, scopeOf } from '../../model/ids.ts';
import type { Problem } from '../../model/problems.ts';
import { isHeld } from '../hosts/claims.ts';
import { isFolder, storeFolder } from '../place.ts';
import type { Workgraph } from '../workgraph.ts';
import { withLockedStore } from '../write/locked-store.ts';
import { holderOf } from './diagnosis.ts';
import { findForks } from './forks.ts';
import { quietly } from './notes.ts';
import { planConflictCopies, planMergeConflicts } from './repair-conflicts.ts';
import { planHealing, planLostUids, planSharedIds, planStaleReferences } from './repair-ids.ts';
import { type SyncState, syncStateOf } from './view.ts';
import { findWorktreeEdits } from './worktree.ts';

export interface Repair {
  readonly description: string;
  /** Takes the lock and looks again, so it does nothing where the fault has gone meanwhile. */
  apply(): Promise<void>;
}

const PLANNERS = [
  planMergeConflicts,
  planHealing,
  planSharedIds,
  planLostUids,
  planStaleReferences,
  planConflictCopies,
];

/** What syncs and worktrees have left that no single file shows. It reads the whole store's claims. */
export function findSyncProblems(workgraph: Workgraph): Problem[] {
  const problems = viewsOf(workgraph).flatMap((view) => [...openForks(view), ...unhealedIds(view)]);
  return [...problems, ...findWorktreeEdits(workgraph.place)];
}

/** The repairs that lose nothing and need no guess, in the order in which to apply them. Planning writes nothing. */
export function planRepairs(workgraph: Workgraph): Repair[] {
  return viewsOf(workgraph).flatMap((view) =>
    PLANNERS.flatMap((plan) => plan(view)).map(({ description, apply }) => ({
      description,
      apply: () => withLockedStore(workgraph, view.scope, apply),
    })),
  );
}

function viewsOf(workgraph: Workgraph): SyncState[] {
  const scopes = (['project', 'global'] as const).filter((scope) => isFolder(storeFolder(workgraph.place, scope)));
  // Nothing can be judged without every host's list. The workgraph reports one that cannot be read.
  return scopes.flatMap((scope) => quietly(() => syncStateOf(workgraph, scope)) ?? []);
}

function openForks(view: SyncState): Problem[] {
  const forks = findForks(view).filter(({ isOpen }) => isOpen);
  return forks.map(({ record, text }) => ({ key: record.key, severity: 'warning', code: 'fork', message: text }));
}

/** The workgraph reports an id whose two files are both here. This is the id whose other file cannot come. */
function unhealedIds(view: SyncState): Problem[] {
  const ids = [...view.claims.ids()].filter((id) => scopeOf(id) === view.scope).sort(compareIds);
  return ids.flatMap((id) => {
    const [first, later] = view.claims.on(id).filter(isHeld);
    const present = first && later && [first, later].flatMap((claim) => holderOf(view, claim) ?? []);
    if (!later || present?.length !== 1 || !present[0]) return [];
    const message =
      `${first?.host} and ${later.host} both issued ${id}, and only one of the two is here. ` +
      `Run any ctxstore command on ${later.host}, then let the sync finish.`;
    return { key: present[0].key, severity: 'warning', code: 'unhealed-id', message };
  });
}
