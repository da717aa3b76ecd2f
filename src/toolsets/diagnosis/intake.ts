import { isGiven, type NewEntry, nextEntry } from '../../model/ledger.ts';
import { text } from '../../operations/schema.ts';
import { comparable, refuse, refuseIfMissing } from '../checks.ts';
import { type Investigation, mustRedoIntake } from './investigation.ts';
import { getRowName, type System } from './system.ts';

const FIELDS = {
  symptom: "the reporter's own words",
  seen: 'what they saw that made them say so',
  event_time: 'when it happened, or "unknown"',
  observed_time: 'when they noticed',
  stage: 'where in the system it belongs',
};

export const INTAKE_STEP = `Give ${Object.entries(FIELDS)
  .map(([name, meaning]) => `${name} (${meaning})`)
  .join(', ')}`;

export const INTAKE_OR_SKIP = `${INTAKE_STEP}. Or say why not in skip_intake.`;

export type Intake = { readonly [Name in keyof typeof FIELDS | 'skip_intake' | 'regression']?: string };

/** A stage alone is no intake: any step may name one. */
export function holdsIntake({ symptom, seen, event_time, observed_time, skip_intake }: Intake): boolean {
  return [symptom, seen, event_time, observed_time, skip_intake].some(isGiven);
}

/** The entry for an intake, or for skipping it. None where the call only repeats what is on record. */
export function intakeEntry(state: Investigation, system: System, intake: Intake): NewEntry | undefined {
  const { symptom = '', seen = '', event_time, observed_time, skip_intake, regression } = intake;
  if (isGiven(skip_intake) && !isGiven(symptom)) return skipEntry(state, skip_intake, regression);
  const stage = getRowName(system.stages, 'stage', intake.stage);
  refuseIfMissing('The intake', intake, FIELDS);
  if (comparable(symptom) === comparable(seen)) {
    refuse('seen only repeats the symptom.', 'Ask what was on their screen: the message, the number, the page.');
  }
  if (isLater(event_time, observed_time)) {
    refuse('event_time is after observed_time.', 'Nothing is noticed before it happens: check both, and their zones.');
  }
  const entry = nextEntry(state.ledger, 'intake', symptom, { seen, event_time, observed_time, stage, regression });
  if (!state.intake || contentOf(state.intake) !== contentOf(entry)) return entry;
  if (mustRedoIntake(state)) refuse('This is the old intake again.', 'Ask the person what they see, and record that.');
  return regression && regression !== state.intake.fields.regression ? entry : undefined;
}

export function refuseWithoutIntake(state: Investigation): void {
  if (!state.intake) refuse('Intake comes first.', INTAKE_OR_SKIP);
}

function skipEntry(state: Investigation, reason: string, regression: string | undefined): NewEntry | undefined {
  if (mustRedoIntake(state))
    refuse("After the person's second rejection, intake cannot be skipped.", `${INTAKE_STEP}.`);
  if (/^(?:true|false|yes|no|1|0)$/.test(comparable(reason)))
    refuse('skip_intake needs a reason.', 'Say why, in words.');
  if (state.intake && !state.isSolved) return undefined;
  return nextEntry(state.ledger, 'intake', reason, { skipped: 'true', regression });
}

function contentOf({ text, fields }: NewEntry): string {
  return comparable([text, fields.seen, fields.event_time, fields.observed_time, fields.stage].join(' '));
}

/** Times are free text. They are compared only where both are full timestamps, with a zone each or with none. */
function isLater(first = '', second = ''): boolean {
  const [a, b] = [first, second].map((time) =>
    /^\d{4}-\d\d-\d\d[T ]\d\d:\d\d(?::[\d.]+)?(Z|[-+]\d\d:\d\d)?$/.exec(time.trim()),
  );
  return Boolean(a && b && !a[1] === !b[1] && Date.parse(a[0]) > Date.parse(b[0]));
}

/** The arguments that both tools start from. */
export const INTAKE_ARGUMENTS = {
  symptom: text("The request or symptom, in the reporter's own words"),
  seen: text('What they saw that made them say so'),
  event_time: text('When it happened, or "unknown"'),
  observed_time: text('When they noticed'),
  stage: text("Where in the system it belongs: one of the topic's stages"),
  skip_intake: text('Why there is no intake'),
};
