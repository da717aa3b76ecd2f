import { reach } from '../../graph/walk.ts';
import { toList } from '../../markdown/lists.ts';
import { isTaskId, normaliseId, parentId } from '../../model/ids.ts';
import type { TaskStatus } from '../../model/records.ts';
import { findTaskStatus } from '../../model/statuses.ts';
import type { Collection, Draft } from '../draft.ts';
import type { SourceFile } from '../listing.ts';
import { byFolder, holds } from '../listing.ts';
import type { ImportSource } from '../source.ts';
import {
  asComment,
  findDay,
  findString,
  joinParagraphs,
  type MarkdownDocument,
  otherValues,
  parseDocument,
  sectionsOf,
} from '../text/document.ts';
import { withMentions } from '../text/mentions.ts';
import { titleFromName, topicNameFor } from '../text/titles.ts';
import { draftRecords } from './adr/adr.ts';
import { draftNotes } from './notes.ts';
import { taskIdentity, withParents } from './task-ids.ts';

/** `task-4.1 - Title.md`. A project may choose another prefix. */
const FILE_NAME = /^([a-z]+)-(\d+(?:\.\d+)*) - (.*)\.md$/i;
const TASK_FOLDER =
  /(?:^|\/)(?:archive\/)?(?:tasks(?:\/(?!tasks$|drafts$|completed$|docs$|decisions$|archive$|milestones$)[^/]+)?|drafts|completed)$/;
const MARKER = /^<!-- (?:SECTION:\w+|AC|DOD):(?:BEGIN|END) -->\n?/gm;
const STANDARD_SECTIONS: readonly [RegExp, string][] = [
  [/^description\b/i, 'Goal'],
  [/^acceptance criteria\b/i, 'Expected'],
  [/^implementation plan\b/i, 'Plan'],
  [/^final summary\b/i, 'Outcome'],
];
const USED_KEYS = ['id', 'title', 'status', 'labels', 'dependencies', 'created_date'];

/** The folder of a Backlog.md project: its tasks, its decisions, and its other documents as topics. */
export function readBacklogs(source: ImportSource): Collection[] {
  const isDecision = ({ name }: SourceFile): boolean => /^decision-/i.test(name);
  const isTask = ({ name, folder }: SourceFile): boolean =>
    FILE_NAME.test(name) && (/^task-/i.test(name) || TASK_FOLDER.test(source.fullPath(folder)));
  const homes = [...new Set(source.remaining.filter(isTask).map(({ folder }) => folder.replace(TASK_FOLDER, '')))];
  homes.sort((a, b) => b.length - a.length);
  const homeOf = ({ path }: SourceFile): string | undefined => homes.find((home) => holds(home, path));
  const files = source.take((file) => FILE_NAME.test(file.name) && homeOf(file) !== undefined);
  return [...byFolder(files, homeOf)].map(([folder, each]) => {
    const documents = each.filter((file) => !isTask(file) && !isDecision(file));
    const drafts = [
      ...draftTasks(source, each.filter(isTask)),
      ...draftRecords(source, each.filter(isDecision)),
      ...draftNotes(source, folder, documents, 'topic'),
    ];
    return { format: 'backlog', folder, drafts };
  });
}

function draftTasks(source: ImportSource, files: readonly SourceFile[]): Draft[] {
  const isArchived = ({ path }: SourceFile): boolean => /\/archive\/(?:\w+\/)?[^/]+$/.test(source.fullPath(path));
  const prefixes = [...new Set(files.map((file) => sourceIdOf(file).prefix))];
  // `api-1` and `web-1` cannot both be T1, so only one prefix keeps its numbers.
  const main = prefixes.includes('task') ? 'task' : prefixes.find((prefix) => prefix !== 'draft');
  const itemOf = (reference: string, ownPrefix: string): string => {
    const [, prefix = ownPrefix, number = reference] = /^(?:([a-z]+)-)?(\d+(?:\.\d+)*)$/i.exec(reference) ?? [];
    const id = normaliseId(`T${number}`);
    const isMain = prefix.toLowerCase() === main || (/^task$/i.test(prefix) && prefixes.length === 1);
    return isMain ? id : `${prefix.toLowerCase()}-${id.slice(1)}`;
  };
  const drafts = new Map<string, Draft>();
  // Backlog.md issues an archived task's number again, and then the living task keeps it.
  for (const file of files.toSorted((a, b) => Number(isArchived(a)) - Number(isArchived(b)))) {
    const text = source.findText(file);
    if (text === undefined) continue;
    const { prefix, number } = sourceIdOf(file);
    const document = parseDocument(text.replace(MARKER, ''));
    const own = itemOf(number, prefix);
    const item = drafts.has(own) ? file.name : own;
    const statedParent = findString(document.values, 'parent_task_id', 'parent');
    const parent = statedParent ? itemOf(statedParent, prefix) : /^(.*)\.\d+$/.exec(item)?.[1];
    const keepsId = isTaskId(item) && (parent === undefined || parent === parentId(item));
    const identity = keepsId ? taskIdentity(item) : { kind: 'task' as const, item, parent };
    const references = { prefixes, itemOf: (reference: string) => itemOf(reference, prefix) };
    drafts.set(item, { ...identity, ...readTask(file, document, references, isArchived(file)) });
  }
  const placed = [...drafts.values()].map((draft) => withMissingNoted(withPresentParent(draft, drafts), drafts));
  return parentsFirst(withParents(placed));
}

