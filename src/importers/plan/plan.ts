import { qualify } from '../../model/ids.ts';
import { folderOf } from '../../model/layout.ts';
import type { Keys } from '../../model/records.ts';
import { pathOf } from '../../store/place.ts';
import type { Workgraph } from '../../store/workgraph.ts';
import type { Collection, Draft, Skipped } from '../draft.ts';
import { type AttachmentStep, type ImportAction, planAttachment } from './attachments.ts';
import { assignIds, candidatesOf, IdPlan, type ImportCandidate, isSourceUnchanged, parentOf } from './candidates.ts';
import { type EarlierImport, findImported, type Provenance, type RecordContent, render } from './content.ts';
import { ImportLedger, markOf } from './ledger.ts';
import { type ImportLocation, matchCollections } from './match.ts';
import { findObstacle, findUpdateRefusal, type ImportCaller, staysProposed } from './permission.ts';

interface PlanRequest extends Omit<ImportLocation, 'place'>, ImportCaller {
  /** Says which drafts to bring in. The others are there for these to refer to. */
  readonly isAskedFor: (draft: Draft) => boolean;
  /** Whether the collections are complete, so that an item missing from one is gone. */
  readonly isWhole: boolean;
  readonly progress: (done: number, total: number) => void;
}

/** What is done about one draft. Ids are bare. */
export interface ImportStep {
  readonly draft: Draft;
  readonly id: string;
  readonly parent: string | undefined;
  readonly earlier: EarlierImport | undefined;
  /** `kept` leaves a record as it is although its source changed. `skipped` says why. */
  readonly action: ImportAction | 'kept';
  readonly content: RecordContent;
  readonly provenance: Provenance;
  readonly mark: string;
  readonly attachments: readonly AttachmentStep[];
}

export interface ImportPlan {
  readonly steps: ImportStep[];
  readonly skipped: Skipped[];
  readonly gone: EarlierImport[];
  readonly ledger: ImportLedger;
}

interface Planning extends PlanRequest {
  readonly workgraph: Workgraph;
  readonly plan: ImportPlan;
}

/** Compares drafts with the store. It writes nothing. */
export function planImport(workgraph: Workgraph, collections: readonly Collection[], request: PlanRequest): ImportPlan {
  const { place } = workgraph;
  const { scope } = request;
  const matched = matchCollections(collections, findImported(workgraph, scope), { ...request, place });
  const gone = request.isWhole ? matched.flatMap((each) => each.gone) : [];
  const plan: ImportPlan = { steps: [], skipped: [], gone, ledger: new ImportLedger(place, scope) };
  const planning = { ...request, workgraph, plan };
  const candidates = matched
    .flatMap((each) => candidatesOf(each, plan.ledger, scope))
    .filter(({ draft }) => request.isAskedFor(draft));
  for (const candidate of candidates) candidate.obstacle ??= findObstacle(candidate, planning);
  assignIds(candidates, new IdPlan(workgraph, scope));
  for (const [done, candidate] of candidates.entries()) {
    request.progress(done, candidates.length);
    if (candidate.id !== undefined && !candidate.obstacle) plan.steps.push(stepFor(candidate, candidate.id, planning));
    else skip(plan, filesOf(candidate.draft), candidate.obstacle ?? 'its parent was left out');
  }
  return plan;
}

function filesOf({ sources, attachments = [] }: Draft): string[] {
  return [...sources, ...attachments.map(({ file }) => file.path)];
}

function skip(plan: ImportPlan, sources: readonly string[], reason: string): void {
  for (const source of sources) plan.skipped.push({ source, reason });
}

function stepFor(candidate: ImportCandidate, id: string, planning: Planning): ImportStep {
  const { draft, earlier, siblings, mark } = candidate;
  const content = render(draft, (item) => siblings.get(item)?.id, addedKeys(candidate, planning));
  const provenance = { ...candidate.origin, wrote: content.fingerprint };
  const refusal = findUpdateRefusal(candidate, planning);
  const action = decide(candidate, content, refusal !== undefined, planning.isWhole);
  if (action === 'kept')
    skip(planning.plan, draft.sources, `it changed, but ${qualify(id, planning.scope)} ${refusal}`);
  const attachments = attachmentSteps(candidate, planning);
  return { draft, id, parent: parentOf(candidate)?.id, earlier, action, content, provenance, mark, attachments };
}

function addedKeys(candidate: ImportCandidate, planning: Planning): Keys {
  if (candidate.draft.kind !== 'task') return staysProposed(candidate, planning) ? { status: 'proposed' } : {};
  const record = candidate.earlier?.record;
  return { hosts: planning.host ? [planning.host] : record?.kind === 'task' ? record.hosts : [] };
}

function decide(
  candidate: ImportCandidate,
  content: RecordContent,
  isProtected: boolean,
  isWhole: boolean,
): ImportStep['action'] {
  if (!candidate.earlier) return 'created';
  const { wrote, item } = candidate.earlier.provenance;
  const isSame = content.fingerprint === wrote;
  if (isProtected) return isSame || isSourceUnchanged(candidate) ? 'unchanged' : 'kept';
  // A renamed file's record takes the new name, by which it is known once the file changes too.
  return isSame && (item === candidate.draft.item || !isWhole) ? 'unchanged' : 'updated';
}

function attachmentSteps({ draft, earlier, mark }: ImportCandidate, { workgraph, plan }: Planning): AttachmentStep[] {
  const folder = earlier && pathOf(workgraph.place, folderOf(earlier.record.key));
  return (draft.attachments ?? []).flatMap((attachment) => {
    const own = markOf(mark, attachment.name);
    const step = planAttachment(attachment, folder, { mark: own, history: plan.ledger.entries(own) });
    if (typeof step !== 'string') return step;
    skip(plan, [attachment.file.path], step);
    return [];
  });
}
