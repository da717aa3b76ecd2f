import type { Graph } from '../../graph/graph.ts';
import { appliesOn, isRetired, standingOf, successorsInForce } from '../../graph/standing.ts';
import type { Decision } from '../../model/records.ts';
import type { Reason } from './context.ts';
import type { Question } from './question.ts';
import { wordReasons } from './reasons.ts';
import { bestScore, type Selection } from './selection.ts';

/** What became of one decision. */
export interface Verdict {
  /** Its place in the answer, from 1, if it came. */
  readonly rank?: number;
  /** Why it did not come, and what would bring it. */
  readonly obstacle?: string;
  /** What speaks for it, whether or not that was enough. */
  readonly reasons: readonly Reason[];
}

export function judge(graph: Graph, question: Question, selection: Selection, decision: Decision): Verdict {
  const at = selection.served.findIndex((each) => each.decision === decision);
  const served = selection.served[at];
  if (served) return { rank: at + 1, reasons: served.reasons };
  const reasons = wordReasons(selection.scores, decision.key);
  const obstacle =
    findBar(graph, question, decision) ?? (reasons.length > 0 ? weaknessOf(selection, decision) : NO_MATCH);
  return { obstacle, reasons };
}

const NO_MATCH =
  'none of its triggers fires, and it shares no word or synonym with the request. Add the words to its `when`, or a synonym to the vocabulary.';

function findBar(graph: Graph, { hosts }: Question, decision: Decision): string | undefined {
  if (!appliesOn(decision, hosts))
    return `it is limited to ${decision.hosts.join(', ')}. Name the host in the request, in the task's \`hosts\` or in \`targets\` in config.yaml.`;
  const standing = standingOf(graph, decision, hosts);
  if (!isRetired(standing)) return undefined;
  const successors = successorsInForce(graph, decision, hosts).map((each) => each.id);
  return successors.length > 0
    ? `it is ${standing}, and its words lead to ${successors.join(', ')}.`
    : `it is ${standing}.`;
}

function weaknessOf({ candidates, confidence, scores }: Selection, decision: Decision): string {
  const remedy = "Add the request's words to its `when`, or give it a keyword.";
  if (confidence === 0) return `no trigger fires, and one ordinary word in a body is too little. ${remedy}`;
  if (confidence < 1)
    return `no trigger fires, and the best match by words has ${percent(confidence)} of the evidence needed. ${remedy}`;
  const score = candidates.find((each) => each.decision === decision)?.score ?? scores.byKey.get(decision.key) ?? 0;
  return `no trigger fires, and others match better: it scores ${percent(score / bestScore(candidates))} of the best. ${remedy}`;
}

function percent(share: number): string {
  return `${Math.floor(share * 100)}%`;
}
