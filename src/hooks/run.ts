import { resolve } from 'node:path';
import { getClient } from '../clients/clients.ts';
import { StoreError, toStoreError } from '../model/errors.ts';
import { type Environment, findPlace, isFolder, type Place, storeFolder } from '../store/place.ts';
import type { Workgraph } from '../store/workgraph.ts';
import { type HookEvent, readEvent } from './events.ts';
import { isInputTerminal, print, readInput } from './stdio.ts';

/** All that a hook knows of its process. */
export interface HookRequest {
  readonly client: string;
  /** The event, as JSON. */
  readonly input: string;
  readonly root?: string | undefined;
  readonly cwd: string;
  readonly env: Environment;
  /** A store that the caller keeps open. It is used if it is the one that the event is about. */
  readonly workgraph?: Workgraph | undefined;
  /** Hands the reply to the client. If it fails, nothing counts as delivered. */
  print(output: string): Promise<void>;
}

/** Reads one event from standard input and answers on standard output. It never throws: a failing hook stops an agent. */
export async function runHook(client: string, { root }: { root?: string | undefined }): Promise<void> {
  try {
    if (isInputTerminal())
      throw new StoreError(
        'usage',
        'A hook reads its event as JSON from standard input.',
        'Run `ctxstore setup`, and the client will call it.',
      );
    await answerHook({ client, root, input: await readInput(), cwd: process.cwd(), env: process.env, print });
  } catch (error) {
    const { message, next } = toStoreError(error);
    // Gemini CLI shows a hook's standard error to the person, and the others keep it in their logs.
    console.error(`ctxstore hook: ${message} ${next}`);
  }
}

/** The core of a hook. It uses no global of the process, so a server or a test can call it. */
export async function answerHook(request: HookRequest): Promise<void> {
  const event = readEvent(getClient(request.client), request.input);
  const place = event && placeOf(event, request);
  if (!event || !place || !(place.hasStore || isFolder(storeFolder(place, 'global')))) return;
  // Loaded only now, since many events end above.
  const { respond } = await import('./respond.ts');
  const open = request.workgraph;
  const isSameStore = (['root', 'checkout', 'home'] as const).every((key) => open?.place[key] === place[key]);
  const isSameHost = open?.place.env.CTXSTORE_HOST === place.env.CTXSTORE_HOST;
  await respond(place, event, request.print, isSameStore && isSameHost ? open : undefined);
}

function placeOf(event: HookEvent, { root, cwd: ownFolder, env }: HookRequest): Place {
  const cwd = resolve(ownFolder, event.cwd ?? '.');
  const request = { root: root && resolve(ownFolder, root), cwd, env };
  const place = findPlace(request);
  if (!env.CLAUDE_PROJECT_DIR) return place;
  // The variable stays on the main checkout when a conversation moves into one of its worktrees.
  const nearer = findPlace({ ...request, env: { ...env, CLAUDE_PROJECT_DIR: undefined } });
  return nearer.root === place.root ? nearer : place;
}
