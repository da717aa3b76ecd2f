import type { ItemMention, LinkedText } from '../draft.ts';
import { type MarkdownLink, outlineOf, type Span } from './outline.ts';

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

const RELATIVE_LINK = /\]\((?!<?(?:[a-z][a-z0-9+.-]*:|[#/]))/i;
/** A label that only repeats the target's id or file name. */
const BARE_LABEL = /^(?:adr|t)?[\s#_-]*\d*(?:\.\w+)*$|\.md$/i;

/** Finds the mentions in a markdown text. Code is left alone. */
export function withMentions(text: string, { link, words }: MentionRules): LinkedText {
  const mayLink = link !== undefined && RELATIVE_LINK.test(text);
  if (!mayLink && (!words || text.search(words.pattern) < 0)) return [text];
  const { links, prose } = outlineOf(text);
  const splices = [
    ...(link ? links.flatMap((each) => spliceLink(text, each, link) ?? []) : []),
    ...(words ? prose.flatMap((span) => spliceWords(text, span, words)) : []),
  ].sort((a, b) => a.start - b.start);
  const parts: (string | ItemMention)[] = [];
  let done = 0;
  for (const splice of splices) {
    parts.push(text.slice(done, splice.start), ...splice.parts);
    done = splice.end;
  }
  return [...parts, text.slice(done)];
}

/** The file that a relative link names. */
function findLinkTarget(url: string): string | undefined {
  if (/^(?:[a-z][a-z0-9+.-]*:|[#/]|$)/i.test(url)) return undefined;
  const path = url.replace(/[#?].*/, '');
  try {
    return decodeURIComponent(path).normalize('NFC');
  } catch {
    return path;
  }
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
