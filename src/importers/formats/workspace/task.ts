import { posix } from 'node:path';
import { fold } from '../../../model/ids.ts';
import { type Draft, type DraftAttachment, type LinkedText, plainText } from '../../draft.ts';
import { parentFolder, type SourceFile } from '../../listing.ts';
import type { ImportSource } from '../../source.ts';
import {
  asComment,
  findString,
  joinParagraphs,
  type MarkdownDocument,
  otherValues,
  parseDocument,
} from '../../text/document.ts';
import { type MentionRules, withMentions } from '../../text/mentions.ts';
import { partNamer, stemOf, titleFromName, titleFromText } from '../../text/titles.ts';
import { withNamedTriggers } from '../named-triggers.ts';
import { taskIdentity } from '../task-ids.ts';
import { findLeadingId } from './ids.ts';
import type { ListedTask } from './list-line.ts';
import { findBareStatus } from './list-status.ts';
import { findStatedDecisions } from './stated-decisions.ts';

/** All that a Workspace holds under one id. */
export interface TaskSource {
  readonly id: string;
  listed?: ListedTask & { readonly source: string };
  /** Its folder, and any words that follow the id in that folder's name. */
  folder?: { readonly path: string; readonly words: string };
  readonly files: DraftAttachment[];
}

type ReadNote = TaskNote & { readonly source: string };

const NOTE_NAME = /^(?:(?:notes?|docs?|memos?|메모)\/)?(?:[^/]+\.(?:md|markdown|txt)|readme|notes?|memo|todo)$/i;
const DATA_NAME = /(?:^|\/)(?:requirements.*|constraints|robots|cmakelists|license|.*(?:log|dump|output))\.txt$/i;
/** A longer plain text is output that was saved, not a note. */
const MOST_PLAIN_NOTE_BYTES = 64 * 1024;
const MOST_NOTE_BYTES = 3 * 1024 * 1024;
const STATUS_LINE = /^(?:[-*] +)?\**(?:status|상태|状態|ステータス)\**\s*[:：](.+)$/im;

/** The task, then the decisions that its notes state. */
export function draftTask(source: ImportSource, task: TaskSource, tasks: ReadonlySet<string>): Draft[] {
  const { id, listed, folder } = task;
  const { notes, attachments } = sortFiles(source, task.files);
  const targets: LinkTargets = { tasks, attachments: new Set(attachments.map(({ name }) => name)) };
  const title = listed?.title || findTitle(task, notes) || id;
  const status = listed?.status ?? findNotedStatus(notes);
  const texts = [
    ...(listed?.remarks.length ? [linked(listed.remarks.join('\n'), '', targets)] : []),
    ...notes.map((note, at) => linked(noteText(note, { id, title }, at === 0), parentFolder(note.name), targets)),
  ];
  const sources = [...(listed ? [listed.source] : []), ...notes.map((note) => note.source)];
  const draft: Draft = {
    ...taskIdentity(id),
    sources: sources.length > 0 ? sources : [folder?.path ?? task.files[0]?.file.path ?? id],
    title: linkedTitle(title, tasks),
    keys: { status: status ?? 'todo' },
    body: texts.filter((text) => text.some(Boolean)).flatMap((text, at) => (at > 0 ? ['\n\n', ...text] : text)),
    attachments,
    note: listed ? listed.note : 'the list has no line for it',
  };
  const remarks = listed?.remarks.length
    ? [{ name: '', source: listed.source, document: parseDocument(listed.remarks.join('\n\n')) }]
    : [];
  return [draft, ...draftDecisions(source, draft, [...notes, ...remarks], tasks)];
}

