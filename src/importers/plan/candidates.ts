import { bare, fold, qualify, type Scope } from '../../model/ids.ts';
import type { IssuedIds } from '../../store/hosts/issued-ids.ts';
import type { Workgraph } from '../../store/workgraph.ts';
import { type Draft, findRecordId } from '../draft.ts';
import { digest, type EarlierImport, type Provenance } from './content.ts';
import { type ImportedItems, markOf, readUnfinished } from './imported-items.ts';
import type { MatchedCollection } from './match.ts';

/** A draft, with what is known about it before its step is planned. */
export interface ImportCandidate {
  readonly draft: Draft;
  /** The candidates of its collection, by item. */
  readonly siblings: ReadonlyMap<string, ImportCandidate>;
  readonly earlier: EarlierImport | undefined;
  readonly origin: Omit<Provenance, 'wrote'>;
  /** Its name in the list of imported items. */
  readonly mark: string;
  id?: string | undefined;
  /** Why it is left out. */
  obstacle?: string | undefined;
  /** The same rule, kept for another tool. This one then gets no record of its own. */
  original?: ImportCandidate | EarlierImport | undefined;
}

export function candidatesOf(
  { collection, folder, earlier }: MatchedCollection,
  importedItems: ImportedItems,
  scope: Scope,
  /** The bare ids of the imported records that the store still has. */
  present: ReadonlySet<string>,
): ImportCandidate[] {
  const siblings = new Map<string, ImportCandidate>();
  for (const draft of collection.drafts) {
    const origin = { format: collection.format, folder, item: draft.item, read: digest(draft) };
    const candidate: ImportCandidate = {
      draft,
      siblings,
      earlier: earlier.get(draft),
      origin,
      mark: markOf(origin.format, folder, draft.kind, draft.item),
    };
    // A removed record keeps its id here, so that what refers to it does not change.
    const former = importedItems.entries(candidate.mark).at(-1)?.label;
    const removed = former !== undefined && !present.has(former) ? former : undefined;
    candidate.id = candidate.earlier ? bare(candidate.earlier.record.id) : removed;
    if (candidate.id !== undefined && !candidate.earlier) {
      candidate.obstacle = `imported before as ${candidate.id}, since removed or broken: see \`ctxstore restore ${qualify(candidate.id, scope)}\``;
    }
    siblings.set(draft.item, candidate);
  }
  return [...siblings.values()];
}

export function parentOf({ draft, siblings }: ImportCandidate): ImportCandidate | undefined {
  return draft.parent === undefined ? undefined : siblings.get(draft.parent);
}

export function parentIdOf(candidate: ImportCandidate): string | undefined {
  return parentOf(candidate)?.id ?? findRecordId(candidate.draft.parent);
}

export function isSourceUnchanged({ earlier, origin }: ImportCandidate): boolean {
  return earlier?.provenance.read === origin.read;
}

/** A level at a time, since a turn's id starts with its parent's. Ids from the source go first, so that none is taken. */
export function assignIds(candidates: readonly ImportCandidate[], ids: IdPlan): void {
  const waiting = candidates.filter((candidate) => candidate.id === undefined && !candidate.obstacle);
  const ready = waiting.filter((candidate) => !parentOf(candidate) || parentOf(candidate)?.id !== undefined);
  if (ready.length === 0) return;
  for (const candidate of ready)
    candidate.id = ids.findBegun(candidate.mark) ?? ids.findPreferred(candidate.draft, parentIdOf(candidate));
  for (const candidate of ready) candidate.id ??= ids.next(candidate.draft, parentIdOf(candidate));
  assignIds(waiting, ids);
}

/** Gives drafts their ids, bare, before anything is written, so that a dry run shows the ids of the real one. */
export class IdPlan {
  readonly #workgraph: Workgraph;
  readonly #issued: IssuedIds;
  readonly #unfinished: ReadonlyMap<string, string>;
  readonly #scope: Scope;
  readonly #planned = new Set<string>();
  /** The highest number planned after each prefix: `t`, `d`, `t7.`. */
  readonly #highest = new Map<string, number>();

  constructor(workgraph: Workgraph, scope: Scope) {
    this.#issued = workgraph.issuedIds();
    this.#workgraph = workgraph;
    this.#unfinished = readUnfinished(workgraph.place, scope);
    this.#scope = scope;
  }

  /** The id that an interrupted run claimed for the item with this mark, and did not get to write. */
  findBegun(mark: string): string | undefined {
    const id = this.#unfinished.get(mark);
    if (id === undefined || !this.#issued.has(qualify(id, this.#scope))) return undefined;
    return this.#workgraph.issuedIds().findUnwrittenClaim(qualify(id, this.#scope)) ? this.#take(id) : undefined;
  }

  /** The id that the draft has in its source, if that is free. `parent` is the id of a turn's parent. */
  findPreferred({ preferredId }: Draft, parent: string | undefined): string | undefined {
    const id = parent ? `${parent}.${preferredId}` : preferredId;
    return preferredId !== undefined && id !== undefined && this.#isFree(id) ? this.#take(id) : undefined;
  }

  next({ kind, preferredId }: Draft, parent: string | undefined): string {
    const prefix = parent ? `${parent}.` : { task: 'T', decision: 'D', topic: `${preferredId}-` }[kind];
    const [unissued = ''] = this.#issued.next(prefix, this.#scope);
    const planned = this.#highest.get(fold(prefix)) ?? 0;
    // The second topic with one name is `name-2`.
    let number = Math.max(Number(bare(unissued).slice(prefix.length)), planned + 1, kind === 'topic' ? 2 : 1);
    while (!this.#isFree(prefix + number)) number++;
    return this.#take(prefix + number);
  }

  #isFree(id: string): boolean {
    return !this.#planned.has(fold(id)) && !this.#issued.has(qualify(id, this.#scope));
  }

  #take(id: string): string {
    this.#planned.add(fold(id));
    const [, prefix, digits] = /^(.*\D)(\d{1,15})$/.exec(fold(id)) ?? [];
    if (prefix) this.#highest.set(prefix, Math.max(Number(digits), this.#highest.get(prefix) ?? 0));
    return id;
  }
}
