import { findReferred, type HostEntry, itemsOf, ledgerOf, type Named, stepOf } from '../ledger.ts';

export const THINKING_KIND = 'think';

/** One recorded transition. Its entry holds every invariant in force, so a damaged earlier one takes none away. */
export interface Step extends Named {
  readonly entry: HostEntry;
  readonly state: string;
  readonly nextState: string;
  readonly invariants: readonly string[];
  /** The step whose next state it starts from. */
  readonly follows: Step | undefined;
  readonly revises: Step | undefined;
}

/** In order, so the last is the latest. An entry that has lost its number or its next state is passed over. */
export function stepsOf(log: readonly HostEntry[]): Step[] {
  const steps: Step[] = [];
  for (const entry of ledgerOf(log, [THINKING_KIND])) {
    const { host, text, fields } = entry;
    if (stepOf(entry) === undefined || text.trim() === '') continue;
    const earlier = (reference?: string): Step | undefined =>
      reference ? findReferred(steps, host, reference) : undefined;
    const revises = earlier(fields.revises);
    steps.push({
      name: String(stepOf(entry)),
      host,
      entry,
      state: fields.state ?? '',
      nextState: text,
      invariants: itemsOf(fields.invariants),
      follows: revises ? revises.follows : earlier(fields.branches_from ?? fields.follows),
      revises,
    });
  }
  return steps;
}

/** The later steps that were reasoned from this one, and have not been revised. */
export function stepsRestingOn(steps: readonly Step[], base: Step): Step[] {
  const resting = new Set([base]);
  for (const step of steps) if (step.follows && resting.has(step.follows)) resting.add(step);
  const revised = new Set(steps.map((step) => step.revises));
  return [...resting].filter((step) => step !== base && !revised.has(step));
}
