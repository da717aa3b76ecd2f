import type { Budget } from '../../answers/budget.ts';
import { headed, type Summary, summarise, summaryLine } from '../../answers/lines.ts';
import { parentOf } from '../../graph/task-relations.ts';
import { bodyOf } from '../../markdown/parse-record.ts';
import { setKeys } from '../../markdown/set-keys.ts';
import { StoreError } from '../../model/errors.ts';
import { bare } from '../../model/ids.ts';
import { isClosed, type Task } from '../../model/records.ts';
import { markSuperseded } from '../../store/write/supersession.ts';
import type { Writer } from '../../store/write/writer.ts';
import { getForWrite, scopeOfTyped } from '../lookup.ts';
import { defineOperation } from '../operation.ts';
import { warnOfDroppedItems } from '../revise.ts';
import type { Session } from '../session.ts';
import { type Activation, activate, activationLines, activationOf } from './activation.ts';
import { attach, type FileToAttach, readAttachment } from './attachments.ts';
import {
  type Closing,
  carryOver,
  closingLines,
  closingOf,
  refuseUnlessDoable,
  warnOfClosedParent,
  warnOfSupersededWork,
} from './closing.ts';
import { planTaskEdit, type TaskInput, taskInput } from './task-edit.ts';

interface Updated {
  readonly record: Summary;
  readonly changed: boolean;
  readonly activation?: Activation;
  readonly closing?: Closing;
  readonly carriedTo?: Summary;
  /** The task that `next` activated. `activation` is then about that one. */
  readonly next?: Summary;
}

export const updateTask = defineOperation({
  name: 'update_task',
  effect: 'write',
  input: taskInput,
  tool: {
    toolset: 'core',
    description:
      'Edit or close a task. activate starts it and returns its goal, handoffs and decisions. Lists replace old ones.',
    omit: ['carry'],
    describedArguments: ['next', 'outcome', 'section', 'text', 'check', 'attach', 'log'],
  },
  commands: [
    {
      name: 'task start',
      summary: 'Make a task the current one, and show what it needs',
      positional: ['id'],
      preset: { activate: true },
      flags: [],
      examples: ['task start T7.2'],
    },
    {
      name: 'task done',
      summary: 'Close a task as done',
      positional: ['id'],
      preset: { status: 'done' },
      flags: ['findings', 'outcome', 'handoff', 'check', 'carry', 'next'],
      examples: [
        'task done t7.1 --outcome "First byte fell from 420 ms to 180 ms"',
        'task done T7.1 --handoff "Use port 8081" --next T7.2',
      ],
    },
    {
      name: 'task set',
      summary: "Change a task's status, keys or sections",
      positional: ['id'],
      examples: [
        'task set T7.3 --status postponed',
        'task set T7.1 --section Handoff --text "The upstream is on port 8081"',
        'task set T7.1 --check 1,2 --attach deploy/reload.sh',
      ],
    },
    {
      name: 'task log',
      summary: "Add a note, a stage or a checkpoint to a task's log",
      positional: ['id', 'log...'],
      flags: ['log_kind'],
      examples: ['task log T7.1 Config copied to /root/nginx.bak --log-kind checkpoint'],
    },
  ],
  async run(input, session): Promise<Updated> {
    const attachments = (input.attach ?? []).map((path) => readAttachment(session, path));
    const budget = session.budget();
    const updated = await session.write(scopeOfTyped(input.id), (writer): Updated => {
      const before = getForWrite(session, input.id, 'task');
      if (input.next) refuseWrongNext(session, before, input.next, input);
      const previous = session.activatedTask();
      const task = edit(session, writer, before, input);
      addFiles(session, writer, task, input, attachments);
      if (input.activate) activate(session, writer, task);
      const carried = input.carry ? carryOver(session.workgraph, writer, task) : undefined;
      warnIfLeftOpen(session, task, input);
      const room = input.next ? budget.part(0.25) : session.budget();
      return {
        record: summarise(session.graph, task),
        changed: task.hash !== before.hash || Boolean(input.activate || input.log || carried) || attachments.length > 0,
        carriedTo: carried && summarise(session.graph, carried),
        activation: input.activate ? activationOf(session, task, previous, room) : undefined,
        closing: input.status && isClosed(input.status) ? closingOf(session, task, room) : undefined,
      };
    });
    return input.next ? startNext(session, input.next, updated, budget) : updated;
  },
  render({ record, changed, activation, closing, carriedTo, next }) {
    return [
      summaryLine(record),
      ...(changed || next ? [] : ['Nothing changed.']),
      ...(closing ? closingLines(closing) : []),
      ...headed('Carried over to:', carriedTo ? [summaryLine(carriedTo)] : []),
      ...headed('Now current:', next ? [summaryLine(next)] : []),
      ...(activation ? activationLines(activation) : []),
    ].join('\n');
  },
});

