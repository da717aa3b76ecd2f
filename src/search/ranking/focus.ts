import type { Graph } from '../../graph/graph.ts';
import { ancestorsOf } from '../../graph/task-relations.ts';
import type { Decision } from '../../model/records.ts';
import type { Reason } from './context.ts';
import type { Question } from './question.ts';

/** By how much of its score a decision is raised for belonging to a topic. */
interface Lift {
  readonly amount: number;
  readonly reason?: Reason;
}

const TASK_LIFT = 1;
const AGREED_LIFT = 1;
const RELATED_LIFT = 0.2;
const VOTERS = 3;

/** The topics that a request is probably about. Their decisions rise, but only those that its words reach. */
export class Focus {
  readonly #agreed = new Map<string, number>();
  readonly #linked = new Map<string, Lift>();

  /** `leaders` are the best matches so far, best first: a topic that they agree on is likely the right one. */
  constructor(graph: Graph, { request, reading }: Question, leaders: readonly { decision: Decision; score: number }[]) {
    const voters = leaders.slice(0, VOTERS);
    const votes = voters.reduce((sum, { score }) => sum + score ** 2, 0);
    for (const { decision, score } of voters) {
      for (const topic of decision.topics)
        this.#agreed.set(topic, (this.#agreed.get(topic) ?? 0) + score ** 2 / (votes || 1));
    }
    const tasks = request.currentTask ? [request.currentTask, ...ancestorsOf(graph, request.currentTask)] : [];
    const current = tasks.flatMap((task) => task.topics);
    for (const topic of [...reading.topics.keys(), ...current]) {
      for (const related of graph.topicFiles(topic).flatMap((file) => file.related))
        this.#linked.set(related, {
          amount: RELATED_LIFT,
          reason: { kind: 'topic', detail: `${related}, related to ${topic}` },
        });
    }
    for (const topic of current)
      this.#linked.set(topic, {
        amount: TASK_LIFT,
        reason: { kind: 'topic', detail: `${topic}, of the current task` },
      });
  }

  liftOf({ topics }: Decision): Lift {
    let agreed = 0;
    let linked: Lift = { amount: 0 };
    for (const topic of topics) {
      agreed = Math.max(agreed, this.#agreed.get(topic) ?? 0);
      const lift = this.#linked.get(topic);
      if (lift && lift.amount > linked.amount) linked = lift;
    }
    return { ...linked, amount: linked.amount + AGREED_LIFT * agreed };
  }

  /** The topics of the best matches, likeliest first. */
  topics(): string[] {
    return [...this.#agreed].sort((a, b) => b[1] - a[1]).map(([topic]) => topic);
  }
}
