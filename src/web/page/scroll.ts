import type { RefObject } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';

/** The properties of a scrolling element that keeps its place under `key`, across Back and a reload. */
export function useKeptScroll(key: string): { ref: RefObject<HTMLDivElement | null>; onScroll(): void } {
  const ref = useRef<HTMLDivElement>(null);
  /** The place to return to, until the rows that reach it have come. */
  const wanted = useRef<number | undefined>(undefined);
  useLayoutEffect(() => {
    wanted.current = Number(sessionStorage.getItem(key));
  }, [key]);
  useLayoutEffect(() => {
    if (wanted.current === undefined || !ref.current) return;
    ref.current.scrollTop = wanted.current;
    if (ref.current.scrollTop >= wanted.current - 1) wanted.current = undefined;
  });
  function onScroll(): void {
    const { scrollTop = 0, scrollHeight = 0, clientHeight = 0 } = ref.current ?? {};
    // At the end of a list that is still too short, it was the browser that scrolled, and not the reader.
    if (wanted.current !== undefined && scrollTop >= scrollHeight - clientHeight - 1) return;
    wanted.current = undefined;
    sessionStorage.setItem(key, String(scrollTop));
  }
  return { ref, onScroll };
}
