import type { JSX } from 'preact';
import type { ConflictSide, TidyRow } from '../../shapes.ts';
import { useData } from '../data.ts';
import { Copyable } from '../parts/copyable.tsx';
import { Empty, Frame, Message, Pending } from '../parts/frame.tsx';
import { ItemLine, RecordLink } from '../parts/items.tsx';
import { elementOf } from '../parts/prose.tsx';
import { useRoute } from '../route.ts';
import { plural } from '../wording.ts';

export function TidyView(): JSX.Element {
  const loaded = useData('tidy', { offset: useRoute().offset });
  const { data } = loaded;
  const rows = data?.rows ?? [];
  const summary = rows.length > 0 && (
    <span class="aside">{plural(data?.total ?? 0, 'item')}, the most harmful first</span>
  );
  return (
    <Frame title="Tidy" tools={summary} slice={data}>
      {!data && <Pending loaded={loaded} />}
      {data?.total === 0 && (
        <Empty icon="task-done" title="Nothing to tidy" text="`ctxstore tidy` finds nothing to do." />
      )}
      {[...new Set(rows.map(({ heading }) => heading))].map((heading) => (
        <section key={heading}>
          <h2 class="group">{heading}</h2>
          <ul class="rows">
            {rows
              .filter((row) => row.heading === heading)
              .map((row) => (
                <TidyItem key={row.key} row={row} />
              ))}
          </ul>
        </section>
      ))}
    </Frame>
  );
}

function TidyItem({ row: { lines, items, sides, commands, key } }: { row: TidyRow }): JSX.Element {
  const [first, ...others] = commands;
  return (
    <li class="row finding">
      {sides.length > 0 ? (
        <div class="sides">
          {sides.map((side) => (
            <Side key={side.ref} side={side} />
          ))}
        </div>
      ) : (
        <>
          <div class="row-head">
            {items.slice(0, 1).map((item) => (
              <ItemLine key={item.ref} item={item} />
            ))}
            {items.slice(1).map((item) => (
              <RecordLink key={item.ref} item={item} />
            ))}
          </div>
          {lines.map((line) => (
            <p key={line}>
              <Message text={line} />
            </p>
          ))}
        </>
      )}
      {first && <Copyable label="Settle" text={first} />}
      <details>
        <summary>Other ways</summary>
        {others.map((command) => (
          <Copyable key={command} text={command} />
        ))}
        <Copyable text={`ctxstore tidy --dismiss ${key}`} />
      </details>
    </li>
  );
}

function Side({ side }: { side: ConflictSide }): JSX.Element {
  return (
    <div class="side">
      <ItemLine item={side} />
      <div class="prose">{side.body.map(elementOf)}</div>
      {side.day && <span class="aside">{side.day}</span>}
    </div>
  );
}
