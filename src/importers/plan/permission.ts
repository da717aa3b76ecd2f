import { isInForce, standingOf } from '../../graph/standing.ts';
import { MAX_RECORD_BYTES, MAX_TURN_DEPTH } from '../../model/limits.ts';
import type { Decision } from '../../model/records.ts';
import type { Workgraph } from '../../store/workgraph.ts';
import { findRecordId, type ReferenceKey } from '../draft.ts';
import { type ImportCandidate, isSourceUnchanged, parentOf } from './candidates.ts';

export interface ImportCaller {
  readonly isAgent: boolean;
  /** The store requires approval, and this caller cannot give it. */
  readonly needsApproval: boolean;
}

type CallerAndStore = ImportCaller & { readonly workgraph: Workgraph };

const FOR_A_PERSON = 'a person can import it with `ctxstore import` in a terminal';
const PROPOSE = 'write it in a new note with no status, which then waits for `ctxstore approve`';
/** Below a record's size limit, to leave room for its front matter and its links. */
const MOST_BODY_BYTES = MAX_RECORD_BYTES * 0.9;

/** Why a draft cannot come in at all. */
export function findObstacle(candidate: ImportCandidate, caller: CallerAndStore): string | undefined {
  const { draft, earlier } = candidate;
  const parent = parentOf(candidate);
  if (parent?.obstacle && !earlier) return `its parent ${parent.draft.item} was left out`;
  if (parent && draft.item.split('.').length > MAX_TURN_DEPTH + 1) return 'its turns are nested too deeply';
  const bytes = draft.body.reduce((sum, part) => sum + (typeof part === 'string' ? Buffer.byteLength(part) : 0), 0);
  if (bytes > MOST_BODY_BYTES) return 'too long for a record';
  return isSourceUnchanged(candidate) ? undefined : findPermissionRefusal(candidate, caller);
}

function findPermissionRefusal(candidate: ImportCandidate, caller: CallerAndStore): string | undefined {
  const { isAgent, needsApproval, workgraph } = caller;
  // A retired decision cannot come in as a proposal, and would still retire what it supersedes.
  const isRetired = candidate.draft.keys.status === 'superseded' || candidate.draft.keys.status === 'obsolete';
  const guard = findWeakenedGuard(candidate, workgraph);
  if (guard && isNote(candidate) && isRetired) return `it would weaken ${guard.id}, which is a guard: ${PROPOSE}`;
  if (guard && isAgent && !isNote(candidate)) return `it would weaken ${guard.id}, which is a guard: ${FOR_A_PERSON}`;
  const replaced = needsApproval && isRetired ? decisionsNamed(candidate, 'supersedes', workgraph) : [];
  const approved = replaced.find(({ status }) => status === 'active');
  return approved && `it would retire ${approved.id}, which needs approval: ${FOR_A_PERSON}`;
}

/** Why the record that an earlier run made may not be rewritten. No import writes a guard, so one is always an edit. */
export function findUpdateRefusal(candidate: ImportCandidate, caller: CallerAndStore): string | undefined {
  if (candidate.earlier?.isEdited) return 'was edited since the import, and is kept as it is';
  if (decisionOf(candidate)?.status !== 'active') return undefined;
  if (caller.needsApproval) return `is in force, and changes need approval: ${FOR_A_PERSON}`;
  const guard = isNote(candidate) && findWeakenedGuard(candidate, caller.workgraph);
  if (guard) return `is in force, and would weaken the guard ${guard.id}: ${PROPOSE}`;
  const successor = referredTo(candidate, 'superseded_by').find((next) => next.obstacle || awaitsApproval(next));
  return successor && `stays in force while its successor ${successor.id ?? successor.draft.item} is not`;
}

/**
 * Whether a decision that its source calls active comes in, or stays, as proposed. Who wrote a note is unknown, so one
 * that would weaken a guard waits for approval whoever imports it.
 */
export function staysProposed(candidate: ImportCandidate, { needsApproval, workgraph }: CallerAndStore): boolean {
  if (candidate.draft.kind !== 'decision' || (candidate.draft.keys.status ?? 'active') !== 'active') return false;
  const mustWait = needsApproval || (isNote(candidate) && findWeakenedGuard(candidate, workgraph) !== undefined);
  return awaitsApproval(candidate) || (mustWait && decisionOf(candidate)?.status !== 'active');
}

function isNote({ origin }: ImportCandidate): boolean {
  return origin.format === 'notes';
}

function findWeakenedGuard(candidate: ImportCandidate, workgraph: Workgraph): Decision | undefined {
  const named = (['supersedes', 'refines'] as const).flatMap((key) => decisionsNamed(candidate, key, workgraph));
  return named.find((old) => old.enforce && (!isNote(candidate) || isInForce(standingOf(workgraph.graph, old))));
}

/** Those that the store holds, from an earlier import or from before an export. */
function decisionsNamed({ draft, siblings }: ImportCandidate, key: ReferenceKey, { graph }: Workgraph): Decision[] {
  return (draft.references?.[key] ?? []).flatMap((item) => {
    const id = findRecordId(item);
    const records = id === undefined ? [siblings.get(item)?.earlier?.record] : graph.withId(id);
    return records.filter((record) => record?.kind === 'decision');
  });
}

/** Running the import again is no approval, whoever runs it. */
function awaitsApproval(candidate: ImportCandidate): boolean {
  return decisionOf(candidate)?.status === 'proposed' && isSourceUnchanged(candidate);
}

function decisionOf({ earlier }: ImportCandidate): Decision | undefined {
  return earlier?.record.kind === 'decision' ? earlier.record : undefined;
}

function referredTo({ draft, siblings }: ImportCandidate, key: ReferenceKey): ImportCandidate[] {
  return (draft.references?.[key] ?? []).flatMap((item) => siblings.get(item) ?? []);
}
