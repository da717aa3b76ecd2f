import { posix } from 'node:path';
import { toList, toPhrases } from '../../markdown/lists.ts';
import { proseOf, replaceSpans } from '../../markdown/prose.ts';
import { fold, isNumberedDecisionId, isTaskId, normaliseId } from '../../model/ids.ts';
import { EXPORT_ATTACHMENTS, EXPORT_MANIFEST } from '../../model/layout.ts';
import type { Collection, Draft, LinkedText } from '../draft.ts';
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

type NoteKind = 'decision' | 'topic';

/** Also as a numbered folder, `10 Decisions`, and as the end of a nested tag, `type/decision`. */
const DECISION_LABEL = /(?:^[^\p{L}]*|\/)(?:decisions?|adrs?|rules?|결정(?: ?사항)?|규칙|決定(?:事項)?)$/iu;
const REFERENCES = { decision: ['supersedes', 'superseded_by', 'refines'], topic: ['related'] } as const;
const WIKI_LINK = /!?\[\[([^[\]|#\n]+)(?:#[^[\]|\n]*)?(?:\|([^[\]\n]*))?\]\]/g;
/** Guards and checks that run are left out: importing a note must not give it power over the agent's tools. */
const TRIGGERS = ['when', 'asks', 'keywords', 'paths', 'commands', 'hosts'];

/** With `kind`, all the source's markdown as that. Without, an Obsidian vault's notes, each as what it says it is. */
export function readNotes(source: ImportSource, kind?: NoteKind): Collection[] {
  const marks = source.skipped.filter((each) => posix.basename(each.source) === '.obsidian').map((each) => each.source);
  marks.push(...source.remaining.flatMap(({ name, path }) => (name === EXPORT_MANIFEST ? path : [])));
  const vaults = kind ? [''] : marks.map(parentFolder).sort((a, b) => b.length - a.length);
  const vaultOf = ({ path }: SourceFile): string | undefined => vaults.find((vault) => holds(vault, path));
  const exports = marks.filter((mark) => posix.basename(mark) === EXPORT_MANIFEST).map(parentFolder);
  const isExportedFile = ({ path }: SourceFile): boolean =>
    exports.some((vault) => holds(posix.join(vault, EXPORT_ATTACHMENTS), path));
  for (const { path } of source.take(isExportedFile)) source.skip(path, "an exported task's attachment");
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
  kind: NoteKind | undefined,
): Draft[] {
  const items = files.map((file) => pathWithin(folder, file.path));
  // As in Obsidian, a link names a note by its path or by its file's name alone, in any case.
  const byName = new Map(
    [
      ...items.toReversed().map((item) => [posix.basename(item), item] as const),
      ...items.map((item) => [item, item] as const),
    ].map(([name, item]) => [fold(stemOf(name)), item]),
  );
  const findItem = (name: string): string | undefined => byName.get(fold(name.trim().replace(/\.md$/i, '')));
  return files.flatMap((file) => {
    const text = source.findText(file);
    if (text === undefined) return [];
    const document = parseDocument(text);
    const item = pathWithin(folder, file.path);
    const unfit = findUnfitExport(document.values) ?? findUnfitNote(item, document);
    if (unfit) return source.skip(file.path, unfit) ?? [];
    const becomes = kind ?? kindOf(item, document);
    const { references, values } = takeReferences(document.values, becomes, findItem);
    const body = withHtmlComments(withoutGenerated(document.body, values));
    const { text: own, ...draft } = toDraft(file, { ...document, values, body }, becomes);
    const linkedDraft = { ...draft, item, references, body: linked(own, item, findItem) };
    return becomes === 'decision' ? withNamedTriggers(source, linkedDraft) : linkedDraft;
  });
}

/** A property whose values all name notes of the vault becomes a reference. Any other stays among the values. */
function takeReferences(
  all: FrontMatterValues,
  kind: NoteKind,
  findItem: (name: string) => string | undefined,
): { references: NonNullable<Draft['references']>; values: FrontMatterValues } {
  const references: Record<string, string[]> = {};
  for (const key of REFERENCES[kind]) {
    const names = toPhrases(all[key]);
    const items = names.flatMap((name) => findItem(name.replace(/^\[\[|(?:[|#].*)?\]\]$/g, '')) ?? []);
    if (items.length === names.length) references[key] = items;
  }
  return { references, values: Object.fromEntries(Object.entries(all).filter(([key]) => !(key in references))) };
}

function kindOf(item: string, document: MarkdownDocument): NoteKind {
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
  kind: NoteKind,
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
      topics: [...new Set([...toList(values.topics), ...tags].map(topicNameFor))],
    },
    text: textWithout([...TRIGGERS, 'always', 'topics', 'tags', ...(saysMore ? [] : ['status'])]),
    note: doubt,
  };
}

function linked(text: string, item: string, findItem: (name: string) => string | undefined): LinkedText {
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
        const isSpelt = fold(label) === topicNameFor(label) && !alias;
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
