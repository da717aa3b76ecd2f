import { quietly } from '../../fs/disk.ts';
import type { Scope } from '../../model/ids.ts';
import type { WorkRecord } from '../../model/records.ts';
import { hostName } from '../host.ts';
import type { Claims } from '../hosts/claims.ts';
import type { Place } from '../place.ts';
import { isFolder, storeFolder } from '../place.ts';
import type { Workgraph } from '../workgraph.ts';
import { History } from '../write/history.ts';
import { LocalList } from '../write/local-state.ts';
import type { LockedStore } from '../write/locked-store.ts';
import { Backup } from './backup.ts';

const MAX_TITLE_CHARACTERS = 60;

/** All that this host knows of one store. Looking takes no lock and changes nothing in the store. */
export interface SyncState {
  readonly workgraph: Workgraph;
  readonly scope: Scope;
  readonly host: string;
  readonly claims: Claims;
  readonly history: History;
  readonly backup: Backup;
  readonly notes: Notes;
}

/** Something to tell the agent. One with a `once` key is told a single time on this host. */
export interface SyncNotice {
  readonly text: string;
  readonly once?: string;
}

export function syncStateOf(workgraph: Workgraph, scope: Scope): SyncState {
  const { place } = workgraph;
  return {
    workgraph,
    scope,
    host: hostName(place),
    claims: workgraph.claims(),
    history: new History(place),
    backup: new Backup(workgraph, scope),
    notes: new Notes(place, scope),
  };
}

/** Of the stores that exist. Nothing can be judged without every host's list, and the workgraph reports an unreadable one. */
export function syncStatesOf(workgraph: Workgraph): SyncState[] {
  const scopes = (['project', 'global'] as const).filter((scope) => isFolder(storeFolder(workgraph.place, scope)));
  return scopes.flatMap((scope) => quietly(() => syncStateOf(workgraph, scope)) ?? []);
}

export function titleOf({ title }: WorkRecord): string {
  const characters = [...title.replace(/\s+/g, ' ')];
  return `"${characters.slice(0, MAX_TITLE_CHARACTERS).join('')}${characters.length > MAX_TITLE_CHARACTERS ? '…' : ''}"`;
}

/** A repair as planned without the lock. */
export interface RepairPlan {
  readonly description: string;
  apply(store: LockedStore): void;
}

/** What this host has already said or settled about collisions and forks, which are rare. */
export class Notes {
  readonly #list: LocalList;
  readonly #known = new Set<string>();

  constructor(place: Place, scope: Scope) {
    this.#list = new LocalList(place, scope, 'notes');
  }

  has(note: string): boolean {
    if (!this.#known.has(note)) for (const line of this.#list.read()) this.#known.add(line);
    return this.#known.has(note);
  }

  /** What follows this prefix in each note that has it. */
  startingWith(prefix: string): string[] {
    return this.#list.read().flatMap((note) => (note.startsWith(prefix) ? note.slice(prefix.length) : []));
  }

  /** True the first time. */
  add(note: string): boolean {
    if (this.has(note)) return false;
    this.#known.add(note);
    this.#list.append([note]);
    return true;
  }
}
