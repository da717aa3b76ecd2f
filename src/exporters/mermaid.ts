import { oneLine } from '../answers/lines.ts';
import { reach } from '../graph/walk.ts';
import type { EdgeKind } from '../model/edges.ts';
import type { Kind } from '../model/records.ts';
import { headingOf, type Page, type Pages } from './pages.ts';

export interface Diagram {
  readonly text: string;
  /** How many records and links did not fit. */
  readonly omitted: { readonly records: number; readonly links: number };
}

// By default Mermaid refuses over 500 edges or 50,000 characters. These keep even the worst titles below that.
const MAX_NODES = 100;
const MAX_EDGES = 300;
const MAX_LABEL_CHARACTERS = 70;

const SHAPES: Readonly<Record<Kind, readonly [open: string, close: string]>> = {
  task: ['[', ']'],
  decision: ['{{', '}}'],
  topic: ['([', '])'],
};
/** `isReversed` draws the arrow from the record that is named to the one that names it. */
const ARROWS: Readonly<Record<EdgeKind, { readonly arrow: string; readonly isReversed?: true }>> = {
  parent: { arrow: '-->|turn|', isReversed: true },
  depends_on: { arrow: '==>|needed by|', isReversed: true },
  supersedes: { arrow: '-->|replaces|' },
  superseded_by: { arrow: '-->|replaces|', isReversed: true },
  refines: { arrow: '-->|refines|' },
  from: { arrow: '-->|decided|', isReversed: true },
  topic: { arrow: '-.-', isReversed: true },
  compatible: { arrow: '-.-|related|' },
  related: { arrow: '-.-|related|' },
  link: { arrow: '-.->|links|' },
};
/** Only outlines are coloured, so that a diagram suits light and dark pages. */
const STYLES: Readonly<Record<string, string>> = {
  active: 'stroke:#1f6feb,stroke-width:3px',
  done: 'stroke:#2da44e,stroke-width:2px',
  blocked: 'stroke:#cf222e,stroke-width:3px',
  retired: 'stroke:#888,stroke-dasharray:4 4,opacity:0.6',
};

/** A flowchart of a page, its turns or members, and whatever those link to directly. The nearest are kept. */
export function diagramOf(pages: Pages, subject: Page): Diagram {
  const near = neighbourhood(pages, subject);
  const nodes = new Map(near.slice(0, MAX_NODES).map((page, at) => [page, `n${at}`]));
  const edges = [...new Set([...nodes.keys()].flatMap((page) => edgeLines(pages, page, nodes)))];
  const omitted = { records: near.length - nodes.size, links: Math.max(0, edges.length - MAX_EDGES) };
  const cut = Object.entries(omitted).flatMap(([noun, count]) => (count > 0 ? `${count} more ${noun}` : []));
  const lines = [
    ...[...nodes].map(([page, node]) => nodeLine(page, node)),
    ...(cut.length > 0 ? [`omitted["Not shown: ${cut.join(', ')}"]`] : []),
    ...edges.slice(0, MAX_EDGES),
    ...styleLines(nodes),
  ];
  return { text: ['flowchart LR', ...lines].join('\n  '), omitted };
}

function neighbourhood(pages: Pages, subject: Page): Page[] {
  const linked = (page: Page, isWanted: (relation: string) => boolean): Page[] =>
    [...pages.relationsOf(page)]
      .flatMap(([relation, others]) => (isWanted(relation) ? others : []))
      .filter((other) => typeof other !== 'string');
  const parts = (page: Page): Page[] =>
    linked(page, (name) => name === (subject.kind === 'topic' ? 'members' : 'turns'));
  const core = [subject, ...reach(subject, parts)];
  // A member's other topics would bury the one that was asked for.
  const isShown = (name: string): boolean => subject.kind !== 'topic' || name !== 'topics';
  return [...new Set([...core, ...core.flatMap((page) => linked(page, isShown))])];
}

function nodeLine(page: Page, node: string): string {
  const [open, close] = SHAPES[page.kind];
  const label = escaped(oneLine(headingOf(page), MAX_LABEL_CHARACTERS));
  return `${node}${open}"${label}${page.status ? `<br/>(${page.status})` : ''}"${close}`;
}

function edgeLines(pages: Pages, page: Page, nodes: ReadonlyMap<Page, string>): string[] {
  return pages.edgesFrom(page).flatMap(({ edge, target }) => {
    if (!target || target === page || !nodes.has(target)) return [];
    const { arrow, isReversed } = ARROWS[edge.kind];
    const [from, to] = isReversed ? [target, page] : [page, target];
    // Both topics may name each other, which is one line.
    if (edge.kind === 'related') return [nodes.get(from), nodes.get(to)].sort().join(` ${arrow} `);
    const hasNoEffect = from.status === 'proposed' || from.status === 'rejected';
    return `${nodes.get(from)} ${hasNoEffect ? arrow.replace('replaces', 'would replace') : arrow} ${nodes.get(to)}`;
  });
}

function styleLines(nodes: ReadonlyMap<Page, string>): string[] {
  return Object.entries(STYLES).flatMap(([name, style]) => {
    const styled = [...nodes].filter(([page]) => (page.isRetired ? 'retired' : page.status) === name);
    return styled.length > 0 ? [`classDef ${name} ${style}`, `class ${styled.map(([, node]) => node)} ${name}`] : [];
  });
}

/**
 * Even in quotes, Mermaid reads markdown, HTML, maths, icons, directives and "direction LR". So all punctuation but
 * the plainest is written as an entity, and so is whatever would start a markdown list.
 */
function escaped(text: string): string {
  const special = /[!"#$%&*:;<=>@[\\\]^_`{|}~]|(?<=direction) |^[-+]|(?<=^\d+)[.)]/g;
  // It looks for these after decoding entities, so an invisible word joiner has to break them up.
  const broken = text.replace(/\$(?=\$)|\\(?=n)|:(?=fa-)|ﬂ(?=°)|¶(?=ß)/g, '$&\u2060');
  return broken.replace(special, (character) => `#${character.charCodeAt(0)};`);
}
