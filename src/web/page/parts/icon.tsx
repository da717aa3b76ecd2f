import type { JSX } from 'preact';

const RING = 'M8 2.25a5.75 5.75 0 1 0 0 11.5a5.75 5.75 0 0 0 0-11.5';
const DIAMOND = 'M8 1.75 14.25 8 8 14.25 1.75 8z';
const TRIANGLE = 'M8 2.25 14.25 13.25H1.75zM8 6.5v3M8 11.4v.1';

/** Strokes on a 16 by 16 grid. Each status has a shape of its own, so none is told by colour alone. */
const PATHS = {
  tasks: 'M2.5 3.5h11M4 6v6.5h2M4 8h2M8.5 8h5M8.5 12.5h5',
  board: 'M2.5 2.5h4v11h-4zM9.5 2.5h4v7h-4z',
  decisions: DIAMOND,
  graph:
    'M4 2a2 2 0 1 0 0 4a2 2 0 0 0 0-4M12.25 4.5a2 2 0 1 0 0 4a2 2 0 0 0 0-4M6 10.25a2 2 0 1 0 0 4a2 2 0 0 0 0-4M6 4.6l4.3 1.3M4.5 6l1 4.2',
  context: 'M9 1.75 3.25 9H7.5L7 14.25 12.75 7H8.5z',
  problems: TRIANGLE,
  search: 'M7 2.5a4.5 4.5 0 1 0 0 9a4.5 4.5 0 0 0 0-9M10.5 10.5l3 3',
  tidy: 'M2.5 4l1.2 1.2L6 3M8.5 4h5M2.5 9l1.2 1.2L6 8M8.5 9h5M8.5 13h5',
  plus: 'M8 3.5v9M3.5 8h9',
  minus: 'M3.5 8h9',
  close: 'M4 4l8 8M12 4l-8 8',
  next: 'M6 3.5 10.5 8 6 12.5',
  previous: 'M10 3.5 5.5 8l4.5 4.5',
  arrow: 'M3 8h10M9.5 4.5 13 8l-3.5 3.5',
  copy: 'M5.5 5.5h8v8h-8zM3 10.5h-.5v-8h8V3',
  check: 'M3.5 8.5l3 3 6-7',
  theme: 'M13.5 9.6A5.75 5.75 0 1 1 6.4 2.5a4.6 4.6 0 0 0 7.1 7.1z',
  keyboard: 'M1.75 4h12.5v8H1.75zM4.5 6.75h.1M8 6.75h.1M11.4 6.75h.1M5.5 9.5h5',
  'task-todo': RING,
  'task-active': `${RING}M8 5a3 3 0 0 1 0 6zM9.3 6.5v3`,
  'task-blocked': `${RING}M5.5 8h5`,
  'task-done': `${RING}M5.5 8.2l1.8 1.8 3.2-3.7`,
  'task-postponed': `${RING}M6.6 6v4M9.4 6v4`,
  'task-obsolete': `${RING}M6 6l4 4M10 6l-4 4`,
  'decision-active': `${DIAMOND}M8 6.5 9.5 8 8 9.5 6.5 8zM8 7.5v1`,
  'decision-proposed': DIAMOND,
  'decision-disputed': `${DIAMOND}M8 5.5v2.7M8 10.3v.1`,
  'decision-superseded': `${DIAMOND}M7.2 6l2 2-2 2`,
  'decision-rejected': `${DIAMOND}M6.5 6.5l3 3M9.5 6.5l-3 3`,
  'decision-obsolete': `${DIAMOND}M6 8h4`,
  topic: 'M6.5 2.5l-1.5 11M11 2.5l-1.5 11M3 6h10.5M2.5 10H13',
  missing: `${RING}M4 12l8-8`,
  error: `${RING}M8 5v3.5M8 10.9v.1`,
  warning: TRIANGLE,
};

export type IconName = keyof typeof PATHS;

/** With no label it is decoration. */
export function Icon({ name, label }: { name: IconName; label?: string | undefined }): JSX.Element {
  return (
    <svg class={`icon icon-${name}`} viewBox="0 0 16 16" role="img" aria-hidden={!label}>
      <title>{label}</title>
      <path d={PATHS[name]} />
    </svg>
  );
}
