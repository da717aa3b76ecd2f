import cytoscape, { type Core, type ElementDefinition, type NodeSingular, type StylesheetJson } from 'cytoscape';
import type { Item, Neighbourhood } from '../shapes.ts';
import { isRetired } from './parts/items.tsx';
import { spread } from './spacing.ts';

const MAX_LABEL_COLUMNS = 40;
const MARGIN_PIXELS = 36;
const MAX_FITTED_ZOOM = 1.15;
/** Labels are then 11 pixels high. A graph that does not fit at this zoom starts at its centre, and is dragged. */
const MIN_READABLE_ZOOM = 0.92;
const ZOOM_STEP = 1.3;
/** A line to a topic is dashed, and needs no word. */
const EDGE_LABELS: Record<string, string> = {
  parent: 'turn of',
  depends_on: 'needs',
  supersedes: 'replaces',
  refines: 'refines',
  from: 'from',
  related: 'related',
  link: 'links to',
};

interface Handlers {
  onOpen(ref: string): void;
  onCentre(ref: string): void;
  onZoom(zoom: number): void;
}

/** A neighbourhood drawn by cytoscape. This module is loaded only when a graph is shown. */
export class Drawing {
  readonly #container: HTMLElement;
  readonly #graph: Core;
  readonly #resizes = new ResizeObserver(() => this.#resize());
  #shape = '';
  #size = { x: 0, y: 0 };

