import { standingOf } from '../../graph/standing.ts';
import { isOpen, isReady, isSupersededTask } from '../../graph/task-relations.ts';
import { StoreError } from '../../model/errors.ts';
import { bare, fold } from '../../model/ids.ts';
import { DECISION_STATUSES, type Kind, TASK_STATUSES, type WorkRecord } from '../../model/records.ts';
import { findDecisionStatus, findTaskStatus } from '../../model/statuses.ts';
import { findNearest } from '../../model/suggest.ts';
import { findTopicName } from '../lookup.ts';
import type { Session } from '../session.ts';

type Filter = (record: WorkRecord) => boolean;

export interface Filters {
  readonly kind?: Kind | undefined;
  readonly status?: string | undefined;
  readonly topic?: string | undefined;
  readonly ready?: boolean | undefined;
}

export function filterOf(session: Session, { kind, status, topic, ready }: Filters): Filter {
  const filters: Filter[] = [];
  if (kind) filters.push((record) => record.kind === kind);
  if (status) filters.push(statusFilter(session, status));
  if (topic) filters.push(topicFilter(session, topic));
  if (ready) filters.push((record) => record.kind === 'task' && isReady(session.graph, record));
  return (record) => filters.every((accepts) => accepts(record));
}

function statusFilter(session: Session, typed: string): Filter {
  const { graph } = session;
  if (fold(typed.trim()) === 'open') return (record) => record.kind === 'task' && isOpen(graph, record);
  const [ofTasks, ofDecisions] = [findTaskStatus(typed), findDecisionStatus(typed)];
  if (!ofTasks && !ofDecisions) {
    const valid = [...new Set(['open', ...TASK_STATUSES, ...DECISION_STATUSES])].join(', ');
    throw new StoreError('usage', `"${typed}" is not a status.`, `Use one of ${valid}.`);
  }
  const hosts = session.hosts();
  return (record) => {
    if (record.kind === 'topic') return false;
    if (record.kind === 'task')
      return ofDecisions === 'superseded' ? isSupersededTask(graph, record) : record.status === ofTasks;
    const standing = standingOf(graph, record, hosts);
    return (standing === 'disputed' ? 'active' : standing) === ofDecisions;
  };
}

function topicFilter(session: Session, typed: string): Filter {
  const name = findTopicName(session, typed);
  if (name === undefined) {
    const nearest = findNearest(typed, session.graph.topicNames());
    throw new StoreError(
      'not-found',
      `There is no topic "${typed}".`,
      nearest ? `The nearest is "${nearest}".` : 'The briefing lists the topics.',
    );
  }
  return (record) => (record.kind === 'topic' ? bare(record.id) === name : record.topics.includes(name));
}
