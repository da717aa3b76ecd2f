import { posix } from 'node:path';
import { bare, qualify } from '../../model/ids.ts';
import { folderOf } from '../../model/layout.ts';
import type { Keys } from '../../model/records.ts';
import { pathOf } from '../../store/place.ts';
import type { Workgraph } from '../../store/workgraph.ts';
import { type Collection, comparableText, type Draft, findRecordId, plainText, type Skipped } from '../draft.ts';
import { INSTRUCTIONS } from '../formats/instructions.ts';
import { RULES } from '../formats/rules.ts';
import { parentFolder } from '../listing.ts';
import { type AttachmentStep, type ImportAction, planAttachment } from './attachments.ts';
import { assignIds, candidatesOf, IdPlan, type ImportCandidate, isSourceUnchanged, parentIdOf } from './candidates.ts';
import {
  type EarlierImport,
  findImported,
  type LinkContext,
  type Provenance,
  type RecordContent,
  render,
  renderBody,
} from './content.ts';
import { ImportedItems, markOf } from './imported-items.ts';
import { type ImportLocation, matchCollections, noteFinder } from './match.ts';
import { findObstacle, findUpdateRefusal, type ImportCaller, staysProposed } from './permission.ts';

interface PlanRequest extends Omit<ImportLocation, 'place'>, ImportCaller {
  /** Says which drafts to bring in. The others are there for these to refer to. */
  readonly isAskedFor: (draft: Draft) => boolean;
  /** Whether the collections are complete, so that an item missing from one is gone. */
  readonly isWhole: boolean;
  /** The source's root, relative to the project's. */
  readonly base: string;
  readonly progress: (done: number, total: number) => void;
}

/** What is done about one draft. Ids are bare. */
export interface ImportStep {
  readonly draft: Draft;
  readonly id: string;
  readonly parent: string | undefined;
  readonly earlier: EarlierImport | undefined;
  /** `kept` leaves a record as it is although its source changed. `skipped` says why. */
  readonly action: ImportAction | 'kept';
  readonly content: RecordContent;
  readonly provenance: Provenance;
  readonly mark: string;
  readonly attachments: readonly AttachmentStep[];
}

export interface ImportPlan {
  readonly steps: ImportStep[];
  /** Drafts that say the same as the record `id`, and get none of their own. */
  readonly copies: { readonly draft: Draft; readonly id: string; readonly body: string }[];
  readonly skipped: Skipped[];
  readonly gone: EarlierImport[];
  readonly importedItems: ImportedItems;
}

interface Planning extends PlanRequest {
  readonly workgraph: Workgraph;
  readonly plan: ImportPlan;
}

/** Compares drafts with the store. It writes nothing. */
export function planImport(workgraph: Workgraph, collections: readonly Collection[], request: PlanRequest): ImportPlan {
  const { place } = workgraph;
  const { scope } = request;
  const imported = findImported(workgraph, scope);
  const matched = matchCollections(collections, imported, { ...request, place });
  // One instruction file is always read with the others of its folder.
  const gone = matched.flatMap((each) => (request.isWhole || each.collection.format === INSTRUCTIONS ? each.gone : []));
  const plan: ImportPlan = { steps: [], copies: [], skipped: [], gone, importedItems: new ImportedItems(place, scope) };
  const planning = { ...request, workgraph, plan };
  const present = new Set(imported.map(({ record }) => bare(record.id)));
  const asked = matched
    .flatMap((each) => candidatesOf(each, plan.importedItems, scope, present))
    .filter(({ draft }) => request.isAskedFor(draft));
  leaveOutKnownNotes(asked, noteFinder(imported, { ...request, place }));
  findOriginals(asked, imported);
  findQuotedRules(asked, request.base);
  const candidates = asked.filter(({ original }) => !original);
  for (const candidate of candidates) candidate.obstacle ??= findObstacle(candidate, planning);
  assignIds(candidates, new IdPlan(workgraph, scope));
  for (const [done, candidate] of candidates.entries()) {
    request.progress(done, candidates.length);
    if (candidate.id !== undefined && !candidate.obstacle) plan.steps.push(stepFor(candidate, candidate.id, planning));
    else skip(plan, filesOf(candidate.draft), candidate.obstacle ?? 'its parent was left out');
  }
  for (const copy of asked) addCopy(copy, planning);
  return plan;
}

/** A vault and one of its folders hold the same notes. Links to such a note still lead to its record. */
function leaveOutKnownNotes(
  candidates: readonly ImportCandidate[],
  findNote: (draft: Draft) => EarlierImport | undefined,
): void {
  for (const candidate of candidates) {
    const known = candidate.id === undefined && candidate.origin.format === 'notes' && findNote(candidate.draft);
    if (!known) continue;
    candidate.id = bare(known.record.id);
    const folder = known.provenance.folder.replace(/@\w+$/, '');
    candidate.obstacle = `already imported with the folder "${folder}": import that folder to update it`;
  }
}

/** A new rule with the text and the reach of one from another folder is a copy that was kept for another tool. */
function findOriginals(candidates: readonly ImportCandidate[], imported: readonly EarlierImport[]): void {
  const isRule = ({ format }: Pick<Provenance, 'format'>): boolean => format === RULES || format === INSTRUCTIONS;
  const identity = (text: string, { always, paths }: { always?: unknown; paths?: unknown }): string =>
    `${always ? 'always' : [paths ?? []].flat().toSorted().join()}\n${text}`;
  const placeOf = ({ format, folder }: Omit<Provenance, 'wrote'>): string => `${format} ${folder}`;
  const originals = new Map<string, ImportCandidate | EarlierImport>();
  const matched = new Set(candidates.map(({ earlier }) => earlier));
  for (const each of imported.filter((one) => isRule(one.provenance) && !matched.has(one))) {
    if (each.record.kind === 'decision') originals.set(identity(each.text, each.record), each);
  }
  const rules = candidates.filter(({ origin }) => isRule(origin));
  for (const candidate of rules.toSorted((a, b) => Number(a.id === undefined) - Number(b.id === undefined))) {
    const { draft, origin, id } = candidate;
    const text = comparableText(plainText(draft.body));
    const key = identity(text, { ...draft.keys, ...draft.derived });
    const original = originals.get(key);
    const isElsewhere =
      original && placeOf('origin' in original ? original.origin : original.provenance) !== placeOf(origin);
    if (id === undefined && text !== '' && isElsewhere) candidate.original = original;
    else originals.set(key, candidate);
  }
}