/** Checked before anything is written, so that a wrong id does not leave the call half done. */
function refuseWrongNext(session: Session, task: Task, typed: string, { activate }: TaskInput): void {
  if (getForWrite(session, typed, 'task') !== task && !activate) return;
  const message = activate ? 'activate and next cannot go together.' : `next names ${task.id} itself.`;
  throw new StoreError('usage', message, 'Give next the task to start after this one. Nothing was written.');
}

function warnIfLeftOpen(session: Session, task: Task, { next, status }: TaskInput): void {
  if (next && !status && task.status === 'active')
    session.warn(`${task.id} is still active: next does not close it. Set its status when it is finished.`);
}

/** A write of its own, because the next task may be in the other store. */
function startNext(session: Session, typed: string, updated: Updated, budget: Budget): Promise<Updated> {
  return session.write(scopeOfTyped(typed), (writer) => {
    const previous = session.activatedTask();
    const task = edit(session, writer, getForWrite(session, typed, 'task'), { id: typed, activate: true });
    activate(session, writer, task);
    const { closing } = updated;
    return {
      ...updated,
      closing: closing && { ...closing, ready: closing.ready.filter(({ id }) => id !== task.id) },
      next: summarise(session.graph, task),
      activation: activationOf(session, task, previous, budget),
    };
  });
}

function edit(session: Session, writer: Writer, before: Task, input: TaskInput): Task {
  const change = planTaskEdit(session, before, input);
  const task = writer.edit(before, (file) => {
    const edited = change(file);
    if (input.status === 'done' && before.status !== 'done') {
      const { done_when: doneWhen = before.doneWhen, reviewers = before.reviewers } = input;
      refuseUnlessDoable(session, { ...before, doneWhen, reviewers }, bodyOf(edited));
    }
    return edited;
  });
  warnOfDroppedItems(session, before, task);
  if (input.supersedes) {
    unmarkDropped(session, writer, before, task);
    warnOfSupersededWork(session, markSuperseded(writer, session.graph, task) as Task[]);
  }
  if (isClosed(before.status) && !isClosed(task.status)) warnOfClosedParent(session, parentOf(session.graph, task));
  return task;
}

/** No argument sets `superseded_by`, so without this a wrong `supersedes` could never be taken back. */
function unmarkDropped({ graph }: Session, writer: Writer, before: Task, task: Task): void {
  const kept = graph.targets(task, 'supersedes');
  for (const old of graph.targets(before, 'supersedes')) {
    if (old.kind !== 'task' || old.scope !== task.scope || kept.includes(old)) continue;
    const others = old.supersededBy.filter((id) => graph.resolve(old, id)?.key !== task.key);
    writer.edit(old, (file) => setKeys(file, { superseded_by: others.map(bare) }));
  }
}

function addFiles(session: Session, writer: Writer, task: Task, input: TaskInput, attachments: FileToAttach[]): void {
  for (const attachment of attachments) attach(session, writer, task, attachment);
  if (input.log) writer.appendLog(task, { kind: input.log_kind ?? 'note', text: input.log });
}
