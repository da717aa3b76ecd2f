import type { JSX } from 'preact';
import { useContext, useEffect, useLayoutEffect, useRef } from 'preact/hooks';
import { Revision, useData, useSettled } from '../data.ts';
import { SHORTCUTS } from '../keyboard.ts';
import { go, hrefOf, readRoute, SECTIONS, sectionRoute, useRoute, type ViewName } from '../route.ts';
import { formatCount, labelOf } from '../wording.ts';
import { Hosts } from './hosts.tsx';
import { Icon } from './icon.tsx';
import { LinkedStores } from './linked-stores.tsx';

const MAX_SEARCH_CHARACTERS = 500;

export function Sidebar({ isLost, onToggleTheme }: { isLost: boolean; onToggleTheme(): void }): JSX.Element {
  const route = useRoute();
  const overview = useData('overview').data;
  // Checking the whole store is the slowest request, so it waits until those of the view have been made.
  const settledRevision = useSettled(useContext(Revision));
  const help = useRef<HTMLDialogElement>(null);
  const project = overview?.project ?? 'ctxstore';
  useEffect(() => {
    document.title = `${route.open ?? labelOf(route.view)} · ${project}`;
  }, [route, project]);
  const counts: Partial<Record<ViewName, number>> = { tasks: overview?.tasks, decisions: overview?.decisions };
  return (
    <div class="sidebar">
      <div class="project">
        <img src="icon.svg" alt="ctxstore" />
        <span>{project}</span>
      </div>
      <SearchBox />
      <nav class="sections" aria-label="Sections">
        {SECTIONS.map(({ view, label }) => (
          <a key={view} href={hrefOf(sectionRoute(view, route))} aria-current={view === route.view && 'page'}>
            <Icon name={view} />
            <span>{label}</span>
            {view === 'problems' ? (
              <Revision.Provider value={settledRevision}>
                <ProblemCount />
              </Revision.Provider>
            ) : (
              <Count count={counts[view]} />
            )}
          </a>
        ))}
      </nav>
      {overview && <Hosts hosts={overview.hosts} />}
      {overview && overview.links.length > 0 && <LinkedStores links={overview.links} />}
      <footer>
        <span class={isLost ? 'connection lost' : 'connection'} role="status">
          {isLost ? 'Disconnected' : 'Live'}
        </span>
        <button type="button" class="button" id="help" onClick={() => help.current?.showModal()}>
          <Icon name="keyboard" label="Keyboard shortcuts" />
        </button>
        <button type="button" class="button" id="theme" onClick={onToggleTheme}>
          <Icon name="theme" label="Switch between light and dark" />
        </button>
      </footer>
      <dialog ref={help} aria-labelledby="shortcuts">
        <header>
          <h2 id="shortcuts">Keyboard</h2>
          <button type="button" class="button" onClick={() => help.current?.close()}>
            <Icon name="close" label="Close" />
          </button>
        </header>
        <dl>
          {SHORTCUTS.map(([keys, effect]) => (
            <div key={effect}>
              <dt>{keys.map((key) => (key === '…' ? key : <kbd key={key}>{key}</kbd>))}</dt>
              <dd>{effect}</dd>
            </div>
          ))}
        </dl>
      </dialog>
    </div>
  );
}

function Count({ count, tone = '' }: { count: number | undefined; tone?: string }): JSX.Element | null {
  return count ? <span class={`count ${tone}`}>{formatCount(count)}</span> : null;
}

function ProblemCount(): JSX.Element {
  const { data } = useData('problems');
  return <Count count={data?.total} tone={data?.errors ? 'error' : 'warning'} />;
}

function SearchBox(): JSX.Element {
  const route = useRoute();
  const box = useRef<HTMLInputElement>(null);
  // Setting the value while it is typed in would break up a Korean syllable that is being composed. Typing keeps the URL
  // equal to the box, so the two differ only after Back or a link.
  useLayoutEffect(() => {
    const { words = '' } = readRoute();
    if (box.current && box.current.value !== words) box.current.value = words;
  }, [route]);
  const search = (typed: string): void =>
    go({ view: 'search', words: typed }, readRoute().view === 'search' ? 'replace' : 'push');
  return (
    <label class="search">
      <Icon name="search" />
      <input
        ref={box}
        id="search"
        type="search"
        placeholder="Search"
        aria-label="Search"
        autocomplete="off"
        maxLength={MAX_SEARCH_CHARACTERS}
        onInput={({ currentTarget }) => search(currentTarget.value)}
      />
      <kbd>/</kbd>
    </label>
  );
}
