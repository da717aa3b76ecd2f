import type { Attachment, Draft } from '../../draft.ts';
import { parentFolder } from '../../source/listing.ts';
import type { Source } from '../../source/source.ts';
import { findString, parseDocument } from '../../text/document.ts';
import { partNamer, titleFromName, titleFromText } from '../../text/titles.ts';
import { placeOf } from '../task-ids.ts';
import type { ListedTask } from './list-line.ts';
import { findBareStatus } from './list-status.ts';
import { findStatedDecisions } from './stated-decisions.ts';
import { findHeadingTitle, isMainNote, linked, linkedTitle, type Note, noteText, type Targets } from './task-text.ts';

/** All that a Workspace holds under one id. */
export interface TaskSource {
  readonly id: string;
  listed?: ListedTask & { readonly source: string };
  /** Its folder, and any words that follow the id in that folder's name. */
  folder?: { readonly path: string; readonly words: string };
  readonly files: Attachment[];
}

type ReadNote = Note & { readonly source: string };

const NOTE_NAME = /^(?:(?:notes?|docs?|memos?|메모)\/)?(?:[^/]+\.(?:md|markdown|txt)|readme|notes?|memo|todo)$/i;
const DATA_NAME = /(?:^|\/)(?:requirements.*|constraints|robots|cmakelists|license|.*(?:log|dump|output))\.txt$/i;
/** A longer plain text is output that was saved, not a note. */
const MOST_PLAIN_NOTE_BYTES = 64 * 1024;
const MOST_NOTE_BYTES = 3 * 1024 * 1024;
const STATUS_LINE = /^(?:[-*] +)?\**(?:status|상태|状態|ステータス)\**\s*[:：](.+)$/im;

/** The task, then the decisions that its notes state. */
export function draftTask(source: Source, task: TaskSource, tasks: ReadonlySet<string>): Draft[] {
  const { id, listed, folder } = task;
  const { notes, attachments } = sortFiles(source, task.files);
  const targets: Targets = { tasks, attachments: new Set(attachments.map(({ name }) => name)) };
  const title = listed?.title || findTitle(task, notes) || id;
  const status = listed?.status ?? findNotedStatus(notes);
  const texts = [
    ...(listed?.remarks.length ? [linked(listed.remarks.join('\n'), '', targets)] : []),
    ...notes.map((note, at) => linked(noteText(note, { id, title }, at === 0), parentFolder(note.name), targets)),
  ];
  const sources = [...(listed ? [listed.source] : []), ...notes.map((note) => note.source)];
  const draft: Draft = {
    ...placeOf(id),
    sources: sources.length > 0 ? sources : [folder?.path ?? task.files[0]?.file.path ?? id],
    title: linkedTitle(title, tasks),
    keys: { status: status ?? 'todo' },
    body: texts.filter((text) => text.some(Boolean)).flatMap((text, at) => (at > 0 ? ['\n\n', ...text] : text)),
    attachments,
    note: listed ? listed.note : 'the list has no line for it',
  };
  return [draft, ...draftDecisions(draft, notes, tasks)];
}

function sortFiles(source: Source, files: readonly Attachment[]): { notes: ReadNote[]; attachments: Attachment[] } {
  const notes: ReadNote[] = [];
  const attachments: Attachment[] = [];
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

function findTitle({ id, folder }: TaskSource, [first]: readonly Note[]): string | undefined {
  const stated = first && (findString(first.document.values, 'title') ?? findHeadingTitle(first.document, id));
  const paragraph = first?.document.blocks.find(({ type }) => type === 'paragraph');
  const opening = paragraph && first?.document.body.slice(paragraph.start, paragraph.end);
  return stated || titleFromName(folder?.words ?? '') || titleFromText(opening ?? '');
}

function findNotedStatus([first]: readonly Note[]): string | undefined {
  const { values = {}, body = '' } = first?.document ?? {};
  return findBareStatus(findString(values, 'status') ?? STATUS_LINE.exec(body.slice(0, 500))?.[1] ?? '');
}

function draftDecisions(task: Draft, notes: readonly ReadNote[], tasks: ReadonlySet<string>): Draft[] {
  const itemFor = partNamer(task.item);
  const givenUp = task.keys.status === 'obsolete' ? 'its task was given up' : undefined;
  // "Allow only the office" does not say what it is about, but the task under which it was written does.
  const subject = task.title
    .filter((part) => typeof part === 'string')
    .join('')
    .trim();
  const when = subject === task.item || subject === '' ? [] : [subject];
  return notes.flatMap((note) =>
    findStatedDecisions(note.document).map(({ title, body, status, triggers, doubt }): Draft => {
      const anyDoubt = status === 'obsolete' ? undefined : (doubt ?? givenUp);
      return {
        kind: 'decision',
        item: itemFor(title),
        sources: [note.source],
        title: linkedTitle(title, tasks),
        keys: { status: anyDoubt ? 'proposed' : status, when, ...triggers },
        references: { from: [task.item] },
        body: linked(body, parentFolder(note.name), { tasks, attachments: new Set() }),
        note: anyDoubt,
      };
    }),
  );
}
