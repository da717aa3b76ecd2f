import type { JSX } from 'preact';
import type { LinkState } from '../../shapes.ts';

/** It is laid out like the list of hosts above it. */
export function LinkedStores({ links }: { links: readonly LinkState[] }): JSX.Element {
  return (
    <section class="hosts" aria-labelledby="linked-stores">
      <h2 id="linked-stores">Linked stores</h2>
      <ul>
        {links.map(({ name, path, isMissing }) => (
          <li key={name} class={isMissing ? 'missing' : undefined}>
            <div class="host">
              <b>{name}</b>
              {isMissing && <small>missing</small>}
            </div>
            <small class="path">{path ?? 'No path on this machine'}</small>
          </li>
        ))}
      </ul>
    </section>
  );
}
