import { existsSync, realpathSync } from 'node:fs';
import { resolve } from 'node:path';
import { followLinks } from '../../fs/disk.ts';
import { applyPlan } from '../../importers/apply.ts';
import { type ReadRequest, readSource, type SourceContents } from '../../importers/detect.ts';
import { type ImportPlan, planImport } from '../../importers/plan/plan.ts';
import { type ImportReport, reportOn } from '../../importers/report.ts';
import { StoreError } from '../../model/errors.ts';
import { fold, type Scope } from '../../model/ids.ts';
import { isInside, noStoreError } from '../../store/place.ts';
import { createStore } from '../../store/write/create-store.ts';
import { needsApproval } from '../decisions/authority.ts';
import { takeVaultEdits, type VaultEdits, withNoteOutcomes } from '../export/vault-edits.ts';
import type { Session } from '../session.ts';
import { moveInstructions, undoMoves } from './move.ts';

interface ImportRequest {
  readonly path: string;
  readonly dry_run?: boolean | undefined;
  readonly host?: string | undefined;
  readonly global?: boolean | undefined;
  readonly as?: ReadRequest['as'];
  readonly move?: boolean | undefined;
  readonly yes?: boolean | undefined;
  readonly undo?: boolean | undefined;
}

const FILES_BETWEEN_PROGRESS = 25;

export async function runImport(request: ImportRequest, session: Session): Promise<ImportReport> {
  if (request.move && request.undo)
    throw new StoreError('usage', '--move and --undo do opposite things.', 'Give one of them.');
  if (request.undo) {
    // The path need not exist: a rule file that was moved whole is no longer there.
    const path = followLinks(absolutePath(request.path, session));
    return undoMoves(session, path, request.global ? 'global' : 'project', request.dry_run ?? false);
  }
  const edits = await takeVaultEdits(session, getPath(request.path, session), request.dry_run ?? false);
  return withNoteOutcomes(await importNew(request, session, edits), edits.outcomes);
}

async function importNew(request: ImportRequest, session: Session, edits: VaultEdits): Promise<ImportReport> {
  const caller = { isAgent: session.caller === 'agent', needsApproval: needsApproval(session) };
  if (caller.isAgent && !session.place.hasStore) throw noStoreError(session.place);
  const scope: Scope = request.global ? 'global' : 'project';
  const isDryRun = request.dry_run ?? false;
  const progress = (verb: string) => (done: number, total: number) => {
    if (done % FILES_BETWEEN_PROGRESS === 0) session.progress(`${verb} ${done} of ${total}`);
  };
  const found = readSource({
    path: getPath(request.path, session),
    as: request.as,
    checkout: session.place.checkout,
    exports: { ...edits.exports, areLinkable: scope === 'project' },
    progress: progress('Reading'),
  });
  const host = request.host && fold(request.host.trim());
  const plan = (): ImportPlan =>
    planImport(session.workgraph, found.collections, {
      ...found,
      scope,
      host,
      ...caller,
      progress: progress('Comparing'),
    });
  const writes = !isDryRun && !isEmpty(found);
  if (writes && scope === 'project' && !session.place.hasStore) {
    createStore(session.place);
    await session.relocate();
  }
  const done = writes ? await session.write(scope, (writer) => applyPlan(writer, plan(), progress('Writing'))) : plan();
  const report = reportOn(session.workgraph, found, done, scope, isDryRun);
  return request.move
    ? { ...report, move: await moveInstructions(session, found, done, { ...request, scope }) }
    : report;
}

function isEmpty({ collections, isAskedFor }: SourceContents): boolean {
  return !collections.some(({ drafts }) => drafts.some(isAskedFor));
}

/** A person's path is relative to where they stand, and an agent's to the project, which it may not leave. */
function absolutePath(typed: string, { place, caller }: Session): string {
  const expanded = typed.replace(/^~(?=\/|$)/, () => place.env.HOME ?? '~');
  return resolve(caller === 'agent' ? place.checkout : place.cwd, expanded);
}

function getPath(typed: string, session: Session): string {
  const { place, caller } = session;
  const path = absolutePath(typed, session);
  const exists = existsSync(path);
  if (caller === 'agent' && !isInside(place.checkout, exists ? realpathSync.native(path) : path)) {
    throw new StoreError(
      'refused',
      `${typed} is outside the project, and this tool reads only inside it.`,
      'The command can take it: ask the user to run `ctxstore import` with that path.',
    );
  }
  if (!exists) throw new StoreError('not-found', `There is no file or folder at ${path}.`, 'Check the path.');
  return path;
}
