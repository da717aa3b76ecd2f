import { z } from 'zod';
import { headed, type Summary, summaryLine } from '../../answers/lines.ts';
import { StoreError } from '../../model/errors.ts';
import { defineOperation } from '../operation.ts';
import { flag, text } from '../schema.ts';
import type { Session } from '../session.ts';
import { createTasks, MAX_TASKS_A_CALL } from '../tasks/create-tasks.ts';
import type { Impact } from './impact-view.ts';

const MAX_TITLE_CHARACTERS = 80;

export const impact = defineOperation({
  name: 'impact',
  effect: 'write',
  input: z.object({
    id: z.string().describe('The topic, decision or task that changes'),
    plan: flag('Register a turn-task for each dependent'),
    parent: text('With --plan, the task that gets the turns; by default a new one'),
  }),
  commands: [
    {
      name: 'impact',
      summary: 'List what depends on a topic or a decision',
      positional: ['id'],
      examples: ['impact csv-block', 'impact D12 --plan'],
    },
  ],
  async run({ id, plan, parent }, session) {
    const { impactOf } = await import('./impact-view.ts');
    const found = impactOf(session, id);
    return { ...found, planned: plan ? await register(session, found, parent) : [] };
  },
  async render(result) {
    const { impactText } = await import('./impact-view.ts');
    return [
      summaryLine(result.subject),
      impactText(result),
      ...headed('Planned:', result.planned.map(summaryLine)),
    ].join('\n');
  },
});

/** A record's files go with its turn, as sources. The subject's own files have no such record, so each gets a turn. */
async function register(session: Session, { subject, records, files }: Impact, parent?: string): Promise<Summary[]> {
  const goal = (name: string): string => `Check that ${name} still holds after the change to [[${subject.id}]].`;
  const sourcesOf = (id: string): string[] => files.filter(({ via }) => via.at(-1) === id).map(({ path }) => path);
  const tasks = [
    ...sourcesOf(subject.id).map((path) => ({ title: `Check ${path}`, goal: goal(path), sources: [path] })),
    ...records
      .filter((each) => !isPlannedCheck(session, each))
      .map(({ id, title }) => ({
        title: `Check ${id}: ${title.slice(0, MAX_TITLE_CHARACTERS)}`,
        goal: goal(`[[${id}]]`),
        sources: sourcesOf(id),
      })),
  ];
  if (tasks.length === 0) return [];
  if (tasks.length > MAX_TASKS_A_CALL) {
    throw new StoreError(
      'limit',
      `That would be ${tasks.length} turns; the most is ${MAX_TASKS_A_CALL}.`,
      'Plan for a narrower topic or decision.',
    );
  }
  const made = parent
    ? []
    : (await createTasks.run({ tasks: [{ title: `Follow up the change to ${subject.id}` }] }, session)).records;
  const turns = await createTasks.run({ tasks, parent: parent ?? made[0]?.id }, session);
  return [...made, ...turns.records];
}

/** The turns of an earlier plan link to the subject too, and checking the checks would double the plan each time. */
function isPlannedCheck(session: Session, { id, title }: Summary): boolean {
  const task = session.graph.find(id);
  return (
    task?.kind === 'task' &&
    title.startsWith('Check ') &&
    /^Check that .* still holds after/m.test(session.workgraph.body(task))
  );
}
