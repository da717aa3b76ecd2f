import type { JSX } from 'preact';
import type { TaskCard } from '../../shapes.ts';
import { Empty, Message } from './frame.tsx';

/** The prediction beside what happened. */
export function Forecast({ task: { expected, outcome, status } }: { task: TaskCard }): JSX.Element | null {
  if (!expected && !outcome) return null;
  const isAhead = status === 'todo' || status === 'active' || status === 'blocked';
  return (
    <dl class="forecast">
      <div>
        <dt>Expected</dt>
        <dd class={expected ? undefined : 'absent'}>
          <Message text={expected || 'Not recorded'} />
        </dd>
      </div>
      <div>
        <dt>Outcome</dt>
        <dd class={outcome ? undefined : 'absent'}>
          <Message text={outcome || (isAhead ? 'Not yet' : 'Not recorded')} />
        </dd>
      </div>
    </dl>
  );
}

export function Progress({ done, total, noun }: { done: number; total: number; noun: string }): JSX.Element | null {
  if (total === 0) return null;
  return (
    <span class="progress">
      <progress value={done} max={total} aria-hidden />
      {done}/{total} {noun}
    </span>
  );
}

export function NoTasks(): JSX.Element {
  const text = 'Ask your agent to plan its work here, or run `ctxstore task add "…"`. This page follows as you go.';
  return <Empty icon="tasks" title="No tasks yet" text={text} />;
}
