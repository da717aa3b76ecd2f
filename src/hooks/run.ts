import { getClient } from '../clients/clients.ts';
import { StoreError, toStoreError } from '../model/errors.ts';
import { findLostSharedRoot, isFolder, storeFolder } from '../store/place.ts';
import type { Workgraph } from '../store/workgraph.ts';
import type { Compare } from './context.ts';
import { readEvent } from './events.ts';
import { type HookCall, placeOfHook } from './hook-socket.ts';
import { isInputTerminal, print, readInput } from './stdio.ts';

export interface HookRequest extends HookCall {
  /** A store that the caller keeps open. It is used if it is the one that the event is about. */
  readonly workgraph?: Workgraph | undefined;
  readonly compare?: Compare | undefined;
  /** Hands the reply to the client. If it fails, nothing counts as delivered. */
  print(output: string): Promise<void>;
}

/** Answers one event, by default from standard input, on standard output. It never throws: a failing hook stops an agent. */
export async function runHook(
  client: string,
  { root, input }: { root?: string | undefined; input?: string | undefined },
): Promise<void> {
  try {
    if (isInputTerminal())
      throw new StoreError(
        'usage',
        'A hook reads its event as JSON from standard input.',
        'Run `ctxstore setup`, and the client will call it.',
      );
    await answerHook({
      client,
      root,
      input: input ?? (await readInput()),
      cwd: process.cwd(),
      env: process.env,
      print,
    });
  } catch (error) {
    const { message, next } = toStoreError(error);
    // Gemini CLI shows a hook's standard error to the person, and the others keep it in their logs.
    console.error(`ctxstore hook: ${message} ${next}`);
  }
}

/** The core of a hook. It uses no global of the process, so a server or a test can call it. */
export async function answerHook(request: HookRequest): Promise<void> {
  const event = readEvent(getClient(request.client), request.input);
  const place = event && placeOfHook(request, event.cwd);
  if (!event || !place || !(place.hasStore || isFolder(storeFolder(place, 'global')) || findLostSharedRoot(place)))
    return;
  // Loaded only now, since many events end above.
  const { respond } = await import('./respond.ts');
  const open = request.workgraph;
  const isSameStore = (['root', 'checkout', 'home'] as const).every((key) => open?.place[key] === place[key]);
  const isSameHost = open?.place.env.CTXSTORE_HOST === place.env.CTXSTORE_HOST;
  if (isSameStore && isSameHost) await respond(place, event, request.print, open, request.compare);
  else await respond(place, event, request.print);
}
