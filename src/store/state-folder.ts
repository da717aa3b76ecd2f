import { basename, join } from 'node:path';
import { hashName } from '../fs/hash.ts';
import type { Scope } from '../model/ids.ts';
import type { Place } from './place.ts';

/** This store's own folder under the user's folder, for its cache, history and other local state. It is not created. */
export function stateFolder(place: Place, scope: Scope): string {
  if (scope === 'global') return join(place.home, 'stores', 'global');
  // The name is for people who look; the hash tells apart two projects with one name.
  const name = basename(place.root).replace(/[^\w-]+/g, '_');
  return join(place.home, 'stores', `${name.slice(0, 40)}-${hashName(place.root)}`);
}
