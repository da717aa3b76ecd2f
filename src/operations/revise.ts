import { listed } from '../answers/lines.ts';
import { setKeys } from '../markdown/set-keys.ts';
import { valuesOf } from '../model/keys.ts';
import type { Decision, Keys, Topic, WorkRecord } from '../model/records.ts';
import type { Writer } from '../store/write/writer.ts';
import { replaceBody } from './hand-written.ts';
import type { Session } from './session.ts';

/** Sets a record's keys and, if one is given, its body, and warns of what its lists lost. */
export function revise<R extends Decision | Topic>(
  session: Session,
  writer: Writer,
  old: R,
  { keys, body }: { keys: Keys; body: string | undefined },
): R {
  const changed = writer.edit(old, (file) =>
    setKeys(body === undefined ? file : replaceBody(file, old.title, body), keys),
  );
  warnOfDroppedItems(session, old, changed);
  return changed;
}

/** A list replaces the old one, while callers often send only what they mean to add. */
export function warnOfDroppedItems(session: Session, before: WorkRecord, after: WorkRecord): void {
  const kept = listsOf(after);
  const losses = Object.entries(listsOf(before)).flatMap(([name, items]) => {
    const dropped = items.filter((item) => !kept[name]?.includes(item)).map((item) => `"${item}"`);
    return dropped.length > 0 ? `${name} lost ${listed(dropped)}` : [];
  });
  if (losses.length > 0) session.warn(`A list replaces the old one, so ${losses.join('; ')}.`);
}

function listsOf(record: WorkRecord): Record<string, readonly string[]> {
  const lists = valuesOf(record).flatMap(([{ name, help }, value]) =>
    help && typeof value === 'object' ? [[name, value]] : [],
  );
  return Object.fromEntries(lists);
}
