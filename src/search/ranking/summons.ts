import type { Graph } from '../../graph/graph.ts';
import type { Hosts } from '../../graph/standing.ts';
import { turnsOf } from '../../graph/task-relations.ts';
import { reach } from '../../graph/walk.ts';
import type { WorkRecord } from '../../model/records.ts';
import { type Action, matchAction } from '../../triggers/actions.ts';
import type { Reason } from './context.ts';
import type { KeywordIndex } from './keyword-index.ts';
import type { Reading } from './reading.ts';
import { rarity } from './scores.ts';

/** Something that brings a decision, whatever its words score. */
export interface Summons {
  readonly key: string;
  /** Added to its score, so that what is more specific comes first. */
  readonly bonus: number;
  readonly reason: Reason;
  /** The hosts in play for this decision, where a command's ssh target adds to the request's. */
  readonly hosts?: Hosts;
}

const ID_BONUS = 100;
const ACTION_BONUS = 1;
const KEYWORD_BONUS = 0.3;
const BUNDLE_BONUS = 0.3;
/** The number of plain characters at which a pattern earns half its bonus. */
const HALF_SPECIFIC = 10;

/** A decision's id brings it, and a task's brings the decisions that came from it. */
export function byId(records: readonly WorkRecord[], graph: Graph): Summons[] {
  return records.flatMap((record): Summons[] => {
    if (record.kind === 'decision')
      return [{ key: record.key, bonus: ID_BONUS, reason: { kind: 'id', detail: record.id } }];
    const reason: Reason = { kind: 'link', detail: `from ${record.id}` };
    return graph.sources(record, 'from').map(({ key }) => ({ key, bonus: BUNDLE_BONUS, reason }));
  });
}

/** A keyword is the more specific, the more words it has and the fewer decisions share it. */
export function byKeyword(reading: Reading, index: KeywordIndex, size: number): Summons[] {
  return [...reading.keywords].flatMap(([keyword, { text, weight, words }]) => {
    const holders = index.holders(keyword);
    const bonus = KEYWORD_BONUS * weight * Math.max(1, words) * rarity(holders.length, size);
    const reason: Reason = { kind: 'keyword', detail: weight < 1 ? `a synonym of ${text}` : text };
    return holders.map((key) => ({ key, bonus, reason }));
  });
}

export function byAction(action: Action, graph: Graph, hosts: Hosts): Summons[] {
  if (!action.paths?.length && !action.command) return [];
  return matchAction(graph, action, hosts).map((match) => ({
    key: match.decision.key,
    bonus: ACTION_BONUS * (1 + match.specificity / (match.specificity + HALF_SPECIFIC)),
    reason: { kind: match.trigger, detail: match.pattern },
    hosts: match.hosts,
  }));
}

/** The topic's decisions: its members, those that its file links to, and those that came from its tasks or their turns. */
export function byTopic(topic: string, graph: Graph): Summons[] {
  const members = graph.members(topic);
  const tasks = members.filter((member) => member.kind === 'task');
  const turns = tasks.flatMap((task) => [...reach(task, (each) => turnsOf(graph, each))]);
  const made = [...tasks, ...turns].flatMap((task) => graph.sources(task, 'from'));
  const linked = graph.topicFiles(topic).flatMap((file) => graph.targets(file, 'link'));
  const reason: Reason = { kind: 'topic', detail: topic };
  return [...new Set([...members, ...made, ...linked])]
    .filter((record) => record.kind === 'decision')
    .map(({ key }) => ({ key, bonus: BUNDLE_BONUS, reason }));
}
