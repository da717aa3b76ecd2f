// One file edited on two hosts cannot be prevented, so it is noticed: from each host's list of its recent writes.

import { quietly } from '../../fs/disk.ts';
import { decode } from '../../markdown/encoding.ts';
import type { WorkRecord } from '../../model/records.ts';
import { isHeld } from '../hosts/claims.ts';
import { isShared } from '../hosts/entries.ts';
import { holdsChange, lacksChange } from '../write/announce.ts';
import { type Snapshot, type Version, versionName } from '../write/history.ts';
import { LocalList } from '../write/local-state.ts';
import { holderOf } from './diagnosis.ts';
import type { SyncNotice, SyncState } from './state.ts';
import { type ListedWrite, readVersionGraphs, type VersionGraph } from './version-graph.ts';

export interface Fork extends SyncNotice {
  readonly record: WorkRecord;
  /** Someone has yet to choose between the versions, as far as this host can tell. */
  readonly isOpen: boolean;
  /** This host's version, which the sync has just replaced. It is still to be protected, and announced. */
  readonly replaced?: Version | undefined;
  /** Set where each host still has its own version: the host that is told to give up its copy. */
  readonly yieldingHost?: string;
}

/** The state of one look for forks. */
interface ForkSearch {
  readonly state: SyncState;
  /** The writes that this copy is known to have held. If a later edit undoes one, that is no fork. */
  readonly absorbed: Set<string>;
}

export function findForks(state: SyncState): Fork[] {
  const { workgraph, scope } = state;
  if (!isShared(workgraph.place, scope)) return [];
  const list = new LocalList(workgraph.place, scope, 'absorbed');
  const search = { state, absorbed: new Set(list.read()) };
  const known = search.absorbed.size;
  const graphs = readVersionGraphs(workgraph.place, scope);
  const forks = graphs.flatMap((versions) => forksIn(search, versions));
  if (search.absorbed.size > known) {
    list.replace(graphs.flatMap(({ tips }) => tips.map(nameOf)).filter((name) => search.absorbed.has(name)));
  }
  return forks;
}

function forksIn(search: ForkSearch, versions: VersionGraph): Fork[] {
  const record = findRecord(search.state, versions);
  if (!record) return [];
  const forks = versions.tips.flatMap((tip) => {
    if (tip.kind === 'lost') return afterLoss(search.state, versions, tip, record) ?? [];
    if (tip.kind === 'removed') return afterRemoval(search.state, versions, tip, record) ?? [];
    return (tip.host === search.state.host ? afterOurWrite : afterTheirWrite)(search, versions, tip, record) ?? [];
  });
  forks.push(...[afterTheirHandEdit(search.state, versions, record) ?? []].flat());
  return [...new Map(forks.map((fork) => [fork.once, fork])).values()];
}

function findRecord(state: SyncState, { tips, handEdits }: VersionGraph): WorkRecord | undefined {
  const [tip] = [...tips, ...handEdits];
  const claim = state.claims.of(tip?.uid).findLast(isHeld);
  if (claim) return holderOf(state, claim);
  return state.workgraph.graph.withId(tip?.id ?? '').find(({ uid }) => uid === tip?.uid);
}

function afterOurWrite(
  search: ForkSearch,
  versions: VersionGraph,
  tip: ListedWrite,
  record: WorkRecord,
): Fork | undefined {
  if (tip.after === record.hash || !isMissing(search, versions, tip, record)) return undefined;
  const theirs = versions.ancestorsOf(record.hash).add(record.hash);
  // A hand edit on top of our write holds both.
  const ours = search.state.history.ofRecord(record).findLast(({ hash }) => !theirs.has(hash));
  return lossHere(search.state, versions, record, ours?.hash ?? tip.after, ours);
}

function afterTheirWrite(
  search: ForkSearch,
  versions: VersionGraph,
  tip: ListedWrite,
  record: WorkRecord,
): Fork | undefined {
  const { state, absorbed } = search;
  if (tip.after === record.hash) {
    if (absorbed.has(nameOf(tip))) return undefined;
    const edit = findOverwrittenHandEdit(state, versions, record);
    if (!edit) absorbed.add(nameOf(tip));
    return edit && lossHere(state, versions, record, edit.hash, edit);
  }
  if (!isMissing(search, versions, tip, record) || hasSeen(state, record, tip.after)) return undefined;
  // Both hosts give the same advice. If each merged into its own copy, the two files would still differ.
  const [keeper, yieldingHost] = [state.host, tip.host].sort() as [string, string];
  const text =
    `${record.id} was edited both here and on ${tip.host} (a fork), and this copy lacks the edit made there. ` +
    `To settle it, add ${yieldingHost}'s edit (\`ctxstore show ${record.id}\` there) to the copy on ${keeper}, ` +
    `then run \`ctxstore resolve ${record.id}\` on ${yieldingHost} only.`;
  return { record, isOpen: true, text, once: `fork ${tip.after}`, yieldingHost };
}

/** Another host saw the file go from one version straight to this one, and a hand edit here came between the two. */
function afterTheirHandEdit(state: SyncState, versions: VersionGraph, record: WorkRecord): Fork | undefined {
  const theirs = versions.handEdits.findLast(({ host, after }) => host !== state.host && after === record.hash);
  const earlier = theirs ? state.history.ofRecord(record).filter(({ hash }) => hash !== record.hash) : [];
  const [base, ours] = [earlier.findLast(({ hash }) => hash === theirs?.before), earlier.at(-1)];
  if (
    !base ||
    !ours ||
    ours === base ||
    ours.event === 'written' ||
    ours.event === 'removed' ||
    versions.lists(ours.hash)
  )
    return undefined;
  const [before, after] = [base, ours].map((version) => state.history.read(version));
  if (!before || !after || holdsEdit(state, record, before, after)) return undefined;
  return { ...lossHere(state, versions, record, ours.hash), isOpen: !isAccepted(state, ours.hash) };
}

