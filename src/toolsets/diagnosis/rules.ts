import { getNamed, isGiven, itemsOf, listField, type NewEntry, nextEntry, referenceFrom } from '../../model/ledger.ts';
import { comparable, refuse, refuseIfMissing } from '../checks.ts';
import { INTAKE_OR_SKIP, INTAKE_STEP, refuseWithoutIntake } from './intake.ts';
import {
  findTrial,
  type Hypothesis,
  type Investigation,
  type InvestigationAction,
  isRejected,
  MAX_STRIKES,
  mustAskPerson,
  mustConsiderCollision,
  mustRedoIntake,
  nameOf,
} from './investigation.ts';
import type { Likeness } from './likeness.ts';
import { type Evidence, refuseEmptySilence } from './log-evidence.ts';
import { getRowName, type System } from './system.ts';

const RAW_OUTPUT = 'the raw output that shows it';
const ASK_PERSON = 'Stop, show the person this ledger and ask. Record their words: action person-answered, text.';
const CONSIDER_COLLISION =
  'Consider two sound designs colliding: action hypothesis, with designs naming the two, and class, mechanism, test.';
/** What has happened can always be recorded. These go on with the search, so they wait when it is stopped. */
const ADVANCES: readonly InvestigationStep['action'][] = ['hypothesis', 'confirmed', 'refuted', 'fix'];

/** The entry for a step, if the rules allow it. */
export function stepEntry(current: Case, step: InvestigationStep): NewEntry {
  const { state, system, host } = current;
  const { action, evidence, regression } = step;
  refuseWithoutIntake(state);
  if (ADVANCES.includes(action)) refuseIfStopped(state);
  const stage = getRowName(system.stages, 'stage', step.stage);
  const route = getRowName(system.routes, 'log route', step.route);
  refuseEmptySilence(step, action !== 'evidence');
  const { text, about, fields } = RULES[action](current, step);
  return nextEntry(state.ledger, action, text, {
    hypothesis: about && referenceFrom(host, about),
    ...fields,
    evidence,
    stage,
    route,
    route_carries: route && step.route_carries?.toString(),
    regression,
  });
}

/** What the rules want next, in the words of the tool's arguments. */
export function nextStep(state: Investigation): string {
  if (!state.intake) return INTAKE_OR_SKIP;
  if (mustAskPerson(state)) return ASK_PERSON;
  if (mustRedoIntake(state)) return `A new intake, from the person. ${INTAKE_STEP}.`;
  if (state.isSolved) return "Solved. Write the task's outcome, and save what should bind later work as a decision.";
  const trial = findTrial(state);
  if (trial) return `Check the symptom after the fix of ${nameOf(state, trial)}: action fixed or failed, evidence.`;
  if (mustConsiderCollision(state)) return CONSIDER_COLLISION;
  const confirmed = state.hypotheses.findLast(({ status }) => status === 'confirmed');
  if (confirmed) return `Action fix, hypothesis ${nameOf(state, confirmed)}, text (the change). A class gets one fix.`;
  return state.hypotheses.some(({ status }) => status === 'open')
    ? 'Run a test: action confirmed or refuted, hypothesis, evidence (raw output).'
    : 'Action hypothesis, with class (the kind of cause), mechanism, and a test that tells it from the others.';
}

const RULES: Record<InvestigationStep['action'], (current: Case, step: InvestigationStep) => Accepted> = {
  hypothesis: acceptHypothesis,
  evidence({ state }, step) {
    refuseIfMissing('The finding', step, { evidence: 'raw output' });
    return { text: step.text ?? '', about: findNamed(state, step) };
  },
  confirmed: acceptTestResult,
  refuted: acceptTestResult,
  fix: acceptFix,
  fixed: acceptFixResult,
  failed: acceptFixResult,
  'person-rejected'({ state }, step) {
    refuseIfMissing('The rejection', step, { text: "the person's own words" });
    const latest = state.hypotheses.findLast((each) => !isRejected(each));
    return { text: step.text ?? '', about: findNamed(state, step) ?? findLastFix(state) ?? latest };
  },
  'person-answered'({ state }, step) {
    refuseIfMissing('The answer', step, { text: "the person's own words" });
    const about = findNamed(state, step);
    if (!mustAskPerson(state) && !about?.hadFix) refuse('Nothing waits for the person.', nextStep(state));
    return { text: step.text ?? '', about };
  },
};

function refuseIfStopped(state: Investigation): void {
  if (mustAskPerson(state)) refuse(`${MAX_STRIKES} strikes: failed classes and the person's rejections.`, ASK_PERSON);
  if (mustRedoIntake(state))
    refuse('The person has rejected two answers: the symptom may be misread.', nextStep(state));
  if (state.isSolved)
    refuse('It is recorded as fixed.', 'If it is back: action failed. If it is another: a new intake.');
}

function acceptTestResult({ state }: Case, step: InvestigationStep): Accepted {
  const about = getLive(state, step);
  refuseIfMissing("The test's result", step, { evidence: RAW_OUTPUT });
  // Otherwise a failed fix could pass for a mere refutation, which is no strike.
  if (about.status === 'fix') refuse(`${nameOf(state, about)} has had its fix.`, 'Use action fixed or failed.');
  return { text: step.text ?? '', about };
}

function acceptFix({ state, likeness }: Case, step: InvestigationStep): Accepted {
  const about = getLive(state, step);
  const spent = state.hypotheses.find((each) => each.hadFix && likeness.isSameClass(each.class, about.class));
  if (spent) {
    const name = nameOf(state, spent);
    refuse(
      `One fix per class: ${spent.class} had its fix with ${name}.`,
      `Try another class. Only the person can allow a second: action person-answered, hypothesis ${name}, text.`,
    );
  }
  if (findTrial(state)) refuse('The last fix has no result yet.', nextStep(state));
  if (mustConsiderCollision(state)) refuse('This regression has no single guilty commit.', CONSIDER_COLLISION);
  refuseIfMissing('The fix', step, { text: 'the change' });
  return { text: step.text ?? '', about };
}

