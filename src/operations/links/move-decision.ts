import { basename, dirname } from 'node:path';
import { z } from 'zod';
import { listed, summarise, summaryLine } from '../../answers/lines.ts';
import { standingOf } from '../../graph/standing.ts';
import { findLinks } from '../../markdown/links.ts';
import { bodyOf } from '../../markdown/parse-record.ts';
import { proseOf, replaceSpans } from '../../markdown/prose.ts';
import { setBody } from '../../markdown/sections.ts';
import { setKeys } from '../../markdown/set-keys.ts';
import { StoreError } from '../../model/errors.ts';
import { bare, fold, isLinked, qualify, type Scope, scopeOf } from '../../model/ids.ts';
import { STORE_FOLDER } from '../../model/layout.ts';
import type { Decision, Keys } from '../../model/records.ts';
import { isShared } from '../../store/hosts/entries.ts';
import { isSameFolder, refuseIfUnread } from '../../store/links.ts';
import { findPlace, storeFolder } from '../../store/place.ts';
import { Workgraph } from '../../store/workgraph.ts';
import { type Writer, withWriter } from '../../store/write/writer.ts';
import { getForWrite, referenceTo } from '../lookup.ts';
import { defineOperation } from '../operation.ts';
import type { Session } from '../session.ts';

const LINK = /\[\[[^[\]\n]+\]\]|\[([^[\]\n]*)\]\([^()\n]+\)/g;

export const moveDecision = defineOperation({
  name: 'move_decision',
  effect: 'write',
  input: z.object({
    id: z.string().describe('The decision'),
    to: z.string().describe('"global" for the host-wide store, or the name of a linked store'),
  }),
  commands: [
    {
      name: 'decision move',
      summary: 'Move a decision to the host-wide or a linked store, and leave a pointer',
      positional: ['id', 'to'],
      examples: ['decision move D12 global', 'decision move D12 vps'],
    },
  ],
  async run({ id, to }, session) {
    const { graph, workgraph } = session;
    const old = getForWrite(session, id, 'decision');
    const scope = getDestination(session, old, fold(to.trim()).replace(/:$/, ''));
    const text = movedText(session, old, scope);
    // The copy comes first: a crash may then leave the decision in both stores, but never in neither.
    const { id: issued } = await inStore(session, scope, (writer) => {
      const made = writer.createDecision({ keys: { title: old.title, status: 'proposed' }, body: '' });
      return writer.edit(made, () => setKeys(text, { uid: made.uid }));
    });
    const moved = qualify(bare(issued), scope);
    await session.write(old.scope, (writer) =>
      leavePointer(session, writer, getForWrite(session, old.id, 'decision'), moved),
    );
    if (scope === 'global' && isShared(session.place, 'project'))
      session.warn(
        'Other hosts share this project, but not this host-wide store, so the decision no longer applies there.',
      );
    const hosts = session.place.links.get(scope)?.hosts;
    if (hosts && old.hosts.length === 0) session.warn(`It now applies only to the host ${hosts.join(' or ')}.`);
    await workgraph.refresh();
    return { record: summarise(graph, graph.find(moved) as Decision), from: old.id };
  },
  render: ({ record, from }) => `${summaryLine(record)}\nMoved. ${from} now points to ${record.id}.`,
});

function getDestination({ graph, workgraph }: Session, decision: Decision, name: string): Scope {
  const link = workgraph.links.find((each) => each.name === name);
  if (link?.state === 'missing') refuseIfUnread([link], `${name}:`);
  if (!link && name !== 'global') {
    const names = listed(['global', ...workgraph.links.map((each) => each.name)]);
    throw new StoreError('not-found', `No store is linked as "${name}".`, `Give one of: ${names}.`);
  }
  const scope = link?.state === 'read' ? name : 'global';
  if (scope === decision.scope)
    throw new StoreError('refused', `${decision.id} is in that store already.`, 'Name another store.');
  const standing = standingOf(graph, decision);
  if (standing !== 'active')
    throw new StoreError('refused', `${decision.id} is ${standing}.`, 'Only a decision that is in force can be moved.');
  return scope;
}

/** A linked store is written as its own project would write it, with its lock, its ids and its history. */
async function inStore(session: Session, scope: Scope, change: (writer: Writer) => Decision): Promise<Decision> {
  if (!isLinked(scope)) return session.write(scope, change);
  const folder = storeFolder(session.place, scope);
  const place = findPlace({ ...session.place, root: dirname(folder) });
  if (!isSameFolder(storeFolder(place, 'project'), folder)) {
    const next = `Link a folder named ${STORE_FOLDER}, outside any linked git worktree. Nothing was moved.`;
    throw new StoreError('refused', `${folder} is not a project's own store, so it can only be read.`, next);
  }
  const workgraph = new Workgraph(place);
  try {
    return await withWriter(workgraph, 'project', change);
  } finally {
    workgraph.close();
  }
}

/** The file as the other store will hold it. There, a bare id would mean another record. */
function movedText(session: Session, decision: Decision, scope: Scope): string {
  const origin = decision.scope === 'global' ? 'the host-wide store' : basename(session.place.root);
  const isReachable = (id: string): boolean =>
    scopeOf(id) === scope || (scopeOf(id) === 'global' && !session.place.links.get(scope)?.hosts);
  const spelt = (id: string): string => (scopeOf(id) === scope ? bare(id) : id);
  const described = (id: string): string => (scopeOf(id) === decision.scope ? `${bare(id)} of ${origin}` : id);
  const lost = new Set<string>();
  const kept = (ids: readonly string[]): string[] => ids.filter((id) => isReachable(id) || !lost.add(id)).map(spelt);
  const keys: Keys = {
    refines: kept(decision.refines),
    compatible: decision.compatible.filter(isReachable).map(spelt),
    from: decision.from && isReachable(decision.from) ? spelt(decision.from) : undefined,
    // These tell of its past, which stays with the pointer.
    supersedes: undefined,
    superseded_by: undefined,
    formerly: undefined,
    refs: undefined,
  };
  const text = session.workgraph.text(decision.key);
  const body = bodyOf(text);
  const links = [...proseOf(body).matchAll(LINK)].flatMap(({ 0: whole, 1: label, index }) => {
    const [id] = findLinks(decision.key, whole);
    const isRecord = id !== undefined && (/^[TD]\d/.test(bare(id)) || session.graph.find(id)?.kind === 'decision');
    return isRecord ? { id, label, start: index, end: index + whole.length } : [];
  });
  const relinked = replaceSpans(body, links, ({ id, label }) => {
    const name = isReachable(id) || !lost.add(id) ? `[[${spelt(id)}]]` : described(id);
    return label && !label.includes('\0') ? `${label} (${name})` : name;
  });
  if (lost.size > 0)
    session.warn(`The other store cannot reach ${listed([...lost])}, so the moved decision no longer links there.`);
  return setKeys(relinked === body ? text : setBody(text, relinked), keys);
}

/** The old file keeps its words, so that they lead to the new one. Its exceptions follow the decision. */
function leavePointer({ graph }: Session, writer: Writer, old: Decision, moved: string): void {
  for (const each of graph.sources(old, 'refines')) {
    if (each.kind !== 'decision' || each.scope !== old.scope) continue;
    const refines = each.refines.map((id) => {
      const target = graph.resolve(each, id);
      return target === old ? moved : target ? referenceTo(target, each.scope) : id;
    });
    writer.edit(each, (text) => setKeys(text, { refines }));
  }
  writer.edit(old, (text) => setKeys(text, { status: 'superseded', superseded_by: [moved] }));
}
