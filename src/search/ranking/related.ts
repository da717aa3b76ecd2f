import type { Graph } from '../../graph/graph.ts';
import { isSupersededTask } from '../../graph/task-relations.ts';
import type { Task, Topic, WorkRecord } from '../../model/records.ts';
import type { Corpus } from './corpus.ts';
import type { Question } from './question.ts';
import { bestFirst, type Effort, scoreRecords } from './scores.ts';
import { confidenceOf, isCoincidence } from './silence.ts';

const EFFORT: Effort = { concepts: 6, postings: 400 };
const MAX_TASKS = 3;
const TASK_SHARE_OF_BEST = 0.6;

/** The files of the topic that is all the request says, and of the routines that it names anywhere. */
export function findRoutines(graph: Graph, corpus: Corpus, { request, topics, bareTopics }: Question): Topic[] {
  return topics.flatMap((topic) =>
    graph.topicFiles(topic).filter((file) => corpus.hasSteps(file) || (bareTopics.includes(topic) && !request.strict)),
  );
}

/** The tasks that the request names, then those that its words reach. Undone work would mislead, and is left out. */
export function findTasks(graph: Graph, corpus: Corpus, { request, concepts, named }: Question): Task[] {
  const tasks = new Set(named.filter((record) => record.kind === 'task'));
  const stillStands = (record: WorkRecord | undefined): record is Task =>
    record?.kind === 'task' && record.status !== 'obsolete' && !isSupersededTask(graph, record);
  const scores = scoreRecords(concepts, corpus, EFFORT);
  let best = 0;
  for (const [key, score] of bestFirst(scores.byKey)) {
    const isWeak = best === 0 && confidenceOf(score, scores, corpus.size, request) < 1;
    if (isWeak || score < best * TASK_SHARE_OF_BEST || tasks.size >= MAX_TASKS) break;
    const record = graph.atKey(key);
    if (!stillStands(record) || isCoincidence(key, scores, request)) continue;
    best ||= score;
    tasks.add(record);
  }
  return [...tasks];
}
