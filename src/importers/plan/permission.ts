import { MAX_RECORD_BYTES, MAX_TURN_DEPTH } from '../../model/limits.ts';
import type { Decision } from '../../model/records.ts';
import type { ReferenceKey } from '../draft.ts';
import { type ImportCandidate, isSourceUnchanged, parentOf } from './candidates.ts';

export interface ImportCaller {
  readonly isAgent: boolean;
  /** The store requires approval, and this caller cannot give it. */
  readonly needsApproval: boolean;
}

const FOR_A_PERSON = 'a person can import it with `ctxstore import` in a terminal';
/** Below a record's size limit, to leave room for its front matter and its links. */
const MOST_BODY_BYTES = MAX_RECORD_BYTES * 0.9;

/** Why a draft cannot come in at all. */
export function findObstacle(candidate: ImportCandidate, caller: ImportCaller): string | undefined {
  const { draft, earlier } = candidate;
  const parent = parentOf(candidate);
  if (parent?.obstacle && !earlier) return `its parent ${parent.draft.item} was left out`;
  if (parent && draft.item.split('.').length > MAX_TURN_DEPTH + 1) return 'its turns are nested too deeply';
  const bytes = draft.body.reduce((sum, part) => sum + (typeof part === 'string' ? Buffer.byteLength(part) : 0), 0);
  if (bytes > MOST_BODY_BYTES) return 'too long for a record';
  return isSourceUnchanged(candidate) ? undefined : findPermissionRefusal(candidate, caller);
}

function findPermissionRefusal(
  candidate: ImportCandidate,
  { isAgent, needsApproval }: ImportCaller,
): string | undefined {
  const replaced = referredTo(candidate, 'supersedes');
  const guard = [...replaced, ...referredTo(candidate, 'refines')].find((old) => decisionOf(old)?.enforce);
  if (isAgent && guard) return `it would weaken ${guard.id}, which is a guard: ${FOR_A_PERSON}`;
  // A retired decision cannot come in as a proposal, and would still retire what it supersedes.
  const isRetired = candidate.draft.keys.status === 'superseded' || candidate.draft.keys.status === 'obsolete';
  const approved = needsApproval && isRetired && replaced.find((old) => decisionOf(old)?.status === 'active');
  return approved ? `it would retire ${approved.id}, which needs approval: ${FOR_A_PERSON}` : undefined;
}

/** Why the record that an earlier run made may not be rewritten. No import writes a guard, so one is always an edit. */
export function findUpdateRefusal(candidate: ImportCandidate, { needsApproval }: ImportCaller): string | undefined {
  if (candidate.earlier?.isEdited) return 'was edited since the import, and is kept as it is';
  if (decisionOf(candidate)?.status !== 'active') return undefined;
  if (needsApproval) return `is in force, and changes need approval: ${FOR_A_PERSON}`;
  const successor = referredTo(candidate, 'superseded_by').find((next) => next.obstacle || awaitsApproval(next));
  return successor && `stays in force while its successor ${successor.id ?? successor.draft.item} is not`;
}

/** Whether a decision that its source calls active comes in, or stays, as proposed. */
export function staysProposed(candidate: ImportCandidate, { needsApproval }: ImportCaller): boolean {
  if (candidate.draft.kind !== 'decision' || (candidate.draft.keys.status ?? 'active') !== 'active') return false;
  return awaitsApproval(candidate) || (needsApproval && decisionOf(candidate)?.status !== 'active');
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
