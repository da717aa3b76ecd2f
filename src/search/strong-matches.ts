import { applicableDecisions } from '../graph/applicable.ts';
import type { Hosts } from '../graph/standing.ts';
import type { Decision } from '../model/records.ts';
import type { Analyzer } from './query/analyzer.ts';
import { parseQuery } from './query/parse.ts';
import { rankDecisions } from './ranking/rank.ts';
import type { Indexes } from './search-index.ts';

/** Text that no person typed: the error lines of a command's output, or a command line or paths (`action`). */
export interface MachineText {
  readonly text: string;
  readonly kind: 'error' | 'action';
  readonly hosts: Hosts;
}

export function findStrongMatches({ text, hosts }: MachineText, indexes: Indexes, analyzer: Analyzer): Decision[] {
  const query = parseQuery({ query: '', terms: text.slice(0, 2000), hosts, profile: 'hook' }, indexes, analyzer);
  const { served, confidence } = rankDecisions(query, indexes);
  const best = confidence < 2 ? [] : served.slice(0, 1).map((each) => each.decision);
  return applicableDecisions(indexes.graph, best, hosts);
}
