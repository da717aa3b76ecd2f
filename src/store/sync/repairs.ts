import type { Workgraph } from '../workgraph.ts';
import { withLockedStore } from '../write/locked-store.ts';
import { planConflictCopies, planMergeConflicts } from './repair-conflicts.ts';
import { planHealing, planLostUids, planOverwritten, planSharedIds, planStaleReferences } from './repair-ids.ts';
import { syncStatesOf } from './state.ts';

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
  planOverwritten,
];

/** The repairs that lose nothing and need no guess, in the order in which to apply them. Planning writes nothing. */
export function planRepairs(workgraph: Workgraph): Repair[] {
  return syncStatesOf(workgraph).flatMap((state) =>
    PLANNERS.flatMap((plan) => plan(state)).map(({ description, apply }) => ({
      description,
      apply: () => withLockedStore(workgraph, state.scope, apply),
    })),
  );
}
