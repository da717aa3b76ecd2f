import { posix } from 'node:path';
import { fold } from '../../../model/ids.ts';
import type { Passage } from '../../draft.ts';
import { asComment, type Document, joinParagraphs, otherValues } from '../../text/document.ts';
import { type MentionRules, withMentions } from '../../text/mentions.ts';
import { stemOf, titleFromName } from '../../text/titles.ts';
import { findLeadingId } from './typed-id.ts';

export interface Note {
  /** Its path inside the task's folder. */
  readonly name: string;
  readonly document: Document;
}

/** What a note's links may lead to. */
export interface Targets {
  readonly tasks: ReadonlySet<string>;
  /** The names of this task's attachments. */
  readonly attachments: ReadonlySet<string>;
}

const MAIN_NOTE = /^(?:readme|index|task|notes?|memo|메모|노트|メモ|t\d[\w.]*)$/i;
/** Capitals only: t3.small is a kind of machine. Nor is the T of a timestamp, or a folder deep in a path, a task. */
const MENTION = /\[\[([Tt]\d[\w.]*)\]\]|(?<![\w/.\-[])T\d+(?:\.[A-Z0-9]+)*(?!\w|[.-][A-Za-z]|:\d\d)/g;

export function isMainNote(name: string): boolean {
  return MAIN_NOTE.test(stemOf(name));
}

/** A note's heading without the task's id in front. */
export function findHeadingTitle({ heading }: Document, id: string): string | undefined {
  const found = findLeadingId(heading?.replace(/^\[/, '') ?? '');
  return (found?.id === id ? found.rest.replace(/^[\s\]:：.\-–—]+/, '') : heading) || undefined;
}

/** One note as part of its task's body. A note other than the main one gets a section of its own. */
export function noteText({ name, document }: Note, task: { id: string; title: string }, isFirst: boolean): string {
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
function withoutTopHeadings({ body, blocks }: Document): string {
  const tops = blocks.filter(({ heading, start }) => heading?.depth === 1 && body[start] === '#');
  return [{ start: 0 }, ...tops].map(({ start }, at) => body.slice(start, tops[at]?.start)).join('#');
}

/** `folder` is where the text's note lies inside its task's folder. */
export function linked(text: string, folder: string, targets: Targets): Passage {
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

export function linkedTitle(title: string, tasks: ReadonlySet<string>): Passage {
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
