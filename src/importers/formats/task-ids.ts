import { normaliseId, parentId } from '../../model/ids.ts';
import { isClosed, type TaskStatus } from '../../model/records.ts';
import type { Draft } from '../draft.ts';
import { inOrder } from '../listing.ts';

/** The parts of a draft that follow from a task's id in its source, such as T1.B. */
export function taskIdentity(id: string): Pick<Draft, 'kind' | 'item' | 'preferredId' | 'parent'> {
  const parent = parentId(id);
  return { kind: 'task', item: id, parent, preferredId: parent ? id.slice(parent.length + 1) : normaliseId(id) };
}

/** In id order, with a parent made up for each turn that has none. */
export function withParents(tasks: readonly Draft[]): Draft[] {
  const byItem = new Map(tasks.map((task) => [task.item, task]));
  const madeUp = new Set<string>();
  for (const turn of byItem.values()) {
    const { parent } = turn;
    if (parent === undefined || (byItem.has(parent) && !madeUp.has(parent))) continue;
    const earlier = byItem.get(parent);
    const isDone = isClosed(turn.keys.status as TaskStatus) && earlier?.keys.status !== 'todo';
    madeUp.add(parent);
    byItem.set(parent, {
      ...taskIdentity(parent),
      sources: earlier?.sources ?? turn.sources.slice(0, 1),
      title: earlier?.title ?? turn.title,
      keys: { status: isDone ? 'done' : 'todo' },
      body: [],
      note: 'the source has only its turns, so it is named after the first',
    });
  }
  return inOrder([...byItem.values()], ({ item }) => item);
}
