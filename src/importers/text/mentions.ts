import type { ItemMention, LinkedText } from '../draft.ts';
import { findLinkTarget, inlineLinksIn, type MarkdownLink, withInlineLinks } from './links.ts';
import { outlineOf, type Span } from './outline.ts';

/** How one format's texts name other items. A rule that returns nothing leaves the text as it is. */
export interface MentionRules {
  /** For `[label](target)`. The target is decoded, and has no `#fragment`. A string is the link's new target. */
  readonly link?: (target: string) => { readonly item: string } | string | undefined;
  /** For running text. The pattern needs the `g` flag. */
  readonly words?: { readonly pattern: RegExp; readonly read: (match: RegExpMatchArray) => LinkedText | undefined };
}

interface Splice extends Span {
  readonly parts: LinkedText;
}

/** A label that only repeats the target's id or file name. */
const BARE_LABEL = /^(?:adr|t)?[\s#_-]*\d*(?:\.\w+)*$|\.md$/i;

/** Finds the mentions in a markdown text. Code is left alone. */
export function withMentions(written: string, { link, words }: MentionRules): LinkedText {
  const text = link ? withInlineLinks(written) : written;
  const hasWords = words !== undefined && text.search(words.pattern) >= 0;
  const splices = [
    ...(link ? inlineLinksIn(text).flatMap((each) => spliceLink(text, each, link) ?? []) : []),
    ...(hasWords ? outlineOf(text).prose.flatMap((span) => spliceWords(text, span, words)) : []),
  ].sort((a, b) => a.start - b.start);
  const parts: (string | ItemMention)[] = [];
  let done = 0;
  for (const splice of splices) {
    if (splice.start < done) continue;
    parts.push(text.slice(done, splice.start), ...splice.parts);
    done = splice.end;
  }
  return [...parts, text.slice(done)];
}

function spliceLink(text: string, link: MarkdownLink, rule: NonNullable<MentionRules['link']>): Splice | undefined {
  const target = findLinkTarget(link.url);
  const found = target === undefined ? undefined : rule(target);
  if (found === undefined) return undefined;
  const { start, end, label } = link;
  const written = text.slice(start, end);
  if (typeof found === 'string') {
    return { start, end, parts: [`${written.slice(0, written.lastIndexOf(']('))}](${encodeURI(found)})`] };
  }
  if (link.isImage) return undefined;
  return { start, end, parts: [{ item: found.item, written, ...(BARE_LABEL.test(label) ? {} : { label }) }] };
}

function spliceWords(text: string, span: Span, words: NonNullable<MentionRules['words']>): Splice[] {
  return [...text.slice(span.start, span.end).matchAll(words.pattern)].flatMap((match) => {
    const parts = words.read(match);
    const start = span.start + match.index;
    return parts ? { start, end: start + match[0].length, parts } : [];
  });
}
