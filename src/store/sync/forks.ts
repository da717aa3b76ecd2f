// One file edited on two hosts cannot be prevented, so it is noticed: from each host's list of its recent writes.
import { decode } from '../../markdown/encoding.ts';
import type { WorkRecord } from '../../model/records.ts';
import { isHeld } from '../hosts/claims.ts';
import { hostFiles } from '../hosts/entries.ts';
import { holdsChange, lacksChange } from '../write/announce.ts';
import { type Version, versionName } from '../write/history.ts';
import { holderOf } from './diagnosis.ts';
import { type ListedWrite, readVersionGraphs, type VersionGraph } from './lineage.ts';
import { LocalList, quietly } from './notes.ts';
import type { SyncNotice, SyncState } from './view.ts';

export interface Fork extends SyncNotice {
  readonly record: WorkRecord;
  /** Someone has yet to choose between the versions, as far as this host can tell. */
  readonly isOpen: boolean;
  /** This host's version, which the sync has just replaced. It is still to be protected, and announced. */
  readonly replaced?: Version | undefined;
}

/** The state of one look for forks. */
interface ForkSearch {
  readonly view: SyncState;
  /** The writes that this copy is known to have held: whatever undoes them later does so on purpose. */
  readonly absorbed: Set<string>;
}

export function findForks(view: SyncState): Fork[] {
  const { workgraph, scope, host } = view;
  const files = (['now', 'claims'] as const).flatMap((role) => hostFiles(workgraph.place, scope, role));
  if (files.every((file) => file.host === host)) return [];
  const list = new LocalList(workgraph.place, scope, 'absorbed');
  const search = { view, absorbed: new Set(list.read()) };
  const known = search.absorbed.size;
  const lineages = readVersionGraphs(workgraph.place, scope);
  const forks = lineages.flatMap((lineage) => forksIn(search, lineage));
  if (search.absorbed.size > known) {
    list.replace(lineages.flatMap(({ tips }) => tips.map(nameOf)).filter((name) => search.absorbed.has(name)));
  }
  return forks;
}

function forksIn(search: ForkSearch, lineage: VersionGraph): Fork[] {
  const record = findRecord(search.view, lineage);
  if (!record) return [];
  const forks = lineage.tips.flatMap((tip) => {
    if (tip.kind === 'lost') return afterLoss(search.view, lineage, tip, record) ?? [];
    if (tip.kind === 'removed') return afterRemoval(search.view, lineage, tip, record) ?? [];
    return (tip.host === search.view.host ? afterOurWrite : afterTheirWrite)(search, lineage, tip, record) ?? [];
  });
  return [...new Map(forks.map((fork) => [fork.once, fork])).values()];
}

function findRecord(view: SyncState, { tips: [tip] }: VersionGraph): WorkRecord | undefined {
  const claim = view.claims.of(tip?.uid).findLast(isHeld);
  if (claim) return holderOf(view, claim);
  return view.workgraph.graph.withId(tip?.id ?? '').find(({ uid }) => uid === tip?.uid);
}

function afterOurWrite(
  search: ForkSearch,
  lineage: VersionGraph,
  tip: ListedWrite,
  record: WorkRecord,
): Fork | undefined {
  if (tip.after === record.hash || !isMissing(search, lineage, tip, record)) return undefined;
  const theirs = lineage.ancestorsOf(record.hash).add(record.hash);
  // A hand edit on top of our write holds both.
  const ours = search.view.history.ofRecord(record).findLast(({ hash }) => !theirs.has(hash));
  return lossHere(search.view, lineage, record, ours?.hash ?? tip.after, ours);
}

function afterTheirWrite(
  search: ForkSearch,
  lineage: VersionGraph,
  tip: ListedWrite,
  record: WorkRecord,
): Fork | undefined {
  const { view, absorbed } = search;
  if (tip.after === record.hash) {
    if (absorbed.has(nameOf(tip))) return undefined;
    const edit = findOverwrittenHandEdit(view, lineage, record);
    if (!edit) absorbed.add(nameOf(tip));
    return edit && lossHere(view, lineage, record, edit.hash, edit);
  }
  if (!isMissing(search, lineage, tip, record) || hasSeen(view, record, tip.after)) return undefined;
  const text =
    `${record.id} was edited both here and on ${tip.host} (a fork), and this copy lacks the edit made there. ` +
    `\`ctxstore history ${record.id}\` on ${tip.host} has it. Merge the two by hand, and check the sync for a conflict.`;
  return { record, isOpen: true, text, once: `fork ${tip.after}` };
}

