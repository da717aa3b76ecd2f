// AGENTS.md and its like: a decision for each section, with triggers derived from what the section says.
import { realpathSync } from 'node:fs';
import { posix } from 'node:path';
import type { Span } from '../../markdown/lines.ts';
import { proseOf, replaceSpans } from '../../markdown/prose.ts';
import { withoutComments } from '../../markdown/sections.ts';
import { estimateTokens } from '../../model/tokens.ts';
import { deriveTriggers } from '../../triggers/derive/derive.ts';
import { type Collection, comparableText, type Draft, plainText, type SourceLines } from '../draft.ts';
import { byFolder, holds, isMarkdown, type SourceFile } from '../listing.ts';
import type { ImportSource } from '../source.ts';
import {
  asComment,
  type DocumentSection,
  inside,
  joinParagraphs,
  otherValues,
  outermost,
  parseDocument,
  sectionsOf,
  tidy,
} from '../text/document.ts';
import { splitLongText } from '../text/split.ts';
import { partNamer } from '../text/titles.ts';

export const INSTRUCTIONS = 'instructions';
export const INSTRUCTION_FILE =
  /^(?:(?:agents?|agents\.override|claude|gemini|qwen|copilot-instructions)\.md|\.(?:cursor|cline|windsurf|roo)rules|\.goosehints)$/i;
/** Clients look for capitals. In a subfolder, `docs/agents.md` is a page about agents, which `--move` must not empty. */
const PAGE_NAME = /^(?:[Aa]gents?|[Cc]laude|[Gg]emini|[Qq]wen)\.md$/;
/** Only the agents that read these have hooks. Cursor or Copilot would lose a rule that left its own file. */
const MOVABLE_FILE = /^(?:agents|agents\.override|claude|gemini)\.md$/i;
/** A file in one of these applies to the folder above it. */
const TOOL_FOLDER = /(?:^|\/)\.(?:claude|gemini|codex|github|junie)$/;
const OWN_RULE_FILE = /^\.claude\/rules\/(?!readme\.).*\.md$/i;
/** A longer section is split again at its own headings. */
const MOST_SECTION_TOKENS = 250;
/** `@docs/db.md` makes Claude Code and Gemini CLI load that file too. */
const INCLUDE =
  /(?<=^|[\s(（])@((?:~|\.{1,2})?[\p{L}\p{N}_./-]*?[\w-])(?=[.,;:)]*(?:\s|$)|[^\p{ASCII}](?![\p{L}\p{N}_/-]*\.\w))/gmu;
const MOST_INCLUDE_DEPTH = 5;

interface InstructionSection {
  readonly headings: readonly string[];
  readonly text: string;
  /** In the document's body: the section, and the headings above it. */
  readonly spans: readonly Span[];
  /** The files that it includes. */
  readonly included?: readonly string[];
}

export interface Instructions {
  readonly collections: Collection[];
  /** What the largest of the project's own files costs each conversation: a client reads one of them. */
  readonly tokens: number;
}

export function readInstructions(source: ImportSource): Instructions {
  const isPage = ({ name, folder }: SourceFile): boolean =>
    PAGE_NAME.test(name) && folder.replace(TOOL_FOLDER, '') !== '';
  const files = source.take(
    (file) => (INSTRUCTION_FILE.test(file.name) && !isPage(file)) || file.path.endsWith('.junie/guidelines.md'),
  );
  // AGENTS.md and CLAUDE.md may both be links to a third file, which then is no source of its own.
  const targets = new Map(files.toReversed().map((file) => [realpathSync.native(file.absolute), file]));
  const linkedTo = source.take(({ absolute }) => targets.has(absolute));
  const atTop = new Set(
    files.filter((file) => areaOf(source, file) === '').map(({ absolute }) => realpathSync.native(absolute)),
  );
  const isLinkedFromTop = (file: SourceFile): boolean => areaOf(source, file) !== '' && atTop.has(file.absolute);
  for (const { path } of [...linkedTo, ...files.filter(isLinkedFromTop)]) {
    source.skip(path, 'it is read through the instruction file that links to it');
  }
  let tokens = 0;
  const collections = [...byFolder(files.filter((file) => !isLinkedFromTop(file)))].map(([folder, each]) => {
    // CLAUDE.md is often a copy of AGENTS.md, or a link to it.
    const drafts = new Map<string, Draft>();
    for (const file of each) {
      const own = draftsOf(source, file);
      if (areaOf(source, file) === '') tokens = Math.max(tokens, own.tokens);
      for (const draft of own.drafts) {
        // The text above the first section is titled by the file's own heading, which copies often change.
        const title = draft.item.includes('#~') || draft.item.endsWith('#') ? '' : plainText(draft.title);
        const content = comparableText(`${title}\n${plainText(draft.body)}`);
        const same = drafts.get(content) ?? { ...draft, lines: [] };
        const sources = [...new Set([...same.sources, ...draft.sources])];
        drafts.set(content, { ...same, sources, lines: [...(same.lines ?? []), ...(draft.lines ?? [])] });
      }
    }
    return { format: INSTRUCTIONS, folder, drafts: withOverrides([...drafts.values()]) };
  });
  return { collections, tokens };
}

