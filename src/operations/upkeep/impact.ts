import { z } from 'zod';
import { findUsers } from '../../answers/components.ts';
import { headed, oneLine, type Summary, summarise, summaryLine } from '../../answers/lines.ts';
import { type Graph, inIdOrder } from '../../graph/graph.ts';
import { directPredecessors, standingOf } from '../../graph/standing.ts';
import { isSupersededTask } from '../../graph/task-relations.ts';
import { reach } from '../../graph/walk.ts';
import type { Edge, EdgeKind } from '../../model/edges.ts';
import { StoreError } from '../../model/errors.ts';
import { bare, normaliseId } from '../../model/ids.ts';
import type { WorkRecord } from '../../model/records.ts';
import { matchesPath, namesOf } from '../../triggers/globs.ts';
import { filesMatching } from '../doctor/link-checks.ts';
import { findTopicName, getRecord } from '../lookup.ts';
import { defineOperation } from '../operation.ts';
import { impactOfAll } from '../projects/impact.ts';
import { type ProjectName, projectsLine } from '../projects/open-projects.ts';
import { allProjects, flag, text } from '../schema.ts';
import type { Session } from '../session.ts';
import { createTasks, MAX_TASKS_A_CALL } from '../tasks/create-tasks.ts';

const MAX_TITLE_CHARACTERS = 80;
/** The edges whose source relies on their target. */
const RELIANCE: readonly EdgeKind[] = ['topic', 'link', 'depends_on', 'refines', 'from'];
/** A pattern that matches more files than this is named instead of them. */
const MAX_FILES_A_PATTERN = 20;

export const impact = defineOperation({
  name: 'impact',
  effect: 'write',
  store: 'optional-with-all',
  input: z.object({
    id: z.string().describe('The topic, decision or task that changes'),
    plan: flag('Register a turn-task for each dependent'),
    parent: text('With --plan, the task that gets the turns; by default a new one'),
    all: allProjects,
  }),
  commands: [
    {
      name: 'impact',
      summary: 'List what depends on a topic or a decision',
      positional: ['id'],
      examples: ['impact csv-block', 'impact D12 --plan', 'impact global:D3 --all'],
    },
  ],
  async run({ id, plan, parent, all }, session) {
    if (all && plan)
      throw new StoreError(
        'usage',
        '--plan writes to one project, so it cannot go with --all.',
        'Run it in each project.',
      );
    const found = all ? await impactOfAll(session, id, impactOf) : impactOf(session, id);
    return { ...found, planned: plan ? await register(session, found, parent) : [] };
  },
  render(result) {
    return [
      summaryLine(result.subject),
      impactText(result),
      ...headed('Planned:', result.planned.map(summaryLine)),
    ].join('\n');
  },
});

/** A record's files go with its turn, as sources. The subject's own files, and those that use them, get a turn each. */
async function register(session: Session, { subject, records, files }: Impact, parent?: string): Promise<Summary[]> {
  const goal = (name: string): string => `Check that ${name} still holds after the change to [[${subject.id}]].`;
  const ids = new Set(records.map(({ id }) => id));
  const ownerOf = (via: readonly string[]): string => via.findLast((each) => ids.has(each)) ?? subject.id;
  const sourcesOf = (id: string): string[] => files.filter(({ via }) => ownerOf(via) === id).map(({ path }) => path);
  const tasks = [
    ...sourcesOf(subject.id).map((path) => ({ title: `Check ${path}`, goal: goal(path), sources: [path] })),
    ...records
      .filter((each) => !isPlannedCheck(session, each))
      .map(({ id, title }) => ({
        title: `Check ${id}: ${title.slice(0, MAX_TITLE_CHARACTERS)}`,
        goal: goal(`[[${id}]]`),
        sources: sourcesOf(id),
      })),
  ];
  if (tasks.length === 0) return [];
  if (tasks.length > MAX_TASKS_A_CALL) {
    throw new StoreError(
      'limit',
      `That would be ${tasks.length} turns; the most is ${MAX_TASKS_A_CALL}.`,
      'Plan for a narrower topic or decision.',
    );
  }
  const made = parent
    ? []
    : (await createTasks.run({ tasks: [{ title: `Follow up the change to ${subject.id}` }] }, session)).records;
  const turns = await createTasks.run({ tasks, parent: parent ?? made[0]?.id }, session);
  return [...made, ...turns.records];
}

/** The turns of an earlier plan link to the subject too, and checking the checks would double the plan each time. */
function isPlannedCheck(session: Session, { id, title }: Summary): boolean {
  const task = session.graph.find(id);
  return (
    task?.kind === 'task' &&
    title.startsWith('Check ') &&
    /^Check that .* still holds after/m.test(session.workgraph.body(task))
  );
}

export interface Impact {
  readonly projects?: readonly ProjectName[];
  readonly subject: Summary;
  /** Each with the ids that lead to it from the subject. */
  readonly records: readonly (Summary & { readonly via: readonly string[] })[];
  readonly files: readonly { readonly path: string; readonly via: readonly string[] }[];
}