/** After `ctxstore resolve`. */
function isAccepted({ notes }: SyncState, hash: string): boolean {
  return notes.has(`accepted lost ${hash}`);
}

/** Whether the record as it stands here has gone another way than this write. */
function isMissing(
  { state, absorbed }: ForkSearch,
  versions: VersionGraph,
  tip: ListedWrite,
  record: WorkRecord,
): boolean {
  // The write is still on its way, or was undone on purpose.
  if (versions.leadsTo(record.hash, tip.after)) return false;
  if (!versions.leadsTo(tip.after, record.hash)) {
    if (versions.haveCommonAncestor(tip.after, record.hash)) return true;
    if (absorbed.has(nameOf(tip))) return false;
    if (lacksChange(state.workgraph.text(record.key), tip.marks)) return true;
  }
  absorbed.add(nameOf(tip));
  return false;
}

/** A version that was here between another host's starting point and its result, and that it never started from. */
function findOverwrittenHandEdit(state: SyncState, versions: VersionGraph, record: WorkRecord): Version | undefined {
  const ancestors = versions.ancestorsOf(record.hash);
  const earlier = state.history.ofRecord(record).filter(({ hash }) => hash !== record.hash);
  const last = earlier.at(-1);
  return last?.event === 'found' && !ancestors.has(last.hash) && earlier.some(({ hash }) => ancestors.has(hash))
    ? last
    : undefined;
}

function afterLoss(state: SyncState, versions: VersionGraph, tip: ListedWrite, record: WorkRecord): Fork | undefined {
  if (tip.after !== record.hash || versions.leadsTo(tip.before, tip.after, { throughLosses: false })) return undefined;
  if (tip.host === state.host) return lossHere(state, versions, record, tip.before);
  if (hasSeen(state, record, tip.before)) return undefined;
  const text =
    `${record.id} was edited both here and on ${tip.host} (a fork), and the sync kept this side. ` +
    `\`ctxstore history ${record.id} ${versionName(tip.before)}\` on ${tip.host} shows the other.`;
  return { record, isOpen: false, text, once: `fork ${tip.before}` };
}

function afterRemoval(
  state: SyncState,
  versions: VersionGraph,
  tip: ListedWrite,
  record: WorkRecord,
): Fork | undefined {
  const editor = versions.tips.find(({ kind, after }) => kind === 'wrote' && after === record.hash);
  if (tip.host !== state.host || !editor || editor.after === tip.before) return undefined;
  if (!versions.haveCommonAncestor(tip.after, record.hash) || versions.leadsTo(tip.after, record.hash))
    return undefined;
  const taskFiles =
    record.kind === 'task' ? ` \`ctxstore restore ${record.id}\` brings back its logs and attachments.` : '';
  const text = `${record.id} was removed here, and is back because ${editor.host} edited it meanwhile.${taskFiles}`;
  return { record, isOpen: false, text, once: `back ${tip.before}` };
}

function lossHere(
  state: SyncState,
  versions: VersionGraph,
  record: WorkRecord,
  hash: string,
  replaced?: Version,
): Fork {
  const once = `lost ${hash}`;
  if (isMerged(state, versions, record, hash)) {
    const text = `${record.id} was edited on two hosts, and now holds both edits.`;
    return { record, isOpen: false, text, once, replaced };
  }
  // A person may have rewritten those very words on purpose.
  const isCertain = versions.lists(record.hash);
  const version = `${record.id} ${versionName(hash)}`;
  const text =
    `${record.id} was replaced by a version that lacks the edit made here (a fork${isCertain ? '' : ', unless that was meant'}). ` +
    `\`ctxstore history ${version}\` shows what was here, and \`ctxstore restore ${version}\` brings it back. ` +
    `\`ctxstore resolve ${record.id}\` keeps the new one.`;
  return { record, isOpen: isCertain && !isAccepted(state, hash), text, once, replaced };
}

/** Whether the other host has made this host's edit too, line for line, as it does to settle a fork. */
function isMerged(state: SyncState, versions: VersionGraph, record: WorkRecord, hash: string): boolean {
  const { history } = state;
  const kept = history.ofRecord(record);
  const at = kept.findLastIndex((version) => version.hash === hash);
  const theirs = versions.ancestorsOf(record.hash, { throughLosses: false });
  const [base, ours] = [kept.slice(0, at).findLast((version) => theirs.has(version.hash)), kept[at]].map(
    (version) => version && history.read(version),
  );
  return base !== undefined && ours !== undefined && holdsEdit(state, record, base, ours);
}

function holdsEdit({ workgraph }: SyncState, record: WorkRecord, before: Snapshot, after: Snapshot): boolean {
  return (
    quietly(() => holdsChange(workgraph.text(record.key), decode(before.bytes).text, decode(after.bytes).text)) ?? false
  );
}

function hasSeen(state: SyncState, record: WorkRecord, hash: string): boolean {
  return state.history.ofRecord(record).some((version) => version.hash === hash);
}

function nameOf({ host, before, after }: ListedWrite): string {
  return `${host} ${before} ${after}`;
}
