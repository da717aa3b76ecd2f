import { posix } from 'node:path';
import { withoutComments } from '../../markdown/sections.ts';
import { estimateTokens } from '../../model/tokens.ts';
import type { Collection, Draft } from '../draft.ts';
import type { SourceFile } from '../listing.ts';
import { byFolder } from '../listing.ts';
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
import { partNamer } from '../text/titles.ts';

export const INSTRUCTIONS = 'instructions';

const FILE_NAME = /^(?:(?:agents|claude|gemini|copilot-instructions)\.md|\.cursorrules)$/i;
/** A file in one of these speaks for the folder above it. */
const TOOL_FOLDER = /(?:^|\/)\.(?:claude|gemini|codex|github)$/;
/** No request names a prohibition, or the language to answer in, so no trigger would ever bring such a section. */
const ALWAYS_HEADING =
  /\b(?:always|general|important|critical|golden|non-negotiable|must|never|forbidden|prohibited|do not|don['’]?ts?|communication|tone|(?:response|reply) (?:language|style))\b|^languages?$|^언어$|항상|공통|필수|중요|절대|금지|말투|(?:응답|답변) ?(?:언어|방식|규칙|스타일)|常に|共通|必須|重要|禁止/i;
/** A longer section is split again at its own headings. */
const MOST_SECTION_TOKENS = 250;

interface InstructionPart {
  readonly headings: readonly string[];
  readonly text: string;
}

export interface Instructions {
  readonly collections: Collection[];
  /** What the largest of the project's own files costs each conversation: a client reads one of them. */
  readonly tokens: number;
}

/** AGENTS.md and its like, a decision a section. `base` is the source's root, relative to the project's. */
export function readInstructions(source: ImportSource, base: string): Instructions {
  let tokens = 0;
  const collections = [...byFolder(source.take(({ name }) => FILE_NAME.test(name)))].map(([folder, files]) => {
    const area = posix.join(base, folder, '.').replace(TOOL_FOLDER, '').replace(/^\.$/, '');
    // CLAUDE.md is often a copy of AGENTS.md, or a link to it.
    const drafts = new Map<string, Draft>();
    for (const file of files) {
      const text = source.findText(file);
      if (text !== undefined && area === '') tokens = Math.max(tokens, estimateTokens(text));
      for (const draft of text === undefined ? [] : draftsOf(source, file, text, area)) {
        const content = JSON.stringify([draft.keys, draft.body]);
        const same = drafts.get(content);
        drafts.set(content, same ? { ...same, sources: [...new Set([...same.sources, file.path])] } : draft);
      }
    }
    return { format: INSTRUCTIONS, folder, drafts: [...drafts.values()] };
  });
  return { collections, tokens };
}

function draftsOf(source: ImportSource, file: SourceFile, text: string, area: string): Draft[] {
  const document = parseDocument(text);
  const { body, heading, values } = document;
  const sections = sectionsOf(document);
  const opening = joinParagraphs([body.slice(0, sections[0]?.start), asComment(otherValues(values, []))]);
  const parts = [
    { headings: [], text: opening },
    ...outermost(sections).flatMap((each) => partsOf(body, each, sections, [])),
  ];
  const stated = parts.filter(
    (part) =>
      withoutComments(part.text)
        .replace(/^(?:@\S+|-{3,})\s*$/gm, '')
        .trim() !== '',
  );
  if (stated.length === 0) source.skip(file.path, 'it holds no instructions of its own');
  const itemFor = partNamer(file.name);
  return stated.map(({ headings, text: own }) => {
    const isAlways = area === '' && (headings.length === 0 || headings.some((each) => ALWAYS_HEADING.test(each)));
    const name = headings.join(': ') || (heading && !FILE_NAME.test(heading) ? heading : 'General instructions');
    return {
      kind: 'decision',
      item: itemFor(headings.join(' ')),
      sources: [file.path],
      title: [area ? `${name} (${area})` : name],
      keys: {
        when: headings.slice(-1),
        paths: area ? [`${area.replace(/[*?[\]{}()!]/g, '\\$&')}/**`] : [],
        always: isAlways || undefined,
      },
      body: [own],
      note: isAlways ? 'always on' : undefined,
    };
  });
}

function partsOf(
  body: string,
  section: DocumentSection,
  all: readonly DocumentSection[],
  above: readonly string[],
): InstructionPart[] {
  const headings = [...above, section.name];
  const text = tidy(body.slice(section.contentStart, section.end));
  const children = outermost(inside(all, section));
  if (children.length === 0 || (section.depth > 1 && estimateTokens(text) <= MOST_SECTION_TOKENS))
    return [{ headings, text }];
  const own = tidy(body.slice(section.contentStart, children[0]?.start));
  return [{ headings, text: own }, ...children.flatMap((child) => partsOf(body, child, all, headings))];
}
