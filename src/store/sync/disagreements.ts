// Two hosts can each make a valid change to different files, and the two changes can conflict once they are synced.

import { directPredecessors, directSuccessors, isInForce, standingOf } from '../../graph/standing.ts';
import { compareIds, qualify, scopeOf } from '../../model/ids.ts';
import { roleOf } from '../../model/layout.ts';
import type { Problem } from '../../model/problems.ts';
import type { Decision, WorkRecord } from '../../model/records.ts';
import { type Claim, isHeld, isRemoved } from '../hosts/claims.ts';
import type { KeptVersion } from '../write/history.ts';
import { findLastVersion, holderOf } from './diagnosis.ts';
import { type SyncState, titleOf } from './state.ts';

/** The files that are still at an id whose record was removed, unless another record has that id. */
export function filesOfRemoved(state: SyncState, id: string): { claim: Claim; keys: string[] } | undefined {
  const { workgraph, claims } = state;
  const claim = claims.on(id).findLast(isRemoved);
  const record = claim && holderOf(state, claim);
  if (!claim || (!record && (claims.on(id).some(isHeld) || workgraph.graph.find(id)))) return undefined;
  const taskFiles = workgraph.filesUnder(id).map(({ key }) => key);
  const keys = [...(record ? [record.key] : []), ...taskFiles];
  return keys.length > 0 ? { claim, keys } : undefined;
}

/** One host removed a record while another wrote to it. Sync tools then keep the new file, or the whole task. */
export function findIncompleteRemoval(state: SyncState, id: string): Problem | undefined {
  const found = filesOfRemoved(state, id);
  if (!found) return undefined;
  const message =
    `${id} was removed on ${found.claim.host}, but ${found.keys.join(', ')} ${found.keys.length > 1 ? 'are' : 'is'} here: ` +
    'another host wrote to it meanwhile, or the sync has not finished. ' +
    `\`ctxstore restore ${id}\` keeps it with all its entries, and \`ctxstore remove ${id}\` removes the rest.`;
  return { key: found.keys[0] as string, severity: 'warning', code: 'incomplete-removal', message };
}

/** Two hosts each replaced one decision, and neither knew of the other's successor. */
export function findRivalSuccessors(state: SyncState, records: Iterable<WorkRecord>): Problem[] {
  const { graph } = state.workgraph;
  const replaced = new Set<Decision>();
  for (const record of records) {
    if (record.kind !== 'decision' || record.scope !== state.scope || record.supersedes.length === 0) continue;
    for (const old of directPredecessors(graph, record)) replaced.add(old);
  }
  return [...replaced].flatMap((old) => {
    const [first, ...others] = directSuccessors(graph, old).filter((each) => isInForce(standingOf(graph, each)));
    const second = first && others.find((other) => areRivals(state, old, first, other));
    if (!first || !second) return [];
    const [a, b] = [first, second].sort((x, y) => compareIds(x.id, y.id)) as [Decision, Decision];
    const message =
      `Two hosts each replaced ${old.id}, with ${a.id} ${titleOf(a)} and ${b.id} ${titleOf(b)}, and both are in force. ` +
      `To keep only ${b.id}, run \`ctxstore decision set ${b.id} --supersedes ${old.id},${a.id}\`; to keep both, run \`ctxstore decision set ${b.id} --refines ${a.id}\`.`;
    return { key: b.key, severity: 'warning', code: 'rival-successors', message };
  });
}

function areRivals({ workgraph: { graph }, claims }: SyncState, old: Decision, a: Decision, b: Decision): boolean {
  const [hostOfA, hostOfB] = [a, b].map((each) => claims.find(each)?.host);
  // A host that knew the first successor names both in the old file.
  const named = graph.targets(old, 'superseded_by');
  const isKnown =
    (named.includes(a) && named.includes(b)) ||
    graph.targets(a, 'refines').includes(b) ||
    graph.targets(b, 'refines').includes(a);
  return a.id !== b.id && hostOfA !== undefined && hostOfB !== undefined && hostOfA !== hostOfB && !isKnown;
}

/**
 * The record written here that had this id, if another one has taken its place along with this host's whole list of
 * claims. Only a second machine with this host's name does that. Two git branches are both in this host's history.
 */
export function findOverwrittenByNamesake(
  state: SyncState,
  occupant: WorkRecord,
): { record: WorkRecord; kept: KeptVersion } | undefined {
  const { history, claims, workgraph, host } = state;
  if (claims.find(occupant)?.host !== host || history.ofRecord(occupant).some(({ event }) => event === 'written'))
    return undefined;
  const written = history
    .list(occupant.id)
    .filter(({ event }) => event === 'written')
    .flatMap((version) => history.read(version) ?? []);
  const ours = written.findLast(
    ({ uid }) => uid !== undefined && !workgraph.graph.findByUid(uid) && claims.of(uid).length === 0,
  );
  return ours && findLastVersion(state, ours);
}

/** The records in the place of which `findOverwrittenByNamesake` has found another. */
export function namesakeOccupants({ notes, workgraph }: SyncState): WorkRecord[] {
  return notes.startingWith('namesake ').flatMap((id) => workgraph.graph.find(id) ?? []);
}

/** A file with a host's name in it has one writer, so a conflict in one means that two machines have that name. */
export function findSharedHostName(state: SyncState): Problem[] {
  const hosts = state.workgraph.files('conflict-copy').flatMap(({ original }) => {
    const file = roleOf(original);
    return file.role === 'claims' && scopeOf(original) === state.scope ? file.host : [];
  });
  if (namesakeOccupants(state).some((record) => findOverwrittenByNamesake(state, record))) hosts.push(state.host);
  return [...new Set(hosts)].map((host) => ({
    key: qualify(`hosts/${host}.md`, state.scope),
    severity: 'error',
    code: 'shared-host-name',
    message: sharedNameAdvice(host),
  }));
}

export function sharedNameAdvice(host: string): string {
  return (
    `Two machines both use the host name "${host}", so each overwrites the other's ids. Run \`ctxstore init --host NAME\` ` +
    'with a new name on one of them, then `ctxstore doctor --fix` on both.'
  );
}
