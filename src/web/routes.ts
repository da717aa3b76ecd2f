import { StoreError } from '../model/errors.ts';
import type { OpenStore } from '../operations/open-store.ts';
import { Session } from '../operations/session.ts';
import { noStoreError } from '../store/place.ts';
import type { LiveStore } from './live.ts';
import type { Routes } from './shapes.ts';
import { decisions } from './views/decisions.ts';
import { neighbourhood, topics } from './views/neighbourhood.ts';
import { overview } from './views/overview.ts';
import { problems } from './views/problems.ts';
import { record } from './views/record.ts';
import { search } from './views/search.ts';
import { board, tree } from './views/tasks.ts';
import { tidy } from './views/tidy.ts';
import { trial } from './views/trial.ts';

type View<Answer> = (session: Session, query: URLSearchParams) => Answer | Promise<Answer>;

const VIEWS: { [Name in keyof Routes]: View<Routes[Name]> } = {
  overview,
  tree,
  board,
  decisions,
  record,
  graph: neighbourhood,
  search,
  trial,
  problems,
  tidy,
  topics,
};

export type Answerer = (route: string, query: URLSearchParams) => Promise<unknown>;

export function answersFrom(store: OpenStore, live: LiveStore): Answerer {
  return async (route, query) => {
    if (!Object.hasOwn(VIEWS, route)) throw new StoreError('not-found', 'There is no such view.', 'Reload the page.');
    await live.refresh();
    if (!store.place.hasStore) throw noStoreError(store.place);
    // A session keeps the current task that it started with, so each request has its own.
    const session = new Session(store, { caller: 'person', readOnly: true });
    try {
      return await VIEWS[route as keyof Routes](session, query);
    } finally {
      session.close();
    }
  };
}
