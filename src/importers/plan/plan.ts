import { bare, qualify } from '../../model/ids.ts';
import { folderOf } from '../../model/layout.ts';
import { MAX_RECORD_BYTES, MAX_TURN_DEPTH } from '../../model/limits.ts';
import type { Keys } from '../../model/records.ts';
import { pathOf } from '../../store/place.ts';
import type { Workgraph } from '../../store/workgraph.ts';
import type { Collection, Draft, Skipped } from '../draft.ts';
import { type Action, type AttachmentStep, planAttachment } from './attachments.ts';
import { IdPlan } from './ids.ts';
import { Ledger, markOf } from './ledger.ts';
import { digest, findImported, type Imported, type Provenance } from './provenance.ts';
import { type Recognised, recognise, type Surroundings } from './recognise.ts';
import { type Content, render } from './render.ts';

export interface PlanRequest extends Omit<Surroundings, 'place'> {
  readonly caller: 'agent' | 'person';
  /** Says which drafts to bring in. The others are there for these to refer to. */
  readonly isAskedFor: (draft: Draft) => boolean;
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

/** A draft on its way to a step. */
interface Slot {
  readonly draft: Draft;
  readonly within: Recognised;
  readonly siblings: ReadonlyMap<string, Slot>;
  readonly earlier: Imported | undefined;
  readonly mark: string;
  id?: string | undefined;
  /** Why it is left out. */
  obstacle?: string | undefined;
}

const FOR_A_PERSON = 'a person can import it with `ctxstore import`';

/** Compares drafts with the store. It writes nothing. */
export function planImport(workgraph: Workgraph, collections: readonly Collection[], request: PlanRequest): Plan {
  const { place } = workgraph;
  const plan: Plan = { steps: [], skipped: [], gone: [], ledger: new Ledger(place, request.scope) };
  const recognised = recognise(collections, findImported(workgraph, request.scope), { ...request, place });
  const slots = recognised
    .flatMap((each) => slotsOf(each, plan.ledger))
    .filter(({ draft }) => request.isAskedFor(draft));
  for (const slot of slots) slot.obstacle ??= findObstacle(slot, request);
  assignIds(slots, new IdPlan(workgraph, request.scope));
  for (const [done, slot] of slots.entries()) {
    request.progress(done, slots.length);
    addStep(plan, slot, workgraph, request);
  }
  return { ...plan, gone: recognised.flatMap(({ gone }) => gone) };
}

function slotsOf(within: Recognised, ledger: Ledger): Slot[] {
  const siblings = new Map<string, Slot>();
  for (const draft of within.collection.drafts) {
    const earlier = within.earlier.get(draft);
    const mark = markOf(within.collection.format, within.folder, draft.item);
    const removed = earlier ? undefined : ledger.entries(mark).at(-1)?.label;
    const obstacle =
      removed &&
      `imported before as ${removed}, which has been removed or cannot be read; \`ctxstore restore ${removed}\` brings it back`;
    // A removed record keeps its id here, so that what refers to it does not change.
    siblings.set(draft.item, {
      draft,
      within,
      siblings,
      earlier,
      mark,
      obstacle,
      id: earlier ? bare(earlier.record.id) : removed,
    });
  }
  return [...siblings.values()];
}

function findObstacle({ draft, siblings, earlier }: Slot, { caller }: PlanRequest): string | undefined {
  const parent = siblings.get(draft.parent ?? '');
  if (parent?.obstacle && !earlier) return `its parent ${parent.draft.item} was left out`;
  if (parent && draft.item.split('.').length > MAX_TURN_DEPTH) return 'its turns are nested too deeply';
  const bytes = draft.body.reduce((sum, part) => sum + (typeof part === 'string' ? Buffer.byteLength(part) : 16), 0);
  if (bytes > MAX_RECORD_BYTES * 0.9) return 'too long for a record';
  const guarded = draft.references?.supersedes
    ?.map((item) => siblings.get(item)?.earlier?.record)
    .find((old) => old?.kind === 'decision' && old.enforce);
  const isNew = earlier?.provenance.read !== digest(draft);
  return caller === 'agent' && guarded && isNew
    ? `it supersedes ${guarded.id}, which is a guard: ${FOR_A_PERSON}`
    : undefined;
}

/** A level at a time, since a turn's id starts with its parent's. Free ids go first, so that no newcomer takes one. */
function assignIds(slots: readonly Slot[], ids: IdPlan): void {
  const parentId = ({ draft, siblings }: Slot): string | undefined => siblings.get(draft.parent ?? '')?.id;
  let waiting = slots.filter((slot) => slot.id === undefined && !slot.obstacle);
  while (waiting.length > 0) {
    const ready = waiting.filter((slot) => slot.draft.parent === undefined || parentId(slot) !== undefined);
    if (ready.length === 0) return;
    for (const slot of ready) slot.id = ids.findWanted(slot.draft, parentId(slot));
    for (const slot of ready) slot.id ??= ids.next(slot.draft, parentId(slot));
    waiting = waiting.filter((slot) => slot.id === undefined);
  }
}

function addStep(plan: Plan, slot: Slot, workgraph: Workgraph, request: PlanRequest): void {
  const { draft, id, earlier, within, siblings, mark } = slot;
  const skip = (sources: readonly string[], reason: string): void => {
    for (const source of sources) plan.skipped.push({ source, reason });
  };
  if (slot.obstacle || id === undefined) {
    skip(
      [...draft.sources, ...(draft.attachments ?? []).map(({ file }) => file.path)],
      slot.obstacle ?? 'its parent was left out',
    );
    return;
  }
  const read = digest(draft);
  const needsApproval = request.caller === 'agent' && workgraph.config.approval === 'required';
  const content = render(draft, (item) => siblings.get(item)?.id, addedKeys(slot, read, request.host, needsApproval));
  const objection = findObjection(earlier, needsApproval);
  const action = decide(earlier, content, read, objection);
  if (action === 'kept') skip(draft.sources, `it changed, but ${qualify(id, request.scope)} ${objection}`);
  const attachments = (draft.attachments ?? []).flatMap((attachment) => {
    const stored = earlier && pathOf(workgraph.place, `${folderOf(earlier.record.key)}/files/${attachment.name}`);
    const ownMark = markOf(mark, attachment.name);
    const step = planAttachment(attachment, stored, { mark: ownMark, history: plan.ledger.entries(ownMark) });
    if (typeof step !== 'string') return step;
    skip([attachment.file.path], step);
    return [];
  });
  const provenance = {
    format: within.collection.format,
    folder: within.folder,
    item: draft.item,
    read,
    wrote: content.fingerprint,
  };
  plan.steps.push({
    draft,
    id,
    parent: siblings.get(draft.parent ?? '')?.id,
    earlier,
    action,
    content,
    provenance,
    mark,
    attachments,
  });
}

function addedKeys({ draft, earlier }: Slot, read: string, host: string | undefined, needsApproval: boolean): Keys {
  const record = earlier?.record;
  if (draft.kind === 'task') return { hosts: host ? [host] : record?.kind === 'task' ? record.hosts : [] };
  if (draft.kind === 'topic') return {};
  // Running the import again is no approval, whoever runs it.
  const isWaiting = record?.kind === 'decision' && record.status === 'proposed' && earlier?.provenance.read === read;
  const isInForce = record?.kind === 'decision' && record.status === 'active';
  const isHeld = isWaiting || (needsApproval && !isInForce);
  return isHeld && (draft.keys.status ?? 'active') === 'active' ? { status: 'proposed' } : {};
}

/** Why the record that an earlier run made may not be rewritten. A guard is always someone's edit. */
function findObjection(earlier: Imported | undefined, needsApproval: boolean): string | undefined {
  if (earlier?.isEdited) return 'was edited since the import, and is kept as it is';
  const isInForce = earlier?.record.kind === 'decision' && earlier.record.status === 'active';
  return needsApproval && isInForce ? `is in force, and changes need approval: ${FOR_A_PERSON}` : undefined;
}

function decide(
  earlier: Imported | undefined,
  content: Content,
  read: string,
  objection: string | undefined,
): Step['action'] {
  if (!earlier) return 'created';
  if (content.fingerprint === earlier.provenance.wrote) return 'unchanged';
  if (!objection) return 'updated';
  return read === earlier.provenance.read ? 'unchanged' : 'kept';
}
