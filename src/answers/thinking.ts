import { type HostEntry, labelOf } from '../model/ledger.ts';
import { stepsOf } from '../model/thinking/steps.ts';
import { listed, oneLine } from './lines.ts';

const MAX_STATE_CHARACTERS = 400;
const MAX_DETAIL_CHARACTERS = 160;
const MAX_INVARIANTS = 8;

/** Where a task's reasoning stands, for the briefing. No lines if `think` was never used on it. */
export function thinkingLines(log: readonly HostEntry[]): string[] {
  const steps = stepsOf(log);
  const latest = steps.at(-1);
  if (!latest) return [];
  const invariants = latest.invariants.map((each) => `"${oneLine(each, MAX_DETAIL_CHARACTERS)}"`);
  // What was done to the world stays done, even if its step was revised or its branch was left.
  const effect = steps.findLast((step) => step.entry.fields.effect)?.entry.fields.effect;
  return [
    `Thinking, step ${labelOf(latest, steps)}: ${oneLine(latest.nextState, MAX_STATE_CHARACTERS)}`,
    ...(invariants.length > 0 ? [`Invariants: ${listed(invariants, MAX_INVARIANTS)}`] : []),
    ...(effect ? [`Last effect: ${oneLine(effect, MAX_DETAIL_CHARACTERS)}`] : []),
  ];
}
