import { isSupersededTask } from '../graph/task-relations.ts';
import type { Task, WorkRecord } from '../model/records.ts';
import { EFFORT, RELATED_TASKS } from './constants.ts';
import type { ParsedQuery } from './query/parse.ts';
import { Confidence } from './ranking/confidence.ts';
import { scoreText } from './ranking/text-scores.ts';
import type { Indexes } from './search-index.ts';

/** The tasks that the request names, then those that its words reach. Undone work would mislead, and is left out. */
export function findRelatedTasks(query: ParsedQuery, { graph, others }: Indexes): Task[] {
  const { maxTasks } = query.profile;
  if (maxTasks === 0) return [];
  const tasks = new Set(query.named.filter((record) => record.kind === 'task'));
  const stillStands = (record: WorkRecord | undefined): record is Task =>
    record?.kind === 'task' && record.status !== 'obsolete' && !isSupersededTask(graph, record);
  const text = scoreText(query.concepts, others, EFFORT.tasks);
  const confidence = new Confidence(text, query);
  let best = 0;
  for (const [key, score] of text.byKey.bestFirst()) {
    const isWeak = best === 0 && confidence.of(key) < 1;
    if (isWeak || score < best * RELATED_TASKS.shareOfBest || tasks.size >= maxTasks) break;
    const record = graph.atKey(key);
    if (!stillStands(record) || confidence.of(key) === 0) continue;
    best ||= score;
    tasks.add(record);
  }
  return [...tasks];
}