export function impactOf(session: Session, typed: string): Impact {
  const { graph } = session;
  const subject = getSubject(session, typed);
  const dependents = dependentsOf(graph, subject);
  const files = new Map<string, readonly string[]>();
  for (const { record, via } of [{ record: subject, via: [] }, ...dependents]) {
    for (const path of expandedFilesOf(session, record, record === subject)) {
      if (!files.has(path)) files.set(path, [...via, idOf(record)]);
    }
  }
  const sources = typeof subject !== 'string' && subject.kind === 'topic' ? subject.sources : [];
  for (const { path, source } of findUsers(session.place, sources)) {
    if (!files.has(path)) files.set(path, [idOf(subject), source]);
  }
  return {
    subject: typeof subject === 'string' ? { id: subject, kind: 'topic', title: subject } : summarise(graph, subject),
    records: dependents.map(({ record, via }) => ({ ...summarise(graph, record), via })),
    files: [...files].map(([path, via]) => ({ path, via })),
  };
}

/** The lines under the subject's own. */
export function impactText({ records, files, projects }: Impact): string {
  const route = (via: readonly string[]): string => `via ${via.join(' → ')}`;
  const lines = [
    ...headed(
      'Depending on it:',
      records.map((each) => summaryLine({ ...each, notes: [route(each.via)] })),
    ),
    ...headed(
      'Files:',
      files.map(({ path, via }) => oneLine(`- ${path} (${route(via)})`)),
    ),
  ];
  return [lines.join('\n') || 'Nothing depends on it.', ...projectsLine(projects)].join('\n');
}

function getSubject(session: Session, typed: string): ImpactSubject {
  const name = findTopicName(session, typed);
  if (session.graph.find(normaliseId(typed)) || name === undefined) return getRecord(session, typed);
  return session.graph.topicFiles(name)[0] ?? name;
}

function expandedFilesOf(session: Session, record: ImpactSubject, isSubject: boolean): string[] {
  const exclusions = patternsOf(record).filter(isExclusion);
  const isExcluded = (path: string): boolean => exclusions.some((pattern) => matchesPath(pattern, path));
  return filesOf(record, isSubject).flatMap((pattern) => {
    const files = filesMatching(session.place, [pattern]).filter((path) => !isExcluded(path));
    return files.length > 0 && files.length <= MAX_FILES_A_PATTERN ? files : [pattern];
  });
}

/** A record, or the name of a topic that has no file. */
type ImpactSubject = WorkRecord | string;

interface Dependent {
  readonly record: WorkRecord;
  /** The ids that lead from the subject to it, the subject first. */
  readonly via: readonly string[];
}

function idOf(subject: ImpactSubject): string {
  return typeof subject === 'string' ? subject : subject.id;
}

/** What relies on the subject, directly or through others, the nearest first. Retired records are passed through. */
function dependentsOf(graph: Graph, subject: ImpactSubject): Dependent[] {
  const paths = new Map<ImpactSubject, string[]>([[subject, []]]);
  for (const [node, via] of paths) {
    const next = [...directDependentsOf(graph, node), ...(node === subject ? neighboursOf(graph, node) : [])];
    for (const record of inIdOrder(new Set(next))) if (!paths.has(record)) paths.set(record, [...via, idOf(node)]);
  }
  return [...paths].flatMap(([record, via]) =>
    record !== subject && typeof record !== 'string' && isLive(graph, record) ? { record, via } : [],
  );
}

/**
 * The files, or patterns of files, that a record is about. A pattern that names no file or folder, as in a style rule for
 * all `*.php`, would tie its record to every change, so it counts only for the subject itself.
 */
function filesOf(record: ImpactSubject, isSubject: boolean): string[] {
  const namesPlace = (pattern: string): boolean => namesOf(pattern).some((name) => !/^\*+(?:\.[^*]+)?$/.test(name));
  return patternsOf(record).filter((pattern) => !isExclusion(pattern) && (isSubject || namesPlace(pattern)));
}

function isExclusion(pattern: string): boolean {
  return pattern.startsWith('!');
}

function patternsOf(record: ImpactSubject): readonly string[] {
  if (typeof record === 'string') return [];
  return record.kind === 'decision' ? record.paths : record.sources;
}

function edgesTo(graph: Graph, node: ImpactSubject): readonly Edge[] {
  return typeof node === 'string' || node.kind === 'topic' ? graph.edgesToTopic(bare(idOf(node))) : graph.edgesTo(node);
}

function directDependentsOf(graph: Graph, node: ImpactSubject): WorkRecord[] {
  return edgesTo(graph, node).flatMap((edge) => (RELIANCE.includes(edge.kind) ? edge.source : []));
}

/** Looser ties, followed from the subject alone: from every record they would reach the whole store. */
function neighboursOf(graph: Graph, subject: ImpactSubject): WorkRecord[] {
  const related = edgesTo(graph, subject).flatMap((edge) => (edge.kind === 'related' ? edge.source : []));
  const shares = (a: string, b: string): boolean => matchesPath(a, b) || matchesPath(b, a);
  const files = filesOf(subject, true);
  const sharing = [...graph.records()].filter((each) =>
    filesOf(each, false).some((file) => files.some((own) => shares(own, file))),
  );
  if (typeof subject === 'string' || subject.kind !== 'decision') return [...related, ...sharing];
  // What relied on the decisions that it replaced relies on it now.
  const replaced = reach(subject, (each) => directPredecessors(graph, each));
  return [...graph.targets(subject, 'from'), ...replaced, ...sharing.filter((each) => each.kind !== 'decision')];
}

function isLive(graph: Graph, record: WorkRecord): boolean {
  if (record.kind === 'task') return record.status !== 'obsolete' && !isSupersededTask(graph, record);
  return record.kind === 'topic' || ['active', 'disputed', 'proposed'].includes(standingOf(graph, record));
}
