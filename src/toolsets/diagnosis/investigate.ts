import { z } from 'zod';
import type { Budget } from '../../answers/budget.ts';
import { oneLine, recordLine } from '../../answers/lines.ts';
import { StoreError } from '../../model/errors.ts';
import { findReferred, type HostEntry, withEntry } from '../../model/ledger.ts';
import { defineOperation } from '../../operations/operation.ts';
import { flag, phrases, text } from '../../operations/schema.ts';
import type { Session } from '../../operations/session.ts';
import { conceptReader } from '../../search/analysis/concepts.ts';
import { type TaskLog, withTaskLog } from '../task-log.ts';
import { holdsIntake, INTAKE_ARGUMENTS, intakeEntry } from './intake.ts';
import {
  ACTIONS,
  type Hypothesis,
  type Investigation,
  investigationOf,
  isRejected,
  MAX_STRIKES,
  mustAskPerson,
  nameOf,
} from './investigation.ts';
import { Likeness } from './likeness.ts';
import { type InvestigationStep, nextStep, stepEntry } from './rules.ts';
import { readSystem, systemLines } from './system.ts';

const MAX_PART_CHARACTERS = 240;
const investigateInput = z.object({
  id: text('The task; by default the current one'),
  action: z.enum(ACTIONS).optional().describe('What to record; none shows the ledger'),
  ...INTAKE_ARGUMENTS,
  regression: text('Only if it once worked: guilty commit, or none'),
  hypothesis: text('As H1'),
  class: text('The kind of cause'),
  mechanism: text('How it makes the symptom'),
  test: text('What tells it from the other hypotheses'),
  designs: phrases('Two sound designs that collide'),
  evidence: text('Raw output'),
  route: text("The log that was read: one of the topic's log routes"),
  route_carries: flag('If the log has nothing: would it have?'),
  text: text("The fix, or the person's own words"),
});

type InvestigateInput = z.output<typeof investigateInput>;

export const investigate = defineOperation({
  name: 'investigate',
  effect: 'write',
  input: investigateInput,
  tool: {
    toolset: 'diagnosis',
    description:
      'Debug a task by a hypothesis ledger, before any fix. Start with no action: each answer says what is next.',
    describedArguments: ['regression', 'route_carries'],
  },
  commands: [],
  run: (input, session) => withTaskLog(session, input.id, (taskLog) => takeStep(session, taskLog, input)),
  render: (lines) => lines.join('\n'),
});

async function takeStep(
  session: Session,
  { task, log, host, writer }: TaskLog,
  input: InvestigateInput,
): Promise<string[]> {
  const system = await readSystem(session.workgraph, task);
  const isIntake = input.action === 'intake' || holdsIntake(input);
  const action = actionOf(input, isIntake);
  const intake = isIntake ? intakeEntry(investigationOf(log), system, input) : undefined;
  const afterIntake = withEntry(log, host, intake);
  const likeness = new Likeness(conceptReader(session.workgraph));
  const step =
    action && stepEntry({ state: investigationOf(afterIntake), system, likeness, host }, { ...input, action });
  for (const entry of [intake, step]) if (entry) writer.appendLog(task, entry);
  const state = investigationOf(withEntry(afterIntake, host, step));
  const budget = session.budget();
  return [
    recordLine(session.graph, task),
    ...(step && !mustAskPerson(state) ? recordedLines(state) : ledgerLines(state, budget.part(0.5))),
    ...(intake || !step ? systemLines(system, budget.part(0.8)) : []),
    `Next: ${nextStep(state)}`,
  ];
}

/** The step that the call takes besides any intake. Arguments that no step would record are refused, not lost. */
function actionOf(input: InvestigateInput, isIntake: boolean): InvestigationStep['action'] | undefined {
  const { action, mechanism, test, evidence } = input;
  if (action && action !== 'intake') return action;
  if (input.class || mechanism || test) return 'hypothesis';
  if (evidence && !input.hypothesis) return 'evidence';
  if (!(input.hypothesis || input.text || input.route || (!isIntake && (input.regression || input.stage))))
    return undefined;
  throw new StoreError('usage', 'There is no action, so nothing was written.', `Give one of ${ACTIONS.join(', ')}.`);
}

/** The whole ledger, for an agent that resumes or a person who is asked. The oldest hypotheses are left out first. */
function ledgerLines(state: Investigation, budget: Budget): string[] {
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
function recordedLines(state: Investigation): string[] {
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