function acceptFixResult({ state }: Case, step: InvestigationStep): Accepted {
  const about = findNamed(state, step) ?? findLastFix(state);
  const isDue = about?.status === 'fix' || (about?.status === 'fixed' && step.action === 'failed');
  if (!isDue)
    refuse('No such fix awaits a result.', 'Record a fix with action fix, and a test with confirmed or refuted.');
  refuseIfMissing("The fix's result", step, { evidence: RAW_OUTPUT });
  return { text: step.text ?? '', about };
}

function findNamed({ hypotheses }: Investigation, { hypothesis }: InvestigationStep): Hypothesis | undefined {
  return hypothesis === undefined ? undefined : getNamed(hypotheses, hypothesis, 'hypothesis');
}

function findLastFix(state: Investigation): Hypothesis | undefined {
  return (
    findTrial(state) ?? (state.isSolved ? state.hypotheses.findLast(({ status }) => status === 'fixed') : undefined)
  );
}

/** The one named, which may go unnamed if there is no other. */
function getLive(state: Investigation, step: InvestigationStep): Hypothesis {
  const live = state.hypotheses.filter((each) => !isRejected(each));
  const hypothesis = findNamed(state, step) ?? (live.length === 1 ? live[0] : undefined);
  if (!hypothesis) {
    const names = live.map((each) => nameOf(state, each)).join(', ');
    refuse('It is not clear which hypothesis is meant.', names ? `Give hypothesis: one of ${names}.` : nextStep(state));
  }
  if (isRejected(hypothesis)) {
    refuse(
      `${nameOf(state, hypothesis)} is rejected (${hypothesis.status}).`,
      'To bring it back, state it again with action hypothesis and new raw evidence.',
    );
  }
  return hypothesis;
}

/** What the agent says in one step after the intake. */
export interface InvestigationStep extends Evidence {
  readonly action: Exclude<InvestigationAction, 'intake'>;
  readonly hypothesis?: string;
  readonly class?: string;
  readonly mechanism?: string;
  readonly test?: string;
  readonly designs?: readonly string[];
  readonly text?: string;
  readonly stage?: string;
  readonly regression?: string;
}

/** What a step is judged against. */
export interface Case {
  readonly state: Investigation;
  readonly system: System;
  readonly likeness: Likeness;
  /** The host that will log it. */
  readonly host: string;
}

/** The part of an entry that depends on the action. */
export interface Accepted {
  readonly text: string;
  readonly about?: Hypothesis;
  readonly fields?: Readonly<Record<string, string | undefined>>;
}

/** A new hypothesis, or a rejected one's return under a new name. */
function acceptHypothesis(current: Case, step: InvestigationStep): Accepted {
  refuseIfMissing('The hypothesis', step, {
    class: 'the kind of cause, such as cache or permission',
    mechanism: 'how that makes the symptom',
    test: 'what would tell it from the other hypotheses',
  });
  const designs = listField(step.designs);
  if (designs !== '' && new Set(itemsOf(designs).map(comparable)).size !== 2) {
    refuse('A collision is of two designs.', 'Give designs: two, each sound by itself.');
  }
  const returning = getReturning(current, step);
  refuseTwin(current, step);
  const highest = current.state.hypotheses.reduce((most, { name }) => Math.max(most, Number(name.slice(1))), 0);
  const returns = returning && referenceFrom(current.host, returning);
  const fields = { hypothesis: `H${highest + 1}`, class: step.class, test: step.test, designs, returns };
  return { text: step.mechanism ?? '', fields };
}

/**
 * The rejected hypothesis that this one brings back, if any. Words alone miss a paraphrase and a class alone is easily
 * renamed, so either counts.
 */
function getReturning({ state, likeness }: Case, step: InvestigationStep): Hypothesis | undefined {
  const { class: group = '', mechanism = '', evidence } = step;
  const alike = state.hypotheses
    .filter(isRejected)
    .filter(
      (each) =>
        likeness.isSameClass(each.class, group) ||
        likeness.isRewording(each.mechanism, mechanism, state.intake?.text ?? ''),
    );
  const rejected = alike.sort((a, b) => a.evidenceKnown - b.evidenceKnown).at(-1);
  if (!rejected) return undefined;
  const known = [...state.evidence.slice(0, rejected.evidenceKnown), rejected.mechanism];
  const isNew =
    isGiven(evidence) &&
    !likeness.isSame(evidence, mechanism) &&
    !known.some((each) => likeness.addsNothing(evidence, each));
  if (isNew) return rejected;
  const name = `${nameOf(state, rejected)} (${rejected.class}, ${rejected.status})`;
  const way = likeness.isSameClass(rejected.class, group) ? 'by its class' : 'in other words';
  return refuse(
    `This brings back ${name} ${way}${isGiven(evidence) ? ', and its evidence is nothing new' : ''}.`,
    'Give evidence: raw output that was not known when it was rejected. Or try another class of cause.',
  );
}

function refuseTwin({ state, likeness }: Case, { mechanism = '', test = '' }: InvestigationStep): void {
  for (const other of state.hypotheses.filter((each) => !isRejected(each) && each.status !== 'fixed')) {
    const name = nameOf(state, other);
    if (likeness.isSame(other.mechanism, mechanism)) refuse(`This is ${name} again.`, `Run the test of ${name}.`);
    if (likeness.isSame(other.test, test)) {
      refuse(`${name} has the same test, so it cannot tell the two apart.`, 'Say what result only this one predicts.');
    }
  }
}
