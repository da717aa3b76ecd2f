import { findStats } from '../../fs/disk.ts';
import { withPrerequisitesFirst } from '../../graph/walk.ts';
import { dayOf } from '../../model/dates.ts';
import { compareText, isTaskId, normaliseId, scopeOf, topicName } from '../../model/ids.ts';
import type { Task } from '../../model/records.ts';
import { pathOf } from '../../store/place.ts';
import type { Session } from '../session.ts';
import type { Runbook } from '../upkeep/runbook.ts';
import { isKnownHost, prerequisitesOf } from '../upkeep/runbook-scope.ts';
import { type OpenProject, type OpenProjects, withProjects } from './open-projects.ts';

type RunbookOf = (session: Session, subject: string | undefined, host?: string) => Runbook;

interface DatedStep {
  readonly step: Runbook['steps'][number];
  /** It sorts as text. */
  time: string;
  /** The ids of what must come before it. */
  readonly after: readonly string[];
}

/** Every project's work as one runbook. `runbookOf` answers for one. */
export function runbookOfAll(
  session: Session,
  subject: string | undefined,
  host: string | undefined,
  runbookOf: RunbookOf,
): Promise<Runbook> {
  return withProjects(session, (projects) => {
    const name = topicName(subject ?? '');
    const isHost = projects.all.some((each) => isKnownHost(each.session, name));
    const task = isTaskId(normaliseId(name)) ? projects.locate(name) : undefined;
    const books = projects.ask((project) => {
      // A project that never names the host did nothing to it, and must not search for it as a word.
      const isByHost = isHost && !project.session.graph.hasTopic(name);
      const book = isByHost
        ? runbookOf(project.session, undefined, name)
        : runbookOf(project.session, task?.id ?? subject, host);
      // Only a task's own project knows which hosts it changed.
      const keepsBorrowed = !isHost && host === undefined;
      return { project, ...book, steps: dated(projects, project, book, keepsBorrowed) };
    }, task && [task.project]);
    const decisions = books.flatMap(({ project, decisions: own }) =>
      own.map((each) => projects.renamed(project, each)),
    );
    return {
      steps: inOrder(books.flatMap(({ steps }) => steps)),
      decisions: [...new Map(decisions.map((each) => [each.id, each])).values()],
      projects: projects.names(),
    };
  });
}

function dated(projects: OpenProjects, project: OpenProject, { steps }: Runbook, keepsBorrowed: boolean): DatedStep[] {
  const { graph, place } = project.session;
  const found = steps.flatMap((step): DatedStep[] => {
    const task = graph.find(step.id) as Task;
    if (!keepsBorrowed && projects.isBorrowed(project, task)) return [];
    // Records state only days. Within one day, the files' own times are all there is to go by.
    const saved = findStats(pathOf(place, task.key))?.mtime ?? new Date(0);
    const time = `${task.updated ?? task.created ?? dayOf(saved)} ${saved.toISOString()}`;
    return [
      {
        step: projects.renamed(project, step),
        time,
        after: prerequisitesOf(graph, task).map(({ id }) => projects.idFor(project, id)),
      },
    ];
  });
  // Each store keeps its own order, so a step counts as no later than those that follow it there.
  const earliest = new Map<string, string>();
  for (const each of found.toReversed()) {
    const next = earliest.get(scopeOf(each.step.id));
    if (next !== undefined && next < each.time) each.time = next;
    earliest.set(scopeOf(each.step.id), each.time);
  }
  return found;
}

/** By time, and each step after what it depends on. */
function inOrder(steps: readonly DatedStep[]): Runbook['steps'] {
  const byTime = steps.toSorted((a, b) => compareText(a.time, b.time));
  const byId = new Map(byTime.toReversed().map((each) => [each.step.id, each]));
  const ordered = withPrerequisitesFirst(
    byTime.filter((each) => byId.get(each.step.id) === each),
    ({ after }) => after.flatMap((id) => byId.get(id) ?? []),
  );
  return ordered.map(({ step }) => step);
}
