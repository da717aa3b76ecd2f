import type { BoostSignal, SignalHit } from './signal.ts';

/** Decisions in a topic that is `related` to one of the request or of the current task. */
export const relatedTopicBoost: BoostSignal = {
  name: 'relatedTopic',
  prepare({ query: { text, taskTopics }, indexes: { graph } }) {
    const hits = new Map<string, SignalHit>();
    for (const topic of [...text.topics.keys(), ...taskTopics]) {
      for (const related of graph.topicFiles(topic).flatMap((file) => file.related))
        hits.set(related, { strength: 1, reason: { kind: 'topic', detail: `${related}, related to ${topic}` } });
    }
    return ({ decision }) => decision.topics.map((topic) => hits.get(topic)).find(Boolean);
  },
};
