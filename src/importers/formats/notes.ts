import { posix } from 'node:path';
import { toList, toPhrases } from '../../markdown/lists.ts';
import { proseOf, replaceSpans } from '../../markdown/prose.ts';
import { bare, fold, isNumberedDecisionId, isTaskId, normaliseId } from '../../model/ids.ts';
import { EXPORT_ATTACHMENTS, EXPORT_MANIFEST } from '../../model/layout.ts';
import type { Kind } from '../../model/records.ts';
import { findTaskStatus } from '../../model/statuses.ts';
import { type Collection, type Draft, findRecordId, itemOfRecord, type LinkedText } from '../draft.ts';
import { byFolder, holds, isMarkdown, parentFolder, pathWithin, type SourceFile } from '../listing.ts';
import type { ImportSource } from '../source.ts';
import {
  asComment,
  type FrontMatterValues,
  findString,
  joinParagraphs,
  type MarkdownDocument,
  otherValues,
  parseDocument,
} from '../text/document.ts';
import { withMentions } from '../text/mentions.ts';
import { stemOf, topicNameFor } from '../text/titles.ts';
import { readStatus } from './adr/status.ts';
import { withNamedTriggers } from './named-triggers.ts';

/** Also as a numbered folder, `10 Decisions`, and as the end of a nested tag, `type/decision`. */
const DECISION_LABEL = /(?:^[^\p{L}]*|\/)(?:decisions?|adrs?|rules?|결정(?: ?사항)?|규칙|決定(?:事項)?)$/iu;
const REFERENCES = {
  task: ['depends_on', 'supersedes'],
  decision: ['supersedes', 'superseded_by', 'refines', 'from'],
  topic: ['related'],
} as const;
const WIKI_LINK = /!?\[\[([^[\]|#\n]+)(?:#[^[\]|\n]*)?(?:\|([^[\]\n]*))?\]\]/g;
/** Guards and checks that run are left out: importing a note must not give it power over the agent's tools. */
const TRIGGERS = ['when', 'asks', 'keywords', 'paths', 'commands', 'hosts'];
const LEFT_OUT = ['enforce', 'done_when'];
const TASK_LISTS = ['hosts', 'sources', 'reviewers'];

type FindItem = (name: string) => string | undefined;

/** With `kind`, all the source's markdown as that. Without, an Obsidian vault's notes, each as what it says it is. */
export function readNotes(source: ImportSource, kind?: Kind): Collection[] {
  const marks = source.skipped.filter((each) => posix.basename(each.source) === '.obsidian').map((each) => each.source);
  marks.push(...source.remaining.flatMap(({ name, path }) => (name === EXPORT_MANIFEST ? path : [])));
  const folders = [...marks.map(parentFolder), ...(source.exports.holds(source.root) ? [''] : [])];
  const vaults = kind ? [''] : folders.sort((a, b) => b.length - a.length);
  const vaultOf = ({ path }: SourceFile): string | undefined => vaults.find((vault) => holds(vault, path));
  const exports = marks.filter((mark) => posix.basename(mark) === EXPORT_MANIFEST).map(parentFolder);
  const isExportedFile = ({ path }: SourceFile): boolean =>
    exports.some((vault) => holds(posix.join(vault, EXPORT_ATTACHMENTS), path));
  for (const { path } of source.take(isExportedFile)) source.skip(path, "an exported task's attachment");
  for (const { path } of source.take(({ name }) => name === EXPORT_MANIFEST)) source.skip(path, "an export's own list");
  const notes = source.take((file) => isMarkdown(file) && vaultOf(file) !== undefined);
  return [...byFolder(notes, vaultOf)].map(([folder, files]) => ({
    format: 'notes',
    folder,
    drafts: draftNotes(source, folder, files, kind),
  }));
}

export function draftNotes(
  source: ImportSource,
  folder: string,
  files: readonly SourceFile[],
  kind: Kind | undefined,
): Draft[] {
  const items = files.map((file) => pathWithin(folder, file.path));
  // As in Obsidian, a link names a note by its path or by its file's name alone, in any case.
  const byName = new Map(
    [
      ...items.toReversed().map((item) => [posix.basename(item), item] as const),
      ...items.map((item) => [item, item] as const),
    ].map(([name, item]) => [fold(stemOf(name)), item]),
  );
  const exportedIds = new Map(files.map((file, at) => [items[at], source.findExportedId(source.peek(file))]));
  const findItem: FindItem = (typed) => {
    const name = fold(typed.trim().replace(/\.md$/i, ''));
    const item = byName.get(name);
    const id = item === undefined ? source.exports.findId(posix.basename(name)) : exportedIds.get(item);
    return id !== undefined && source.exports.areLinkable ? itemOfRecord(id) : item;
  };
  return files.flatMap((file) => {
    const text = source.findText(file);
    if (text === undefined) return [];
    const document = parseDocument(text);
    const item = pathWithin(folder, file.path);
    const unfit = findUnfitExport(document.values) ?? findUnfitNote(item, document);
    if (unfit) return source.skip(file.path, unfit) ?? [];
    const becomes = kind ?? source.exports.findKind(source.fullPath(file.path)) ?? kindOf(item, document);
    const { references, parent, values, unknown } = takeReferences(document.values, becomes, findItem);
    const body = withHtmlComments(withoutGenerated(document.body, values));
    const { text: own, ...draft } = toDraft(file, { ...document, values, body }, becomes, findItem);
    const leftOut = [...LEFT_OUT.filter((key) => key in values), ...unknown];
    const note = [draft.note, leftOut.length > 0 && `kept only in a comment: ${leftOut.join('; ')}`].filter(Boolean);
    const linkedDraft = {
      ...draft,
      note: note.join('; ') || undefined,
      item,
      parent,
      references,
      body: linked(own, item, findItem),
    };
    return becomes === 'decision' ? withNamedTriggers(source, linkedDraft) : linkedDraft;
  });
}

/** The notes that a property names become references. If it names anything else too, it also stays among the values. */
function takeReferences(
  all: FrontMatterValues,
  kind: Kind,
  findItem: FindItem,
): Pick<Draft, 'references' | 'parent'> & { values: FrontMatterValues; unknown: string[] } {
  const references: Record<string, string[]> = {};
  const values = { ...all };
  const unknown: string[] = [];
  for (const key of [...REFERENCES[kind], ...(kind === 'task' ? ['parent'] : [])]) {
    const findFitting: FindItem = (name) => {
      const item = findItem(name);
      const id = findRecordId(item);
      // A turn's id is made from its parent's, which must be known already.
      if (key === 'parent') return id !== undefined && isTaskId(id) ? item : undefined;
      return id === undefined || isTaskId(bare(id)) === (kind === 'task' || key === 'from') ? item : undefined;
    };
    const names = namesIn(all[key]);
    const missing = names.filter((name) => findFitting(name) === undefined);
    references[key] = names.flatMap((name) => findFitting(name) ?? []);
    if (missing.length === 0) delete values[key];
    else unknown.push(`${key}: ${missing.join(', ')}`);
  }
  const { parent, ...others } = references;
  return { references: others, parent: parent?.[0], values, unknown };
}

/** A property's values, each a link or a plain name. */
function namesIn(value: unknown): string[] {
  return toPhrases(value).flatMap((text) => {
    const links = [...text.matchAll(WIKI_LINK)].map(([, name = '']) => name);
    return links.length > 0 ? links : Array.isArray(value) ? text : toList(text);
  });
}

function kindOf(item: string, document: MarkdownDocument): Kind {
  const labels = [
    findString(document.values, 'kind', 'type') ?? '',
    ...tagsOf(document),
    ...item.split('/').slice(0, -1),
  ];
  return labels.some((label) => DECISION_LABEL.test(label)) ? 'decision' : 'topic';
}

function toDraft(
  file: SourceFile,
  document: MarkdownDocument,
  kind: Kind,
  findItem: FindItem,
): Omit<Draft, 'item' | 'body'> & { text: string } {
  const { values, heading, body } = document;
  const stem = stemOf(file.name);
  const title = findString(values, 'title') ?? heading ?? stem;
  const common = { kind, sources: [file.path], title: [title] };
  const textWithout = (used: string[]): string =>
    joinParagraphs([
      heading && heading !== title ? `# ${heading}` : '',
      body,
      asComment(otherValues(values, ['title', ...used])),
    ]);
  if (kind === 'topic') {
    return {
      ...common,
      preferredId: topicNameFor(stem),
      keys: { aliases: toList(values.aliases) },
      text: textWithout(['aliases']),
    };
  }
  const topicsOf = (tags: readonly string[]): string[] => [
    ...new Set([...namesIn(values.topics), ...tags].map((name) => topicOf(name, findItem))),
  ];
  if (kind === 'task') {
    const stated = findString(values, 'status');
    const status = stated ? findTaskStatus(stated) : 'todo';
    const lists = Object.fromEntries(TASK_LISTS.map((key) => [key, toList(values[key])]));
    return {
      ...common,
      keys: { status: status ?? 'todo', topics: topicsOf(tagsOf(document)), ...lists },
      text: textWithout([...TASK_LISTS, 'topics', 'tags', ...(status ? ['status'] : [])]),
      note: status ? undefined : `the status "${stated}" is not known, so it is todo`,
    };
  }
  const { status, doubt, saysMore } = readStatus(findString(values, 'status') ?? '');
  const id = normaliseId(/^D\d+(?=$|[-_ ])/i.exec(findString(values, 'id') ?? stem)?.[0] ?? '');
  const tags = tagsOf(document).filter((tag) => !DECISION_LABEL.test(tag));
  return {
    ...common,
    preferredId: isNumberedDecisionId(id) ? id : undefined,
    keys: {
      status,
      ...Object.fromEntries(
        TRIGGERS.map((key) => [key, (['when', 'asks', 'commands'].includes(key) ? toPhrases : toList)(values[key])]),
      ),
      always: /^true$/i.test(String(values.always)) || undefined,
      topics: topicsOf(tags),
    },
    text: textWithout([...TRIGGERS, 'always', 'topics', 'tags', ...(saysMore ? [] : ['status'])]),
    note: doubt,
  };
}

/** An exported topic's name may differ from its note's, and may hold marks that a new name would not. */
function topicOf(name: string, findItem: FindItem): string {
  const id = findRecordId(findItem(name));
  return id !== undefined && !isTaskId(id) && !isNumberedDecisionId(id) ? bare(id) : topicNameFor(name);
}

function linked(text: string, item: string, findItem: FindItem): LinkedText {
  const findNear = (name: string): string | undefined =>
    findItem(posix.join(parentFolder(item), name)) ?? findItem(name);
  return withMentions(text, {
    link(target) {
      const found = findNear(target);
      return found === undefined ? undefined : { item: found };
    },
    words: {
      pattern: WIKI_LINK,
      read([written, name = '', alias]) {
        const found = findNear(name.replace(/\\$/, ''));
        const label = alias || name;
        // The vault's D1 is not the store's, so a link to such a note that does not exist must not lead there.
        if (found === undefined) return isTaskId(name) || isNumberedDecisionId(name) ? [label] : undefined;
        const isSpelt = alias
          ? alias === findRecordId(found)
          : fold(label) === topicNameFor(label) || findRecordId(found);
        return [{ item: found, written, ...(isSpelt ? {} : { label }) }];
      },
    },
  });
}

// What Obsidian adds to markdown.

const TEMPLATE_FOLDER = /(?:^|\/)[\d\s._-]*(?:templates?|템플릿|テンプレート)\//i;
const TAG_LINE = /^(?:#[\p{L}_][\p{L}\p{N}_/-]*[ \t]*)+$/gmu;
const COMMENT = /%%[\s\S]*?%%/g;

/** Why a note says nothing of its own. `item` is its path in the vault. */
function findUnfitNote(item: string, { values }: MarkdownDocument): string | undefined {
  if (TEMPLATE_FOLDER.test(item)) return 'a template';
  return 'excalidraw-plugin' in values ? 'a drawing' : undefined;
}

/** From its properties, and from lines that hold only tags: in a sentence, `#ops` is as often a channel. */
function tagsOf({ values, body }: MarkdownDocument): string[] {
  return [...toList(values.tags), ...(proseOf(body).match(TAG_LINE) ?? [])]
    .flatMap((tags) => tags.split(/\s+/))
    .map((tag) => tag.replace(/^#/, ''))
    .filter(Boolean);
}

/** What Obsidian hides from a reader is hidden from an agent too. */
function withHtmlComments(body: string): string {
  const spans = [...proseOf(body).matchAll(COMMENT)].map(({ 0: { length }, index }) => ({
    start: index,
    end: index + length,
  }));
  return replaceSpans(
    body,
    spans,
    ({ start, end }) => `<!--${body.slice(start + 2, end - 2).replaceAll('-->', '-- >')}-->`,
  );
}

const NOTICE = /^> \[!warning\] .*(?:\n> Replaced by .*)*\n?/m;
const LISTING = /^## (?:Topics|Decisions|Tasks|Retired decisions)(?:\n- \[\[.*\]\])+$\n?/gm;

/** Why a note that `export obsidian` wrote can be neither a decision nor a topic. */
function findUnfitExport(values: FrontMatterValues): string | undefined {
  const kind = findString(values, 'kind');
  if (kind === 'output') return "a command's output that was exported";
  if (kind === 'index') return 'an index of other notes';
  return kind === 'task' && 'id' in values ? 'an exported task: only decisions and topics come from notes' : undefined;
}

/** An exported note's text, without what the export made of the store's links. Any other note's is left whole. */
function withoutGenerated(text: string, values: FrontMatterValues): string {
  return 'id' in values && 'kind' in values ? text.replace(NOTICE, '').replace(LISTING, '') : text;
}
