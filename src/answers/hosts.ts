import { ancestorsOf } from '../graph/task-relations.ts';
import { fold } from '../model/ids.ts';
import type { Task } from '../model/records.ts';
import { namesOfThisHost } from '../store/host.ts';
import type { Workgraph } from '../store/workgraph.ts';

/** The machines that work here affects, before a request or a command names any more. */
export function hostsInPlay(workgraph: Workgraph, task?: Task): Set<string> {
  const tasks = task ? [task, ...ancestorsOf(workgraph.graph, task)] : [];
  const names = [
    ...namesOfThisHost(workgraph.place),
    ...workgraph.config.targets,
    ...tasks.flatMap((each) => each.hosts),
  ];
  return new Set(names.map(fold));
}
