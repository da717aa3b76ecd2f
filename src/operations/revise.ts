import { setKeys } from '../markdown/set-keys.ts';
import type { Decision, Keys, Topic } from '../model/records.ts';
import type { Writer } from '../store/write/writer.ts';
import { replaceBody } from './hand-written.ts';
import { warnOfDroppedItems } from './lists.ts';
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
