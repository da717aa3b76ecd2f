import { resolve } from 'node:path';
import { z } from 'zod';
import { isOpen } from '../../graph/task-relations.ts';
import type { Task } from '../../model/records.ts';
import { dispatch } from '../../operations/dispatch.ts';
import { getTask } from '../../operations/lookup.ts';
import { OpenStore } from '../../operations/open-store.ts';
import { defineOperation } from '../../operations/operation.ts';
import { text } from '../../operations/schema.ts';
import { Session } from '../../operations/session.ts';
import { updateTask } from '../../operations/tasks/update-task.ts';
import { refuse } from '../checks.ts';
import { type WorkOrder, workOrderLines, workOrderOf } from './work-order.ts';

export const brief = defineOperation({
  name: 'brief',
  effect: 'write',
  input: z.object({
    id: z.string().describe('The task'),
    activate: text("A git worktree of this project: the task becomes that checkout's current one"),
  }),
  commands: [
    {
      name: 'brief',
      summary: 'Print a work order for a worker agent',
      positional: ['id'],
      examples: ['brief T7.2', 'brief T7.2 --activate ../blog-worker'],
    },
  ],
  async run({ id, activate }, session): Promise<WorkOrder & { activatedIn?: string }> {
    const activatedIn = activate && (await activateIn(session, getTask(session, id), activate));
    const task = getTask(session, id);
    if (!isOpen(session.graph, task)) session.warn(`${task.id} is closed or superseded: is it the right task?`);
    return { ...workOrderOf(session.workgraph, task, session.budget()), activatedIn };
  },
  render: (order) =>
    [
      ...workOrderLines(order),
      ...(order.activatedIn ? [`Work in ${order.activatedIn}, where it is the current task.`] : []),
    ].join('\n'),
});

/** Starts the task just as a command run in that folder would, and gives the checkout's path. */
async function activateIn(session: Session, task: Task, folder: string): Promise<string> {
  const { cwd, env, root } = session.place;
  // As a named root, a plain folder below this checkout is not taken for the checkout itself.
  const store = new OpenStore({ root: folder, cwd, env });
  try {
    if (!store.place.hasStore || store.place.root !== root) {
      refuse(
        `${resolve(cwd, folder)} does not share the store of ${root}.`,
        "Make it with `git worktree add`, and name the folder in it that stands for the project's root.",
      );
    }
    const { error } = await dispatch(updateTask, { id: task.id, activate: true }, new Session(store, session));
    if (error) throw error;
  } finally {
    await store.close();
  }
  await session.workgraph.refresh();
  return store.place.checkout;
}
