import { posix } from 'node:path';
import { fold } from '../../../model/ids.ts';
import type { Collection } from '../../draft.ts';
import { holds, inOrder, parentFolder, pathWithin, type SourceFile } from '../../listing.ts';
import type { ImportSource } from '../../source.ts';
import { withParents } from '../task-ids.ts';
import { findLeadingId, findOwner, type OwningTask } from './ids.ts';
import { parseTaskList } from './list.ts';
import { draftMemo, draftTask, type TaskSource } from './task.ts';

export const LIST_NAME = /^tasks?[._ -]?list(?:\.(?:txt|md|csv|tsv))?$/i;

/** Hand-kept folders T1, T2, T1.B of notes and files, beside a Task.list. */
export function readWorkspaces(source: ImportSource): Collection[] {
  const lists = source.remaining.filter(({ name }) => LIST_NAME.test(name));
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
  return homes.filter((home) => !isAttached(home)).map((home) => readWorkspace(source, home, homes));
}

/** A project's `t3-app`, or one `T5` among its other folders, makes no Workspace. */
function holdsMostlyTasks(source: ImportSource, folder: string): boolean {
  const names = source.folders.flatMap((path) => (parentFolder(path) === folder ? posix.basename(path) : []));
  const tasks = names.filter((name) => name.startsWith('T') && findLeadingId(name));
  return tasks.length * 2 > names.filter((name) => !name.startsWith('.')).length;
}

/** The names of its folders such as `archive` that hold tasks' folders, and are no Workspace of their own. */
function archivesIn(source: ImportSource, folder: string, homes: readonly string[]): Set<string> {
  const others = source.folders.filter(
    (path) => parentFolder(path) === folder && !homes.includes(path) && !findLeadingId(posix.basename(path)),
  );
  return new Set(others.flatMap((path) => (holdsMostlyTasks(source, path) ? pathWithin(folder, path) : [])));
}

function readWorkspace(source: ImportSource, folder: string, homes: readonly string[]): Collection {
  const tasks = new Map<string, TaskSource>();
  const taskWith = (id: string): TaskSource => {
    const task = tasks.get(id) ?? { id, files: [] };
    tasks.set(id, task);
    return task;
  };
  const lists = source.take((each) => each.folder === folder && LIST_NAME.test(each.name));
  const memos = lists.map((file) => ({ file, lines: readList(source, file, taskWith) }));
  const layout = { archives: archivesIn(source, folder, homes), listed: new Set(tasks.keys()) };
  const ownerOf = (path: string): OwningTask | undefined =>
    holds(folder, path) ? findOwner(pathWithin(folder, path), layout) : undefined;
  for (const path of source.folders) {
    const owner = ownerOf(`${path}/`);
    if (owner?.name === '') taskWith(owner.id).folder ??= { path, words: owner.words };
  }
  const owned: (OwningTask & { file: SourceFile })[] = [];
  source.take((file) => {
    const owner = ownerOf(file.path);
    if (owner) owned.push({ ...owner, file });
    return owner !== undefined;
  });
  const names = new Set<string>();
  // T8 has the first claim to a name, before "T8 copy" and "T8.old".
  for (const { id, name, file } of owned.sort((a, b) => a.words.length - b.words.length)) {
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
  return {
    format: 'workspace',
    folder,
    drafts: [
      ...withParents(taskDrafts),
      ...decisions,
      ...memos.flatMap(({ file, lines }) => draftMemo(source, file, lines, ids)),
    ],
  };
}

/** Returns the lines that belong to no task. */
function readList(source: ImportSource, file: SourceFile, taskWith: (id: string) => TaskSource): string[] {
  const text = source.findRawText(file);
  if (text === undefined) return [];
  const { tasks, unread, memo } = parseTaskList(text);
  for (const reason of unread) source.skip(file.path, reason);
  if (tasks.size + unread.length + memo.length === 0) source.skip(file.path, 'it lists no task');
  for (const listed of tasks.values()) {
    const task = taskWith(listed.id);
    if (task.listed) source.skip(file.path, `${listed.id} is already listed in ${task.listed.source}`);
    task.listed ??= { ...listed, source: file.path };
  }
  return memo;
}
