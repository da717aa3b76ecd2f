// Kiro's specs: `.kiro/specs/NAME/tasks.md` becomes a task with a turn for each numbered check box.
import { posix } from 'node:path';
import type { Collection, Draft } from '../draft.ts';
import { byFolder, type SourceFile } from '../listing.ts';
import type { ImportSource } from '../source.ts';
import { joinParagraphs, parseDocument } from '../text/document.ts';
import { titleFromName } from '../text/titles.ts';

const TASK_LIST = /\/\.kiro\/specs\/.+\/tasks\.md$/i;
/** A `*` after the box marks an optional task. */
const TASK_LINE = /^[ \t]*[-*] \[(.)\]\\?(\*?) +\**(\d+(?:\.\d+)*)\.? +(.+)$/gm;
const STATUSES: Record<string, string> = { x: 'done', X: 'done', '-': 'active' };
const SPEC = 'spec';

export function readKiroSpecs(source: ImportSource): Collection[] {
  const lists = source.take(({ path }) => TASK_LIST.test(source.fullPath(path)));
  const documents = byFolder(source.take(({ folder }) => lists.some((list) => list.folder === folder)));
  return lists.map((list) => ({
    format: 'kiro',
    folder: list.folder,
    drafts: draftSpec(source, list, documents.get(list.folder) ?? []),
  }));
}

function draftSpec(source: ImportSource, list: SourceFile, documents: readonly SourceFile[]): Draft[] {
  const { body } = parseDocument(source.findText(list) ?? '');
  const lines = [...body.matchAll(TASK_LINE)];
  const items = new Set([SPEC]);
  const turns = lines.map(({ 0: line, 1: box = '', 2: optional, 3: number, 4: title = '', index }, at): Draft => {
    const numbered = `${SPEC}.${number}`;
    const above = numbered.replace(/\.\d+$/, '');
    const isPlaced = items.has(above) && !items.has(numbered);
    const item = items.has(numbered) ? `${numbered}~${at}` : numbered;
    items.add(item);
    const details = body.slice(index + line.length, lines[at + 1]?.index);
    const indent = /^ +(?=\S)/m.exec(details)?.[0] ?? '';
    return {
      kind: 'task',
      item,
      parent: items.has(above) ? above : SPEC,
      preferredId: isPlaced ? numbered.slice(above.length + 1) : undefined,
      sources: [list.path],
      title: [`${title.replaceAll('**', '').trim()}${optional ? ' (optional)' : ''}`],
      keys: { status: STATUSES[box] ?? (optional ? 'postponed' : 'todo') },
      body: [joinParagraphs([details.replaceAll(`\n${indent}`, '\n')])],
    };
  });
  const isOpen = ({ keys }: Draft): boolean => keys.status === 'todo' || keys.status === 'active';
  const spec: Draft = {
    kind: 'task',
    item: SPEC,
    sources: [list.path],
    title: [titleFromName(posix.basename(source.fullPath(list.folder)))],
    keys: { status: turns.length === 0 || turns.some(isOpen) ? 'todo' : 'done' },
    body: [joinParagraphs([body.slice(0, lines[0]?.index)])],
    attachments: documents.map((file) => ({ name: file.name, file })),
  };
  return [spec, ...turns];
}
