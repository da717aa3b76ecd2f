import { z } from 'zod';
import { oneLine, summarise, summaryLine } from '../../answers/lines.ts';
import { ancestorsOf, awaitedBy } from '../../graph/task-relations.ts';
import { findPath } from '../../graph/walk.ts';
import { writeSection } from '../../markdown/sections.ts';
import { setKeys } from '../../markdown/set-keys.ts';
import { StoreError } from '../../model/errors.ts';
import { bare, normaliseId, qualify, type Scope } from '../../model/ids.ts';
import type { Task } from '../../model/records.ts';
import type { Writer } from '../../store/write/writer.ts';
import { fromProjectRoot } from '../key-arguments.ts';
import { getReferent, getUndisputed, referenceTo, scopeOfTyped } from '../lookup.ts';
import { defineOperation } from '../operation.ts';
import { cycleError, givenKeys, readTopics } from '../references.ts';
import { flag, names, phrases, text } from '../schema.ts';
import type { Session } from '../session.ts';
import { warnOfClosedParent } from './closing.ts';

export const MAX_TASKS_A_CALL = 200;

const newTask = z.object({
  title: z.string().trim().min(1).describe('What is to be done'),
  goal: text('Why, and what done means'),
  expected: text('Predicted result'),
  topics: names('Its topics'),
  depends_on: names('Tasks that must be done first'),
  sources: names("Files that it is about, from the project's root"),
  hosts: names('The machines that it changes'),
  done_when: phrases('Commands that `ctxstore verify` runs'),
});
type NewTask = z.output<typeof newTask>;

export const createTasks = defineOperation({
  name: 'create_tasks',
  effect: 'write',
  input: z.object({
    tasks: z.array(newTask).min(1).max(MAX_TASKS_A_CALL).describe('The tasks, in order'),
    parent: text('Makes them turn-tasks of this task'),
    global: flag('Create it in the host-wide store'),
  }),
  tool: {
    toolset: 'core',
    description: 'Create tasks, or with parent its turn-tasks (T7.1…). Activates none.',
    omit: ['global'],
    describedArguments: ['expected'],
  },
  commands: [
    {
      name: 'task add',
      summary: 'Create a task, or a turn-task of one',
      itemOf: 'tasks',
      positional: ['title...'],
      examples: [
        'task add Move the blog behind the new proxy --topics nginx',
        'task add "Write the config" --parent T7 --expected "nginx -t passes"',
      ],
    },
  ],
  run({ tasks, parent, global }, session) {
    const scope = global ? 'global' : scopeOfTyped(parent ?? '');
    return session.write(scope, (writer) => {
      const under = parent === undefined ? undefined : getReferent(session, parent, scope, 'task');
      warnOfClosedParent(session, under);
      return { records: createAll(session, writer, tasks, under, scope).map((task) => summarise(session.graph, task)) };
    });
  },
  render: ({ records }) => records.map(summaryLine).join('\n'),
});

/** Everything is checked before anything is written, so a refused call can be sent again as a whole. */
function createAll(
  session: Session,
  writer: Writer,
  drafts: NewTask[],
  parent: Task | undefined,
  scope: Scope,
): Task[] {
  const ids = writer.nextTaskIds(drafts.length, parent).map((id) => qualify(id, scope));
  const dependencies = drafts.map((each) => readDependencies(session, each.depends_on ?? [], ids, scope));
  refuseCycles(session, ids, dependencies, parent);
  const topics = drafts.map((each) => readTopics(session, each.topics));
  const tasks = drafts.map((each, at) => {
    const { title, hosts, done_when } = each;
    const sources = fromProjectRoot(session, each.sources, scope);
    const keys = givenKeys({ title: oneLine(title), status: 'todo', topics: topics[at], sources, hosts, done_when });
    return writer.createTask({ keys, body: bodyOf(each), parent });
  });
  // Dependencies are written last, because one on a later task of the same call can be pinned only once that exists.
  return tasks.map((task, at) => {
    const depends_on = (dependencies[at] ?? []).map((id) => referenceTo(getUndisputed(session, id), scope));
    return depends_on.length > 0 ? writer.edit(task, (file) => setKeys(file, { depends_on })) : task;
  });
}

function readDependencies(session: Session, typed: string[], newIds: string[], scope: Scope): string[] {
  return [...new Set(typed.map((each) => qualify(normaliseId(each), scope)))].map((id) => {
    if (newIds.includes(id)) return id;
    try {
      return getUndisputed(session, id, 'task').id;
    } catch (error) {
      if (!(error instanceof StoreError) || error.code !== 'not-found') throw error;
      const next = `${error.next} Nothing was created; this call would make ${newIds.map(bare).join(', ')}.`;
      throw new StoreError(error.code, `depends_on: ${error.message}`, next);
    }
  });
}

function refuseCycles(session: Session, ids: string[], dependencies: string[][], parent: Task | undefined): void {
  const inherited = parent ? [parent, ...ancestorsOf(session.graph, parent)].flatMap((each) => each.dependsOn) : [];
  const awaited = (id: string): string[] => {
    const task = session.graph.find(id);
    if (task?.kind !== 'task')
      return [...(dependencies[ids.indexOf(id)] ?? []), ...(ids.includes(id) ? inherited : [])];
    return [...awaitedBy(session.graph, task).map((each) => each.id), ...(task === parent ? ids : [])];
  };
  for (const id of ids.filter((_, at) => dependencies[at]?.length)) {
    const cycle = findPath(id, id, awaited);
    if (cycle) throw cycleError('depends_on', cycle);
  }
}

function bodyOf({ goal, expected }: NewTask): string {
  const sections = Object.entries(givenKeys({ Goal: goal, Expected: expected }));
  return sections.reduce((body, [name, content]) => writeSection(body, name, content, 'append'), '');
}
