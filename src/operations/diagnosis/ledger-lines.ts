import type { Budget } from '../../answers/budget.ts';
import { oneLine } from '../../answers/lines.ts';
import {
  type Hypothesis,
  type Investigation,
  isRejected,
  MAX_STRIKES,
  nameOf,
} from '../../model/diagnosis/investigation.ts';
import { findReferred, type HostEntry } from '../../model/ledger.ts';

const MAX_PART_CHARACTERS = 240;

/** The whole ledger, for an agent that resumes or a person who is asked. The oldest hypotheses are left out first. */
export function ledgerLines(state: Investigation, budget: Budget): string[] {
  const lines = state.hypotheses.map((each) => hypothesisLine(state, each));
  const shown = budget.takeEach(lines.toReversed(), String).reverse();
  const omitted = lines.length - shown.length;
  const answer = state.ledger.findLast(({ kind }) => kind.startsWith('person-'));
  return [
    ...(state.intake ? [intakeLine(state.intake)] : []),
    ...(omitted > 0 ? [`${omitted} earlier hypotheses: read_records with section "log".`] : []),
    ...shown,
    ...(answer ? [`The person last said: ${short(answer.text)}`] : []),
    ...strikeLines(state),
  ];
}

/** What the latest step changed, without its words: the agent has just said them. */
export function recordedLines(state: Investigation): string[] {
  const { kind = '', host = '', fields = {} } = state.ledger.at(-1) ?? {};
  const [about, returns] = [fields.hypothesis, fields.returns].map((each) =>
    findReferred(state.hypotheses, host, each),
  );
  const returning = returns ? `, a return of ${nameOf(state, returns)}` : '';
  const weight = fields.route_carries === 'false' ? ' That route would not carry the event, so it does not count.' : '';
  return [`Recorded ${kind}${about ? `: ${nameOf(state, about)}` : ''}${returning}.${weight}`, ...strikeLines(state)];
}

function intakeLine({ text, fields }: HostEntry): string {
  if (fields.skipped) return `Intake skipped: ${short(text)}`;
  const { seen, event_time, observed_time, stage } = fields;
  const times = `happened ${short(event_time)}, noticed ${short(observed_time)}`;
  return `Intake: "${short(text)}"; saw ${short(seen)}; ${times}; stage ${short(stage)}`;
}

function hypothesisLine(state: Investigation, hypothesis: Hypothesis): string {
  const { status, mechanism, test } = hypothesis;
  const fix = state.ledger.findLast(
    ({ kind, host, fields }) => kind === 'fix' && findReferred([hypothesis], host, fields.hypothesis),
  );
  const detail = fix ? `; fix: ${short(fix.text)}` : isRejected(hypothesis) ? '' : `; test: ${short(test)}`;
  const standing = status === 'fix' ? 'fix on trial' : status;
  return `${nameOf(state, hypothesis)} (${short(hypothesis.class)}, ${standing}): ${short(mechanism)}${detail}`;
}

function strikeLines({ strikes, isSolved }: Investigation): string[] {
  return strikes > 0 && !isSolved ? [`Strikes: ${strikes} of ${MAX_STRIKES}.`] : [];
}

function short(text = '?'): string {
  return oneLine(text, MAX_PART_CHARACTERS);
}