function sortFiles(
  source: ImportSource,
  files: readonly DraftAttachment[],
): { notes: ReadNote[]; attachments: DraftAttachment[] } {
  const notes: ReadNote[] = [];
  const attachments: DraftAttachment[] = [];
  let room = MOST_NOTE_BYTES;
  for (const each of files.toSorted((a, b) => rankOf(a.name) - rankOf(b.name))) {
    const { name, file } = each;
    const most = /\.txt$/i.test(name) ? Math.min(room, MOST_PLAIN_NOTE_BYTES) : room;
    // What cannot be decoded is still worth keeping, byte for byte.
    if (!NOTE_NAME.test(name) || DATA_NAME.test(name) || file.size > most || source.peek(file) === '') {
      attachments.push(each);
      continue;
    }
    room -= file.size;
    const text = source.findText(file);
    if (text !== undefined) notes.push({ name, source: file.path, document: parseDocument(text) });
  }
  return { notes, attachments };
}

function rankOf(name: string): number {
  return /^readme\b/i.test(name) ? 0 : isMainNote(name) ? 1 : 2;
}

function findTitle({ id, folder }: TaskSource, [first]: readonly TaskNote[]): string | undefined {
  const stated = first && (findString(first.document.values, 'title') ?? findHeadingTitle(first.document, id));
  const paragraph = first?.document.blocks.find(({ type }) => type === 'paragraph');
  const opening = paragraph && first?.document.body.slice(paragraph.start, paragraph.end);
  return stated || titleFromName(folder?.words ?? '') || titleFromText(opening ?? '');
}

function findNotedStatus([first]: readonly TaskNote[]): string | undefined {
  const { values = {}, body = '' } = first?.document ?? {};
  return findBareStatus(findString(values, 'status') ?? STATUS_LINE.exec(body.slice(0, 500))?.[1] ?? '');
}

