import { Budget } from '../../answers/budget.ts';
import { counted, oneLine, type Summary, summaryLine } from '../../answers/lines.ts';
import { standingOf } from '../../graph/standing.ts';
import { isOpen } from '../../graph/task-relations.ts';
import type { Session } from '../session.ts';
import { type ProjectName, withProjects } from './open-projects.ts';

const MAX_TASKS_A_PROJECT = 10;

interface ProjectStatus extends ProjectName {
  readonly current?: Summary | undefined;
  readonly openTasks: readonly Summary[];
  readonly moreOpenTasks: number;
  readonly proposals: number;
}

export interface ProjectStatuses {
  readonly projects: readonly ProjectStatus[];
}

export function statusOfAll(session: Session): Promise<ProjectStatuses> {
  return withProjects(session, (projects) => {
    const budget = session.caller === 'agent' ? session.budget().part(0.7) : Budget.unlimited();
    const statuses = projects.all.map((project, at): ProjectStatus => {
      const { graph } = project.session;
      const current = project.session.currentTask();
      const open = graph
        .all('task')
        .filter((task) => task.scope === 'project' && task !== current && isOpen(graph, task))
        .sort((a, b) => Number(a.status === 'todo') - Number(b.status === 'todo'));
      const first = open.slice(0, MAX_TASKS_A_PROJECT).map((task) => projects.summarise(project, task));
      const shown = budget.part(1 / (projects.all.length - at)).takeEach(first, summaryLine);
      return {
        name: project.name,
        root: project.root,
        current: current && projects.summarise(project, current),
        openTasks: shown,
        moreOpenTasks: open.length - shown.length,
        proposals: graph
          .all('decision')
          .filter((each) => each.scope === 'project' && standingOf(graph, each) === 'proposed').length,
      };
    });
    return { projects: statuses };
  });
}

export function statusesText({ projects }: ProjectStatuses): string {
  return projects
    .flatMap(({ name, root, current, openTasks: open, moreOpenTasks, proposals }) => [
      oneLine(`Project ${name} (${root}):${current || open.length + moreOpenTasks > 0 ? '' : ' no open task.'}`),
      ...(current ? [summaryLine({ ...current, notes: ['current', ...(current.notes ?? [])] })] : []),
      ...open.map(summaryLine),
      ...(moreOpenTasks > 0 ? [`${moreOpenTasks} more: search all projects with status "open".`] : []),
      ...(proposals > 0 ? [`${counted(proposals, 'proposed decision')} waiting.`] : []),
    ])
    .join('\n');
}