/** Whether the record as it stands here has gone another way than this write. */
function isMissing(
  { view, absorbed }: ForkSearch,
  lineage: VersionGraph,
  tip: ListedWrite,
  record: WorkRecord,
): boolean {
  // The write is still on its way, or was undone on purpose.
  if (lineage.leadsTo(record.hash, tip.after)) return false;
  if (!lineage.leadsTo(tip.after, record.hash)) {
    if (lineage.haveCommonAncestor(tip.after, record.hash)) return true;
    if (absorbed.has(nameOf(tip))) return false;
    if (lacksChange(view.workgraph.text(record.key), tip.marks)) return true;
  }
  absorbed.add(nameOf(tip));
  return false;
}

/** A version that was here between another host's starting point and its result, and that it never started from. */
function findOverwrittenHandEdit(view: SyncState, lineage: VersionGraph, record: WorkRecord): Version | undefined {
  const ancestors = lineage.ancestorsOf(record.hash);
  const earlier = view.history.ofRecord(record).filter(({ hash }) => hash !== record.hash);
  const last = earlier.at(-1);
  return last?.event === 'found' && !ancestors.has(last.hash) && earlier.some(({ hash }) => ancestors.has(hash))
    ? last
    : undefined;
}

function afterLoss(view: SyncState, lineage: VersionGraph, tip: ListedWrite, record: WorkRecord): Fork | undefined {
  if (tip.after !== record.hash || lineage.leadsTo(tip.before, tip.after, { throughLosses: false })) return undefined;
  if (tip.host === view.host) return lossHere(view, lineage, record, tip.before);
  if (hasSeen(view, record, tip.before)) return undefined;
  const text =
    `${record.id} was edited both here and on ${tip.host} (a fork), and the sync kept this side. ` +
    `\`ctxstore history ${record.id} ${versionName(tip.before)}\` on ${tip.host} shows the other.`;
  return { record, isOpen: false, text, once: `fork ${tip.before}` };
}

function afterRemoval(view: SyncState, lineage: VersionGraph, tip: ListedWrite, record: WorkRecord): Fork | undefined {
  const editor = lineage.tips.find(({ kind, after }) => kind === 'wrote' && after === record.hash);
  if (tip.host !== view.host || !editor || editor.after === tip.before) return undefined;
  if (!lineage.haveCommonAncestor(tip.after, record.hash) || lineage.leadsTo(tip.after, record.hash)) return undefined;
  const taskFiles =
    record.kind === 'task' ? ` \`ctxstore restore ${record.id}\` brings back its logs and attachments.` : '';
  const text = `${record.id} was removed here, and is back because ${editor.host} edited it meanwhile.${taskFiles}`;
  return { record, isOpen: false, text, once: `back ${tip.before}` };
}

function lossHere(view: SyncState, lineage: VersionGraph, record: WorkRecord, hash: string, replaced?: Version): Fork {
  const once = `lost ${hash}`;
  if (isMerged(view, lineage, record, hash)) {
    const text = `${record.id} was edited on two hosts, and now holds both edits.`;
    return { record, isOpen: false, text, once, replaced };
  }
  // A person may have rewritten those very words on purpose.
  const isCertain = lineage.lists(record.hash);
  const version = `${record.id} ${versionName(hash)}`;
  const text =
    `${record.id} was replaced by a version that lacks the edit made here (a fork${isCertain ? '' : ', unless that was meant'}). ` +
    `\`ctxstore history ${version}\` shows what was here, and \`ctxstore restore ${version}\` brings it back.`;
  return { record, isOpen: isCertain, text, once, replaced };
}

/** Whether the other host has made this host's edit too, line for line, as it does to settle a fork. */
function isMerged({ history, workgraph }: SyncState, lineage: VersionGraph, record: WorkRecord, hash: string): boolean {
  const versions = history.ofRecord(record);
  const at = versions.findLastIndex((version) => version.hash === hash);
  const theirs = lineage.ancestorsOf(record.hash, { throughLosses: false });
  const [base, ours] = [versions.slice(0, at).findLast((version) => theirs.has(version.hash)), versions[at]].map(
    (version) => version && history.read(version),
  );
  if (!base || !ours) return false;
  return (
    quietly(() => holdsChange(workgraph.text(record.key), decode(base.bytes).text, decode(ours.bytes).text)) ?? false
  );
}

function hasSeen(view: SyncState, record: WorkRecord, hash: string): boolean {
  return view.history.ofRecord(record).some((version) => version.hash === hash);
}

function nameOf({ host, before, after }: ListedWrite): string {
  return `${host} ${before} ${after}`;
}
