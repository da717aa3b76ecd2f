import type { Nodes, Parents, Root } from 'mdast';
import { definitionsIn, labelledLinksIn } from '../../exporters/pieces.ts';
import type { Item, Prose, ProseTag } from '../shapes.ts';

/** Given one link as markdown, the record that it names. */
export type FindRecord = (link: string) => Item | undefined;

const SAFE_URL = /^(?:https?:\/\/|mailto:)/i;
const PLAIN_TAGS: Partial<Record<Nodes['type'], ProseTag>> = {
  paragraph: 'p',
  blockquote: 'blockquote',
  strong: 'strong',
  emphasis: 'em',
  delete: 'del',
  break: 'br',
  thematicBreak: 'hr',
};

interface ProseContext {
  readonly findRecord: FindRecord;
  readonly definitions: ReadonlyMap<string, string>;
  readonly parent: Parents['type'];
}

export function toProse(root: Root, findRecord: FindRecord): Prose[] {
  return convert(root, { findRecord, definitions: definitionsIn(root), parent: 'root' });
}

function element(tag: ProseTag, children: readonly Prose[], start?: number): Prose[] {
  return [{ type: 'element', tag, children, start }];
}

function childrenOf(node: Nodes, around: ProseContext): Prose[] {
  if (!('children' in node)) return [];
  return node.children.flatMap((child) => convert(child, { ...around, parent: node.type }));
}

function convert(node: Nodes, around: ProseContext): Prose[] {
  const children = (): Prose[] => childrenOf(node, around);
  switch (node.type) {
    case 'text':
      return withWikiLinks(node.value, around.findRecord);
    case 'html':
      return rawHtml(node.value, around.parent);
    case 'inlineCode':
      return element('code', [node.value]);
    case 'code':
      return element('pre', [node.value]);
    case 'heading':
      return element(node.depth <= 2 ? 'h3' : node.depth === 3 ? 'h4' : 'h5', children());
    case 'list':
      return element(node.ordered ? 'ol' : 'ul', children(), node.start ?? undefined);
    case 'listItem':
      return element('li', typeof node.checked === 'boolean' ? [check(node.checked), ...children()] : children());
    case 'table': {
      const rows = node.children.flatMap((row, at) => {
        const cells = row.children.flatMap((cell) => element(at === 0 ? 'th' : 'td', childrenOf(cell, around)));
        return element('tr', cells);
      });
      return element('table', element('tbody', rows));
    }
    case 'link':
      return link(node.url, children(), around);
    case 'linkReference':
      return link(around.definitions.get(node.identifier) ?? '', children(), around);
    // Loading an image would tell its server that the record was read, so it is offered as a link.
    case 'image':
      return link(node.url, [`Image: ${node.alt || node.url}`], around);
    case 'imageReference':
      return link(around.definitions.get(node.identifier) ?? '', [`Image: ${node.alt || node.identifier}`], around);
    case 'footnoteReference':
      return element('sup', [node.identifier]);
    case 'footnoteDefinition':
      return element('blockquote', [...element('sup', [node.identifier]), ...children()]);
    default: {
      const tag = PLAIN_TAGS[node.type];
      return tag ? element(tag, children()) : children();
    }
  }
}

function check(checked: boolean): Prose {
  return { type: 'check', checked };
}

function rawHtml(text: string, parent: Parents['type']): Prose[] {
  const isComment = text.startsWith('<!--') && text.indexOf('-->') === text.length - '-->'.length;
  const shown: Prose = isComment ? { type: 'comment', text } : text;
  return parent === 'root' ? element('p', [shown]) : [shown];
}

/** A link to anything but the web or a record leads nowhere, and shows its target as text. */
function link(url: string, children: Prose[], { findRecord }: ProseContext): Prose[] {
  if (SAFE_URL.test(url)) return [{ type: 'web-link', url, children }];
  const item = findRecord(`[](<${url}>)`);
  if (item) return [{ type: 'record-link', item, children }];
  return url === '' || children[0] === url ? children : [...children, ' (', ...element('code', [url]), ')'];
}

function withWikiLinks(text: string, findRecord: FindRecord): Prose[] {
  const parts: Prose[] = [];
  let kept = 0;
  for (const { target, label, start, end } of labelledLinksIn(text)) {
    const item = findRecord(`[[${target}]]`);
    if (!item) continue;
    parts.push(text.slice(kept, start), { type: 'record-link', item, children: [label] });
    kept = end;
  }
  return [...parts, text.slice(kept)].filter((part) => part !== '');
}
