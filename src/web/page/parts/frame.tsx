import type { ComponentChildren, JSX } from 'preact';
import { useContext } from 'preact/hooks';
import type { Slice } from '../../shapes.ts';
import { FilesLeft, type Loaded } from '../data.ts';
import { hrefOf, type Route, useRoute } from '../route.ts';
import { useKeptScroll } from '../scroll.ts';
import { formatCount, plural } from '../wording.ts';
import { Icon, type IconName } from './icon.tsx';

interface FrameProps {
  readonly title: ComponentChildren;
  readonly tools?: ComponentChildren;
  /** For a view that lists a page at a time. */
  readonly slice?: Slice<unknown> | undefined;
  readonly children: ComponentChildren;
}

/** What every view has: a heading with its tools, and a body that scrolls. */
export function Frame({ title, tools, slice, children }: FrameProps): JSX.Element {
  const { view, status, topic, words, offset } = useRoute();
  const scroller = useKeptScroll(hrefOf({ view, status, topic, words, offset }));
  return (
    <main>
      <header class="bar">
        <h1>{title}</h1>
        {tools}
        {slice && slice.total > slice.size && <Pager slice={slice} />}
      </header>
      <div class="scroller" {...scroller}>
        {children}
      </div>
    </main>
  );
}

function Pager({ slice: { rows, offset, size, total } }: { slice: Slice<unknown> }): JSX.Element {
  const route = useRoute();
  const hrefAt = (at: number): string | undefined =>
    at > -size && at < total ? hrefOf({ ...route, offset: at > 0 ? String(at) : undefined }) : undefined;
  return (
    <nav class="pager" aria-label="Pages">
      <span>
        {formatCount(offset + 1)}–{formatCount(offset + rows.length)} of {formatCount(total)}
      </span>
      <a class="button" rel="prev" href={hrefAt(offset - size)}>
        <Icon name="previous" label="Previous page" />
      </a>
      <a class="button" rel="next" href={hrefAt(offset + size)}>
        <Icon name="next" label="Next page" />
      </a>
    </nav>
  );
}

interface ChoicesProps {
  readonly parameter: keyof Route;
  /** Labels by value. The first is the default. */
  readonly choices: readonly (readonly [value: string, label: string])[];
}

export function Choices({ parameter, choices }: ChoicesProps): JSX.Element {
  const route = useRoute();
  const chosen = route[parameter] ?? choices[0]?.[0];
  return (
    <nav class="choices" aria-label={parameter}>
      {choices.map(([value, label]) => (
        <a
          key={value}
          href={hrefOf({ ...route, [parameter]: value, offset: undefined })}
          aria-current={value === chosen}
        >
          {label}
        </a>
      ))}
    </nav>
  );
}

/** Shows `backticks` in a message as code. */
export function Message({ text }: { text: string }): JSX.Element {
  return <>{text.split(/`([^`]+)`/).map((part, at) => (at % 2 === 1 ? <code key={at}>{part}</code> : part))}</>;
}

export function Empty({ icon, title, text }: { icon: IconName; title: string; text: string }): JSX.Element {
  return (
    <div class="empty">
      <Icon name={icon} />
      <h2>{title}</h2>
      <p>
        <Message text={text} />
      </p>
    </div>
  );
}

/** What stands in for an answer that has not come, or has failed. */
export function Pending({ loaded: { failure } }: { loaded: Loaded<unknown> }): JSX.Element {
  const filesLeft = useContext(FilesLeft);
  if (failure) return <Empty icon="warning" title={failure.message} text={failure.next} />;
  return (
    <p class="empty loading" role="status">
      <progress aria-hidden />
      {filesLeft ? `Reading the store: ${plural(filesLeft, 'file')} to go…` : 'Reading the store…'}
    </p>
  );
}
