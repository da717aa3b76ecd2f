import { linksOf } from '../../answers/links.ts';
import { inIdOrder } from '../../index/graph.ts';
import { turnsOf } from '../../index/task-relations.ts';
import { findLinks } from '../../markdown/links.ts';
import { withoutTitle } from '../../markdown/sections.ts';
import { bare } from '../../model/ids.ts';
import type { WorkRecord } from '../../model/records.ts';
import { keysOf } from '../../operations/records/record-text.ts';
import type { Session } from '../../operations/session.ts';
import { renderBody } from '../prose/render-body.ts';
import type { Prose, RecordDetail } from '../shapes.ts';
import { lineageOf } from './decisions.ts';
import { Items, type Subject, shownPath } from './items.ts';
import { sliceOf } from './slices.ts';
import { taskCard } from './tasks.ts';

const MAX_LISTED = 100;

export function record(session: Session, query: URLSearchParams): RecordDetail {
  const { graph, workgraph, place } = session;
  const items = new Items(session);
  const subject = items.get(query.get('ref') ?? '');
  const file = typeof subject === 'string' ? undefined : subject;
  const task = file?.kind === 'task' ? file : undefined;
  const attachments = task ? workgraph.filesOf(task).flatMap((each) => ('name' in each ? each.name : [])) : [];
  return {
    ...items.of(subject),
    path: file && shownPath(place, file.key),
    created: file?.created,
    updated: file?.updated,
    fields: file ? keysOf(file) : {},
    lineage: file?.kind === 'decision' ? lineageOf(session, items, file) : [],
    body: file ? bodyOf(session, items, file) : [],
    turns: sliceOf(task ? turnsOf(graph, task) : [], MAX_LISTED, (turn) => taskCard(session, items, turn)),
    links: linksBothWays(session, items, subject),
    attachments: sliceOf(attachments, MAX_LISTED, (name) => name),
    log: sliceOf(task ? workgraph.log(task).toReversed() : [], MAX_LISTED, (entry) => entry),
  };
}

function bodyOf({ workgraph }: Session, items: Items, file: WorkRecord): Prose[] {
  return renderBody(withoutTitle(workgraph.body(file), file.title), (link) => {
    const [id] = findLinks(file.key, link);
    return id === undefined ? undefined : items.named(id, file);
  });
}

function linksBothWays({ graph }: Session, items: Items, subject: Subject): RecordDetail['links'] {
  const own = typeof subject === 'string' ? {} : linksOf(graph, subject);
  const name = typeof subject === 'string' ? subject : subject.kind === 'topic' && bare(subject.id);
  const naming = (kind: string): string[] => {
    const edges = name ? graph.edgesToTopic(name).filter((edge) => edge.kind === kind) : [];
    return inIdOrder(new Set(edges.map((edge) => edge.source))).map((each) => each.id);
  };
  // A topic's members are the same whichever of its files is open, or if it has none.
  const links = {
    related: naming('related'),
    linked_from: naming('link'),
    ...own,
    members: naming('topic'),
    turns: [],
  };
  const itemOf = (relation: string, id: string) =>
    relation === 'topics' ? items.of(items.topic(id)) : items.named(id);
  return Object.entries(links)
    .filter(([, ids]) => ids.length > 0)
    .map(([relation, ids]) => ({ relation, ...sliceOf(ids, MAX_LISTED, (id) => itemOf(relation, id)) }));
}
