import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { writeAtomically } from '../../fs/atomic.ts';
import type { Scope } from '../../model/ids.ts';
import { LOCAL_FOLDER } from '../../model/layout.ts';
import { type Place, storeFolder } from '../../store/place.ts';
import { unlessMissing } from './ledger.ts';

/**
 * An id is claimed before its record is written. While a run lasts, this note says which item each new id is for, so
 * that after a crash the next run can tell a claim that was cut short from a record that someone deleted.
 */
function notePath(place: Place, scope: Scope): string {
  return join(storeFolder(place, scope), LOCAL_FOLDER, 'unfinished-import');
}

/** Ids, by the marks of their items. */
export function readUnfinished(place: Place, scope: Scope): Map<string, string> {
  const text = unlessMissing(() => readFileSync(notePath(place, scope), 'utf8'), '');
  return new Map([...text.matchAll(/^(\w+) (.+)$/gm)].map(([, mark = '', id = '']) => [mark, id]));
}

export function noteUnfinished(place: Place, scope: Scope, planned: readonly { mark: string; id: string }[]): void {
  if (planned.length > 0)
    writeAtomically(notePath(place, scope), planned.map(({ mark, id }) => `${mark} ${id}\n`).join(''));
}

export function clearUnfinished(place: Place, scope: Scope): void {
  rmSync(notePath(place, scope), { force: true });
}
