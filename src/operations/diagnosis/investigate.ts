import { z } from 'zod';
import { recordLine } from '../../answers/lines.ts';
import { holdsIntake, intakeEntry } from '../../model/diagnosis/intake.ts';
import { ACTIONS, investigationOf, mustAskPerson } from '../../model/diagnosis/investigation.ts';
import { Likeness } from '../../model/diagnosis/likeness.ts';
import { nextStep, stepEntry } from '../../model/diagnosis/rules.ts';
import type { Step } from '../../model/diagnosis/step.ts';
import { StoreError } from '../../model/errors.ts';
import { withEntry } from '../../model/ledger.ts';
import { defineOperation } from '../operation.ts';
import { flag, phrases, text } from '../schema.ts';
import type { Session } from '../session.ts';
import { type TaskLog, withTaskLog } from '../task-log.ts';
import { conceptReader } from './concepts.ts';
import { INTAKE_ARGUMENTS } from './intake-input.ts';
import { ledgerLines, recordedLines } from './ledger-lines.ts';
import { readSystem, systemLines } from './system-tables.ts';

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

type Input = z.output<typeof investigateInput>;

export const investigate = defineOperation({
  name: 'investigate',
  effect: 'write',
  input: investigateInput,
  tool: {
    toolset: 'diagnosis',
    description:
      'Debug a task by a hypothesis ledger, before any fix. Start with no action: each answer says what is next.',
    explain: ['regression', 'route_carries'],
  },
  commands: [],
  run: (input, session) => withTaskLog(session, input.id, (taskLog) => takeStep(session, taskLog, input)),
  render: (lines) => lines.join('\n'),
});

async function takeStep(session: Session, { task, log, host, writer }: TaskLog, input: Input): Promise<string[]> {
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
function actionOf(input: Input, isIntake: boolean): Step['action'] | undefined {
  const { action, mechanism, test, evidence } = input;
  if (action && action !== 'intake') return action;
  if (input.class || mechanism || test) return 'hypothesis';
  if (evidence && !input.hypothesis) return 'evidence';
  if (!(input.hypothesis || input.text || input.route || (!isIntake && (input.regression || input.stage))))
    return undefined;
  throw new StoreError('usage', 'There is no action, so nothing was written.', `Give one of ${ACTIONS.join(', ')}.`);
}
