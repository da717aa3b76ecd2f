import { renameSync } from 'node:fs';
import { exists } from '../../fs/disk.ts';
import { hostName, saveHostName } from '../host.ts';
import { nowKey } from '../hosts/now.ts';
import { type Place, pathOf } from '../place.ts';

/**
 * Saves this machine's name, and returns the name now in effect, which `CTXSTORE_HOST` may override. The current task
 * goes along: under the old name it would pass for another host's work.
 */
export function renameHost(place: Place, typed: string): string {
  const oldName = hostName(place);
  saveHostName(place, typed);
  const name = hostName(place);
  for (const scope of ['project', 'global'] as const) {
    const [from, to] = [pathOf(place, nowKey(oldName, scope)), pathOf(place, nowKey(name, scope))];
    if (exists(from) && !exists(to)) renameSync(from, to);
  }
  return name;
}