/** The remarks in a list that belong to no task, as a topic, and the decisions that they state. */
export function draftMemo(
  source: ImportSource,
  list: SourceFile,
  lines: readonly string[],
  tasks: ReadonlySet<string>,
): Draft[] {
  if (lines.length === 0) return [];
  const text = lines.map((line) => line.replace(/^(?:#+|\/\/) */, '')).join('\n\n');
  const memo: Draft = {
    kind: 'topic',
    item: list.name,
    preferredId: 'task-list-memo',
    sources: [list.path],
    title: [`Memo in ${list.name}`],
    keys: {},
    body: linked(text, '', { tasks, attachments: new Set() }),
  };
  return [
    memo,
    ...draftDecisions(source, memo, [{ name: list.name, source: list.path, document: parseDocument(text) }], tasks),
  ];
}

/** `owner` is the task, or the memo, whose notes these are. */
function draftDecisions(
  source: ImportSource,
  owner: Draft,
  notes: readonly ReadNote[],
  tasks: ReadonlySet<string>,
): Draft[] {
  const itemFor = partNamer(owner.item);
  const givenUp = owner.keys.status === 'obsolete' ? 'its task was given up' : undefined;
  // "Allow only the office" does not say what it is about, but the task under which it was written does.
  const subject = owner.kind === 'task' ? subjectOf(plainText(owner.title)) : '';
  const when = subject === '' ? [] : [subject];
  return notes.flatMap((note) =>
    findStatedDecisions(note.document).map(({ title, body, status, triggers, doubt }): Draft => {
      const anyDoubt = status === 'obsolete' ? undefined : (doubt ?? givenUp);
      return withNamedTriggers(source, {
        kind: 'decision',
        item: itemFor(title),
        sources: [note.source],
        title: linkedTitle(title, tasks),
        keys: { status: anyDoubt ? 'proposed' : status, when, ...triggers },
        references: owner.kind === 'task' ? { from: [owner.item] } : {},
        body: linked(body, parentFolder(note.name), { tasks, attachments: new Set() }),
        note: anyDoubt,
      });
    }),
  );
}

/** A task's title as a trigger. Nobody types another task's id in a request, so remarks on other tasks are left out. */
function subjectOf(title: string): string {
  const names = (text: string): boolean => text.search(MENTION) >= 0;
  const clauses = title
    .replace(/ ?[(（][^()（）]*[)）]/g, (aside) => (names(aside) ? '' : aside))
    .split(/(?<=[.。;,]) +| [-–—] /);
  if (!names(title)) return title;
  const own = clauses.filter((clause) => !names(clause));
  const text =
    own.length > 0
      ? own.join(' ')
      : title
          .replace(MENTION, '\0')
          .replace(/(?:\b(?:of|for|from|in|to) )?\0(?:['’]s| ?(?:에서|의|을|를|은|는|와|과|에)(?= )|の)?/g, '');
  return text.replace(/\s+/g, ' ').replace(/^[\s:：]+|[\s.。;,]+$/g, '');
}

export interface TaskNote {
  /** Its path inside the task's folder. */
  readonly name: string;
  readonly document: MarkdownDocument;
}

/** What a note's links may lead to. */
export interface LinkTargets {
  readonly tasks: ReadonlySet<string>;
  /** The names of this task's attachments. */
  readonly attachments: ReadonlySet<string>;
}

const MAIN_NOTE = /^(?:readme|index|task|notes?|memo|메모|노트|メモ|t\d[\w.]*)$/i;
/** Capitals only: t3.small is a kind of machine. Nor is the T of a timestamp, or a folder deep in a path, a task. */
const MENTION = /\[\[([Tt]\d[\w.]*)\]\]|(?<![\w/.\-[])T\d+(?:\.[A-Z0-9]+)*(?!\w|[.-][A-Za-z]|:\d\d)/g;

function isMainNote(name: string): boolean {
  return MAIN_NOTE.test(stemOf(name));
}

/** A note's heading without the task's id in front. */
function findHeadingTitle({ heading }: MarkdownDocument, id: string): string | undefined {
  const found = findLeadingId(heading?.replace(/^\[/, '') ?? '');
  return (found?.id === id ? found.rest.replace(/^[\s\]:：.\-–—]+/, '') : heading) || undefined;
}

/** One note as part of its task's body. A note other than the main one gets a section of its own. */
function noteText({ name, document }: TaskNote, task: { id: string; title: string }, isFirst: boolean): string {
  const heading = findHeadingTitle(document, task.id);
  const isRepeated = heading === undefined || fold(task.title).includes(fold(heading));
  const opensWithHeading = document.blocks[0]?.heading !== undefined;
  const needsName = !opensWithHeading && !(isFirst && isMainNote(name)) && document.body.trim() !== '';
  const label = isRepeated ? needsName && titleFromName(posix.basename(name)) : heading;
  return joinParagraphs([
    label ? `## ${label}` : '',
    withoutTopHeadings(document),
    asComment(otherValues(document.values, [])),
  ]);
}

/** The first level is the record's title, and would swallow the sections after it. */
function withoutTopHeadings({ body, blocks }: MarkdownDocument): string {
  const tops = blocks.filter(({ heading, start }) => heading?.depth === 1 && body[start] === '#');
  return [{ start: 0 }, ...tops].map(({ start }, at) => body.slice(start, tops[at]?.start)).join('#');
}

/** `folder` is where the text's note lies inside its task's folder. */
export function linked(text: string, folder: string, targets: LinkTargets): LinkedText {
  return withMentions(text, {
    words: mentionsOf(targets.tasks),
    link(target) {
      const path = posix.join(folder, target);
      if (targets.attachments.has(path)) return `files/${path}`;
      const id = findLeadingId(/^\.\.\/(.*)/.exec(path)?.[1] ?? '')?.id;
      return id && targets.tasks.has(id) ? { item: id } : undefined;
    },
  });
}

function linkedTitle(title: string, tasks: ReadonlySet<string>): LinkedText {
  return withMentions(title, { words: mentionsOf(tasks) });
}

function mentionsOf(tasks: ReadonlySet<string>): NonNullable<MentionRules['words']> {
  return {
    pattern: MENTION,
    read([written, bracketed]) {
      const item = findLeadingId(bracketed ?? written)?.id;
      if (item && tasks.has(item)) return [{ item, written }];
      // Left as a link, it would lead to whichever task has that id in the store.
      return bracketed === undefined ? undefined : [bracketed];
    },
  };
}
