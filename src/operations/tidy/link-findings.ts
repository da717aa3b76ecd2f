import { relative } from 'node:path';
import { idsOf, listed } from '../../answers/lines.ts';
import { type StaleFile, StaleFiles, staleText } from '../../answers/stale-files.ts';
import { type Graph, inIdOrder } from '../../graph/graph.ts';
import { isInForce, standingOf } from '../../graph/standing.ts';
import { isSupersededTask } from '../../graph/task-relations.ts';
import type { WorkRecord } from '../../model/records.ts';
import { type Place, pathOf } from '../../store/place.ts';
import type { Workgraph } from '../../store/workgraph.ts';
import { findDeadLinks, findMissingSources } from '../doctor/link-checks.ts';
import { type Fix, PLACEHOLDER, type QueueItem } from './finding.ts';

const SET_COMMANDS = { task: 'task set', decision: 'decision set', topic: 'topic' } as const;

/** What records point at and is no longer there: files, other records and topics. */
export function linkFindings(workgraph: Workgraph): QueueItem[] {
  const { graph, place } = workgraph;
  const files = new StaleFiles(place, { thorough: true });
  const items = [...graph.all('task'), ...graph.all('decision'), ...graph.all('topic')].flatMap((record) => {
    const isLive = !isHistory(graph, record);
    // A task's text tells what was true at the time, so only its sources are checked.
    const stale = isLive ? files.of(record, record.kind === 'task' ? undefined : workgraph.body(record)) : [];
    const isUnexplained = (source: string): boolean => !stale.some(({ name }) => name === source);
    const missing =
      isLive && record.kind !== 'decision'
        ? findMissingSources(place, { ...record, sources: record.sources.filter(isUnexplained) })
        : [];
    const dead = [...findDeadLinks(workgraph, record), ...missing].map(
      ({ message }): QueueItem => ({
        kind: 'dead-link',
        records: [record],
        about: message,
        text: `${record.id}: ${message}`,
        fixes: [editFix(place, record)],
      }),
    );
    return [...(stale.length > 0 ? [staleItem(place, record, stale)] : []), ...dead];
  });
  return [...items, ...undefinedTopics(graph)];
}

function isHistory(graph: Graph, record: WorkRecord): boolean {
  if (record.kind === 'decision') return !isInForce(standingOf(graph, record));
  return record.kind === 'task' && (record.status === 'obsolete' || isSupersededTask(graph, record));
}

function editFix(place: Place, record: WorkRecord): Fix {
  const path = relative(place.cwd, pathOf(place, record.key));
  return { command: 'edit', subject: path };
}

function staleItem(place: Place, record: WorkRecord, stale: readonly StaleFile[]): QueueItem {
  const [key, entries] = record.kind === 'decision' ? ['paths', record.paths] : ['sources', record.sources];
  const mended = entries.flatMap((entry) => {
    const file = stale.find(({ name }) => name === entry);
    return file ? (file.renamedTo ?? []) : entry;
  });
  const set = { command: SET_COMMANDS[record.kind], subject: record.id };
  const isAllGone = record.kind === 'decision' && mended.length === 0 && stale.every((file) => !file.renamedTo);
  return {
    kind: 'stale-file',
    records: [record],
    about: stale.map(staleText).join(),
    text: `${record.id} "${record.title}"`,
    details: stale.map((file) => `In its ${file.where}: ${staleText(file)}`),
    fixes: [
      ...(isAllGone ? [{ ...set, flags: { status: 'obsolete' } }] : []),
      ...(stale.some(({ where }) => where !== 'text') ? [{ ...set, flags: { [key]: mended } }] : []),
      ...(stale.some(({ where }) => where === 'text') ? [editFix(place, record)] : []),
    ],
  };
}

function undefinedTopics(graph: Graph): QueueItem[] {
  const names = new Set([...graph.topicNames(), ...graph.all('topic').flatMap((topic) => topic.related)]);
  return [...names]
    .filter((name) => graph.topicFiles(name).length === 0)
    .map((name) => {
      const records = inIdOrder(new Set(graph.edgesToTopic(name).map((edge) => edge.source)));
      return {
        kind: 'undefined-topic',
        records,
        about: name,
        text: `${name}, named by ${listed(idsOf(records))}`,
        fixes: [{ command: 'topic', subject: name, flags: { body: PLACEHOLDER } }],
      };
    });
}
