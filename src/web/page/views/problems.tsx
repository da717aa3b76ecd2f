import type { JSX } from 'preact';
import { useData } from '../data.ts';
import { Empty, Frame, Message, Pending } from '../parts/frame.tsx';
import { Icon } from '../parts/icon.tsx';
import { hrefOf, useRoute } from '../route.ts';
import { plural } from '../wording.ts';

export function ProblemsView(): JSX.Element {
  const route = useRoute();
  const loaded = useData('problems', { offset: route.offset });
  const { data } = loaded;
  const summary = data && data.total > 0 && (
    <span class="aside">
      {plural(data.errors, 'error')}, {plural(data.total - data.errors, 'warning')}
    </span>
  );
  return (
    <Frame title="Problems" tools={summary} slice={data}>
      {!data && <Pending loaded={loaded} />}
      {data?.total === 0 && (
        <Empty icon="task-done" title="No problems" text="`ctxstore doctor` finds nothing wrong in this store." />
      )}
      <ul class="rows">
        {data?.rows.map(({ key, path, line, severity, code, message, item }) => (
          <li key={`${key} ${line} ${message}`} class="row problem">
            <div class="row-head">
              <a
                class="line"
                href={item && hrefOf({ ...route, open: item.ref })}
                data-row={item?.ref}
                aria-current={item && route.open === item.ref}
              >
                <Icon name={severity} label={severity} />
                <span class="path">{line === undefined ? path : `${path}:${line}`}</span>
              </a>
              <span class="note">{code}</span>
            </div>
            <p>
              <Message text={message} />
            </p>
          </li>
        ))}
      </ul>
    </Frame>
  );
}
