import { basename, join } from 'node:path';
import { hashName } from '../fs/hash.ts';
import type { Scope } from '../model/ids.ts';

/** Inside a state folder: the last seen copy of each file. */
export const BACKUP_FOLDER = 'backup';
/** Inside a state folder: it exists once the store has been seen to be shared with another host. */
export const SHARED_MARKER = 'shared';

/** This store's own folder under the user's folder, for its cache, history and other local state. It is not created. */
export function stateFolder({ root, home }: { readonly root: string; readonly home: string }, scope: Scope): string {
  if (scope === 'global') return join(home, 'stores', 'global');
  // The name is for people who look; the hash tells apart two projects with one name.
  const name = basename(root).replace(/[^\w-]+/g, '_');
  return join(home, 'stores', `${name.slice(0, 40)}-${hashName(root)}`);
}
