// Markdown links, found in one pass over a text of any length.
import type { Span } from '../../markdown/lines.ts';
import { proseOf, replaceSpans } from '../../markdown/prose.ts';

export interface MarkdownLink extends Span {
  readonly url: string;
  readonly label: string;
  readonly isImage: boolean;
}

const LABEL = String.raw`((?:[^[\]]|\[[^[\]]{0,200}\]){0,300})`;
const INLINE_LINK = new RegExp(
  String.raw`(?<!\\)(!?)\[${LABEL}\]\(\s*(?:<([^<>\n]*)>|((?:[^\s()]|\([^\s()]*\))*))(?:\s+["'][^\n]*?["'])?\s*\)`,
  'g',
);
const DEFINITION = /^ {0,3}\[([^[\]^\n]{1,300})\]: +(?:<([^<>\n]+)>|(\S+))(?: +["'(].*)?$\n?/gm;
const REFERENCE = /(?<![\]\\[])\[([^[\]]{1,300})\](?:\[([^[\]]{0,300})\]|(?![(:\]]))/g;

/** The links of the form `[label](url)`, outside code and comments. */
export function inlineLinksIn(text: string): MarkdownLink[] {
  if (!text.includes('](')) return [];
  return [...proseOf(text).matchAll(INLINE_LINK)].map(
    ({ 0: whole, 1: mark = '', 2: blotted = '', 3: spaced, 4: plain, index }) => {
      const from = index + mark.length + 1;
      const label = text
        .slice(from, from + blotted.length)
        .replace(/\*\*|\s*\n\s*/g, (found) => (found === '**' ? '' : ' '));
      return { start: index, end: index + whole.length, url: spaced ?? plain ?? '', label, isImage: mark === '!' };
    },
  );
}

/** The file that a relative link names. */
export function findLinkTarget(url: string): string | undefined {
  if (/^(?:[a-z][a-z0-9+.-]*:|[#/]|$)/i.test(url)) return undefined;
  const path = url.replace(/[#?].*/, '');
  try {
    return decodeURIComponent(path).normalize('NFC');
  } catch {
    return path;
  }
}

/** Writes `[label][name]` as `[label](url)` where the url is a file, and drops those definitions. */
export function withInlineLinks(text: string): string {
  if (!text.includes(']: ')) return text;
  const prose = proseOf(text);
  const definitions = [...prose.matchAll(DEFINITION)].flatMap(
    ({ 0: whole, 1: { length } = '', 2: spaced, 3: plain = '', index }) => {
      const from = index + whole.indexOf('[') + 1;
      const isFile = /[./]/.test(spaced ?? plain) && findLinkTarget(spaced ?? plain) !== undefined;
      const name = text.slice(from, from + length).toLowerCase();
      return isFile ? { start: index, end: index + whole.length, name, url: spaced ? `<${spaced}>` : plain } : [];
    },
  );
  const urls = new Map(definitions.map(({ name, url }) => [name, url]));
  const used = new Set<string>();
  const uses = [...prose.matchAll(REFERENCE)].flatMap(({ 0: whole, 1: { length } = '', 2: named, index }) => {
    const label = text.slice(index + 1, index + 1 + length);
    const name = (named || label).toLowerCase();
    if (!urls.has(name)) return [];
    used.add(name);
    return { start: index, end: index + whole.length, inline: `[${label}](${urls.get(name)})` };
  });
  const dropped = definitions.map((each) => ({
    ...each,
    inline: used.has(each.name) ? '' : `[${each.name}](${each.url})\n`,
  }));
  return replaceSpans(
    text,
    [...uses, ...dropped].sort((a, b) => a.start - b.start),
    ({ inline }) => inline,
  );
}
