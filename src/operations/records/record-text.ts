import { bodyText, servedText } from '../../answers/decisions.ts';
import { Doubts } from '../../answers/doubts.ts';
import { asText, headed, listed, oneLine, quote, recordLine } from '../../answers/lines.ts';
import { linksOf } from '../../answers/links.ts';
import { taskText } from '../../answers/task-decisions.ts';
import { logLine } from '../../answers/task-progress.ts';
import { inIdOrder } from '../../graph/graph.ts';
import { isInForce, standingOf } from '../../graph/standing.ts';
import { turnsOf } from '../../graph/task-relations.ts';
import { decode } from '../../markdown/encoding.ts';
import { findSection, sectionNames } from '../../markdown/sections.ts';
import { StoreError } from '../../model/errors.ts';
import { bare, fold } from '../../model/ids.ts';
import { isReference, valuesOf } from '../../model/keys.ts';
import type { Task, WorkRecord } from '../../model/records.ts';
import { findNearest } from '../../model/suggest.ts';
import { pathOf } from '../../store/place.ts';
import type { Session } from '../session.ts';

const MAX_LISTED_LINKS = 30;
const LATEST_LOG_ENTRIES = 5;
/** Relations that the record's own line, or a list of lines below it, says already. */
const SAID_ELSEWHERE = ['members', 'turns'];

/** A record's own keys, under their names in the file. Those that link to other records are in `linksOf`. */
export function keysOf(record: WorkRecord): Record<string, readonly string[]> {
  const shown = valuesOf(record).filter(([key]) => !key.unlisted && !isReference(key));
  const keys = Object.fromEntries(shown.map(([{ name }, value]) => [name, [value].flat().map(String)]));
  return record.formerly.length > 0 ? { ...keys, formerly: record.formerly } : keys;
}

/** Everything under a record's line: its keys and links, its body, and its related records and files. */
export function fullText(session: Session, record: WorkRecord): string {
  const links = Object.entries(linksOf(session.graph, record)).filter(([name]) => !SAID_ELSEWHERE.includes(name));
  return [
    ...Object.entries(keysOf(record)).map(([name, values]) => oneLine(`${name}: ${values.join(' | ')}`)),
    ...links.map(([name, ids]) => oneLine(`${name}: ${listed(ids, MAX_LISTED_LINKS)}`)),
    record.kind === 'task' ? taskText(session.workgraph, record, session.hosts()) : bodyText(session.workgraph, record),
    ...(record.kind === 'task' ? taskLines(session, record) : []),
    ...(record.kind === 'topic' ? bundleLines(session, bare(record.id)) : []),
  ]
    .filter(Boolean)
    .join('\n');
}

/** A topic's members: the decisions in force in full, and a line for each of the others. */
export function bundleLines(session: Session, name: string): string[] {
  const { graph, workgraph } = session;
  const hosts = session.hosts();
  const doubts = new Doubts(workgraph, hosts);
  const members = inIdOrder(graph.members(name));
  const decisions = members.filter((member) => member.kind === 'decision');
  const inForce = decisions.filter((decision) => isInForce(standingOf(graph, decision, hosts)));
  const proposed = decisions.filter((decision) => decision.status === 'proposed');
  const retired = decisions.length - inForce.length - proposed.length;
  const others = [...proposed, ...members.filter((member) => member.kind === 'task')];
  return [
    ...inForce.map((decision) => servedText({ ...doubts.summarise(decision), body: bodyText(workgraph, decision) })),
    ...others.map((member) => recordLine(graph, member, hosts)),
    ...(retired > 0 ? [`Not in force: ${retired} more, which search_workgraph lists by topic.`] : []),
  ];
}

/** One section of the body. A task's `log` is its whole log. */
export function sectionText(session: Session, record: WorkRecord, name: string): string {
  const body = session.workgraph.body(record);
  const log = record.kind === 'task' && fold(name) === 'log' ? session.workgraph.log(record) : [];
  const section = findSection(body, name);
  if (section !== undefined || log.length > 0)
    return [quote(section ?? ''), ...log.map((entry) => asText(logLine(entry)))].join('\n').trimStart();
  const names = sectionNames(body);
  const next = names.length > 0 ? `It has: ${listed(names, MAX_LISTED_LINKS)}.` : 'Read it without section.';
  throw new StoreError('not-found', `${record.id} has no section "${name}".`, next);
}

export function attachmentText(session: Session, record: WorkRecord, name: string): string {
  const files = record.kind === 'task' ? session.workgraph.attachmentsOf(record) : [];
  const file = files.find((each) => fold(each.name) === fold(name.replace(/^(?:\.\/)?files\//, '')));
  if (!file) {
    const names = files.map((each) => each.name);
    const nearest = findNearest(name, names);
    const next = nearest ? `The nearest is "${nearest}".` : `It has: ${listed(names, MAX_LISTED_LINKS) || 'none'}.`;
    throw new StoreError('not-found', `${record.id} has no attachment "${name}".`, next);
  }
  const bytes = session.workgraph.bytes(file.key);
  try {
    return asText(decode(bytes).text);
  } catch {
    throw new StoreError('usage', `${file.name} is not text.`, `Open it at ${pathOf(session.place, file.key)}.`);
  }
}

function taskLines(session: Session, task: Task): string[] {
  const log = session.workgraph.log(task);
  const earlier = log.length - LATEST_LOG_ENTRIES;
  const files = session.workgraph.attachmentsOf(task).map((file) => file.name);
  return [
    ...(files.length > 0 ? [oneLine(`Attachments (read one with file): ${listed(files, MAX_LISTED_LINKS)}`)] : []),
    ...headed(
      'Turns:',
      turnsOf(session.graph, task).map((turn) => recordLine(session.graph, turn)),
    ),
    ...headed(
      earlier > 0 ? `Log, after ${earlier} earlier entries (section "log" has all):` : 'Log:',
      log.slice(-LATEST_LOG_ENTRIES).map((entry) => asText(logLine(entry))),
    ),
  ];
}
