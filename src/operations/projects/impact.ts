import { resolve } from 'node:path';
import { bare, isLinked } from '../../model/ids.ts';
import { findTopicName } from '../lookup.ts';
import type { Session } from '../session.ts';
import type { Impact } from '../upkeep/impact.ts';
import { type OpenProject, type OpenProjects, withProjects } from './open-projects.ts';

/** What depends on a record or a topic, in every project. `impactOf` answers for one. */
export function impactOfAll(
  session: Session,
  typed: string,
  impactOf: (session: Session, id: string) => Impact,
): Promise<Impact> {
  return withProjects(session, (projects) => {
    const ids = new Map(subjectsIn(projects, typed).map(({ project, id }) => [project, id]));
    const found = projects.ask(
      (project) =>
        renamed(projects, project, impactOf(project.session, ids.get(project) as string), project.session === session),
      [...ids.keys()],
    );
    const records = new Map(found.flatMap((each) => each.records).map((each) => [each.id, each]));
    const files = new Map(found.flatMap((each) => each.files).map((each) => [each.path, each]));
    return {
      ...(found[0] as Impact),
      records: [...records.values()],
      files: [...files.values()],
      projects: projects.names(),
    };
  });
}

/** Projects share a topic by its name. An id means one record, which each project may spell in its own way. */
function subjectsIn(projects: OpenProjects, typed: string): { project: OpenProject; id: string }[] {
  const holders = projects.holders(typed);
  const isRecord = holders.some(({ project, id }) => (project.session.graph.find(id)?.kind ?? 'topic') !== 'topic');
  const withTopic = isRecord ? [] : projects.all.filter((project) => findTopicName(project.session, typed));
  if (withTopic.length > 0) return withTopic.map((project) => ({ project, id: bare(typed) }));
  return holders.length > 0 ? holders : [projects.locate(typed)];
}

/** With the ids and paths that the asker can use. */
function renamed(
  projects: OpenProjects,
  project: OpenProject,
  { subject, records, files }: Impact,
  isCurrent: boolean,
): Impact {
  const { graph } = project.session;
  const route = (via: readonly string[]): string[] =>
    via.map((id) => (graph.hasTopic(id) || !graph.find(id) ? id : projects.idFor(project, id)));
  // A linked task's sources lie in its own project.
  const isHere = (via: readonly string[]): boolean => {
    const owner = graph.find(via.at(-1) ?? '');
    return !owner || owner.kind === 'decision' || !isLinked(owner.scope);
  };
  return {
    subject: subject.kind === 'topic' ? subject : projects.renamed(project, subject),
    records: records.map((each) => ({ ...projects.renamed(project, each), via: route(each.via) })),
    files: files
      .filter(({ via }) => isHere(via))
      .map(({ path, via }) => ({
        path: isCurrent || path.startsWith('~') ? path : resolve(project.root, path),
        via: route(via),
      })),
  };
}
