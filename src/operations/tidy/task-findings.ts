import { statSync } from 'node:fs';
import { oneLine } from '../../answers/lines.ts';
import { isOpen, isSupersededTask, turnsOf } from '../../graph/task-relations.ts';
import { reach } from '../../graph/walk.ts';
import { hasCheckBoxes } from '../../markdown/plan.ts';
import { dayOf, daysBetween } from '../../model/dates.ts';
import type { Task } from '../../model/records.ts';
import { git } from '../../store/git.ts';
import { type Place, pathOf } from '../../store/place.ts';
import type { Workgraph } from '../../store/workgraph.ts';
import { matchesPath } from '../../triggers/globs.ts';
import { uncarriedItems } from '../tasks/closing.ts';
import { PLACEHOLDER, type QueueItem } from './finding.ts';

const STALE_DAYS = 7;
const MAX_COMMITS_SHOWN = 3;
const MAX_COMMITS_READ = 2000;
const [RECORD_MARK, FIELD_MARK] = ['\u001E', '\u001F'];

export function taskFindings(workgraph: Workgraph): QueueItem[] {
  return [...staleTasks(workgraph), ...untickedItems(workgraph)];
}

function staleTasks(workgraph: Workgraph): QueueItem[] {
  const { graph } = workgraph;
  const stale = graph
    .all('task')
    .filter((task) => task.scope === 'project' && isOpen(graph, task))
    .map((task) => ({ task, since: lastTouched(workgraph, task) }))
    .filter(({ since }) => daysBetween(since, dayOf()) >= STALE_DAYS);
  const commits = stale.length > 0 ? readCommits(workgraph.place) : [];
  return stale.map(({ task, since }): QueueItem => {
    const about = commitsAbout(commits, task, since).slice(0, MAX_COMMITS_SHOWN);
    const details = about.map(
      ({ hash, day, message }) => `${hash} ${day} ${oneLine(message.split('\n')[0] ?? '', 100)}`,
    );
    return {
      kind: 'stale-task',
      records: [task],
      text: `${task.id} "${task.title}", ${task.status} since ${since}`,
      details,
      fixes: [
        { command: 'task done', subject: task.id, flags: { outcome: PLACEHOLDER } },
        { command: 'task set', subject: task.id, flags: { status: 'postponed' } },
      ],
    };
  });
}

/** Work on a turn counts for its parent. A sync resets file times, so those are used only for a file with no dates. */
function lastTouched(workgraph: Workgraph, task: Task): string {
  const days = [task, ...reach(task, (each) => turnsOf(workgraph.graph, each))].flatMap((each) => [
    each.updated ??
      each.created ??
      dayOf(statSync(pathOf(workgraph.place, each.key), { throwIfNoEntry: false })?.mtime),
    ...workgraph.log(each).map((entry) => entry.time.slice(0, 10)),
  ]);
  return days.sort().at(-1) ?? dayOf();
}

function untickedItems(workgraph: Workgraph): QueueItem[] {
  const { graph } = workgraph;
  return graph.all('task').flatMap((task): QueueItem[] => {
    const details = isOpen(graph, task) || isSupersededTask(graph, task) ? [] : uncarriedItems(workgraph, task);
    const text = `${task.id} "${task.title}", ${task.status}`;
    return details.length > 0 && hasCheckBoxes(workgraph.body(task))
      ? [
          {
            kind: 'unticked',
            records: [task],
            text,
            details,
            fixes: [{ command: 'task set', subject: task.id, flags: { carry: true } }],
          },
        ]
      : [];
  });
}

interface Commit {
  readonly hash: string;
  readonly day: string;
  readonly message: string;
  /** Relative to the checkout. */
  readonly files: readonly string[];
}

/** The checkout's latest commits, newest first. There are none outside a repository, or without git. */
function readCommits(place: Place): Commit[] {
  const format = `--format=${RECORD_MARK}%h${FIELD_MARK}%cs${FIELD_MARK}%B${FIELD_MARK}`;
  const args = ['log', '--no-show-signature', `-${MAX_COMMITS_READ}`, '--name-only', '--relative', format];
  return git(place, args)
    .text.split(RECORD_MARK)
    .slice(1)
    .map((text) => {
      const [hash = '', day = '', message = '', files = ''] = text.split(FIELD_MARK);
      return { hash, day, message: message.trim(), files: files.split('\n').filter(Boolean) };
    });
}

/** Those that name the task, and those that touched its sources since it was last touched itself. */
function commitsAbout(commits: readonly Commit[], task: Task, since: string): Commit[] {
  const named = new RegExp(`(?<![A-Za-z0-9.])${task.id.replaceAll('.', '\\.')}(?![A-Za-z0-9]|\\.[A-Za-z0-9])`, 'i');
  const touches = ({ files }: Commit): boolean =>
    files.some((file) => task.sources.some((source) => matchesPath(source, file)));
  return commits.filter((commit) => named.test(commit.message) || (commit.day >= since && touches(commit)));
}
