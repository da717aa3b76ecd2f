import { posix } from 'node:path';
import { fold } from '../../../model/ids.ts';
import type { Collection } from '../../draft.ts';
import { inOrder, parentFolder, type SourceFile } from '../../source/listing.ts';
import type { Source } from '../../source/source.ts';
import { stemOf } from '../../text/titles.ts';
import { holds, pathWithin } from '../by-folder.ts';
import { withParents } from '../task-ids.ts';
import { parseTaskList } from './list.ts';
import { draftTask, type TaskSource } from './task.ts';
import { findLeadingId } from './typed-id.ts';

export const LIST_NAME = /^tasks?[._ -]?list(?:\.(?:txt|md|csv|tsv))?$/i;

/** Hand-kept folders T1, T2, T1.B of notes and files, beside a Task.list. */
export function readWorkspaces(source: Source): Collection[] {
  const lists = source.left.filter(({ name }) => LIST_NAME.test(name));
  const named = ['', ...source.folders.filter((path) => /(?:^|\/)workspace$/i.test(path))];
  const homes = [
    ...new Set([
      ...lists.flatMap(({ name, folder }) => (/\.list$/i.test(name) || named.includes(folder) ? folder : [])),
      ...[...lists.map(({ folder }) => folder), ...named].filter((folder) => holdsMostlyTasks(source, folder)),
    ]),
  ];
  // A copy of a Workspace inside a task's folder is only that task's attachment.
  const isAttached = (home: string): boolean =>
    homes.some((outer) => outer !== home && holds(outer, home) && findOwner(`${pathWithin(outer, home)}/`));
  return homes.filter((home) => !isAttached(home)).map((home) => readWorkspace(source, home));
}

/** A project's `t3-app`, or one `T5` among its other folders, makes no Workspace. */
function holdsMostlyTasks(source: Source, folder: string): boolean {
  const names = source.folders.flatMap((path) => (parentFolder(path) === folder ? posix.basename(path) : []));
  const tasks = names.filter((name) => name.startsWith('T') && findLeadingId(name));
  return tasks.length * 2 > names.filter((name) => !name.startsWith('.')).length;
}

function readWorkspace(source: Source, folder: string): Collection {
  const tasks = new Map<string, TaskSource>();
  const taskWith = (id: string): TaskSource => {
    const task = tasks.get(id) ?? { id, files: [] };
    tasks.set(id, task);
    return task;
  };
  for (const file of source.take((each) => each.folder === folder && LIST_NAME.test(each.name))) {
    readList(source, file, taskWith);
  }
  for (const path of source.folders.filter((each) => holds(folder, each))) {
    const owner = findOwner(`${pathWithin(folder, path)}/`);
    if (owner?.name === '') taskWith(owner.id).folder ??= { path, words: owner.words };
  }
  const names = new Set<string>();
  const isOwned = ({ path }: SourceFile): boolean =>
    holds(folder, path) && findOwner(pathWithin(folder, path)) !== undefined;
  for (const file of source.take(isOwned)) {
    const { id = '', name = '' } = findOwner(pathWithin(folder, file.path)) ?? {};
    // Two folders may have one id, and a Mac's disk cannot hold two names that differ only in case.
    const isTaken = names.has(fold(`${id}/${name}`));
    names.add(fold(`${id}/${name}`));
    taskWith(id).files.push({ name: isTaken ? pathWithin(folder, file.path) : name, file });
  }
  const ids = new Set(tasks.keys());
  const drafts = inOrder([...tasks.values()], ({ id }) => id).flatMap((task) => draftTask(source, task, ids));
  const [taskDrafts, decisions] = [
    drafts.filter(({ kind }) => kind === 'task'),
    drafts.filter(({ kind }) => kind !== 'task'),
  ];
  return { format: 'workspace', folder, drafts: [...withParents(taskDrafts), ...decisions] };
}

function readList(source: Source, file: SourceFile, taskWith: (id: string) => TaskSource): void {
  const text = source.findRawText(file);
  if (text === undefined) return;
  const { tasks, unread } = parseTaskList(text);
  for (const reason of unread) source.skip(file.path, reason);
  if (tasks.size + unread.length === 0) source.skip(file.path, 'it lists no task');
  for (const listed of tasks.values()) {
    const task = taskWith(listed.id);
    if (task.listed) source.skip(file.path, `${listed.id} is already listed in ${task.listed.source}`);
    task.listed ??= { ...listed, source: file.path };
  }
}

/** The task that a path in the Workspace belongs to, and its name there. A turn's folder may lie in its parent's. */
function findOwner(path: string): { id: string; words: string; name: string } | undefined {
  const parts = path.split('/');
  const isLoose = parts.length === 1;
  let owner = findLeadingId(isLoose ? stemOf(path) : (parts[0] ?? ''));
  if (!owner) return undefined;
  let depth = Number(!isLoose);
  for (const part of parts.slice(1, -1)) {
    const turn = findLeadingId(part);
    if (!turn?.id.startsWith(`${owner.id}.`)) break;
    owner = turn;
    depth++;
  }
  return { id: owner.id, words: owner.rest.replace(/^[\s._-]+/, ''), name: parts.slice(depth).join('/') };
}