/** The paths that a text includes with `@`. */
export function includesIn(text: string): (Span & { readonly path: string })[] {
  return [...proseOf(text).matchAll(INCLUDE)].map(({ 0: whole, 1: path = '', index }) => ({
    path,
    start: index,
    end: index + whole.length,
  }));
}

/** The folder of the project that a file applies to. */
function areaOf(source: ImportSource, { folder }: SourceFile): string {
  return source.inProject(folder).replace(TOOL_FOLDER, '');
}

function draftsOf(source: ImportSource, file: SourceFile): { drafts: Draft[]; tokens: number } {
  const text = source.findText(file);
  if (text === undefined) return { drafts: [], tokens: 0 };
  const { sections, heading, offset } = sectionsIn(text);
  const keptLines = new Set<string>();
  const stated = sections
    .flatMap((section) => withIncludes(source, [file], section, keptLines))
    .filter(
      (section) =>
        withoutComments(section.text)
          .replace(/^(?:@\S+|-{3,})\s*$/gm, '')
          .trim() !== '',
    );
  if (stated.length === 0) source.skip(file.path, 'it holds no instructions of its own');
  const folder = areaOf(source, file);
  const itemFor = partNamer(file.name);
  const linesOf = ({ start, end }: Span): SourceLines[] =>
    offset === undefined || !MOVABLE_FILE.test(file.name)
      ? []
      : [{ ...source.linesAt(file, text, { start: offset + start, end: offset + end }), kept: keptLines }];
  const drafts = stated.flatMap(({ headings, text: whole, spans, included = [] }) =>
    splitLongText(whole).map((part, at): Draft => {
      const { isSure, ...triggers } = deriveTriggers({ headings, text: part, folder, exists: source.exists });
      const name = titleOf(headings) || (heading && !INSTRUCTION_FILE.test(heading) ? heading : 'General instructions');
      const remarks = [folder, at > 0 && `part ${at + 1}`].filter(Boolean).join(', ');
      return {
        kind: 'decision',
        item: itemFor(headings.join(' ')),
        sources: [file.path, ...included],
        title: [remarks ? `${name} (${remarks})` : name],
        keys: { when: headings.slice(-1) },
        derived: { ...triggers, always: !isSure || undefined },
        body: [part],
        lines: spans.flatMap(linesOf),
        note: isSure ? undefined : 'always on',
      };
    }),
  );
  const included = stated.filter((section) => section.included?.length).map((section) => section.text);
  return { drafts, tokens: estimateTokens([text, ...included].join('\n')) };
}

/** Every delivery pays for the title, so it has only the nearest two headings, without their numbers. */
function titleOf(headings: readonly string[]): string {
  return headings
    .slice(-2)
    .map((heading) => heading.replace(/^\d+(?:(?:\.\d+)+\.?|[.)]) +/, ''))
    .join(': ');
}

function sectionsIn(text: string): {
  sections: InstructionSection[];
  heading: string | undefined;
  offset: number | undefined;
} {
  const document = parseDocument(text);
  const { body, heading, values, offset } = document;
  const all = sectionsOf(document);
  const split = (section: DocumentSection, above: readonly DocumentSection[]): InstructionSection[] => {
    const chain = [...above, section];
    const children = outermost(inside(all, section));
    const isSmall =
      section.depth > 1 && estimateTokens(body.slice(section.contentStart, section.end)) <= MOST_SECTION_TOKENS;
    const parts = isSmall ? [] : children;
    const content = { start: section.contentStart + 1, end: parts[0]?.start ?? section.end };
    const spans = [...chain.map(({ start, contentStart }) => ({ start, end: contentStart })), content];
    const own = { headings: chain.map(({ name }) => name), text: tidy(body.slice(content.start, content.end)), spans };
    return [own, ...parts.flatMap((child) => split(child, chain))];
  };
  const top = { start: Math.max(0, body.search(/\S/)), end: all[0]?.start ?? body.length };
  const opening = joinParagraphs([body.slice(0, top.end), asComment(otherValues(values, []))]);
  const sections = [
    { headings: [], text: opening, spans: [top] },
    ...outermost(all).flatMap((each) => split(each, [])),
  ];
  return { sections, heading, offset };
}

