import { StoreError } from '../model/errors.ts';
import type { HostEntry } from '../model/ledger.ts';
import type { Task } from '../model/records.ts';
import { getForWrite, scopeOfTyped } from '../operations/lookup.ts';
import type { Session } from '../operations/session.ts';
import { hostName } from '../store/host.ts';
import type { Writer } from '../store/write/writer.ts';

export interface TaskLog {
  readonly task: Task;
  readonly log: readonly HostEntry[];
  /** The host whose log the writer adds to. */
  readonly host: string;
  readonly writer: Writer;
}

/** Reads the log of this task, or of the current one, under the lock: what `change` adds follows from all of it. */
export function withTaskLog<Result>(
  session: Session,
  typed: string | undefined,
  change: (taskLog: TaskLog) => Result | Promise<Result>,
): Promise<Result> {
  const id = typed ?? currentId(session);
  return session.write(scopeOfTyped(id), (writer) => {
    const task = getForWrite(session, id, 'task');
    return change({ task, log: session.workgraph.log(task), host: hostName(session.place), writer });
  });
}

export function currentId(session: Session): string {
  const task = session.activatedTask();
  if (task) return task.id;
  throw new StoreError('refused', 'There is no current task.', 'Activate the one that this is about with update_task.');
}
