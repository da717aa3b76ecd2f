import { createContext } from 'preact';
import { useContext, useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Failure, Routes } from '../shapes.ts';
import { holdFocus } from './keyboard.ts';

const DATA_PREFIX = 'page-data/';
const SETTLE_MILLISECONDS = 150;
const UNREACHABLE: Failure = { message: 'ctxstore does not answer.', next: 'Start it again with `ctxstore ui`.' };

export interface LiveStatus {
  /** Goes up at every connection and every change to the store. It is 0 until the server has answered. */
  readonly revision: number;
  readonly isLost: boolean;
  /** How many files the server has still to read at its start. */
  readonly filesLeft?: number;
}

export interface Loaded<Data> {
  readonly data?: Data;
  readonly failure?: Failure;
  /** False while it is still the answer to an earlier query. */
  readonly isCurrent?: boolean;
}

type Query = Readonly<Record<string, string | readonly string[] | undefined>>;

export const Revision = createContext(0);
export const FilesLeft = createContext<number | undefined>(undefined);

export function useConnection(): LiveStatus {
  const [connection, setConnection] = useState<LiveStatus>({ revision: 0, isLost: false });
  useEffect(() => {
    let events: EventSource | undefined;
    // A browser allows six connections to a server, so a hidden tab gives its own up.
    const connect = (): void => {
      events?.close();
      if (document.hidden) return;
      events = new EventSource(`${DATA_PREFIX}events`);
      events.onmessage = () => setConnection((last) => ({ revision: last.revision + 1, isLost: false }));
      events.addEventListener('progress', ({ data }) =>
        setConnection((last) => ({ ...last, filesLeft: Number(data) })),
      );
      events.onerror = () => setConnection((last) => ({ ...last, isLost: true }));
    };
    connect();
    document.addEventListener('visibilitychange', connect);
    return () => {
      document.removeEventListener('visibilitychange', connect);
      events?.close();
    };
  }, []);
  return connection;
}

/**
 * A route's answer, kept current. The last answer stays until the next has come, so an update replaces nothing that
 * the reader has scrolled or focused. Only one request is under way at a time, however fast the store or the query changes.
 */
export function useData<Name extends keyof Routes>(name: Name, query: Query = {}): Loaded<Routes[Name]> {
  const revision = useContext(Revision);
  const pairs = Object.entries(query).flatMap(([key, values]) => [values ?? []].flat().map((value) => [key, value]));
  const url = `${DATA_PREFIX}${name}?${new URLSearchParams(pairs)}`;
  const [last, setLast] = useState<Loaded<Routes[Name]> & { url?: string; revision?: number; restoreFocus?(): void }>(
    {},
  );
  const isBusy = useRef(false);
  useEffect(() => {
    if (isBusy.current || revision === 0 || (last.url === url && last.revision === revision)) return;
    isBusy.current = true;
    void load<Routes[Name]>(url).then((loaded) => {
      isBusy.current = false;
      setLast({ ...loaded, url, revision, restoreFocus: holdFocus() });
    });
  }, [url, revision, last]);
  useLayoutEffect(() => last.restoreFocus?.(), [last]);
  return { ...last, isCurrent: last.url === url };
}

/** The value, once it has stopped changing. */
export function useSettled<Value>(value: Value): Value {
  const [settled, setSettled] = useState(value);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(value), SETTLE_MILLISECONDS);
    return () => clearTimeout(timer);
  }, [value]);
  return settled;
}

async function load<Data>(url: string): Promise<Loaded<Data>> {
  try {
    const response = await fetch(url);
    const value = await response.json();
    return response.ok ? { data: value } : { failure: value };
  } catch {
    return { failure: UNREACHABLE };
  }
}