function sourceIdOf({ name }: SourceFile): { prefix: string; number: string } {
  const [, prefix = '', number = ''] = FILE_NAME.exec(name) ?? [];
  return { prefix: prefix.toLowerCase(), number };
}

/** A parent that is only named, and has no file or leads back to the task, is dropped. */
function withPresentParent(draft: Draft, drafts: ReadonlyMap<string, Draft>): Draft {
  if (draft.parent === undefined || draft.preferredId !== undefined) return draft;
  const above = reach(draft.item, (item) => [drafts.get(item)?.parent ?? []].flat());
  const isCycle = draft.parent === draft.item || [...above].some((item) => drafts.get(item)?.parent === draft.item);
  if (drafts.has(draft.parent) && !isCycle) return draft;
  return { ...draft, parent: undefined, note: `its parent ${draft.parent} could not be kept` };
}

function parentsFirst(drafts: readonly Draft[]): Draft[] {
  const byItem = new Map(drafts.map((draft) => [draft.item, draft]));
  const ordered = new Set<Draft>();
  const add = (draft: Draft | undefined): void => {
    if (!draft || ordered.has(draft)) return;
    add(byItem.get(draft.parent ?? ''));
    ordered.add(draft);
  };
  drafts.forEach(add);
  return [...ordered];
}

/** The record cannot name a dependency that has no file, and will look ready without it. */
function withMissingNoted(draft: Draft, drafts: ReadonlyMap<string, Draft>): Draft {
  const missing = draft.references?.depends_on?.filter((item) => !drafts.has(item)) ?? [];
  if (missing.length === 0) return draft;
  const notes = [draft.note, `it depends on ${missing.join(', ')}, which the source lacks`];
  return { ...draft, note: notes.filter(Boolean).join('; ') };
}

function readTask(
  file: SourceFile,
  document: MarkdownDocument,
  { prefixes, itemOf }: { prefixes: readonly string[]; itemOf: (reference: string) => string },
  isArchived: boolean,
): Omit<Draft, 'kind' | 'item'> {
  const { values, heading } = document;
  const typed = findString(values, 'status') ?? (/(?:^|\/)(?:done|completed)$/.test(file.folder) ? 'done' : 'todo');
  // A draft is an idea that nobody has agreed to, so it must not be listed as ready.
  const isDraft = /^draft$/i.test(typed) || /^draft-/i.test(file.name) || /(?:^|\/)drafts$/.test(file.folder);
  const known: TaskStatus | undefined = isDraft ? 'postponed' : findTaskStatus(typed);
  const unused = otherValues(values, known ? USED_KEYS : USED_KEYS.filter((key) => key !== 'status'));
  return {
    sources: [file.path],
    title: [findString(values, 'title') ?? heading ?? titleFromName(FILE_NAME.exec(file.name)?.[3] ?? '')],
    keys: {
      status: isArchived && known !== 'done' ? 'obsolete' : (known ?? 'todo'),
      topics: toList(values.labels).map(topicNameFor),
      created: findDay(findString(values, 'created_date')),
    },
    references: { depends_on: toList(values.dependencies).map((each) => itemOf(each)) },
    body: withMentions(joinParagraphs([withStandardSections(document), asComment(unused)]), {
      words: {
        pattern: new RegExp(`(?<![\\w/-])(?:task|${prefixes.join('|')})-\\d+(?:\\.\\d+)*(?![\\w-])`, 'gi'),
        read: ([written]) => [{ item: itemOf(written), written }],
      },
    }),
    note: known ? undefined : `its status "${typed}" was not understood, so it is todo`,
  };
}

function withStandardSections(document: MarkdownDocument): string {
  let text = document.body;
  for (const { name, depth, start, contentStart } of sectionsOf(document).reverse()) {
    const standard = depth === 2 && STANDARD_SECTIONS.find(([pattern]) => pattern.test(name))?.[1];
    if (standard) text = `${text.slice(0, start)}## ${standard}${text.slice(contentStart)}`;
  }
  return text;
}
