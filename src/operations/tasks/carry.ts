import { planItems } from '../../markdown/plan.ts';
import { writeSection } from '../../markdown/sections.ts';
import { bare } from '../../model/ids.ts';
import type { Task } from '../../model/records.ts';
import type { Workgraph } from '../../store/workgraph.ts';
import type { Writer } from '../../store/write/writer.ts';

/** A task's unticked plan items, less those that a task linking to it has taken over. */
export function looseItems(workgraph: Workgraph, task: Task): string[] {
  const unticked = planItems(workgraph.body(task)).filter((item) => !item.checked);
  if (unticked.length === 0) return [];
  const heirs = workgraph.graph.sources(task, 'link').filter((record) => record.kind === 'task' && record !== task);
  const taken = new Set(heirs.flatMap((heir) => planItems(workgraph.body(heir)).map((item) => item.text)));
  return unticked.map((item) => item.text).filter((text) => !taken.has(text));
}

/** Copies the loose items into a new task. It is no turn of the old one's parent, which it would keep from closing. */
export function carryOver(workgraph: Workgraph, writer: Writer, task: Task): Task | undefined {
  const items = looseItems(workgraph, task);
  if (items.length === 0) return undefined;
  const goal = writeSection('', 'Goal', `Finish what [[${bare(task.id)}]] left undone.`, 'append');
  const body = writeSection(goal, 'Plan', items.map((text) => `- [ ] ${text}`).join('\n'), 'append');
  const { title, topics, hosts, sources } = task;
  return writer.createTask({
    keys: { title: `Left from ${bare(task.id)}: ${title}`, status: 'todo', topics, hosts, sources },
    body,
  });
}
