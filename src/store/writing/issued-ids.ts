import { bare, fold, isTaskId, normaliseId, qualify, type Scope } from '../../model/ids.ts';
import { roleOf, taskFolder } from '../../model/layout.ts';
import type { WorkRecord } from '../../model/records.ts';
import { hostName } from '../host.ts';
import { pathOf } from '../place.ts';
import { type Claim, claimsOf, isHeld } from '../sync/claims.ts';
import type { Workgraph } from '../workgraph.ts';
import { exists, namesIn } from './disk.ts';

const known = new WeakMap<Workgraph, IssuedIds>();

/** It takes no lock and creates nothing, so a preview can use it. Refresh the workgraph first. */
export function issuedIds(workgraph: Workgraph): IssuedIds {
  const ids = known.get(workgraph) ?? new IssuedIds(workgraph);
  known.set(workgraph, ids);
  claimsOf(workgraph);
  return ids;
}

/** This host's claim on an id, if it is the only one and no file has come of it. `id` is qualified. */
export function findUnwrittenClaim(workgraph: Workgraph, id: string): Claim | undefined {
  const [claim, rival] = claimsOf(workgraph).on(id);
  if (!claim || rival || !isHeld(claim) || claim.host !== hostName(workgraph.place)) return undefined;
  const hasFile = workgraph.graph.find(id) || workgraph.files('record').some((file) => file.id === id);
  return hasFile ? undefined : claim;
}

/** Every id that a file, a folder, a `formerly` or any host's list shows to be used. One scan, then it follows changes. */
export class IssuedIds {
  readonly #workgraph: Workgraph;
  readonly #ids = new Set<string>();
  /** By what stands before the number: `t`, `d`, `t7.`, `global:t`. */
  readonly #highest = new Map<string, number>();

  constructor(workgraph: Workgraph) {
    this.#workgraph = workgraph;
    for (const { key, id } of workgraph.files('record')) this.#addRecord(id, workgraph.graph.atKey(key));
    for (const { key } of workgraph.files('conflict-copy')) this.#addFile(key);
    for (const scope of ['project', 'global'] as const) this.#addFolders(qualify('tasks', scope), qualify('', scope));
    workgraph.onChange(({ key, after }) => this.#addFile(key, after));
    claimsOf(workgraph).follow((claim) => this.#add(claim.id));
  }

  /** `id` is qualified. */
  has(id: string): boolean {
    return this.#ids.has(fold(id)) || (isTaskId(id) && exists(pathOf(this.#workgraph.place, folderKey(id))));
  }

  /** The next free ids after `T`, `D` or a parent's `T7.`, qualified. Asking issues nothing. */
  next(prefix: string, scope: Scope, count = 1): string[] {
    const start = qualify(prefix, scope);
    if (prefix.endsWith('.')) this.#addFolders(folderKey(start.slice(0, -1)), start);
    const ids: string[] = [];
    for (let number = (this.#highest.get(fold(start)) ?? 0) + 1; ids.length < count; number++) {
      if (!this.has(start + number)) ids.push(start + number);
    }
    return ids;
  }

  #addFolders(key: string, prefix: string): void {
    for (const name of namesIn(pathOf(this.#workgraph.place, key))) {
      if (isTaskId(prefix + name)) this.#add(normaliseId(prefix + name));
    }
  }

  #addFile(key: string, record?: WorkRecord): void {
    const role = roleOf(key);
    if (role.role === 'conflict-copy') this.#addFile(role.original);
    if (role.role === 'record') this.#addRecord(role.id, record);
    if ('task' in role) this.#add(role.task);
  }

  #addRecord(id: string, record: WorkRecord | undefined): void {
    this.#add(id);
    for (const former of record?.formerly ?? []) this.#add(former);
  }

  #add(id: string): void {
    const folded = fold(id);
    if (this.#ids.has(folded)) return;
    this.#ids.add(folded);
    // More digits than this cannot be counted exactly; such an id is still never issued again.
    const [, prefix, digits] = /^(.*\D)(\d{1,15})$/.exec(folded) ?? [];
    if (prefix) this.#highest.set(prefix, Math.max(Number(digits), this.#highest.get(prefix) ?? 0));
    if (folded.includes('.') && isTaskId(id)) this.#add(id.slice(0, id.lastIndexOf('.')));
  }
}

function folderKey(id: string): string {
  return id.slice(0, id.length - bare(id).length) + taskFolder(id);
}