/**
 * The section with the text of the files that it includes, followed by their own sections. `chain` is the file that it
 * is in, after those that included that file. An include that is not read is added to `kept`: `--move` leaves its line.
 */
function withIncludes(
  source: ImportSource,
  chain: readonly SourceFile[],
  section: InstructionSection,
  kept: Set<string>,
): InstructionSection[] {
  const found = includesIn(section.text).flatMap((include) => {
    const file = findIncluded(source, chain, include.path);
    const text = file && source.findText(file);
    if (!file || text === undefined) {
      if (/[./]/.test(include.path)) kept.add(`@${include.path}`);
      return [];
    }
    if (isLoadedAnyway(source, file, text)) return { ...include, parts: [] };
    source.take(({ path }) => path === file.path);
    const parsed = isMarkdown(file) || /\.(?:mdc|txt)$/.test(file.name) ? sectionsIn(text) : undefined;
    const sections = parsed?.sections ?? [{ headings: [], text: `\`\`\`\`\n${text.trim()}\n\`\`\`\``, spans: [] }];
    const above = section.headings.length > 0 ? section.headings : [parsed?.heading ?? file.name];
    const parts = sections
      .map((each) => ({ ...each, headings: [...above, ...each.headings], spans: section.spans }))
      .flatMap((each) => withIncludes(source, [...chain, file], each, kept))
      .map((each) => ({ ...each, included: [file.path, ...(each.included ?? [])] }));
    return { ...include, parts };
  });
  if (found.length === 0) return [section];
  const isAlone = ({ start, end }: Span): boolean =>
    /(?:^|\n)[-* ]*$/.test(section.text.slice(0, start)) && /^ *(?:\n|$)/.test(section.text.slice(end));
  const own = replaceSpans(section.text, found, (each) => (isAlone(each) ? '' : each.path)).replace(/^[-*] *$/gm, '');
  const parts = found.flatMap((each) => each.parts);
  const openings = parts.filter(({ headings }) => headings.length === section.headings.length);
  const text = joinParagraphs([own, ...openings.map((each) => each.text)]);
  const included = openings.flatMap((each) => each.included);
  return [{ ...section, text, included }, ...parts.filter((each) => !openings.includes(each))];
}

/** Claude Code loads a rule file that has no `paths` by itself, and this run imports it under its own name. */
function isLoadedAnyway(source: ImportSource, { path }: SourceFile, text: string): boolean {
  const isRuleFile = OWN_RULE_FILE.test(source.inProject(path)) && !/^(?:paths|globs):/m.test(text);
  return isRuleFile && source.remaining.some((file) => file.path === path);
}

function findIncluded(source: ImportSource, chain: readonly SourceFile[], path: string): SourceFile | undefined {
  const [first, from] = [chain[0], chain.at(-1)] as [SourceFile, SourceFile];
  const file = /^[/~]/.test(path) ? undefined : source.findFile(posix.join(from.folder, path));
  if (!file || chain.length > MOST_INCLUDE_DEPTH || chain.some((each) => each.path === file.path)) return undefined;
  // An instruction file beside or above this one is imported under its own name.
  const isAbove = holds(file.folder, first.path) || file.folder.startsWith('..');
  return INSTRUCTION_FILE.test(file.name) && isAbove ? undefined : file;
}

/** A section of AGENTS.override.md is served with the section of the same name that it overrides, and says so. */
function withOverrides(drafts: readonly Draft[]): Draft[] {
  const isOverride = ({ item }: Draft): boolean => /^agents\.override\./i.test(item);
  return drafts.map((draft) => {
    const title = plainText(draft.title);
    const overridden = isOverride(draft)
      ? drafts.filter((each) => !isOverride(each) && plainText(each.title) === title)
      : [];
    if (overridden.length === 0) return draft;
    return { ...draft, title: [`${title} (override)`], references: { refines: overridden.map(({ item }) => item) } };
  });
}
