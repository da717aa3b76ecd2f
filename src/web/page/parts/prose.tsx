import { type ComponentChildren, h, type JSX } from 'preact';
import type { Prose } from '../../shapes.ts';
import { RecordLink } from './items.tsx';

/** Runs of whole lines, or of characters where a line is endless. */
const PLAIN_PIECES = /[\s\S]{1,8000}(?:\n|$)|[\s\S]{1,8000}/gu;

export function elementOf(node: Prose): ComponentChildren {
  if (typeof node === 'string') return node;
  switch (node.type) {
    case 'element':
      return h(node.tag, node.start === undefined ? null : { start: node.start }, ...node.children.map(elementOf));
    case 'web-link':
      return (
        <a href={node.url} title={node.url} target="_blank" rel="noopener noreferrer">
          {node.children.map(elementOf)}
        </a>
      );
    case 'record-link':
      return <RecordLink item={node.item}>{node.children.map(elementOf)}</RecordLink>;
    case 'check':
      return <input type="checkbox" checked={node.checked} disabled />;
    case 'comment':
      return (
        <span class="comment" title="A comment: agents never see it">
          {node.text}
        </span>
      );
    case 'plain':
      return <Plain text={node.text} />;
  }
}

/** In pieces, which the browser lays out only when they are scrolled to. */
function Plain({ text }: { text: string }): JSX.Element {
  return (
    <figure class="plain">
      <figcaption>Shown as plain text: too long or too tangled to format.</figcaption>
      <pre>
        {text.match(PLAIN_PIECES)?.map((piece, at) => (
          <span key={at}>{piece}</span>
        ))}
      </pre>
    </figure>
  );
}
