// What syncs and worktrees have left that no single file shows.

import { compareIds, scopeOf } from '../../model/ids.ts';
import { roleOf } from '../../model/layout.ts';
import type { Problem } from '../../model/problems.ts';
import { isHeld } from '../hosts/claims.ts';
import { isShared } from '../hosts/entries.ts';
import type { Workgraph } from '../workgraph.ts';
import { Backup } from './backup.ts';
import { holderOf, isContested } from './diagnosis.ts';
import { findIncompleteRemoval, findRivalSuccessors, findSharedHostName } from './disagreements.ts';
import { findForks } from './forks.ts';
import { findLosses, goneRecordProblems, massLossProblem } from './losses.ts';
import { findMutagenSetupProblems } from './mutagen.ts';
import { findMutagenSessionProblems } from './mutagen-sessions.ts';
import { type SyncState, syncStatesOf } from './state.ts';
import { findSeparateStores, findWorktreeEdits } from './worktree.ts';

/** All of them, for `doctor`. It reads the whole store's claims. */
export function findSyncProblems(workgraph: Workgraph): Problem[] {
  const { place } = workgraph;
  const inStores = syncStatesOf(workgraph).flatMap(problemsIn);
  return [
    ...inStores,
    ...findWorktreeEdits(place),
    ...findSeparateStores(place),
    ...findMutagenSetupProblems(place),
    ...withoutBadAdvice(workgraph, findMutagenSessionProblems(place), inStores),
  ];
}

/** Those that a briefing must name, since they mean that the agent sees too little. It changes nothing in the store. */
export function findUrgentSyncProblems(workgraph: Workgraph): Problem[] {
  const { place } = workgraph;
  // With one host and nothing gone, a hook need not read the claims.
  const mayHaveAny = (['project', 'global'] as const).some(
    (scope) => isShared(place, scope) || new Backup(workgraph, scope).findMissing().length > 0,
  );
  const inStores = (mayHaveAny ? syncStatesOf(workgraph) : []).flatMap((state) => {
    const losses = findLosses(state);
    return losses.needsRestoreAll ? massLossProblem(state, losses) : openForks(state);
  });
  return [
    ...inStores,
    ...withoutBadAdvice(workgraph, findMutagenSessionProblems(place, { isQuick: true }), inStores),
    ...findWorktreeEdits(place),
    ...findSeparateStores(place),
  ];
}

/**
 * Mutagen's advice for a conflict is to give up this host's file. That is wrong for two records with one id, which heal
 * by themselves, for a file that has been moved or given up since its last cycle, and for a fork, whose own advice may
 * name the other host.
 */
function withoutBadAdvice(workgraph: Workgraph, problems: Problem[], known: readonly Problem[]): Problem[] {
  const isWrong = ({ key }: Problem): boolean =>
    known.some((each) => each.code === 'fork' && each.key === key) ||
    isContested(workgraph, key) ||
    (roleOf(key).role === 'record' && !workgraph.findFile(key));
  return problems.filter((problem) => problem.code !== 'mutagen-conflict' || !isWrong(problem));
}

function openForks(state: SyncState): Problem[] {
  return findForks(state)
    .filter(({ isOpen }) => isOpen)
    .map(({ record, text }) => ({ key: record.key, severity: 'warning', code: 'fork', message: text }));
}

function problemsIn(state: SyncState): Problem[] {
  const losses = findLosses(state);
  const ids = [...state.claims.ids()].filter((id) => scopeOf(id) === state.scope).sort(compareIds);
  return [
    ...(losses.needsRestoreAll ? [massLossProblem(state, losses)] : goneRecordProblems(state, losses)),
    ...openForks(state),
    ...ids.flatMap((id) => findUnhealedId(state, id) ?? findIncompleteRemoval(state, id) ?? []),
    ...findRivalSuccessors(state, state.workgraph.graph.records()),
    ...findSharedHostName(state),
  ];
}

/** The workgraph reports an id whose two files are both here. This is the id whose other file cannot come. */
function findUnhealedId(state: SyncState, id: string): Problem | undefined {
  const [first, later] = state.claims.on(id).filter(isHeld);
  const present = first && later && [first, later].flatMap((claim) => holderOf(state, claim) ?? []);
  if (!later || present?.length !== 1 || !present[0]) return undefined;
  const message =
    `${first?.host} and ${later.host} both issued ${id}, and only one of the two is here. ` +
    `Run any ctxstore command on ${later.host}, then let the sync finish. If no machine has that name any more, ` +
    'run `ctxstore doctor --fix` on each.';
  return { key: present[0].key, severity: 'warning', code: 'unhealed-id', message };
}
