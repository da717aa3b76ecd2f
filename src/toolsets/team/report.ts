import { z } from 'zod';
import { oneLine, type Summary, summarise, summaryLine } from '../../answers/lines.ts';
import { StoreError } from '../../model/errors.ts';
import type { Task } from '../../model/records.ts';
import { saveDecision } from '../../operations/decisions/save-decision.ts';
import { getForWrite } from '../../operations/lookup.ts';
import { defineOperation } from '../../operations/operation.ts';
import { phrases, text } from '../../operations/schema.ts';
import type { Session } from '../../operations/session.ts';
import { refuseUnlessDoable } from '../../operations/tasks/closing.ts';
import { refuse } from '../checks.ts';
import { currentId, withTaskLog } from '../task-log.ts';
import {
  findInsight,
  type NewReport,
  openConsultations,
  REPORT_STATES,
  type ReportState,
  reportEntry,
  reportsOf,
} from './reports.ts';
import { addReview } from './reviews.ts';

const MAX_QUESTION_CHARACTERS = 160;

type Reported =
  | { readonly record: Summary; readonly state: ReportState; readonly answers?: readonly string[] }
  | Awaited<ReturnType<typeof saveDecision.run>>;

export const report = defineOperation({
  name: 'report',
  effect: 'write',
  input: z.object({
    id: text('The task'),
    state: z.enum(REPORT_STATES).optional().describe('What to report'),
    text: text('What happened, the question, or the ruling'),
    insight: text('With done: workarounds, friction, surprises, or "none"'),
    options: phrases('With consult: two or more'),
    recommendation: text('With consult: which option, and why'),
    reviewer: text('With pass or findings: who reviewed'),
    propose: text("Instead of state: a title, to make the task's insight a proposed decision"),
  }),
  tool: {
    toolset: 'team',
    description:
      'A worker tells the lead agent where the current task (or id) stands, or consults it. The lead answers with a ruling. A reviewer reports pass or findings.',
    describedArguments: ['text', 'insight', 'options', 'recommendation', 'reviewer', 'propose'],
  },
  commands: [
    {
      name: 'report',
      summary: 'Tell the lead where a task stands, consult it, rule, or give a review',
      positional: ['id', 'state?', 'text...?'],
      examples: [
        'report T7.2 blocked "The staging database is down"',
        'report T7.2 consult "Which port?" --options 8081 --options 9000 --recommendation "8081: it is free"',
        'report T7.2 ruling "Use 8081"',
        'report T7.2 done --insight "nginx -t passes even when the upstream is down"',
        'report T7.2 findings "The token is logged" --reviewer security',
        'report T7.2 --propose "Request a page after every reload"',
      ],
    },
  ],
  run({ id, state, propose, ...details }, session): Promise<Reported> | Reported {
    if (state && !propose) return addReport(session, id, { state, ...details });
    if (propose && !state) return proposeInsight(session, id ?? currentId(session), propose, details.text);
    const next = `Give the task, then its state (${REPORT_STATES.join(', ')}) or else propose.`;
    throw new StoreError('usage', state ? 'state and propose cannot go together.' : 'There is no state.', next);
  },
  render(result, session) {
    if (!('state' in result)) return saveDecision.render(result, session);
    const { record, state, answers = [] } = result;
    const next: Partial<Record<ReportState, string>> = {
      consult: ` Wait for the answer: \`ctxstore wait ${record.id} --until ruling\``,
      done: record.status === 'done' ? '' : ' The task stays open until the lead closes it.',
      findings: record.status === 'active' ? ' The task goes back to its worker.' : '',
    };
    const questions = answers.map((question) => `It answers: ${oneLine(question, MAX_QUESTION_CHARACTERS)}`);
    return [summaryLine(record), `Reported ${state}.${next[state] ?? ''}`, ...questions].join('\n');
  },
});

function addReport(session: Session, id: string | undefined, report: NewReport): Promise<Reported> {
  return withTaskLog(session, id, (taskLog) => {
    const { task, log, writer } = taskLog;
    const { state } = report;
    if (state === 'pass' || state === 'findings') {
      const reviewed = addReview(session, taskLog, report);
      if (state === 'pass') warnOfLooseEnds(session, reviewed, []);
      return { record: summarise(session.graph, reviewed), state };
    }
    if (report.reviewer)
      refuse(`A reviewer reports pass or findings, not ${state}.`, 'Give one of those, or no reviewer.');
    const questions = openConsultations(reportsOf(log)).map((each) => each.text);
    writer.appendLog(task, reportEntry(log, report));
    if (state === 'done') warnOfLooseEnds(session, task, questions);
    return { record: summarise(session.graph, task), state, answers: state === 'ruling' ? questions : undefined };
  });
}

/** The worker knows best what closing still needs, and is about to leave. */
function warnOfLooseEnds(session: Session, task: Task, questions: readonly string[]): void {
  for (const question of questions) session.warn(`Withdrawn without a ruling: ${question}`);
  if (task.status === 'done') return;
  try {
    refuseUnlessDoable(session, task, session.workgraph.body(task));
  } catch (error) {
    if (!(error instanceof StoreError)) throw error;
    session.warn(`It cannot be closed yet. ${error.message}`);
  }
}

function proposeInsight(session: Session, id: string, title: string, note = ''): Promise<Reported> | Reported {
  const task = getForWrite(session, id, 'task');
  const insight = findInsight(reportsOf(session.workgraph.log(task)));
  if (!insight) refuse(`No report on ${task.id} has an insight.`, 'Save a decision of your own instead.');
  const body = `${insight}\n\n${note}`.trim();
  const global = task.scope === 'global';
  return saveDecision.run({ title, body, status: 'proposed', from: task.id, global }, session);
}
