// What Obsidian adds to markdown.
import { toList } from '../../markdown/lists.ts';
import { proseOf, replaceSpans } from '../../markdown/prose.ts';
import type { Document } from '../text/document.ts';

const TEMPLATE_FOLDER = /(?:^|\/)[\d\s._-]*(?:templates?|템플릿|テンプレート)\//i;
const TAG_LINE = /^(?:#[\p{L}_][\p{L}\p{N}_/-]*[ \t]*)+$/gmu;
const COMMENT = /%%[\s\S]*?%%/g;

/** Why a note says nothing of its own. `item` is its path in the vault. */
export function findUnfitNote(item: string, { values }: Document): string | undefined {
  if (TEMPLATE_FOLDER.test(item)) return 'a template';
  return 'excalidraw-plugin' in values ? 'a drawing' : undefined;
}

/** From its properties, and from lines that hold only tags: in a sentence, `#ops` is as often a channel. */
export function tagsOf({ values, body }: Document): string[] {
  return [...toList(values.tags), ...(proseOf(body).match(TAG_LINE) ?? [])]
    .flatMap((tags) => tags.split(/\s+/))
    .map((tag) => tag.replace(/^#/, ''))
    .filter(Boolean);
}

/** What Obsidian hides from a reader is hidden from an agent too. */
export function withHtmlComments(body: string): string {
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
