import { asText, warningLine } from '../answers/lines.ts';
import { quietly } from '../fs/disk.ts';
import { findCredential } from '../markdown/secrets.ts';
import { type StoreError, toStoreError } from '../model/errors.ts';
import { hostName } from '../store/host.ts';
import { isHeld } from '../store/hosts/claims.ts';
import { isFolder, noStoreError, storeFolder } from '../store/place.ts';
import { readArguments } from './arguments.ts';
import type { Operation } from './operation.ts';
import type { Session } from './session.ts';

const MAX_WARNINGS = 12;

/** How a call ended. */
export type Answer = { readonly text: string; readonly warnings: readonly string[] } & (
  | { readonly error: StoreError }
  | { readonly error?: undefined; readonly result: unknown; readonly foundProblems: boolean }
);

/** Every tool call and command comes through here. It validates, refreshes, runs and renders, and never throws. */
export function dispatch(operation: Operation, given: unknown, session: Session): Promise<Answer> {
  return session.store.enqueue(async () => {
    try {
      const input = readArguments(operation, given, session);
      await prepare(operation, input, session);
      const result = await operation.run(input, session);
      if (operation.effect === 'write') warnOfCredential(input, session);
      if (operation.effect !== 'read' && input.dry_run !== true) session.store.backUp();
      session.warnOfProblems();
      const text = await operation.render(result, session);
      rememberUids(text, session, operation.effect !== 'read');
      return {
        text,
        // A briefing lists problems itself.
        warnings: session.takeWarnings().filter((warning) => !text.includes(warning)),
        result,
        foundProblems: operation.foundProblems?.(result) ?? false,
      };
    } catch (thrown) {
      const error = toStoreError(thrown);
      return { text: errorText(error), warnings: session.takeWarnings(), error };
    }
  });
}

export function errorText({ message, next }: StoreError): string {
  return `${message}${message.includes('\n') ? '\n' : ' '}${asText(next)}`;
}

async function prepare(operation: Operation, input: Record<string, unknown>, session: Session): Promise<void> {
  session.store.relocate();
  const { place } = session;
  const needsStore = operation.store !== 'optional' && !(operation.store === 'optional-with-all' && input.all === true);
  if (!place.hasStore && needsStore && input.global !== true) {
    const error = noStoreError(place);
    if (!isFolder(storeFolder(place, 'global'))) throw error;
    if (operation.effect === 'read') session.warn(`Only the host-wide store was read. ${errorText(error)}`);
  }
  await session.store.refresh();
  if (operation.heals !== false && !session.readOnly && input.dry_run !== true) {
    for (const sentence of await session.store.reconcile()) session.warn(sentence);
  }
  // The session chooses its current task now, before another connection can activate a different one.
  if (place.hasStore) session.currentTask();
}

function warnOfCredential(input: Record<string, unknown>, session: Session): void {
  const texts = (value: unknown): string[] =>
    typeof value === 'object' && value !== null ? Object.values(value).flatMap(texts) : [String(value)];
  const found = findCredential(texts(input).join('\n'));
  if (found)
    session.warn(
      `What was saved seems to hold ${found}. The store is committed and synced: remove it, and name where it is kept instead.`,
    );
}

function rememberUids(text: string, session: Session, isWrite: boolean): void {
  for (const [, id = ''] of text.matchAll(/^\[([^\]\s]+)\]/gm)) {
    if (session.knownUids.has(id)) continue;
    // A sync may have replaced a new record already. The caller still means the one that it made.
    const claims = isWrite ? (quietly(() => session.workgraph.claims().on(id)) ?? []) : [];
    const uid =
      claims.find((claim) => isHeld(claim) && claim.host === hostName(session.place))?.uid ??
      session.graph.find(id)?.uid;
    if (uid) session.knownUids.set(id, uid);
  }
}

/** The answer's text, followed by its warnings. */
export function withWarnings({ text, warnings }: Answer): string {
  const more = warnings.length > MAX_WARNINGS ? [`${warnings.length - MAX_WARNINGS} more warnings were left out.`] : [];
  const lines = [...warnings.slice(0, MAX_WARNINGS), ...more].map(warningLine);
  return [text, ...lines].filter(Boolean).join('\n');
}
