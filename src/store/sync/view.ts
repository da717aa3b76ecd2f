import type { Scope } from '../../model/ids.ts';
import type { WorkRecord } from '../../model/records.ts';
import { hostName } from '../host.ts';
import type { Claims } from '../hosts/claims.ts';
import type { Workgraph } from '../workgraph.ts';
import { History } from '../write/history.ts';
import type { LockedStore } from '../write/locked-store.ts';
import { Notes } from './notes.ts';

const MAX_TITLE_CHARACTERS = 60;

/** All that this host knows of one store. Looking takes no lock and changes nothing in the store. */
export interface SyncState {
  readonly workgraph: Workgraph;
  readonly scope: Scope;
  readonly host: string;
  readonly claims: Claims;
  readonly history: History;
  readonly notes: Notes;
}

/** Something to tell the agent. One with a `once` key is told a single time on this host. */
export interface SyncNotice {
  readonly text: string;
  readonly once?: string;
}

export function syncStateOf(workgraph: Workgraph, scope: Scope, notes = new Notes(workgraph.place, scope)): SyncState {
  const { place } = workgraph;
  return { workgraph, scope, host: hostName(place), claims: workgraph.claims(), history: new History(place), notes };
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
