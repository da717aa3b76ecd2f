import { exists, namesIn } from '../../fs/disk.ts';
import { isTaskId, normaliseId, parentId, qualify, type Scope, scopeOf } from '../../model/ids.ts';
import { roleOf, taskFolder } from '../../model/layout.ts';
import type { WorkRecord } from '../../model/records.ts';
import { hostName } from '../host.ts';
import { pathOf } from '../place.ts';
import { type Claim, claimsOf, isHeld } from '../sync/claims.ts';
import type { Workgraph } from '../workgraph.ts';

/** More digits than this cannot be counted exactly; such an id is still never issued again. */
const NUMBER = /(?<!\d)\d{1,15}$/;
const SCOPES = ['project', 'global'] as const;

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
  /** By what stands before the number: `T`, `D`, `T7.`, `global:T`. */
  readonly #highest = new Map<string, number>();

  constructor(workgraph: Workgraph) {
    this.#workgraph = workgraph;
    for (const record of workgraph.graph.records()) this.#addRecord(record);
    for (const { key } of workgraph.problems()) this.#addFile(key);
    for (const scope of SCOPES) this.#addFolders(qualify('tasks', scope), qualify('', scope));
    claimsOf(workgraph).follow((claim) => this.#add(claim.id));
    workgraph.onChange(({ key, after }) => (after ? this.#addRecord(after) : this.#addFile(key)));
  }

  /** `id` is normalised and qualified. */
  has(id: string): boolean {
    return this.#ids.has(id) || (isTaskId(id) && exists(pathOf(this.#workgraph.place, folderKey(id))));
  }

  /** The next free ids after `T`, `D` or a parent's `T7.`, qualified. Asking issues nothing. */
  next(prefix: string, scope: Scope, count = 1): string[] {
    const start = qualify(prefix, scope);
    if (prefix.endsWith('.')) this.#addFolders(folderKey(start.slice(0, -1)), start);
    const ids: string[] = [];
    for (let number = (this.#highest.get(start) ?? 0) + 1; ids.length < count; number++) {
      if (!this.has(start + number)) ids.push(start + number);
    }
    return ids;
  }

  #addFolders(key: string, prefix: string): void {
    for (const name of namesIn(pathOf(this.#workgraph.place, key))) {
      if (!this.#ids.has(prefix + name) && isTaskId(prefix + name)) this.#add(normaliseId(prefix + name));
    }
  }

  /** One that is broken, or otherwise no record itself. */
  #addFile(key: string): void {
    const role = roleOf(key);
    if (role.role === 'conflict-copy') this.#addFile(role.original);
    if (role.role === 'record') this.#add(role.id);
    if ('task' in role) this.#add(role.task);
  }

  #addRecord({ id, formerly }: WorkRecord): void {
    this.#add(id);
    for (const former of formerly) this.#add(former);
  }

  #add(id: string): void {
    if (this.#ids.has(id)) return;
    this.#ids.add(id);
    const at = id.search(NUMBER);
    const [prefix, number] = [id.slice(0, at), Number(id.slice(at))];
    if (at > 0 && number > (this.#highest.get(prefix) ?? 0)) this.#highest.set(prefix, number);
    const parent = id.includes('.') ? parentId(id) : undefined;
    if (parent) this.#add(parent);
  }
}

function folderKey(id: string): string {
  return qualify(taskFolder(id), scopeOf(id));
}
