import { z } from 'zod';
import { oneLine } from '../../answers/lines.ts';
import { awaitedBy } from '../../graph/task-relations.ts';
import { bodyOf } from '../../markdown/parse-record.ts';
import { checkItems } from '../../markdown/plan.ts';
import { findSection, withoutTitle, writeSection } from '../../markdown/sections.ts';
import { setKeys } from '../../markdown/set-keys.ts';
import { StoreError } from '../../model/errors.ts';
import { type Keys, TASK_STATUSES, type Task, type TaskStatus } from '../../model/records.ts';
import { fromProjectRoot, keyArguments, keysFromArguments } from '../key-arguments.ts';
import { referenceTo } from '../lookup.ts';
import { getReferents, getSuperseded, givenKeys, readTopics, refuseCycle } from '../references.ts';
import { keepTitle, replaceSection } from '../revise.ts';
import { flag, names, text } from '../schema.ts';
import type { Session } from '../session.ts';
import { isBlockedByReview, refuseAsBlocked } from './review.ts';

const LOG_KINDS = ['note', 'stage', 'checkpoint'] as const;
/** The sections that have an argument of their own. A task has one goal and one prediction, so those are replaced. */
const SECTIONS = [
  { argument: 'goal', name: 'Goal', replaces: true },
  { argument: 'expected', name: 'Expected', replaces: true },
  { argument: 'plan', name: 'Plan', replaces: false },
  { argument: 'findings', name: 'Findings', replaces: false },
  { argument: 'outcome', name: 'Outcome', replaces: false },
  { argument: 'handoff', name: 'Handoff', replaces: false },
] as const;

export const taskInput = z.object({
  id: z.string().describe('The task'),
  activate: flag('Make it the current task'),
  status: z.enum(TASK_STATUSES).optional().describe('Its new status'),
  next: text('Task to activate afterwards'),
  goal: text('A new Goal'),
  expected: text('A new Expected'),
  plan: text('Steps to add to the Plan, one a line'),
  findings: text('Added to Findings'),
  outcome: text('What really happened'),
  handoff: text('What the next turn needs'),
  section: text('Any other section'),
  text: text('Appended to section'),
  replace: flag('Replace the section instead of appending'),
  check: z.array(z.number().int().min(1)).optional().describe('Plan items to tick, from 1'),
  carry: flag('Copy the unticked plan items into a new task'),
  attach: names('Files to copy in'),
  log: text('Log entry, only when asked'),
  log_kind: z.enum(LOG_KINDS).optional().describe('The kind of log entry; a note by default'),
  title: text('A new title'),
  ...keyArguments('task'),
});

export type TaskInput = z.output<typeof taskInput>;

/** Checks the arguments against the store, and gives the change that they ask for in the task's file. */
export function planTaskEdit(session: Session, task: Task, input: TaskInput): (file: string) => string {
  refuseHalfSection(input);
  if (session.caller === 'agent') refuseWhatIsForThePerson(session, task, input);
  const keys = keysOf(session, task, input);
  const { section, text = '', replace, check } = input;
  return (file) => {
    let edited = Object.keys(keys).length > 0 ? setKeys(file, keys) : file;
    if (section) edited = withSection(edited, section, text, replace);
    edited = withNamedSections(edited, input);
    if (!input.title) edited = keepTitle(edited, task);
    return check?.length ? checkItems(edited, check) : edited;
  };
}

/** An agent must not lift the conditions on its own work. */
function refuseWhatIsForThePerson(session: Session, task: Task, { done_when, reviewers, status }: TaskInput): void {
  if (done_when?.length === 0 && task.doneWhen.length > 0) {
    const next = 'Correct the commands if they are wrong, or ask the person to remove them.';
    throw new StoreError('refused', `A tool cannot take away the done_when commands of ${task.id}.`, next);
  }
  if (reviewers && task.reviewers.some((name) => !reviewers.includes(name))) {
    const next = `Keep ${task.reviewers.join(', ')} in the list, or ask the person.`;
    throw new StoreError('refused', `A tool cannot take away a reviewer of ${task.id}.`, next);
  }
  if (status && status !== 'blocked' && isBlockedByReview(session, task)) refuseAsBlocked(task);
}

function withNamedSections(file: string, input: TaskInput): string {
  let edited = file;
  for (const { argument, name, replaces } of SECTIONS) {
    const given = input[argument]?.trim();
    if (!given) continue;
    const content = argument === 'plan' ? asTaskList(given) : given;
    const isReplacing = replaces || (input.replace && !input.section);
    // A call that is sent again, after a refusal or a lost answer, must not add its text twice.
    const isRepeat = `\n${findSection(bodyOf(edited), name)?.trim()}`.endsWith(`\n${content}`);
    if (isReplacing || !isRepeat) edited = withSection(edited, name, content, isReplacing);
  }
  return edited;
}

/** Plain lines become check boxes. Text that has a list or a heading already stays as it is. */
function asTaskList(text: string): string {
  return /^\s*(?:[-*+]|\d+[.)]|#+) /m.test(text) ? text : text.replace(/^(?=.*\S)/gm, '- [ ] ');
}

/** Models often open a section's text with its heading again. */
function withSection(file: string, name: string, text: string, replace = false): string {
  const content = withoutTitle(text, name.replace(/^[#\s]+/, ''));
  return replace ? replaceSection(file, name, content) : writeSection(file, name, content, 'append');
}

function refuseHalfSection({ section, text, replace }: TaskInput): void {
  if (text !== undefined && section === undefined) {
    throw new StoreError('usage', 'text needs a section.', 'Name one, such as Plan, Findings or Handoff.');
  }
  if (section !== undefined && text === undefined && !replace) {
    throw new StoreError(
      'usage',
      `There is no text for the section "${section}".`,
      'Give text, or replace alone to empty it.',
    );
  }
}

function keysOf(session: Session, task: Task, input: TaskInput): Keys {
  const { graph } = session;
  const dependencies = getReferents(session, input.depends_on, task.scope, 'task');
  const superseded = getSuperseded(session, input.supersedes, task.scope, 'task');
  refuseCycle(task, 'depends_on', dependencies ?? [], (each) => awaitedBy(graph, each));
  refuseCycle(task, 'supersedes', superseded ?? [], (each) => graph.targets(each, 'supersedes') as Task[]);
  return givenKeys({
    title: input.title && oneLine(input.title),
    status: newStatus(task, input),
    ...keysFromArguments('task', input),
    topics: readTopics(session, input.topics),
    depends_on: dependencies?.map((each) => referenceTo(each, task.scope)),
    supersedes: superseded?.map((each) => referenceTo(each, task.scope)),
    sources: fromProjectRoot(session, input.sources, task.scope),
  });
}

function newStatus(task: Task, { status, activate }: TaskInput): TaskStatus | undefined {
  const next = status ?? (activate && task.status === 'todo' ? 'active' : undefined);
  return next === task.status ? undefined : next;
}