/**
 * AGENTS.md is often generated from the rule files, for the tools that do not read those. A new section that stands in
 * one of the project's own rule files, heading and all, is a copy of it.
 */
function findQuotedRules(candidates: readonly ImportCandidate[], base: string): void {
  const isOfWholeProject = ({ draft }: ImportCandidate): boolean =>
    base === '' && /^(?:\.|[^/]*$)/.test(draft.sources[0] ?? '');
  const own = candidates.filter((each) => isOfWholeProject(each) && !each.original && !each.obstacle);
  const rules = own
    .filter(
      ({ origin, draft: { keys } }) => origin.format === RULES && (keys.always || [keys.paths ?? []].flat().length),
    )
    .map((rule) => ({ rule, text: comparableText(plainText(rule.draft.body)) }));
  for (const section of own.filter(({ origin, id }) => origin.format === INSTRUCTIONS && id === undefined)) {
    const { keys, body, derived } = section.draft;
    const quoted = comparableText(`# ${keys.when} ${plainText(body)}`);
    const holding = rules.filter(({ text }) => text.includes(quoted)).map(({ rule }) => rule);
    // A hook's text comes too late for a forbidden command, so such a section needs a rule that is always on.
    const mustStayOn = derived?.always && [derived.commands ?? []].flat().length > 0;
    section.original = holding.find(({ draft }) => draft.keys.always) ?? (mustStayOn ? undefined : holding[0]);
  }
}

function addCopy(copy: ImportCandidate, planning: Planning): void {
  const { draft, original } = copy;
  if (!original) return;
  const id = 'record' in original ? bare(original.record.id) : original.id;
  const obstacle = 'record' in original ? undefined : original.obstacle;
  if (id === undefined || obstacle) skip(planning.plan, draft.sources, obstacle ?? 'its original was left out');
  else planning.plan.copies.push({ draft, id, body: renderBody(draft, linkContext(copy, planning)) });
}

function linkContext(
  { draft, siblings }: ImportCandidate,
  { workgraph: { graph }, scope, base }: Planning,
): LinkContext {
  return {
    findId: (item) => siblings.get(item)?.id ?? findRecordId(item),
    isInStore: (id) => graph.find(qualify(id, scope)) !== undefined || graph.hasTopic(id),
    folder: posix.join(base, parentFolder(draft.sources[0] ?? '')),
  };
}

function filesOf({ sources, attachments = [] }: Draft): string[] {
  return [...sources, ...attachments.map(({ file }) => file.path)];
}

function skip(plan: ImportPlan, sources: readonly string[], reason: string): void {
  for (const source of sources) plan.skipped.push({ source, reason });
}

function stepFor(candidate: ImportCandidate, id: string, planning: Planning): ImportStep {
  const { draft, earlier, mark } = candidate;
  const content = render(draft, linkContext(candidate, planning), addedKeys(candidate, planning));
  const provenance = { ...candidate.origin, wrote: content.fingerprint };
  const refusal = findUpdateRefusal(candidate, planning);
  const action = decide(candidate, content, refusal !== undefined, planning.isWhole);
  if (action === 'kept')
    skip(planning.plan, draft.sources, `it changed, but ${qualify(id, planning.scope)} ${refusal}`);
  const attachments = attachmentSteps(candidate, planning);
  return { draft, id, parent: parentIdOf(candidate), earlier, action, content, provenance, mark, attachments };
}

function addedKeys(candidate: ImportCandidate, planning: Planning): Keys {
  if (candidate.draft.kind !== 'task') return staysProposed(candidate, planning) ? { status: 'proposed' } : {};
  const record = candidate.earlier?.record;
  const { hosts = [] } = candidate.draft.keys;
  const kept = Array.isArray(hosts) && hosts.length > 0 ? hosts : record?.kind === 'task' ? record.hosts : [];
  return { hosts: planning.host ? [planning.host] : kept };
}

function decide(
  candidate: ImportCandidate,
  content: RecordContent,
  isProtected: boolean,
  isWhole: boolean,
): ImportStep['action'] {
  if (!candidate.earlier) return 'created';
  const { wrote, item } = candidate.earlier.provenance;
  const isSame = content.fingerprint === wrote;
  if (isProtected) return isSame || isSourceUnchanged(candidate) ? 'unchanged' : 'kept';
  // A renamed file's record takes the new name, by which it is known once the file changes too.
  return isSame && (item === candidate.draft.item || !isWhole) ? 'unchanged' : 'updated';
}

function attachmentSteps({ draft, earlier, mark }: ImportCandidate, { workgraph, plan }: Planning): AttachmentStep[] {
  const folder = earlier && pathOf(workgraph.place, folderOf(earlier.record.key));
  return (draft.attachments ?? []).flatMap((attachment) => {
    const own = markOf(mark, attachment.name);
    const step = planAttachment(attachment, folder, { mark: own, history: plan.importedItems.entries(own) });
    if (typeof step !== 'string') return step;
    skip(plan, [attachment.file.path], step);
    return [];
  });
}
