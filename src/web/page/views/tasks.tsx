import type { JSX } from 'preact';
import { TASK_STATUSES } from '../../../model/records.ts';
import type { TreeRow } from '../../shapes.ts';
import { useData } from '../data.ts';
import { Choices, Empty, Frame, Pending } from '../parts/frame.tsx';
import { Icon } from '../parts/icon.tsx';
import { ItemLine, Notes } from '../parts/items.tsx';
import { Forecast, NoTasks, Progress } from '../parts/task-parts.tsx';
import { go, useRoute } from '../route.ts';
import { labelOf } from '../wording.ts';

const USUAL_STATUSES = ['open', 'done'];

export function TasksView(): JSX.Element {
  const route = useRoute();
  const { status, offset } = route;
  const [expanded, collapsed] = [refsIn(route.expanded), refsIn(route.collapsed)];
  const loaded = useData('tree', { status, offset, expanded, collapsed });
  const toggle = ({ ref, isExpanded }: TreeRow): void => {
    const listed = (refs: string[], isIn: boolean): string =>
      [...refs.filter((each) => each !== ref), ...(isIn ? [ref] : [])].join(',');
    go({ ...route, expanded: listed(expanded, !isExpanded), collapsed: listed(collapsed, !!isExpanded) }, 'replace');
  };
  // The board links here for any one status.
  const statuses = new Set([...USUAL_STATUSES, ...TASK_STATUSES.filter((each) => each === status)]);
  const choices = [['', 'All'] as const, ...[...statuses].map((each) => [each, labelOf(each)] as const)];
  const { data } = loaded;
  return (
    <Frame title="Tasks" tools={<Choices parameter="status" choices={choices} />} slice={data}>
      {!data && <Pending loaded={loaded} />}
      {data?.total === 0 &&
        (status ? <Empty icon="tasks" title="No such tasks" text="Choose All to see the others." /> : <NoTasks />)}
      <ul class="rows tree">
        {data?.rows.map((row) => (
          <Branch key={row.ref} row={row} onToggle={() => toggle(row)} />
        ))}
      </ul>
    </Frame>
  );
}

function refsIn(list: string | undefined): string[] {
  return list ? list.split(',') : [];
}

function Branch({ row, onToggle }: { row: TreeRow; onToggle(): void }): JSX.Element {
  return (
    <li class={row.depth === 0 ? 'row top' : 'row'} style={{ '--depth': row.depth }}>
      {row.isExpanded !== undefined && (
        <button
          type="button"
          class="fold"
          aria-expanded={row.isExpanded}
          aria-label={`Turns of ${row.id}`}
          onClick={onToggle}
        >
          <Icon name="next" />
        </button>
      )}
      <div class="row-head">
        <ItemLine item={row} />
        {row.isCurrent && <span class="note current">current</span>}
        <Notes notes={row.notes} />
        {row.turns.total > 0 ? (
          <Progress done={row.turns.closed} total={row.turns.total} noun="turns" />
        ) : (
          row.status !== 'done' && <Progress {...row.plan} noun="steps" />
        )}
      </div>
      <Forecast task={row} />
    </li>
  );
}
