import { createContext } from 'preact';
import { useContext, useEffect, useState } from 'preact/hooks';

/** The views in the order of the navigation, and of the keys 1 to 7. */
export const SECTIONS = [
  { view: 'tasks', label: 'Tasks' },
  { view: 'board', label: 'Board' },
  { view: 'decisions', label: 'Decisions' },
  { view: 'graph', label: 'Graph' },
  { view: 'context', label: 'Context' },
  { view: 'problems', label: 'Problems' },
  { view: 'tidy', label: 'Tidy' },
] as const;

export type ViewName = (typeof SECTIONS)[number]['view'] | 'search';

export type RequestField = 'query' | 'paths' | 'command';

type RouteParameter =
  | 'open'
  | 'status'
  | 'topic'
  | 'offset'
  | 'around'
  | 'steps'
  | 'words'
  | 'expanded'
  | 'collapsed'
  | RequestField
  /** `first` opens the first result of a search, once that has come. */
  | 'pick';

/** Where the reader is. It lives in the URL's fragment, so Back, reloading and bookmarks work. */
export type Route = { readonly view: ViewName } & { readonly [Name in RouteParameter]?: string | undefined };

export const CurrentRoute = createContext<Route>({ view: 'tasks' });

export function useRoute(): Route {
  return useContext(CurrentRoute);
}

export function readRoute(): Route {
  const [name, ...query] = location.hash.slice('#/'.length).split('?');
  const view = name === 'search' ? name : (SECTIONS.find((each) => each.view === name)?.view ?? 'tasks');
  return { ...Object.fromEntries(new URLSearchParams(query.join('?'))), view };
}

export function hrefOf({ view, ...parameters }: Route): string {
  const query = new URLSearchParams(
    Object.entries(parameters).filter((entry): entry is [string, string] => !!entry[1]),
  );
  return `#/${view}${query.size > 0 ? `?${query}` : ''}`;
}

/** So that a look at another view loses nothing that was typed in Context. */
let lastRequest: Pick<Route, RequestField> = {};

/** A section's first page. The graph starts from the record that is open. */
export function sectionRoute(view: ViewName, from: Route): Route {
  if (from.view === 'context') lastRequest = { query: from.query, paths: from.paths, command: from.command };
  if (view === 'context') return { view, ...lastRequest };
  return view === 'graph' ? { view, around: from.open } : { view };
}

/** `replace` is for steps too small to go back to, such as each letter typed. */
export function go(route: Route, how: 'push' | 'replace' = 'push'): void {
  if (how === 'push') location.assign(hrefOf(route));
  else location.replace(hrefOf(route));
}

export function useLocationRoute(): Route {
  const [route, setRoute] = useState(readRoute);
  useEffect(() => {
    const update = (): void => setRoute(readRoute());
    addEventListener('hashchange', update);
    update();
    return () => removeEventListener('hashchange', update);
  }, []);
  return route;
}
