// What syncs and worktrees have left that no single file shows.

import { compareIds, scopeOf } from '../../model/ids.ts';
import type { Problem } from '../../model/problems.ts';
import { isHeld } from '../hosts/claims.ts';
import type { Workgraph } from '../workgraph.ts';
import { Backup } from './backup.ts';
import { holderOf, isContested } from './diagnosis.ts';
import { findIncompleteRemoval, findRivalSuccessors, findSharedHostName } from './disagreements.ts';
import { findForks } from './forks.ts';
import { findLosses, goneRecordProblems, massLossProblem } from './losses.ts';
import { findMutagenSessionProblems, findMutagenSetupProblems } from './mutagen.ts';
import { type SyncState, syncStatesOf } from './state.ts';
import { findSeparateStores, findWorktreeEdits } from './worktree.ts';

/** All of them, for `doctor`. It reads the whole store's claims. */
export function findSyncProblems(workgraph: Workgraph): Problem[] {
  const { place } = workgraph;
  const inStores = syncStatesOf(workgraph).flatMap(problemsIn);
  const isNew = ({ key, message }: Problem): boolean =>
    !inStores.some((each) => each.key === key && each.message === message);
  return [
    ...inStores,
    ...findWorktreeEdits(place),
    ...findSeparateStores(place),
    ...findMutagenSetupProblems(place),
    ...withBetterAdvice(workgraph, findMutagenSessionProblems(place)).filter(isNew),
  ];
}

/** Those that a briefing must name, since they mean that the agent sees too little. It writes nothing. */
export function findUrgentSyncProblems(workgraph: Workgraph): Problem[] {
  const { place } = workgraph;
  // Nearly always nothing is gone, and a hook then need not read the claims.
  const isAnyGone = (['project', 'global'] as const).some(
    (scope) => new Backup(workgraph, scope).findMissing().length > 0,
  );
  const inStores = (isAnyGone ? syncStatesOf(workgraph) : []).flatMap((state) => {
    const losses = findLosses(state);
    return losses.isMass ? massLossProblem(state, losses) : [];
  });
  return [
    ...inStores,
    ...withBetterAdvice(workgraph, findMutagenSessionProblems(place, { isQuick: true })),
    ...findWorktreeEdits(place),
    ...findSeparateStores(place),
  ];
}

/**
 * Mutagen's advice for a conflict is to give up this host's file. That is wrong for two records with one id, which heal
 * by themselves, and for a fork, whose own advice may name the other host.
 */
function withBetterAdvice(workgraph: Workgraph, problems: Problem[]): Problem[] {
  if (!problems.some(({ code }) => code === 'mutagen-conflict')) return problems;
  const states = syncStatesOf(workgraph);
  const forks = states.flatMap(findForks).filter(({ isOpen }) => isOpen);
  return problems.flatMap((problem) => {
    if (problem.code !== 'mutagen-conflict') return problem;
    const fork = forks.find(({ record }) => record.key === problem.key);
    return isContested(workgraph, problem.key) ? [] : { ...problem, ...(fork && { code: 'fork', message: fork.text }) };
  });
}

function problemsIn(state: SyncState): Problem[] {
  const losses = findLosses(state);
  const ids = [...state.claims.ids()].filter((id) => scopeOf(id) === state.scope).sort(compareIds);
  const forks = findForks(state).filter(({ isOpen }) => isOpen);
  return [
    ...(losses.isMass ? [massLossProblem(state, losses)] : goneRecordProblems(state, losses)),
    ...forks.map(
      ({ record, text }): Problem => ({ key: record.key, severity: 'warning', code: 'fork', message: text }),
    ),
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
