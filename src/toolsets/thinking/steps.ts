import {
  findReferred,
  getNamed,
  type HostEntry,
  isGiven,
  itemsOf,
  labelOf,
  ledgerOf,
  listField,
  type Named,
  type NewEntry,
  nextEntry,
  referenceFrom,
  stepOf,
} from '../../model/ledger.ts';
import { comparable, refuse, refuseIfMissing } from '../checks.ts';

const THINKING_KIND = 'think';

/** One recorded transition. Its entry holds every invariant in force, so a damaged earlier one takes none away. */
export interface ThinkingStep extends Named {
  readonly entry: HostEntry;
  readonly state: string;
  readonly nextState: string;
  readonly invariants: readonly string[];
  /** The step whose next state it starts from. */
  readonly follows: ThinkingStep | undefined;
  readonly revises: ThinkingStep | undefined;
}

/** In order, so the last is the latest. An entry that has lost its number or its next state is passed over. */
export function stepsOf(log: readonly HostEntry[]): ThinkingStep[] {
  const steps: ThinkingStep[] = [];
  for (const entry of ledgerOf(log, [THINKING_KIND])) {
    const { host, text, fields } = entry;
    if (stepOf(entry) === undefined || text.trim() === '') continue;
    const earlier = (reference?: string): ThinkingStep | undefined =>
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
function stepsRestingOn(steps: readonly ThinkingStep[], base: ThinkingStep): ThinkingStep[] {
  const resting = new Set([base]);
  for (const step of steps) if (step.follows && resting.has(step.follows)) resting.add(step);
  const revised = new Set(steps.map((step) => step.revises));
  return [...resting].filter((step) => step !== base && !revised.has(step));
}

export interface Thought {
  readonly state?: string;
  readonly input: string;
  readonly next_state: string;
  readonly invariants?: readonly string[];
  readonly drops?: readonly string[];
  readonly evidence?: string;
  readonly effect?: string;
  readonly revises?: string;
  readonly branches_from?: string;
}

export interface Transition {
  readonly entry: NewEntry;
  /** Earlier invariants that the thought left out without dropping them. They stay in force. */
  readonly forgotten: readonly string[];
  /** The steps that were reasoned from the one that it revises. */
  readonly undermined: readonly string[];
}

/** The step that a thought adds. It follows the latest, unless it revises another or branches from one. */
export function transition(log: readonly HostEntry[], host: string, thought: Thought): Transition {
  const steps = stepsOf(log);
  const { relation, base } = baseOf(steps, thought);
  const state = isGiven(thought.state) ? thought.state : relation === 'revises' ? base?.state : base?.nextState;
  refuseIfMissing(
    'The step',
    { ...thought, state },
    { state: 'what holds before it', input: 'what was learnt or tried', next_state: 'what holds after it' },
  );
  const undermined = base && relation === 'revises' ? stepsRestingOn(steps, base) : [];
  // A revision corrects a line of reasoning and does not leave it, so what was added further down still binds.
  const earlier = (undermined.at(-1) ?? base)?.invariants ?? [];
  const dropped = itemsOf(listField(thought.drops)).map((typed) => getInvariant(earlier, typed));
  const kept = earlier.filter((each) => !dropped.includes(each));
  const stated = itemsOf(listField(thought.invariants));
  const contradiction = stated.find((each) => holds(dropped, each));
  if (contradiction) refuse(`"${contradiction}" is in both invariants and drops.`, 'Leave it out of one.');
  const entry = nextEntry(ledgerOf(log, [THINKING_KIND]), THINKING_KIND, thought.next_state, {
    [relation]: base && referenceFrom(host, base),
    state,
    input: thought.input,
    evidence: thought.evidence,
    effect: thought.effect,
    invariants: listField([...kept, ...stated].filter((each, at, all) => !holds(all.slice(0, at), each))),
    drops: listField(dropped),
  });
  return {
    entry,
    forgotten: thought.invariants ? kept.filter((each) => !holds(stated, each)) : [],
    undermined: undermined.map((step) => labelOf(step, steps)),
  };
}

function baseOf(
  steps: readonly ThinkingStep[],
  thought: Thought,
): { relation: string; base: ThinkingStep | undefined } {
  const { revises, branches_from } = thought;
  if (revises && branches_from) {
    refuse('A step cannot both revise and branch.', 'Use revises if the old step was wrong, else branches_from.');
  }
  const typed = revises ?? branches_from;
  if (!typed) return { relation: 'follows', base: steps.at(-1) };
  const base = getNamed(steps, typed, 'step');
  const revision = steps.findLast((step) => step.revises === base);
  if (revision) refuse(`Step ${labelOf(base, steps)} has been revised.`, `Use ${labelOf(revision, steps)} instead.`);
  return { relation: revises ? 'revises' : 'branches_from', base };
}

/** The invariant that these words quote, whole or in part. */
function getInvariant(invariants: readonly string[], typed: string): string {
  const whole = invariants.find((each) => comparable(each) === comparable(typed));
  const [found, other] = whole ? [whole] : invariants.filter((each) => comparable(each).includes(comparable(typed)));
  if (found && !other) return found;
  const next = invariants.length > 0 ? `Quote one of: ${invariants.join('; ')}` : 'None is in force: leave drops out.';
  return refuse(`drops: "${typed}" is not one invariant in force.`, next);
}

function holds(invariants: readonly string[], text: string): boolean {
  return invariants.some((each) => comparable(each) === comparable(text));
}
