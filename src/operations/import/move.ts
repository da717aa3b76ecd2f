// The steps of `import --move` and `import --undo` that involve the person and the store.
import { relative } from 'node:path';
import { reportClients } from '../../clients/report.ts';
import { setMoved } from '../../importers/apply.ts';
import type { SourceContents } from '../../importers/detect.ts';
import { applyMove, planMove, undoMove } from '../../importers/move.ts';
import type { ImportPlan } from '../../importers/plan/plan.ts';
import type { ImportReport, MoveReport } from '../../importers/report.ts';
import { StoreError } from '../../model/errors.ts';
import { qualify, type Scope } from '../../model/ids.ts';
import type { Session } from '../session.ts';
import { changeLines } from './render.ts';

export async function moveInstructions(
  session: Session,
  found: SourceContents,
  plan: ImportPlan,
  { scope, dry_run, yes }: { scope: Scope; dry_run?: boolean | undefined; yes?: boolean | undefined },
): Promise<MoveReport> {
  const { place, workgraph, terminal } = session;
  const drafts = found.collections.flatMap((collection) => collection.drafts).filter(found.isAskedFor);
  // Only the files that were asked for change, although their copies beside them were read too.
  const { files, staying } = planMove(workgraph, drafts, plan, scope, found.isAskedFile);
  const changes = files.map(({ path, removed, tokens: [before, after], ids }) => ({
    source: relative(place.cwd, path),
    removed,
    tokens: { before, after },
    ids: ids.map((id) => qualify(id, scope)),
  }));
  if (files.length === 0) return { state: 'done', files: [], staying };
  const unwired = reportClients(workgraph).every(({ hooks }) => hooks.length === 0);
  const warning = 'No agent here has the hooks yet, and only they bring these rules: run `ctxstore setup`.';
  if (unwired) session.warn(warning);
  if (dry_run || !(yes || terminal)) return { state: 'shown', files: changes, staying };
  const shown = [...changes.flatMap(changeLines), ...(unwired ? [`! ${warning}`] : [])].join('\n');
  if (!yes && !(await terminal?.confirm(shown, 'Take these lines out?')))
    return { state: 'declined', files: [], staying };
  const moved = applyMove(place, scope, files);
  const own = new Set(plan.steps.map(({ id }) => id));
  await markMoved(
    session,
    scope,
    moved.flatMap(({ ids }) => ids.filter((id) => own.has(id))),
    true,
  );
  const [done, edited] = [true, false].map((wanted) =>
    changes.filter((_, at) => moved.some((file) => file === files[at]) === wanted),
  );
  const reason = 'it changed during the import: run the command again';
  return {
    state: 'done',
    files: done ?? [],
    staying: [...staying, ...(edited ?? []).map(({ source }) => ({ source, reason }))],
  };
}

/** `path` is a real path. The decisions stay in the store. */
export async function undoMoves(
  session: Session,
  path: string,
  scope: Scope,
  isDryRun: boolean,
): Promise<ImportReport> {
  const restored = undoMove(session.place, scope, path, isDryRun);
  if (restored.length === 0) {
    const next = 'Run it on the machine where `--move` ran, with the same --global. Git may have the old file too.';
    throw new StoreError('not-found', `This machine has no move to undo at ${path}.`, next);
  }
  if (!isDryRun)
    await markMoved(
      session,
      scope,
      restored.flatMap(({ isExact, ids }) => (isExact ? ids : [])),
      false,
    );
  const files = restored.map(({ source, isExact }) => ({ source, exact: isExact }));
  return { records: [], skipped: [], gone: [], dry_run: isDryRun, restored: files };
}

async function markMoved(session: Session, scope: Scope, ids: readonly string[], isMoved: boolean): Promise<void> {
  if (ids.length === 0) return;
  await session.write(scope, (writer) => {
    for (const id of new Set(ids)) {
      const record = session.graph.find(qualify(id, scope));
      if (record) setMoved(writer, record, isMoved);
    }
  });
}
