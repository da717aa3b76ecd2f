import { idsOf, listed } from '../../answers/lines.ts';
import type { Graph } from '../../graph/graph.ts';
import { isInForce, standingOf, successorsInForce } from '../../graph/standing.ts';
import { awaitedBy, isOpen, turnsOf } from '../../graph/task-relations.ts';
import { findPath } from '../../graph/walk.ts';
import { isAsImported } from '../../importers/plan/content.ts';
import { fold, isLinked, scopeOf } from '../../model/ids.ts';
import type { Problem } from '../../model/problems.ts';
import type { Decision, Kind, RecordOf, Task } from '../../model/records.ts';
import { findNearest } from '../../model/suggest.ts';
import { namesOfThisHost, withoutSuffix } from '../../store/host.ts';
import type { Workgraph } from '../../store/workgraph.ts';
import { findDeadLinks, findMissingSources, warning } from './link-checks.ts';

/** What hand edits can make of records that each parse: the faults that tools would have refused. */
export function findRecordProblems(workgraph: Workgraph): Problem[] {
  const { graph, place } = workgraph;
  // A linked store's records are checked in their own project, where their files and hosts are known.
  const own = <K extends Kind>(kind: K): RecordOf<K>[] => graph.all(kind).filter(({ scope }) => !isLinked(scope));
  const [tasks, decisions, topics] = [own('task'), own('decision'), own('topic')];
  const hosts = knownHosts(workgraph);
  const inForce = decisions.filter((decision) => isInForce(standingOf(graph, decision)));
  return [
    ...[...tasks, ...decisions, ...topics].flatMap((record) => findDeadLinks(workgraph, record)),
    ...[...tasks.filter((task) => isOpen(graph, task)), ...topics].flatMap((record) =>
      findMissingSources(place, record),
    ),
    ...tasks.flatMap((task) => taskProblems(workgraph, task)),
    ...inForce.flatMap((decision) => [...decisionProblems(graph, decision), ...hostProblems(decision, hosts)]),
  ];
}

function taskProblems(workgraph: Workgraph, task: Task): Problem[] {
  const { graph } = workgraph;
  const problems: Problem[] = [];
  // A closed task waits for nothing, and leaving those out keeps the search short in a long history.
  const awaited = (each: Task): Task[] => (isOpen(graph, each) ? awaitedBy(graph, each) : []);
  const cycle = task.dependsOn.length > 0 ? findPath(task, task, awaited) : undefined;
  if (cycle)
    problems.push(
      warning(task, 'cycle', `depends_on makes a cycle: ${idsOf(cycle).join(' → ')}. Remove one of those links.`),
    );
  const open = task.status === 'done' ? turnsOf(graph, task).filter((turn) => isOpen(graph, turn)) : [];
  // Where the source had it so, the import's report has said it, and the store is a true copy.
  if (open.length > 0 && ![task, ...open].every(({ key }) => isAsImported(workgraph.text(key))))
    problems.push(
      warning(task, 'open-turns', `It is done, but has open turns: ${listed(idsOf(open))}. Close them, or reopen it.`),
    );
  return problems;
}

function decisionProblems(graph: Graph, decision: Decision): Problem[] {
  const problems: Problem[] = [];
  if (standingOf(graph, decision) === 'disputed') {
    const rivals = listed(idsOf(successorsInForce(graph, decision)));
    problems.push(
      warning(
        decision,
        'cycle',
        `It and ${rivals} supersede each other, so all are served as disputed. Keep one direction.`,
      ),
    );
  }
  for (const id of decision.supersedes.filter((each) => scopeOf(each) !== decision.scope)) {
    problems.push(
      warning(decision, 'foreign-supersession', `A project cannot supersede ${id}, which stays in force. Use refines.`),
    );
  }
  return problems;
}

function hostProblems(decision: Decision, known: ReadonlySet<string>): Problem[] {
  return decision.hosts
    .filter((host) => !known.has(fold(host)))
    .map((host) => {
      const nearest = findNearest(host, known);
      const next = nearest ? `Did you mean "${nearest}"?` : `Known: ${listed([...known].sort())}.`;
      return warning(
        decision,
        'unknown-host',
        `Unknown host "${host}": no machine, target or task has that name. ${next}`,
      );
    });
}

function knownHosts(workgraph: Workgraph): Set<string> {
  const writers = [...workgraph.files('claims'), ...workgraph.files('now')].flatMap((file) =>
    'host' in file ? file.host : [],
  );
  const names = [
    ...namesOfThisHost(workgraph.place),
    ...writers.flatMap((host) => [host, withoutSuffix(host)]),
    ...workgraph.config.targets,
    ...workgraph.links.flatMap(({ target }) => target?.hosts ?? []),
    ...workgraph.graph.all('task').flatMap((task) => task.hosts),
  ];
  return new Set(names.map(fold));
}
