import { listed } from '../answers/lines.ts';
import type { Scope } from '../model/ids.ts';
import { valuesOf } from '../model/keys.ts';
import type { WorkRecord } from '../model/records.ts';
import type { Session } from './session.ts';

/** A list replaces the old one, while callers often send only what they mean to add. */
export function warnOfDroppedItems(session: Session, before: WorkRecord, after: WorkRecord): void {
  const kept = listsOf(after);
  const losses = Object.entries(listsOf(before)).flatMap(([name, items]) => {
    const dropped = items.filter((item) => !kept[name]?.includes(item)).map((item) => `"${item}"`);
    return dropped.length > 0 ? `${name} lost ${listed(dropped)}` : [];
  });
  if (losses.length > 0) session.warn(`A list replaces the old one, so ${losses.join('; ')}.`);
}

/** Agents name files by absolute paths, which would match nothing in another checkout or on another host. */
export function fromProjectRoot({ place }: Session, paths: string[] | undefined, scope: Scope): string[] | undefined {
  if (scope === 'global') return paths;
  const prefix = `${place.checkout}/`;
  return paths?.map((path) => (path.startsWith(prefix) ? path.slice(prefix.length) || '**' : path));
}

function listsOf(record: WorkRecord): Record<string, readonly string[]> {
  const lists = valuesOf(record).flatMap(([{ name, help }, value]) =>
    help && typeof value === 'object' ? [[name, value]] : [],
  );
  return Object.fromEntries(lists);
}
