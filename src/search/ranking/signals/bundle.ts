import type { Graph } from '../../../graph/graph.ts';
import { turnsOf } from '../../../graph/task-relations.ts';
import { reach } from '../../../graph/walk.ts';
import type { WorkRecord } from '../../../model/records.ts';
import type { MatchReason } from '../../request.ts';
import type { TriggerHit, TriggerSignal } from './signal.ts';

/** All the decisions of a task or a routine that the request names, or of the topic that is the whole request. */
export const bundleTrigger: TriggerSignal = {
  name: 'bundle',
  find: ({ named, bundles }, { graph }) => [
    ...named
      .filter((record) => record.kind !== 'decision')
      .flatMap((record) => hitsFor(graph.sources(record, 'from'), { kind: 'link', detail: `from ${record.id}` })),
    ...bundles.flatMap((topic) => hitsFor(recordsOfTopic(topic, graph), { kind: 'topic', detail: topic })),
  ],
};

function hitsFor(records: readonly WorkRecord[], reason: MatchReason): TriggerHit[] {
  return records.filter((record) => record.kind === 'decision').map(({ key }) => ({ key, strength: 1, reason }));
}

/** Its members, what came from its tasks or their turns, and what its file links to. */
function recordsOfTopic(topic: string, graph: Graph): WorkRecord[] {
  const members = graph.members(topic);
  const tasks = members.filter((member) => member.kind === 'task');
  const turns = tasks.flatMap((task) => [...reach(task, (each) => turnsOf(graph, each))]);
  const made = [...tasks, ...turns].flatMap((task) => graph.sources(task, 'from'));
  const linked = graph.topicFiles(topic).flatMap((file) => graph.targets(file, 'link'));
  return [...new Set([...members, ...made, ...linked])];
}
