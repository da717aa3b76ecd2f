// Says what a guard would let pass, when it is saved and in `doctor`.
import { listed } from '../../answers/lines.ts';
import type { Graph } from '../../graph/graph.ts';
import { isRetired, standingOf } from '../../graph/standing.ts';
import type { Problem } from '../../model/problems.ts';
import type { Decision } from '../../model/records.ts';
import { deadPatterns, passingSpellings } from '../../triggers/guard-trials.ts';

/** Nothing for a decision that is no guard, or whose guard holds. */
export function guardWarnings(decision: Decision): string[] {
  return decision.enforce ? [...deadPatterns(decision), ...passingNote(decision)] : [];
}

export function findDeadGuards(graph: Graph): Problem[] {
  return guardsOf(graph).flatMap((guard) =>
    deadPatterns(guard).map(
      (message): Problem => ({ key: guard.key, severity: 'warning', code: 'dead-guard', message }),
    ),
  );
}

/** Another spelling may be allowed on purpose, so these are notes and not problems. */
export function guardNotes(graph: Graph): string[] {
  return guardsOf(graph).flatMap(passingNote);
}

function guardsOf(graph: Graph): Decision[] {
  return graph
    .all('decision')
    .filter((each) => each.enforce && each.status !== 'rejected' && !isRetired(standingOf(graph, each)));
}

function passingNote(guard: Decision): string[] {
  const commands = listed(passingSpellings(guard).map((command) => `\`${command}\``));
  return commands ? [`The guard ${guard.id} lets ${commands} pass. If that is harmful too, add it to commands.`] : [];
}
