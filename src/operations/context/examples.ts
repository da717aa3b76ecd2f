import { hostsInPlay } from '../../answers/hosts.ts';
import { oneLine } from '../../answers/lines.ts';
import { type Hosts, isRetired, standingOf } from '../../graph/standing.ts';
import { fold } from '../../model/ids.ts';
import type { Problem } from '../../model/problems.ts';
import type { Decision } from '../../model/records.ts';
import { phraseKey } from '../../search/analysis/phrases.ts';
import type { Workgraph } from '../../store/workgraph.ts';

const MAX_SHOWN_CHARACTERS = 80;

/**
 * Runs every decision's `examples` and `counterexamples`, and finds the keywords that no request can fire. No task is
 * current, so that the result is the same whatever is being worked on. A retired decision's examples are history.
 */
export function checkExamples(workgraph: Workgraph): Problem[] {
  const hosts = hostsInPlay(workgraph);
  return workgraph.graph
    .all('decision')
    .filter((decision) => !isRetired(standingOf(workgraph.graph, decision, hosts)))
    .flatMap((decision) => checkDecision(workgraph, decision, hosts));
}

function checkDecision(workgraph: Workgraph, decision: Decision, hosts: Hosts): Problem[] {
  const { search } = workgraph;
  const problem = (code: string, query: string, message: string): Problem => {
    const line =
      workgraph
        .text(decision.key)
        .split('\n')
        .findLastIndex((text, at, lines) => text.includes(query) && isInFrontMatter(lines, at)) + 1;
    const what = `The ${code} "${oneLine(query, MAX_SHOWN_CHARACTERS)}"`;
    return { key: decision.key, ...(line > 0 && { line }), severity: 'warning', code, message: `${what} ${message}` };
  };
  // An example is a request made where the decision applies, whichever machine checks it.
  const ownHosts = new Set([...hosts, ...decision.hosts.map(fold)]);
  const missed = decision.examples.flatMap((query) => {
    const { obstacle } = search.explain({ query, hosts: ownHosts }, decision);
    return obstacle ? problem('example', query, `does not bring ${decision.id}: ${obstacle}`) : [];
  });
  const brought = decision.counterexamples.flatMap((query) => {
    const {
      rank,
      reasons: [reason],
    } = search.explain({ query, hosts }, decision);
    if (rank === undefined || !reason) return [];
    const message = `brings ${decision.id} (${reason.kind}: ${reason.detail}). Narrow its triggers or its wording.`;
    return problem('counterexample', query, message);
  });
  const dead = decision.keywords
    .filter((keyword) => phraseKey(keyword) === '')
    .map((keyword) =>
      problem('keyword', keyword, 'never fires: symbols, emoji and hiragana are not read. Use another word.'),
    );
  return [...missed, ...brought, ...dead];
}

function isInFrontMatter(lines: readonly string[], at: number): boolean {
  return lines.slice(0, at).filter((line) => line.trim() === '---').length < 2;
}
