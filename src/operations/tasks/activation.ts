import type { Budget } from '../../answers/budget.ts';
import { type ServedDecisions, serveDecisions, servedLines } from '../../answers/decisions.ts';
import { headed, listed, oneLine, type Summary, summarise, summaryLine } from '../../answers/lines.ts';
import { surroundingsLines, surroundingsOf, type TaskSurroundings } from '../../answers/task-brief.ts';
import { decisionsForTask, taskText } from '../../answers/task-decisions.ts';
import { ancestorsOf, isSupersededTask } from '../../graph/task-relations.ts';
import { setKeys } from '../../markdown/set-keys.ts';
import { isClosed, type Task } from '../../model/records.ts';
import type { Writer } from '../../store/write/writer.ts';
import type { Session } from '../session.ts';
import { openFindings } from './review.ts';

const MAX_LISTED_FILES = 20;
const MAX_FINDING_CHARACTERS = 500;

/** What an agent needs in order to start on a task. */
export interface Activation extends TaskSurroundings {
  readonly body: string;
  readonly cut: boolean;
  readonly sources: readonly string[];
  /** What its reviewers want changed, the latest first. */
  readonly findings?: readonly string[];
  /** The task that was current before, if it is still under way and not named above. */
  readonly leftActive?: Summary;
  readonly applying: ServedDecisions;
}

/** Work on a turn is work on its parents, so those that had not begun begin too. */
export function activate(session: Session, writer: Writer, task: Task): void {
  for (const parent of ancestorsOf(session.graph, task).filter((each) => each.status === 'todo')) {
    writer.edit(parent, (file) => setKeys(file, { status: 'active' }));
  }
  session.activate(writer, task);
  if (isSupersededTask(session.graph, task)) session.warn(`${task.id} is superseded work.`);
  else if (isClosed(task.status))
    session.warn(`${task.id} stays ${task.status}: set its status to active to reopen it.`);
}

export function activationOf(session: Session, task: Task, previous: Task | undefined, budget: Budget): Activation {
  const { workgraph, graph } = session;
  const hosts = session.hosts();
  const text = taskText(workgraph, task, hosts);
  const body = budget.part(0.4).takeStart(text);
  const open = task.reviewers.length > 0 ? openFindings(workgraph.log(task)).reverse() : [];
  const shortened = open.map((each) => oneLine(each, MAX_FINDING_CHARACTERS));
  const findings = budget.part(0.5).takeEach(shortened, String);
  const surroundings = surroundingsOf(workgraph, task, budget.part(0.5));
  const named = [task, ...surroundings.parents, ...surroundings.earlier, ...surroundings.openTurns];
  const isLeft = previous?.status === 'active' && !named.some((each) => each.id === previous.id);
  const decisions = decisionsForTask(workgraph, task, hosts);
  return {
    body,
    cut: body !== text,
    sources: task.sources,
    ...(findings.length > 0 && { findings }),
    ...surroundings,
    leftActive: isLeft ? summarise(graph, previous) : undefined,
    applying: serveDecisions(workgraph, decisions, hosts, budget.part(0.9, workgraph.config.budgets.context)),
  };
}

export function activationLines(activation: Activation): string[] {
  const { body, cut, sources, findings = [], leftActive, applying } = activation;
  return [
    ...(body ? [cut ? `${body}…\nread_records gives the rest.` : body] : []),
    ...(sources.length > 0 ? [oneLine(`Sources: ${listed(sources, MAX_LISTED_FILES)}`)] : []),
    ...headed(
      'Findings to mend:',
      findings.map((each) => `- ${each}`),
    ),
    ...surroundingsLines(activation),
    ...headed('Still active:', leftActive ? [summaryLine(leftActive)] : []),
    ...headed('Decisions that apply:', servedLines(applying)),
  ];
}
