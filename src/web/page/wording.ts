export function formatCount(count: number): string {
  return count.toLocaleString('en');
}

export function plural(count: number, noun: string): string {
  return `${formatCount(count)} ${noun}${count === 1 ? '' : 's'}`;
}

/** `depends_on` gives "Depends on". */
export function labelOf(name: string): string {
  return name === 'todo' ? 'To do' : name.charAt(0).toUpperCase() + name.slice(1).replaceAll('_', ' ');
}

/** In the reader's time zone, as `2026-03-14 09:30`. */
export function localTime(time: string): string {
  const date = new Date(time);
  const local = new Date(date.getTime() - date.getTimezoneOffset() * 60_000);
  return local.toJSON()?.slice(0, 16).replace('T', ' ') ?? time;
}
