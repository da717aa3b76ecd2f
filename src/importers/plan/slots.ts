import { bare, qualify, type Scope } from '../../model/ids.ts';
import type { Draft } from '../draft.ts';
import type { IdPlan } from './ids.ts';
import { type Ledger, markOf } from './ledger.ts';
import { digest, type Imported, type Provenance } from './provenance.ts';
import type { Recognised } from './recognise.ts';

/** A draft on its way to a step. */
export interface Slot {
  readonly draft: Draft;
  /** The slots of its collection, by item. */
  readonly siblings: ReadonlyMap<string, Slot>;
  readonly earlier: Imported | undefined;
  readonly origin: Omit<Provenance, 'wrote'>;
  /** Its name in the ledger. */
  readonly mark: string;
  id?: string | undefined;
  /** Why it is left out. */
  obstacle?: string | undefined;
}

export function slotsOf({ collection, folder, earlier }: Recognised, ledger: Ledger, scope: Scope): Slot[] {
  const siblings = new Map<string, Slot>();
  for (const draft of collection.drafts) {
    const origin = { format: collection.format, folder, item: draft.item, read: digest(draft) };
    const slot: Slot = {
      draft,
      siblings,
      earlier: earlier.get(draft),
      origin,
      mark: markOf(origin.format, folder, draft.kind, draft.item),
    };
    // A removed record keeps its id here, so that what refers to it does not change.
    slot.id = slot.earlier ? bare(slot.earlier.record.id) : ledger.entries(slot.mark).at(-1)?.label;
    if (slot.id !== undefined && !slot.earlier) {
      slot.obstacle = `imported before as ${slot.id}, since removed or broken: see \`ctxstore restore ${qualify(slot.id, scope)}\``;
    }
    siblings.set(draft.item, slot);
  }
  return [...siblings.values()];
}

export function parentOf({ draft, siblings }: Slot): Slot | undefined {
  return draft.parent === undefined ? undefined : siblings.get(draft.parent);
}

export function isSourceUnchanged({ earlier, origin }: Slot): boolean {
  return earlier?.provenance.read === origin.read;
}

/** A level at a time, since a turn's id starts with its parent's. Free ids go first, so that no newcomer takes one. */
export function assignIds(slots: readonly Slot[], ids: IdPlan): void {
  const waiting = slots.filter((slot) => slot.id === undefined && !slot.obstacle);
  const ready = waiting.filter((slot) => !parentOf(slot) || parentOf(slot)?.id !== undefined);
  if (ready.length === 0) return;
  for (const slot of ready) slot.id = ids.findBegun(slot.mark) ?? ids.findWanted(slot.draft, parentOf(slot)?.id);
  for (const slot of ready) slot.id ??= ids.next(slot.draft, parentOf(slot)?.id);
  assignIds(waiting, ids);
}
