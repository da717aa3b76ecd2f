import type { JSX } from 'preact';
import type { BoardColumn } from '../../shapes.ts';
import { useData } from '../data.ts';
import { Frame, Pending } from '../parts/frame.tsx';
import { Icon } from '../parts/icon.tsx';
import { ItemLine, Notes } from '../parts/items.tsx';
import { Forecast, NoTasks, Progress } from '../parts/task-parts.tsx';
import { hrefOf } from '../route.ts';
import { formatCount, labelOf } from '../wording.ts';

const SHOWN_ONLY_IF_USED = ['postponed', 'obsolete'];

export function BoardView(): JSX.Element {
  const loaded = useData('board');
  const columns = loaded.data?.filter(({ status, total }) => total > 0 || !SHOWN_ONLY_IF_USED.includes(status));
  const hasTasks = columns?.some(({ total }) => total > 0);
  return (
    <Frame title="Board">
      {!columns && <Pending loaded={loaded} />}
      {hasTasks === false && <NoTasks />}
      {hasTasks && (
        <div class="board">
          {columns?.map((column) => (
            <Column key={column.status} column={column} />
          ))}
        </div>
      )}
    </Frame>
  );
}

function Column({ column: { status, rows, total } }: { column: BoardColumn }): JSX.Element {
  return (
    <section class="column" aria-label={labelOf(status)}>
      <h2>
        <Icon name={`task-${status}`} />
        {labelOf(status)}
        <span class="count">{formatCount(total)}</span>
      </h2>
      <ul>
        {rows.map((card) => (
          <li key={card.ref} class="row card">
            <ItemLine item={card} />
            <Forecast task={card} />
            <div class="card-foot">
              <Notes notes={card.notes} />
              {card.topics.map((topic) => (
                <span key={topic} class="tag">
                  #{topic}
                </span>
              ))}
              {status !== 'done' && <Progress {...card.plan} noun="steps" />}
            </div>
          </li>
        ))}
      </ul>
      {total > rows.length && (
        <a class="see-all" href={hrefOf({ view: 'tasks', status })}>
          See all {formatCount(total)} in the tree
        </a>
      )}
    </section>
  );
}
