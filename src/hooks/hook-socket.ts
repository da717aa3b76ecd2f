// What a hook and a running server of its store agree on.
import { resolve } from 'node:path';
import { hashName } from '../fs/hash.ts';
import { BUILD } from '../model/version.ts';
import { type Environment, findPlace, type Place } from '../store/place.ts';

/** All that a hook knows of its process. */
export interface HookCall {
  readonly client: string;
  /** The event, as JSON. */
  readonly input: string;
  readonly root?: string | undefined;
  readonly cwd: string;
  readonly env: Environment;
}

/**
 * The server says `accepted` when it begins, and then gives the `output`. The hook confirms that it has printed it,
 * and only then does the output count as delivered.
 */
export type ServerMessage = { readonly accepted: true } | { readonly output: string };
export type HookMessage = HookCall | { readonly printed: true };

export const SOCKET_KIND = 'hook-';

/** Each server adds its process id. One of another build is never asked, since it would answer by other rules. */
export function socketPrefix({ checkout, env }: Place): string {
  return `${SOCKET_KIND}${hashName([BUILD, checkout, env.CTXSTORE_HOST].join('\n'))}-`;
}

/** `eventFolder` is the working folder that the event names. */
export function placeOfHook({ root, cwd: ownFolder, env }: HookCall, eventFolder = '.'): Place {
  const cwd = resolve(ownFolder, eventFolder);
  const request = { root: root && resolve(ownFolder, root), cwd, env };
  const place = findPlace(request);
  if (!env.CLAUDE_PROJECT_DIR) return place;
  // The variable stays on the main checkout when a conversation moves into one of its worktrees.
  const nearer = findPlace({ ...request, env: { ...env, CLAUDE_PROJECT_DIR: undefined } });
  return nearer.root === place.root ? nearer : place;
}
