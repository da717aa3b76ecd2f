import { qualify } from '../../model/ids.ts';
import { folderOf } from '../../model/layout.ts';
import type { Keys } from '../../model/records.ts';
import { pathOf } from '../../store/place.ts';
import type { Workgraph } from '../../store/workgraph.ts';
import type { Collection, Draft, Skipped } from '../draft.ts';
import { type Action, type AttachmentStep, planAttachment } from './attachments.ts';
import { IdPlan } from './ids.ts';
import { Ledger, markOf } from './ledger.ts';
import { type Caller, findObjection, findObstacle, isHeldBack } from './permission.ts';
import { findImported, type Imported, type Provenance } from './provenance.ts';
import { recognise, type Surroundings } from './recognise.ts';
import { type Content, render } from './render.ts';
import { assignIds, isSourceUnchanged, parentOf, type Slot, slotsOf } from './slots.ts';

interface PlanRequest extends Omit<Surroundings, 'place'>, Caller {
  /** Says which drafts to bring in. The others are there for these to refer to. */
  readonly isAskedFor: (draft: Draft) => boolean;
  /** Whether the collections are complete, so that an item missing from one is gone. */
  readonly isWhole: boolean;
  readonly progress: (done: number, total: number) => void;
}

/** What is done about one draft. Ids are bare. */
export interface Step {
  readonly draft: Draft;
  readonly id: string;
  readonly parent: string | undefined;
  readonly earlier: Imported | undefined;
  /** `kept` leaves a record as it is although its source changed. `skipped` says why. */
  readonly action: Action | 'kept';
  readonly content: Content;
  readonly provenance: Provenance;
  readonly mark: string;
  readonly attachments: readonly AttachmentStep[];
}

export interface Plan {
  readonly steps: Step[];
  readonly skipped: Skipped[];
  readonly gone: Imported[];
  readonly ledger: Ledger;
}

interface Planning extends PlanRequest {
  readonly workgraph: Workgraph;
  readonly plan: Plan;
}

/** Compares drafts with the store. It writes nothing. */
export function planImport(workgraph: Workgraph, collections: readonly Collection[], request: PlanRequest): Plan {
  const { place } = workgraph;
  const { scope } = request;
  const recognised = recognise(collections, findImported(workgraph, scope), { ...request, place });
  const gone = request.isWhole ? recognised.flatMap((each) => each.gone) : [];
  const plan: Plan = { steps: [], skipped: [], gone, ledger: new Ledger(place, scope) };
  const planning = { ...request, workgraph, plan };
  const slots = recognised
    .flatMap((each) => slotsOf(each, plan.ledger, scope))
    .filter(({ draft }) => request.isAskedFor(draft));
  for (const slot of slots) slot.obstacle ??= findObstacle(slot, planning);
  assignIds(slots, new IdPlan(workgraph, scope));
  for (const [done, slot] of slots.entries()) {
    request.progress(done, slots.length);
    if (slot.id !== undefined && !slot.obstacle) plan.steps.push(stepFor(slot, slot.id, planning));
    else skip(plan, filesOf(slot.draft), slot.obstacle ?? 'its parent was left out');
  }
  return plan;
}

function filesOf({ sources, attachments = [] }: Draft): string[] {
  return [...sources, ...attachments.map(({ file }) => file.path)];
}

function skip(plan: Plan, sources: readonly string[], reason: string): void {
  for (const source of sources) plan.skipped.push({ source, reason });
}

function stepFor(slot: Slot, id: string, planning: Planning): Step {
  const { draft, earlier, siblings, mark } = slot;
  const content = render(draft, (item) => siblings.get(item)?.id, addedKeys(slot, planning));
  const provenance = { ...slot.origin, wrote: content.fingerprint };
  const objection = findObjection(slot, planning);
  const action = decide(slot, content, objection !== undefined, planning.isWhole);
  if (action === 'kept')
    skip(planning.plan, draft.sources, `it changed, but ${qualify(id, planning.scope)} ${objection}`);
  const attachments = attachmentSteps(slot, planning);
  return { draft, id, parent: parentOf(slot)?.id, earlier, action, content, provenance, mark, attachments };
}

function addedKeys(slot: Slot, planning: Planning): Keys {
  if (slot.draft.kind !== 'task') return isHeldBack(slot, planning) ? { status: 'proposed' } : {};
  const record = slot.earlier?.record;
  return { hosts: planning.host ? [planning.host] : record?.kind === 'task' ? record.hosts : [] };
}

function decide(slot: Slot, content: Content, isProtected: boolean, isWhole: boolean): Step['action'] {
  if (!slot.earlier) return 'created';
  const { wrote, item } = slot.earlier.provenance;
  const isSame = content.fingerprint === wrote;
  if (isProtected) return isSame || isSourceUnchanged(slot) ? 'unchanged' : 'kept';
  // A renamed file's record takes the new name, by which it is known once the file changes too.
  return isSame && (item === slot.draft.item || !isWhole) ? 'unchanged' : 'updated';
}

function attachmentSteps({ draft, earlier, mark }: Slot, { workgraph, plan }: Planning): AttachmentStep[] {
  const folder = earlier && pathOf(workgraph.place, folderOf(earlier.record.key));
  return (draft.attachments ?? []).flatMap((attachment) => {
    const own = markOf(mark, attachment.name);
    const step = planAttachment(attachment, folder, { mark: own, history: plan.ledger.entries(own) });
    if (typeof step !== 'string') return step;
    skip(plan, [attachment.file.path], step);
    return [];
  });
}
