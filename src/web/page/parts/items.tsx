import type { ComponentChildren, JSX } from 'preact';
import type { Item, Lineage, Slice } from '../../shapes.ts';
import { hrefOf, useRoute } from '../route.ts';
import { formatCount } from '../wording.ts';
import { Icon, type IconName } from './icon.tsx';

const RETIRED = ['superseded', 'rejected', 'obsolete'];
const NUMBERED_ID = /(?<=^|\s)((?:[\w-]+:)?(?:D\d+|T\d+(?:\.\w+)*))(?=$|[\s,;])/;

export function isRetired({ status = '', notes = [] }: Item): boolean {
  return RETIRED.includes(status) || notes.some((note) => note.startsWith('superseded'));
}

export function StatusIcon({ item: { kind, status } }: { item: Item }): JSX.Element {
  if (!kind) return <Icon name="missing" label="missing" />;
  return <Icon name={(status ? `${kind}-${status}` : kind) as IconName} label={status ?? kind} />;
}

/** Opens a record beside the view. One to a record that does not exist is only text. */
export function RecordLink({ item, children }: { item: Item; children?: ComponentChildren }): JSX.Element {
  const route = useRoute();
  if (!item.kind) {
    return (
      <span class="reference missing" title={`There is no record ${item.id} here`}>
        {children ?? item.id}
      </span>
    );
  }
  return (
    <a
      class={isRetired(item) ? 'reference retired' : 'reference'}
      href={hrefOf({ ...route, open: item.ref })}
      title={item.title}
    >
      {children ?? item.id}
    </a>
  );
}

/** A record's line in a list. It makes its whole `.row` clickable, and is a stop for the keyboard. */
export function ItemLine({ item }: { item: Item }): JSX.Element {
  const route = useRoute();
  const parts = (
    <>
      <StatusIcon item={item} />
      {item.title !== item.id && <span class="id">{item.id}</span>}
      <span class="title">{item.title || 'No such record'}</span>
    </>
  );
  if (!item.kind) return <span class="line retired">{parts}</span>;
  return (
    <a
      class={isRetired(item) ? 'line retired' : 'line'}
      href={hrefOf({ ...route, open: item.ref })}
      data-row={item.ref}
      aria-current={route.open === item.ref}
    >
      {parts}
    </a>
  );
}

export function Notes({ notes = [] }: { notes?: readonly string[] | undefined }): JSX.Element {
  const route = useRoute();
  return (
    <>
      {notes.map((note) => (
        <span key={note} class={/^(?:waits|guard|disputed)/.test(note) ? 'note urgent' : 'note'}>
          {note.split(NUMBERED_ID).map((part, at) =>
            at % 2 === 0 ? (
              part
            ) : (
              <a key={at} class="reference" href={hrefOf({ ...route, open: part })}>
                {part}
              </a>
            ),
          )}
        </span>
      ))}
    </>
  );
}

export function ItemList({ items, hasNotes = false }: { items: readonly Item[]; hasNotes?: boolean }): JSX.Element {
  return (
    <ul class="rows">
      {items.map((item) => (
        <li key={item.ref} class="row">
          <div class="row-head">
            <ItemLine item={item} />
            {hasNotes && <Notes notes={item.notes} />}
          </div>
        </li>
      ))}
    </ul>
  );
}

/** Says how much of a list is not shown, if any. */
export function LeftOut({ slice: { rows, total } }: { slice: Slice<unknown> }): JSX.Element | null {
  return total > rows.length ? <span class="left-out">and {formatCount(total - rows.length)} more</span> : null;
}

/** `D4 → D9 → D12`, the oldest first. */
export function Chain({ lineage, own }: { lineage: Lineage; own: string }): JSX.Element {
  return (
    <span class="chain">
      {lineage.map((generation, at) => (
        <span key={generation.rows[0]?.ref}>
          {at > 0 && <Icon name="arrow" label="replaced by" />}
          {generation.rows.map((item) =>
            item.ref === own ? <b key={item.ref}>{item.id}</b> : <RecordLink key={item.ref} item={item} />,
          )}
          <LeftOut slice={generation} />
        </span>
      ))}
    </span>
  );
}
