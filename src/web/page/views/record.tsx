import type { ComponentChildren, JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { RecordDetail, Slice } from '../../shapes.ts';
import { useData } from '../data.ts';
import { closeRecord } from '../keyboard.ts';
import { Copyable } from '../parts/copyable.tsx';
import { Labelled } from '../parts/fields.tsx';
import { Pending } from '../parts/frame.tsx';
import { Icon } from '../parts/icon.tsx';
import { ItemLine, ItemList, LeftOut, Notes, StatusIcon } from '../parts/items.tsx';
import { elementOf } from '../parts/prose.tsx';
import { Forecast } from '../parts/task-parts.tsx';
import { hrefOf } from '../route.ts';
import { labelOf, localTime } from '../wording.ts';

export function RecordPane({ open }: { open: string }): JSX.Element {
  const loaded = useData('record', { ref: open });
  const { data } = loaded;
  const body = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    body.current?.scrollTo(0, 0);
    // The focus stays in a list that still shows. It comes here if its link was hidden or replaced.
    const focused = document.activeElement;
    if (focused === document.body || !focused?.checkVisibility({ visibilityProperty: true })) body.current?.focus();
  }, [data?.ref]);
  return (
    <aside class="record" aria-label="Record">
      <header class="bar">
        {data && <StatusIcon item={data} />}
        <span class="id">{data?.id ?? open}</span>
        <span class="aside">{data && [data.kind, data.status].filter(Boolean).join(' · ')}</span>
        <a class="button" href={hrefOf({ view: 'graph', around: open })}>
          <Icon name="graph" />
          Graph
        </a>
        <button type="button" class="button" onClick={closeRecord}>
          <Icon name="close" label="Close" />
        </button>
      </header>
      <div class="scroller" ref={body} tabIndex={-1}>
        {data ? <Detail key={data.ref} record={data} /> : <Pending loaded={loaded} />}
      </div>
    </aside>
  );
}

function Detail({ record }: { record: RecordDetail }): JSX.Element {
  const { title, path, created, updated, notes, fields, body, lineage, turns, links, attachments, log } = record;
  const days = [created && `Created ${created}`, updated && updated !== created && `Updated ${updated}`];
  return (
    <article>
      <h2>{title}</h2>
      {path ? <Copyable text={path} /> : <p class="aside">This topic has no file. Records name it, which is enough.</p>}
      <div class="marks">
        <Notes notes={notes} />
        <span class="aside">{days.filter(Boolean).join(' · ')}</span>
      </div>
      <Labelled fields={fields} layout="table" />
      <div class="prose">{body.map(elementOf)}</div>
      {lineage.length > 0 && (
        <section class="part lineage">
          <h3>What replaced what</h3>
          {lineage.map((generation) => (
            <div key={generation.rows[0]?.ref}>
              <ItemList items={generation.rows} />
              <LeftOut slice={generation} />
            </div>
          ))}
        </section>
      )}
      <Part title="Turns" slice={turns}>
        <ul class="rows">
          {turns.rows.map((turn) => (
            <li key={turn.ref} class="row">
              <ItemLine item={turn} />
              <Forecast task={turn} />
            </li>
          ))}
        </ul>
      </Part>
      {links.map((link) => (
        <Part key={link.relation} title={labelOf(link.relation)} slice={link}>
          <ItemList items={link.rows} />
        </Part>
      ))}
      <Part title="Attachments" slice={attachments}>
        {attachments.rows.map((name) => (
          <p key={name} class="path">
            files/{name}
          </p>
        ))}
      </Part>
      <Part title="Log" slice={log}>
        <Log entries={log.rows} />
      </Part>
    </article>
  );
}

function Part(props: { title: string; slice: Slice<unknown>; children: ComponentChildren }): JSX.Element | null {
  if (props.slice.total === 0) return null;
  return (
    <section class="part" aria-label={props.title}>
      <h3>{props.title}</h3>
      {props.children}
      <LeftOut slice={props.slice} />
    </section>
  );
}

function Log({ entries }: { entries: RecordDetail['log']['rows'] }): JSX.Element {
  return (
    <ol class="log">
      {entries.map(({ time, host, kind, text, fields }) => (
        <li key={`${time} ${host}`}>
          <span class="aside">
            <b>{kind}</b> · {host} · {localTime(time)}
          </span>
          <p>{text}</p>
          <Labelled fields={Object.fromEntries(Object.entries(fields).map(([name, value]) => [name, [value]]))} />
        </li>
      ))}
    </ol>
  );
}
