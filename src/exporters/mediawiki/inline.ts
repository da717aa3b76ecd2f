import type { PhrasingContent } from 'mdast';
import { toString as textOf } from 'mdast-util-to-string';
import { withoutComments } from '../../markdown/sections.ts';
import { labelledLinksIn } from '../pieces.ts';
import { escapeText, escapeUrl } from './escape.ts';

export interface Surroundings {
  /** Given one link as markdown, the title of the page that it leads to. */
  readonly findTitle: (link: string) => string | undefined;
  /** The addresses of reference-style links. */
  readonly definitions: ReadonlyMap<string, string>;
}

/** Marks a code block or code as wikitext to send as it is. The notation is Pandoc's. */
export const RAW_MARK = '{=mediawiki}';

const WEB_URL = /^(?:(?:https?|ftps?):\/\/|mailto:)./i;
const EMPHASIS = { strong: ["'''", 'b'], emphasis: ["''", 'i'] } as const;

/** One line of wikitext. */
export function inline(nodes: readonly PhrasingContent[], around: Surroundings): string {
  const isRaw = (at: number): boolean => {
    const mark = nodes[at + 1];
    return nodes[at]?.type === 'inlineCode' && mark?.type === 'text' && mark.value.startsWith(RAW_MARK);
  };
  const converted = nodes.map((node, at) => {
    if (isRaw(at)) return textOf(node);
    const unmarked = isRaw(at - 1) ? { type: 'text' as const, value: textOf(node).slice(RAW_MARK.length) } : node;
    return convert(unmarked, around, nodes[at - 1]);
  });
  return converted.join('');
}

export function code(text: string): string {
  return `<code>${escapeText(text)}</code>`;
}

function convert(node: PhrasingContent, around: Surroundings, previous: PhrasingContent | undefined): string {
  switch (node.type) {
    case 'text':
      return withPageLinks(node.value, around);
    case 'inlineCode':
      return code(node.value);
    case 'html':
      return /^<br ?\/?>$/i.test(node.value) ? '<br />' : escapeText(withoutComments(node.value));
    case 'break':
      return '<br />';
    case 'delete':
      return `<s>${inline(node.children, around)}</s>`;
    case 'strong':
    case 'emphasis': {
      const [quotes, tag] = EMPHASIS[node.type];
      const text = inline(node.children, around);
      // MediaWiki guesses at runs of quotes that touch or nest.
      const isAmbiguous = text === '' || text.includes("''") || (previous && previous.type in EMPHASIS);
      return isAmbiguous ? `<${tag}>${text}</${tag}>` : quotes + text + quotes;
    }
    case 'footnoteReference':
      return `<sup>${escapeText(node.label ?? node.identifier)}</sup>`;
    default: {
      const url = 'url' in node ? node.url : (around.definitions.get(node.identifier) ?? '');
      // A link cannot hold another, so a label keeps only its text and its code.
      const parts = 'children' in node ? node.children : [node];
      const label = parts.map((part) => (part.type === 'inlineCode' ? code : escapeText)(textOf(part))).join('');
      return link(url, label || escapeText(url), around);
    }
  }
}

/** A link to anything but the web or a page leads nowhere, and shows its target as text. */
function link(url: string, label: string, { findTitle }: Surroundings): string {
  if (WEB_URL.test(url)) return `[${escapeUrl(url)} ${label}]`;
  const title = findTitle(`[](<${url}>)`);
  if (title !== undefined) return `[[${title}|${label}]]`;
  return url === '' || label === escapeText(url) ? label : `${label} (${code(url)})`;
}

function withPageLinks(text: string, { findTitle }: Surroundings): string {
  const links = labelledLinksIn(text).flatMap(({ target, label, start, end }) => {
    const title = findTitle(`[[${target}]]`);
    return title === undefined ? [] : { start, end, wikitext: `[[${title}|${escapeText(label)}]]` };
  });
  const parts = links.map(
    ({ start, wikitext }, at) => escapeText(text.slice(links[at - 1]?.end ?? 0, start)) + wikitext,
  );
  return parts.join('') + escapeText(text.slice(links.at(-1)?.end ?? 0));
}
