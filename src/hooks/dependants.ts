import { componentLine, componentsUsedBy, usersOf } from '../answers/components.ts';
import { listed, oneLine, recordLine } from '../answers/lines.ts';
import { type Graph, inIdOrder } from '../graph/graph.ts';
import { isOpen } from '../graph/task-relations.ts';
import { bare } from '../model/ids.ts';
import type { Topic } from '../model/records.ts';
import { type Action, effectsOfAction } from '../triggers/actions.ts';
import { matchesPath } from '../triggers/globs.ts';
import { fingerprint, type Memory } from './memory.ts';
import type { Message } from './message.ts';

const MAX_NAMES = 8;

/** Names, once, what else may be affected by an edit to a topic's source, or to a file that uses it. */
export function addDependants(message: Message): void {
  const { workgraph, action } = message;
  for (const topic of action ? editedTopics(workgraph.graph, action) : []) addForTopic(message, topic);
  for (const { local, isEdit } of action ? effectsOfAction(action).files.slice(0, MAX_NAMES) : []) {
    for (const topic of isEdit ? componentsUsedBy(workgraph, local) : []) {
      const mark = `users ${topic.key}`;
      if (!message.hasMark(mark) && message.offer(componentLine(workgraph, topic, local))) message.mark(mark);
    }
  }
}

/** Whether `addDependants` has anything to say, for which it needs the tasks. */
export function owesDependants(graph: Graph, action: Action, memory: Memory): boolean {
  return editedTopics(graph, action).some((topic) => !memory.once.includes(fingerprint(dependantsMark(topic))));
}

/** The topics whose `sources` hold a file that this action edits. */
function editedTopics(graph: Graph, action: Action): Topic[] {
  const edited = effectsOfAction(action).files.filter((file) => file.isEdit);
  // A source is a path from the project's root, so a bare name does not match at any depth as a pattern would.
  const isEdited = (source: string): boolean =>
    edited.some(({ local, absolute }) =>
      /^[/~]/.test(source) ? absolute.some((path) => matchesPath(source, path)) : matchesPath(`./${source}`, local),
    );
  return edited.length === 0 ? [] : graph.all('topic').filter((topic) => topic.sources.some(isEdited));
}

function dependantsMark(topic: Topic): string {
  return `dependants ${topic.key}`;
}

function addForTopic(message: Message, topic: Topic): void {
  const { graph } = message.workgraph;
  if (message.hasMark(dependantsMark(topic))) return;
  const name = bare(topic.id);
  const pointing = graph.edgesToTopic(name).flatMap(({ source }) => (source.kind === 'topic' ? bare(source.id) : []));
  const members = inIdOrder(graph.members(name));
  const decisions = members.filter((each) => each.kind === 'decision' && message.isInForce(each));
  const tasks = members.filter((each) => each.kind === 'task' && isOpen(graph, each));
  const groups = {
    'Related topics': [...new Set([...pointing.sort(), ...topic.related])].filter((each) => each !== name),
    'Its sources': topic.sources.length > 1 ? topic.sources : [],
    'Its users': usersOf(message.workgraph, topic),
    'Its decisions': decisions.map((each) => each.id),
    'Its open tasks': tasks.map((each) => each.id),
  };
  const lines = Object.entries(groups).flatMap(([label, names]) =>
    names.length > 0 ? oneLine(`${label}: ${listed(names, MAX_NAMES)}`) : [],
  );
  const text = ['The edit touches a source of this topic:', recordLine(graph, topic), ...lines].join('\n');
  if (lines.length === 0 || message.offer(text)) message.mark(dependantsMark(topic));
}