  constructor(container: HTMLElement, { onOpen, onCentre, onZoom }: Handlers) {
    this.#container = container;
    this.#graph = cytoscape({
      container,
      minZoom: 0.2,
      maxZoom: 2.5,
      autounselectify: true,
      boxSelectionEnabled: false,
    })
      .on('zoom', () => onZoom(this.#graph.zoom()))
      .on('onetap', 'node', ({ target }) => onOpen(target.data('ref')))
      .on('dbltap', 'node', ({ target }) => onCentre(target.data('ref')))
      .on('mouseover mouseout', 'node', ({ type, target }) => {
        container.classList.toggle('is-pointing', type === 'mouseover');
        target.connectedEdges().toggleClass('near', type === 'mouseover');
      });
    this.#resizes.observe(container);
  }

  /** Lays out again only if records or links came or went, so that an update keeps the reader's zoom and dragging. */
  show(neighbourhood: Neighbourhood, open: string | undefined): void {
    const elements = elementsOf(neighbourhood, open);
    const shape = elements.map(({ data }) => data.id).join('\n');
    if (shape === this.#shape) {
      for (const { data, classes = [] } of elements)
        this.#graph
          .$id(data.id ?? '')
          .data(data)
          .classes(classes);
      return;
    }
    this.#shape = shape;
    this.#graph.elements().remove();
    this.#graph.add(elements);
    this.#resize();
    this.#layOut();
    this.fit();
    if (this.#graph.zoom() < MIN_READABLE_ZOOM) this.#graph.zoom(MIN_READABLE_ZOOM).center(this.#graph.$('.centre'));
  }

  /** In by one step, or out by one with -1. */
  zoom(steps: number): void {
    const middle = { x: this.#size.x / 2, y: this.#size.y / 2 };
    this.#graph.zoom({ level: this.#graph.zoom() * ZOOM_STEP ** steps, renderedPosition: middle });
  }

  fit(): void {
    this.#graph.fit(undefined, MARGIN_PIXELS);
    if (this.#graph.zoom() > MAX_FITTED_ZOOM) this.#graph.zoom(MAX_FITTED_ZOOM).center();
  }

  /** Takes its colours from the page's theme. */
  paint(): void {
    this.#graph.style(styleOf(this.#container));
  }

  destroy(): void {
    this.#resizes.disconnect();
    this.#graph.destroy();
  }

  /** Rings first, so that the forces start from the same place and a graph keeps its rough shape. */
  #layOut(): void {
    const concentric = (node: NodeSingular): number => -node.data('distance');
    this.#graph.layout({ name: 'concentric', concentric, levelWidth: () => 1, minNodeSpacing: 90, fit: false }).run();
    const forces = { idealEdgeLength: () => 70, nodeRepulsion: () => 400_000, gravity: 0.6, numIter: 600 };
    this.#graph.layout({ name: 'cose', animate: false, fit: false, ...forces }).run();
    const points = this.#graph.nodes().map((node) => ({ ...node.position() }));
    const room = (pixels: number): number => Math.max(1, pixels - 2 * MARGIN_PIXELS) / MIN_READABLE_ZOOM;
    spread(points, { x: room(this.#size.x), y: room(this.#size.y) });
    this.#graph.nodes().positions((node, at) => points[at] ?? node.position());
  }

  /** Opening a record narrows the canvas. The zoom stays, and so does what is in the middle. */
  #resize(): void {
    const size = { x: this.#container.clientWidth, y: this.#container.clientHeight };
    this.#graph.resize().panBy({ x: (size.x - this.#size.x) / 2, y: (size.y - this.#size.y) / 2 });
    this.#size = size;
  }
}

function elementsOf({ nodes, edges }: Neighbourhood, open: string | undefined): ElementDefinition[] {
  return [
    ...nodes.map((node) => {
      const { ref, kind = '', status = '', distance } = node;
      const marks = [isRetired(node) && 'retired', distance === 0 && 'centre', ref === open && 'open'];
      return {
        data: { id: `node ${ref}`, ref, label: labelOf(node), distance },
        classes: [kind, status, ...marks].filter(Boolean).join(' '),
      };
    }),
    ...edges.map(({ source, target, kind }) => {
      const ends = { source: `node ${source}`, target: `node ${target}` };
      return { data: { id: `${kind} ${source} ${target}`, ...ends, label: EDGE_LABELS[kind] ?? '' }, classes: kind };
    }),
  ];
}

/** Cut to two lines' worth. A Korean or Japanese letter is about as wide as two Latin ones. */
function labelOf({ id, title }: Item): string {
  let label = '';
  let columns = 0;
  for (const letter of title === id ? id : `${id}  ${title}`) {
    columns += letter > '\u10ff' ? 2 : 1;
    if (columns > MAX_LABEL_COLUMNS) return `${label}…`;
    // Japanese has no spaces, and cytoscape wraps only at one.
    label += /[\u3040-\u9fff]/.test(letter) ? `${letter}\u200b` : letter;
  }
  return label;
}

function styleOf(container: HTMLElement): StylesheetJson {
  // A variable holds both themes' colours, and only a property that uses it tells which applies.
  const colour = (name: string): string => {
    container.style.color = `var(--${name})`;
    return getComputedStyle(container).color;
  };
  const text = {
    label: 'data(label)',
    'font-family': getComputedStyle(container).fontFamily,
    'text-background-color': colour('surface'),
    'text-background-opacity': 0.85,
    'text-background-padding': '1px',
    'overlay-opacity': 0,
  };
  const filled = (name: string) => ({ 'background-color': colour(name) });
  const line = (name: string) => ({ 'line-color': colour(name), 'target-arrow-color': colour(name) });
  return [
    {
      selector: 'node',
      style: {
        ...text,
        ...filled('faint'),
        width: 16,
        height: 16,
        color: colour('text'),
        'font-size': 12,
        'line-height': 1.25,
        'text-valign': 'bottom',
        'text-margin-y': 6,
        'text-wrap': 'wrap',
        'text-max-width': '150px',
      },
    },
    { selector: 'node.task.active', style: filled('amber') },
    { selector: 'node.blocked, node.disputed', style: filled('red') },
    { selector: 'node.done', style: filled('green') },
    { selector: 'node.decision', style: { shape: 'diamond', width: 20, height: 20 } },
    { selector: 'node.decision.active', style: filled('accent') },
    { selector: 'node.topic', style: { shape: 'round-rectangle', ...filled('muted') } },
    { selector: 'node.retired', style: { ...filled('line-strong'), color: colour('faint') } },
    { selector: 'node.centre', style: { width: 28, height: 28, 'font-weight': 'bold' } },
    { selector: 'node.open', style: { 'outline-width': 2, 'outline-offset': 3, 'outline-color': colour('accent') } },
    {
      selector: 'edge',
      style: {
        ...text,
        ...line('line-strong'),
        width: 1.25,
        color: colour('faint'),
        'font-size': 10,
        'curve-style': 'bezier',
        'target-arrow-shape': 'triangle',
        'arrow-scale': 0.8,
      },
    },
    { selector: 'edge.topic', style: { 'line-style': 'dashed', 'target-arrow-shape': 'none', width: 1 } },
    { selector: 'edge.related', style: { 'target-arrow-shape': 'none' } },
    { selector: 'edge.near', style: { ...line('accent'), color: colour('accent') } },
  ];
}
