import type { BoostSignal } from './signal.ts';

/** Decisions in the topics of the current task or its parents. */
export const taskTopicBoost: BoostSignal = {
  name: 'taskTopic',
  prepare:
    ({ query }) =>
    ({ decision }) => {
      const topic = decision.topics.find((each) => query.taskTopics.includes(each));
      return topic ? { strength: 1, reason: { kind: 'topic', detail: `${topic}, of the current task` } } : undefined;
    },
};
