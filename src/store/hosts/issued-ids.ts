import { exists, namesIn } from '../../fs/disk.ts';
import { isTaskId, normaliseId, parentId, qualify, type Scope, scopeOf } from '../../model/ids.ts';
import { roleOf, taskFolder } from '../../model/layout.ts';
import type { WorkRecord } from '../../model/records.ts';
import { hostName } from '../host.ts';
import type { Place } from '../place.ts';
import { pathOf } from '../place.ts';
import type { Catalog } from '../read/catalog.ts';
import type { Indexer } from '../read/indexer.ts';
import { type Claim, type Claims, isHeld } from './claims.ts';

/** More digits than this cannot be counted exactly; such an id is still never issued again. */
const NUMBER = /(?<!\d)\d{1,15}$/;
const SCOPES = ['project', 'global'] as const;

/** Every id that a file, a folder, a `formerly` or any host's list shows to be used. One scan, then it follows changes. */
export class IssuedIds {
  readonly #place: Place;
  readonly #catalog: Catalog;
  readonly #claims: Claims;
  readonly #ids = new Set<string>();
  /** By what stands before the number: `T`, `D`, `T7.`, `global:T`. */
  readonly #highest = new Map<string, number>();

  constructor(place: Place, { catalog, listeners }: Indexer, claims: Claims) {
    this.#place = place;
    this.#catalog = catalog;
    this.#claims = claims;
    for (const record of catalog.graph.records()) this.#addRecord(record);
    for (const { key } of catalog.problems()) this.addFile(key);
    for (const scope of SCOPES) this.#addFolders(qualify('tasks', scope), qualify('', scope));
    claims.follow((claim) => this.#add(claim.id));
    listeners.add(({ key, after }) => (after ? this.#addRecord(after) : this.addFile(key)));
  }

  /** `id` is normalised and qualified. */
  has(id: string): boolean {
    return this.#ids.has(id) || (isTaskId(id) && exists(pathOf(this.#place, folderKey(id))));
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

  /** This host's claim on an id, if it is the only one and no file has come of it. `id` is qualified. */
  findUnwrittenClaim(id: string): Claim | undefined {
    const [claim, rival] = this.#claims.on(id);
    if (!claim || rival || !isHeld(claim) || claim.host !== hostName(this.#place)) return undefined;
    const hasFile = this.#catalog.graph.find(id) || this.#catalog.files('record').some((file) => file.id === id);
    return hasFile ? undefined : claim;
  }

  #addFolders(key: string, prefix: string): void {
    for (const name of namesIn(pathOf(this.#place, key))) {
      if (!this.#ids.has(prefix + name) && isTaskId(prefix + name)) this.#add(normaliseId(prefix + name));
    }
  }

  /** Marks the id of a file that is broken, lost, or otherwise no record itself. */
  addFile(key: string): void {
    const role = roleOf(key);
    if (role.role === 'conflict-copy') this.addFile(role.original);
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
