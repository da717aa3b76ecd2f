import { oneLine } from '../../answers/lines.ts';
import { bodyOf } from '../../markdown/parse-record.ts';
import { checkItems } from '../../markdown/plan.ts';
import { findSection, withoutTitle, writeSection } from '../../markdown/sections.ts';
import { setKeys } from '../../markdown/set-keys.ts';
import { StoreError } from '../../model/errors.ts';
import type { Keys, Task, TaskStatus } from '../../model/records.ts';
import { keepTitle, replaceSection } from '../hand-written.ts';
import { keysFromArguments } from '../key-arguments.ts';
import { referenceTo } from '../lookup.ts';
import { fromProjectRoot } from '../project-paths.ts';
import { getReferents, getSuperseded, givenKeys, readTopics, refuseCycle } from '../references.ts';
import type { Session } from '../session.ts';
import { awaitedBy } from './dependencies.ts';
import type { TaskInput } from './task-input.ts';

/** Checks the arguments against the store, and gives the change that they ask for in the task's file. */
export function planTaskEdit(session: Session, task: Task, input: TaskInput): (file: string) => string {
  refuseHalfSection(input);
  if (session.caller === 'agent' && input.done_when?.length === 0 && task.doneWhen.length > 0) {
    const next = 'Correct the commands if they are wrong, or ask the person to remove them.';
    throw new StoreError('refused', `A tool cannot take away the done_when commands of ${task.id}.`, next);
  }
  const keys = keysOf(session, task, input);
  const { section, text = '', replace, outcome, check } = input;
  return (file) => {
    let edited = Object.keys(keys).length > 0 ? setKeys(file, keys) : file;
    if (section) edited = withSection(edited, section, text, replace);
    // A call that is sent again, after a refusal or a lost answer, must not say its outcome twice.
    if (outcome && findSection(bodyOf(edited), 'Outcome')?.trim() !== outcome.trim()) {
      edited = withSection(edited, 'Outcome', outcome, replace && !section);
    }
    if (!input.title) edited = keepTitle(edited, task);
    return check?.length ? checkItems(edited, check) : edited;
  };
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
