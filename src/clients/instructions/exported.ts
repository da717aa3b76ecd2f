import { alwaysOnDecisions } from '../../answers/briefing.ts';
import { decisionText } from '../../answers/decisions.ts';
import { oneLine } from '../../answers/lines.ts';
import { decisionsForTask } from '../../answers/task-decisions.ts';
import { NO_HOSTS } from '../../graph/standing.ts';
import { ancestorsOf } from '../../graph/task-relations.ts';
import { fold } from '../../model/ids.ts';
import type { Decision, Task } from '../../model/records.ts';
import { namesOfThisHost } from '../../store/host.ts';
import type { Workgraph } from '../../store/workgraph.ts';
import type { Level } from '../client.ts';
import { type Block, GUIDE } from './block.ts';

const ALWAYS = 'always';
const TASK = 'task=';

export interface Export extends Block {
  readonly decisions: readonly Decision[];
}

/**
 * The block with decisions in it. A project's files are shared, so its block holds nothing that depends on this machine:
 * no host-wide decision, and none that applies only because of this host's name. The user's block holds just those.
 */
export function exportBlock(workgraph: Workgraph, level: Level, task?: Task): Export {
  const { graph, config, place } = workgraph;
  const taskHosts = (task ? [task, ...ancestorsOf(graph, task)] : []).flatMap((each) => each.hosts);
  const hosts = new Set([...(level === 'user' ? namesOfThisHost(place) : config.targets), ...taskHosts].map(fold));
  const scope = level === 'user' ? 'global' : 'project';
  const always = alwaysOnDecisions(graph, hosts).filter((decision) => decision.scope === scope);
  const forTask = task ? decisionsForTask(workgraph, task, hosts) : [];
  const bound = forTask.filter((decision) => level === 'user' || decision.scope === scope);
  const section = (heading: string, decisions: readonly Decision[]): string[] =>
    decisions.length > 0 ? [`### ${heading}`, ...decisions.map((decision) => textInBlock(workgraph, decision))] : [];
  const parts = [
    GUIDE,
    ...section('Decisions always in force', always),
    ...section(inert(`Decisions for ${task?.id}: ${oneLine(task?.title ?? '')}`), bound),
  ];
  return { marks: [task ? TASK + task.id : ALWAYS], content: parts.join('\n\n'), decisions: [...always, ...bound] };
}

/** What a block was exported from: a task's id, or nothing more than the always-on decisions. */
export function findExportSource({ marks }: Block): { task?: string } | undefined {
  const task = marks.find((mark) => mark.startsWith(TASK))?.slice(TASK.length);
  return task || marks.includes(ALWAYS) ? { task } : undefined;
}

/** Whether the block holds this decision as it reads now. */
export function holds(block: Block, workgraph: Workgraph, decision: Decision): boolean {
  const text = textInBlock(workgraph, decision);
  // What follows must be the next decision or heading, or else a body that lost its last lines would still pass.
  return ['\n\n[', '\n\n### Decisions for '].some((next) => `${block.content}\n\n[`.includes(`\n${text}${next}`));
}

function textInBlock(workgraph: Workgraph, decision: Decision): string {
  return inert(decisionText(workgraph, decision, NO_HOSTS));
}

/** Store text must neither end the block, nor make a client import a file by naming it after an `@`. */
function inert(text: string): string {
  return text
    .replaceAll('<!-- ctxstore:', '<!-\\- ctxstore:')
    .replace(/```[\s\S]*?```|`[^`\n]*`|(?<=^|\s)@(?=\S)/g, (match) => (match === '@' ? '\\@' : match));
}
