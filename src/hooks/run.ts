import { resolve } from 'node:path';
import { CLIENTS, isClient } from '../clients/clients.ts';
import { StoreError, toStoreError } from '../model/errors.ts';
import { type Environment, findPlace, isFolder, type Place, storeFolder } from '../store/place.ts';
import { type HookEvent, readEvent } from './events.ts';
import { isInputTerminal, print, readInput } from './stdio.ts';

const HELP = 'Run `ctxstore setup`, and the client will call it.';

export interface HookRequest {
  readonly client: string;
  readonly input: string;
  readonly root?: string | undefined;
  readonly cwd: string;
  readonly env: Environment;
  print(output: string): Promise<void>;
}

/** Reads one event from standard input and answers on standard output. It never throws: a failing hook stops an agent. */
export async function runHook(client: string, { root }: { root?: string | undefined }): Promise<void> {
  try {
    if (isInputTerminal()) throw new StoreError('usage', 'A hook reads its event as JSON from standard input.', HELP);
    await answerHook({ client, root, input: await readInput(), cwd: process.cwd(), env: process.env, print });
  } catch (error) {
    const { message, next } = toStoreError(error);
    // Gemini CLI shows a hook's standard error to the person, and the others keep it in their logs.
    console.error(`ctxstore hook: ${message} ${next}`);
  }
}

export async function answerHook(request: HookRequest): Promise<void> {
  const { client, input } = request;
  if (!isClient(client)) throw new StoreError('usage', `"${client}" is not one of ${CLIENTS.join(', ')}.`, HELP);
  const event = readEvent(client, input);
  const place = event && placeOf(event, request);
  if (!event || !place || !(place.hasStore || isFolder(storeFolder(place, 'global')))) return;
  // Loaded only now, since many events end above.
  const { respond } = await import('./respond.ts');
  await respond(place, event, request.print);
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
