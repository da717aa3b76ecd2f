import { z } from 'zod';
import { recordLine } from '../../answers/lines.ts';
import { type NewEntry, withEntry } from '../../model/ledger.ts';
import { isClosed, type TaskStatus } from '../../model/records.ts';
import { defineOperation } from '../../operations/operation.ts';
import { phrases, text } from '../../operations/schema.ts';
import type { Session } from '../../operations/session.ts';
import { closingLines, closingOf } from '../../operations/tasks/closing.ts';
import { planTaskEdit } from '../../operations/tasks/task-edit.ts';
import { refuse } from '../checks.ts';
import { type TaskLog, withTaskLog } from '../task-log.ts';
import { holdsIntake, INTAKE_ARGUMENTS, INTAKE_OR_SKIP, intakeEntry } from './intake.ts';
import { investigationOf } from './investigation.ts';
import { getRowName, readSystem, systemLines } from './system.ts';
import { STATUS_AFTER, triageEntry, VERDICTS, type Vision } from './verdict.ts';
import { getVision, visionLines } from './vision.ts';

const triageInput = z.object({
  id: z.string().describe('The task that holds the request'),
  ...INTAKE_ARGUMENTS,
  grounds: phrases('One for each criterion, in order'),
  forbidden: text('The forbidden area that it touches, or "none"'),
  verdict: z.enum(VERDICTS).optional().describe('The task becomes todo, postponed or obsolete'),
});

export const triage = defineOperation({
  name: 'triage',
  effect: 'write',
  input: triageInput,
  tool: { toolset: 'diagnosis', description: 'Judge a task against vision.md. Start with id alone.' },
  commands: [],
  run: (input, session) => withTaskLog(session, input.id, (taskLog) => takeStep(session, taskLog, input)),
  render: (lines) => lines.join('\n'),
});

async function takeStep(session: Session, taskLog: TaskLog, input: z.output<typeof triageInput>): Promise<string[]> {
  const { task, log, host, writer } = taskLog;
  const { verdict } = input;
  if (task.status === 'done') refuse(`${task.id} is done already.`, 'Make a task for the new request.');
  const vision = await getVision(session.workgraph, task);
  const system = await readSystem(session.workgraph, task);
  const state = investigationOf(log);
  getRowName(system.stages, 'stage', input.stage);
  const intake = holdsIntake(input) ? intakeEntry(state, system, input) : undefined;
  if (verdict) {
    const judged = triageEntry(withEntry(log, host, intake), vision, { ...input, verdict });
    return settle(session, taskLog, STATUS_AFTER[verdict], intake ? [intake, judged] : [judged]);
  }
  if (input.grounds?.length || input.forbidden) refuse('There is no verdict.', verdictStep(vision));
  if (intake) writer.appendLog(task, intake);
  const budget = session.budget();
  return [
    recordLine(session.graph, task),
    ...visionLines(vision, budget.part(0.6)),
    ...systemLines(system, budget.part(0.8)),
    `Next: ${state.intake || intake ? verdictStep(vision) : INTAKE_OR_SKIP}`,
  ];
}

/** The status comes first: if that edit is refused, no verdict is left on record. */
function settle(session: Session, { task, writer }: TaskLog, status: TaskStatus, entries: NewEntry[]): string[] {
  const edited = writer.edit(task, planTaskEdit(session, task, { id: task.id, status }));
  for (const entry of entries) writer.appendLog(edited, entry);
  const closing = isClosed(status) ? closingLines(closingOf(session, edited, session.budget())) : [];
  return [recordLine(session.graph, edited), ...closing];
}

function verdictStep({ criteria, forbidden }: Vision): string {
  const areas = forbidden.length > 0 ? ', forbidden (the area that it touches, or "none")' : '';
  return `Give grounds (${criteria.length}: one for each criterion, in order)${areas} and verdict: PASS, DEFER or REJECT.`;
}
