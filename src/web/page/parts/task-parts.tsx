import type { JSX } from 'preact';
import { isClosed, type TaskStatus } from '../../../model/records.ts';
import type { Prose, TaskCard } from '../../shapes.ts';
import { Empty } from './frame.tsx';
import { elementOf } from './prose.tsx';

/** The prediction beside what happened. */
export function Forecast({ task: { expected, outcome, status } }: { task: TaskCard }): JSX.Element | null {
  if (expected.length + outcome.length === 0) return null;
  return (
    <dl class="forecast">
      <Half name="Expected" prose={expected} absence="Not recorded" />
      <Half name="Outcome" prose={outcome} absence={isClosed(status as TaskStatus) ? 'Not recorded' : 'Not yet'} />
    </dl>
  );
}

function Half({ name, prose, absence }: { name: string; prose: readonly Prose[]; absence: string }): JSX.Element {
  return (
    <div class={prose.length === 0 ? 'absent' : undefined}>
      <dt>{name}</dt>
      <dd>{prose.length === 0 ? absence : prose.map(elementOf)}</dd>
    </div>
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
