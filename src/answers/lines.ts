import type { Graph } from '../graph/graph.ts';
import { directPredecessors, type Hosts, NO_HOSTS, standingOf, successorsInForce } from '../graph/standing.ts';
import { taskSuccessors, waitingFor } from '../graph/task-relations.ts';
import { reach } from '../graph/walk.ts';
import { withoutComments, withoutTitle } from '../markdown/sections.ts';
import { compareIds, isLinked, scopeOf } from '../model/ids.ts';
import { type Decision, isClosed, type Kind, type Task, type WorkRecord } from '../model/records.ts';

const MAX_TITLE_CHARACTERS = 160;
const MAX_WARNING_CHARACTERS = 600;
const MAX_LISTED_NAMES = 6;
/** Control characters could drive a terminal or hide text from the person who reads it. */
const CONTROL_CHARACTERS = /[^\P{Cc}\n\t]|[\u202A-\u202E\u2066-\u2069]/gu;

/** A record as every answer names it, in text and in JSON. */
export interface Summary {
  readonly id: string;
  readonly kind: Kind;
  readonly title: string;
  /** For a decision, its standing: what holds, which its own file may not say. Topics have none. */
  readonly status?: string;
  /** For reading, not for parsing: "replaces D4", "waits for T5". */
  readonly notes?: readonly string[];
}

export function summarise(graph: Graph, record: WorkRecord, hosts: Hosts = NO_HOSTS): Summary {
  const { id, kind, title } = record;
  if (record.kind === 'topic') return { id, kind, title };
  const status = record.kind === 'task' ? record.status : standingOf(graph, record, hosts);
  const notes = record.kind === 'task' ? taskNotes(graph, record) : decisionNotes(graph, record, status, hosts);
  return notes.length > 0 ? { id, kind, title, status, notes } : { id, kind, title, status };
}

export function summaryLine({ id, kind, title, status, notes = [] }: Summary): string {
  const isImplied = kind === 'decision' && status === 'active';
  const isNoted = status === undefined || notes[0]?.startsWith(status);
  const marks = isImplied || isNoted ? notes : [status, ...notes];
  return `[${oneLine(id)}] ${oneLine(title, MAX_TITLE_CHARACTERS)}${marks.length > 0 ? ` (${oneLine(marks.join('; '))})` : ''}`;
}

export function recordLine(graph: Graph, record: WorkRecord, hosts: Hosts = NO_HOSTS): string {
  return summaryLine(summarise(graph, record, hosts));
}

/** A body without what the record's line says already: a heading, or an opening paragraph, that is its title. */
export function belowTitle(body: string, title: string): string {
  const text = quote(withoutTitle(body, title));
  const rest = text.slice(title.length);
  const isRepeat = text.startsWith(title) && title.length <= MAX_TITLE_CHARACTERS && /^(?:$|\n[\n#])/.test(rest);
  return isRepeat ? rest.replace(/^\n+/, '') : text;
}

export function warningLine(text: string): string {
  return `! ${oneLine(text, MAX_WARNING_CHARACTERS)}`;
}

/** Store text made fit for an answer. Only a record's line starts with `[`, and only a warning's with `!`. */
export function quote(text: string): string {
  return asText(
    withoutComments(text)
      .replace(/\n\s*\n\s*\n/g, '\n\n')
      .trim(),
  );
}

/** Like `quote`, for text that is not markdown and must stay whole. */
export function asText(text: string): string {
  return text
    .replace(/\r\n?|[\u2028\u2029]/g, '\n')
    .replace(CONTROL_CHARACTERS, '')
    .replace(/^(?=[[!])/gm, ' ');
}

export function oneLine(text: string, mostCharacters: number = Number.POSITIVE_INFINITY): string {
  const line = text.replace(/\s+/g, ' ').replace(CONTROL_CHARACTERS, '').trim();
  return line.length > mostCharacters ? `${line.slice(0, mostCharacters).replace(/[\uD800-\uDBFF]$/, '')}…` : line;
}

/** "a, b, c and 4 more". */
export function listed(names: readonly string[], most: number = MAX_LISTED_NAMES): string {
  return names.slice(0, most).join(', ') + (names.length > most ? ` and ${names.length - most} more` : '');
}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

/** The lines under their heading, or nothing when there are none. */
export function headed(heading: string, lines: readonly string[]): string[] {
  return lines.length > 0 ? [heading, ...lines] : [];
}

export function idsOf(records: Iterable<{ readonly id: string }>): string[] {
  return [...records].map((record) => record.id);
}

function note(label: string, names: readonly string[]): string[] {
  return names.length > 0 ? [`${label} ${listed(names)}`] : [];
}

function taskNotes(graph: Graph, task: Task): string[] {
  return [
    ...note('superseded by', idsOf(taskSuccessors(graph, task))),
    ...note('waits for', isClosed(task.status) ? [] : waitingFor(graph, task)),
  ];
}

function decisionNotes(graph: Graph, decision: Decision, standing: string, hosts: Hosts): string[] {
  const successors = idsOf(successorsInForce(graph, decision, hosts));
  // The pointer that a move left is shown even where its target is missing, or holds only on another host.
  const moved = decision.supersededBy.filter((id) => isLinked(scopeOf(id)) && scopeOf(id) !== decision.scope);
  if (standing === 'superseded') return note('superseded by', successors.length > 0 ? successors : moved);
  if (standing === 'disputed') return note('disputed with', successors);
  if (standing === 'obsolete' || standing === 'rejected') return [];
  const replaced = idsOf(reach(decision, (each) => directPredecessors(graph, each))).sort(compareIds);
  return [
    ...note(standing === 'proposed' ? 'would replace' : 'replaces', replaced.reverse()),
    ...note('refines', idsOf(graph.targets(decision, 'refines'))),
    ...note('only on', decision.hosts),
    ...note('guard:', decision.enforce ? [decision.enforce] : []),
  ];
}
