import { bare, fold, qualify, type Scope } from '../../model/ids.ts';
import type { Workgraph } from '../../store/workgraph.ts';
import { findUnwrittenClaim, type IssuedIds, issuedIds } from '../../store/write/issued-ids.ts';
import type { Draft } from '../draft.ts';
import { readUnfinished } from './unfinished.ts';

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
    this.#issued = issuedIds(workgraph);
    this.#workgraph = workgraph;
    this.#unfinished = readUnfinished(workgraph.place, scope);
    this.#scope = scope;
  }

  /** The id that an interrupted run claimed for the item with this mark, and did not get to write. */
  findBegun(mark: string): string | undefined {
    const id = this.#unfinished.get(mark);
    if (id === undefined || !this.#issued.has(qualify(id, this.#scope))) return undefined;
    return findUnwrittenClaim(this.#workgraph, qualify(id, this.#scope)) ? this.#take(id) : undefined;
  }

  /** The id that the draft has in its source, if that is free. `parent` is the id of a turn's parent. */
  findWanted({ wanted }: Draft, parent: string | undefined): string | undefined {
    const id = parent ? `${parent}.${wanted}` : wanted;
    return wanted !== undefined && id !== undefined && this.#isFree(id) ? this.#take(id) : undefined;
  }

  next({ kind, wanted }: Draft, parent: string | undefined): string {
    const prefix = parent ? `${parent}.` : { task: 'T', decision: 'D', topic: `${wanted}-` }[kind];
    const [unissued = ''] = this.#issued.next(prefix, this.#scope);
    const planned = this.#highest.get(fold(prefix)) ?? 0;
    // A topic's first namesake is its number 2.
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
