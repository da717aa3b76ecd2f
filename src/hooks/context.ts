import { resolve } from 'node:path';
import { userHome } from '../clients/client.ts';
import { followLinks } from '../fs/disk.ts';
import type { Comparison } from '../inference/semantic/semantic-search.ts';
import type { Place } from '../store/place.ts';
import type { Action } from '../triggers/actions.ts';
import type { Folders } from '../triggers/spellings.ts';
import type { HookEvent } from './events.ts';

/** Search by meaning, which only a server can offer: a hook on its own has no time to load a model. */
export type Compare = (text: string) => Promise<Comparison>;

/** What is known of a hook's call before the store is read. */
export interface HookContext {
  readonly event: HookEvent;
  /** The hook's own. A store that a server keeps open has the server's working folder and variables. */
  readonly place: Place;
  /** The tool call, as triggers match it. */
  readonly action: Action | undefined;
  readonly compare?: Compare | undefined;
}

export function hookContext(place: Place, event: HookEvent): HookContext {
  const { tool } = event;
  const action = tool && {
    paths: tool.paths,
    isRead: tool.kind === 'read',
    command: tool.command,
    folders: foldersOf(place, tool.folder),
  };
  return { event, place, action };
}

export function foldersOf(place: Place, folder = '.'): Folders {
  const real = (path: string): string => {
    try {
      return followLinks(path);
    } catch {
      // A word that only looks like a path may be too long for one, or lie in a folder that is closed to us.
      return path;
    }
  };
  return { cwd: real(resolve(place.cwd, folder)), checkout: place.checkout, home: userHome(place), followLinks: real };
}
