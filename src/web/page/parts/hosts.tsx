import type { JSX } from 'preact';
import type { HostActivity } from '../../shapes.ts';
import { localTime } from '../wording.ts';
import { RecordLink } from './items.tsx';

export function Hosts({ hosts }: { hosts: readonly HostActivity[] }): JSX.Element {
  return (
    <section class="hosts" aria-labelledby="hosts">
      <h2 id="hosts">Hosts</h2>
      <ul>
        {hosts.map(({ host, isHere, task, since }) => (
          <li key={`${host} ${task?.id}`} class={task ? 'busy' : undefined}>
            <div class="host">
              <b>{host}</b>
              <small>{isHere ? 'this host' : since && `since ${localTime(since).slice('YYYY-'.length)}`}</small>
            </div>
            {task ? (
              <RecordLink item={task}>
                <span class="id">{task.id}</span> {task.title}
              </RecordLink>
            ) : (
              <small>No current task</small>
            )}
          </li>
        ))}
      </ul>
    </section>
  );
}
