import { idsOf } from '../../answers/lines.ts';
import { linksOf } from '../../answers/links.ts';
import { type Graph, inIdOrder } from '../../graph/graph.ts';
import { turnsOf } from '../../graph/task-relations.ts';
import { withoutTitle } from '../../markdown/sections.ts';
import type { EdgeKind } from '../../model/edges.ts';
import { keysOf } from '../../operations/records/record-text.ts';
import type { Session } from '../../operations/session.ts';
import { renderBody } from '../prose/render-body.ts';
import type { Fields, Item, Lineage, RecordDetail } from '../shapes.ts';
import { lineageOf } from './decisions.ts';
import { findTopicName, Items, type Subject, shownPath } from './items.ts';
import { sliceOf } from './slices.ts';
import { taskCard } from './tasks.ts';

const MAX_LISTED = 100;

export function record(session: Session, query: URLSearchParams): RecordDetail {
  const { graph, workgraph, place } = session;
  const items = new Items(session);
  const subject = items.get(query.get('ref') ?? '');
  const file = typeof subject === 'string' ? undefined : subject;
  const task = file?.kind === 'task' ? file : undefined;
  const lineage = file?.kind === 'decision' ? lineageOf(session, items, file) : [];
  const attachments = task ? workgraph.attachmentsOf(task).map(({ name }) => name) : [];
  return {
    ...items.of(subject),
    path: file && shownPath(place, file.key),
    created: file?.created,
    updated: file?.updated,
    fields: file ? keysOf(file) : {},
    lineage,
    body: file ? renderBody(withoutTitle(workgraph.body(file), file.title), items.linkedFrom(file)) : [],
    turns: sliceOf(task ? turnsOf(graph, task) : [], MAX_LISTED, (turn) => taskCard(session, items, turn)),
    links: linksBothWays(session, items, subject, lineage),
    attachments: sliceOf(attachments, MAX_LISTED, (name) => name),
    log: sliceOf(task ? workgraph.log(task).toReversed() : [], MAX_LISTED, (entry) => entry),
  };
}

/** Turns have a part of their own, and the lineage names most of what a decision replaces or was replaced by. */
function linksBothWays({ graph }: Session, items: Items, subject: Subject, lineage: Lineage): RecordDetail['links'] {
  const file = typeof subject === 'string' ? undefined : subject;
  const own = file ? linksOf(graph, file) : {};
  const inLineage = new Set(lineage.flatMap(({ rows }) => idsOf(rows)));
  const links = Object.entries({ ...own, ...linksToTopic(graph, subject, own) });
  return links.flatMap(([relation, all]) => {
    const ids = relation.startsWith('supersede') ? all.filter((id) => !inLineage.has(id)) : all;
    const itemOf = (id: string): Item => (relation === 'topics' ? items.of(items.topic(id)) : items.named(id, file));
    return relation === 'turns' || ids.length === 0 ? [] : { relation, ...sliceOf(ids, MAX_LISTED, itemOf) };
  });
}

/** Records name a topic and not its file, so these hold whichever of its files is open, or if it has none. */
function linksToTopic(graph: Graph, subject: Subject, own: Fields): Fields {
  const name = findTopicName(subject);
  if (name === undefined) return {};
  const naming = (kind: EdgeKind): string[] => {
    const edges = graph.edgesToTopic(name).filter((edge) => edge.kind === kind);
    return idsOf(inIdOrder(new Set(edges.map((edge) => edge.source))));
  };
  const related = [...new Set([...(own.related ?? []), ...naming('related')])];
  return { related, members: naming('topic'), linked_from: naming('link') };
}
