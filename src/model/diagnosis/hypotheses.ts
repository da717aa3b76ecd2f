import { isGiven, itemsOf, listField, plain, referenceFrom, refuse, refuseIfMissing } from '../ledger.ts';
import { type Hypothesis, isRejected, nameOf } from './investigation.ts';
import type { Accepted, Case, Step } from './step.ts';

/** A new hypothesis, or a rejected one's return under a new name. */
export function acceptHypothesis(current: Case, step: Step): Accepted {
  refuseIfMissing('The hypothesis', step, {
    class: 'the kind of cause, such as cache or permission',
    mechanism: 'how that makes the symptom',
    test: 'what would tell it from the other hypotheses',
  });
  const designs = listField(step.designs);
  if (designs !== '' && new Set(itemsOf(designs).map(plain)).size !== 2) {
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
function getReturning({ state, likeness }: Case, step: Step): Hypothesis | undefined {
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

function refuseTwin({ state, likeness }: Case, { mechanism = '', test = '' }: Step): void {
  for (const other of state.hypotheses.filter((each) => !isRejected(each) && each.status !== 'fixed')) {
    const name = nameOf(state, other);
    if (likeness.isSame(other.mechanism, mechanism)) refuse(`This is ${name} again.`, `Run the test of ${name}.`);
    if (likeness.isSame(other.test, test)) {
      refuse(`${name} has the same test, so it cannot tell the two apart.`, 'Say what result only this one predicts.');
    }
  }
}
