import { MAX_RECORD_BYTES, MAX_TURN_DEPTH } from '../../model/limits.ts';
import type { Decision } from '../../model/records.ts';
import type { ReferenceKey } from '../draft.ts';
import { isSourceUnchanged, parentOf, type Slot } from './slots.ts';

export interface Caller {
  readonly isAgent: boolean;
  /** The store requires approval, and this caller cannot give it. */
  readonly needsApproval: boolean;
}

const FOR_A_PERSON = 'a person can import it with `ctxstore import` in a terminal';
/** The rest is room for its front matter and its links. */
const MOST_BODY_BYTES = MAX_RECORD_BYTES * 0.9;

/** Why a draft cannot come in at all. */
export function findObstacle(slot: Slot, caller: Caller): string | undefined {
  const { draft, earlier } = slot;
  const parent = parentOf(slot);
  if (parent?.obstacle && !earlier) return `its parent ${parent.draft.item} was left out`;
  if (parent && draft.item.split('.').length > MAX_TURN_DEPTH + 1) return 'its turns are nested too deeply';
  const bytes = draft.body.reduce((sum, part) => sum + (typeof part === 'string' ? Buffer.byteLength(part) : 0), 0);
  if (bytes > MOST_BODY_BYTES) return 'too long for a record';
  return isSourceUnchanged(slot) ? undefined : findOverreach(slot, caller);
}

function findOverreach(slot: Slot, { isAgent, needsApproval }: Caller): string | undefined {
  const replaced = referredTo(slot, 'supersedes');
  const guard = [...replaced, ...referredTo(slot, 'refines')].find((old) => decisionOf(old)?.enforce);
  if (isAgent && guard) return `it would weaken ${guard.id}, which is a guard: ${FOR_A_PERSON}`;
  // A retired decision cannot come in as a proposal, and would still retire what it supersedes.
  const isRetired = slot.draft.keys.status === 'superseded' || slot.draft.keys.status === 'obsolete';
  const approved = needsApproval && isRetired && replaced.find((old) => decisionOf(old)?.status === 'active');
  return approved ? `it would retire ${approved.id}, which needs approval: ${FOR_A_PERSON}` : undefined;
}

/** Why the record that an earlier run made may not be rewritten. No import writes a guard, so one is always an edit. */
export function findObjection(slot: Slot, { needsApproval }: Caller): string | undefined {
  if (slot.earlier?.isEdited) return 'was edited since the import, and is kept as it is';
  if (decisionOf(slot)?.status !== 'active') return undefined;
  if (needsApproval) return `is in force, and changes need approval: ${FOR_A_PERSON}`;
  const successor = referredTo(slot, 'superseded_by').find((next) => next.obstacle || awaitsApproval(next));
  return successor && `stays in force while its successor ${successor.id ?? successor.draft.item} is not`;
}

/** Whether a decision that its source calls active comes in, or stays, as proposed. */
export function isHeldBack(slot: Slot, { needsApproval }: Caller): boolean {
  if (slot.draft.kind !== 'decision' || (slot.draft.keys.status ?? 'active') !== 'active') return false;
  return awaitsApproval(slot) || (needsApproval && decisionOf(slot)?.status !== 'active');
}

/** Running the import again is no approval, whoever runs it. */
function awaitsApproval(slot: Slot): boolean {
  return decisionOf(slot)?.status === 'proposed' && isSourceUnchanged(slot);
}

function decisionOf({ earlier }: Slot): Decision | undefined {
  return earlier?.record.kind === 'decision' ? earlier.record : undefined;
}

function referredTo({ draft, siblings }: Slot, key: ReferenceKey): Slot[] {
  return (draft.references?.[key] ?? []).flatMap((item) => siblings.get(item) ?? []);
}
