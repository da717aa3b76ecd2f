import { oneLine, type Summary, summarise, summaryLine } from '../../answers/lines.ts';
import { StoreError } from '../../model/errors.ts';
import { isNumberedDecisionId, normaliseId } from '../../model/ids.ts';
import type { Decision } from '../../model/records.ts';
import type { Context, ContextRequest, MatchReason } from '../../search/search-index.ts';
import { getDecision } from '../lookup.ts';
import type { Session } from '../session.ts';

/** What `--explain` means with no value. No request starts with it, and no record has it as its id. */
export const EXPLAIN_ALL = '*';

const MAX_SHOWN_REASONS = 8;

export interface Explanation extends Summary {
  /** Its place in the answer, from 1, if it matched well enough to have one. */
  readonly rank?: number;
  /** Why the agent does not get it. */
  readonly obstacle?: string;
  readonly reasons: readonly MatchReason[];
}

type ExplainTarget = Decision | typeof EXPLAIN_ALL;

/** The flag's value is optional, so in `context --explain renew the cert` it has swallowed the request's first word. */
export function readExplainFlag(
  { query, explain }: { query: string; explain?: string },
  session: Session,
): { query: string; subject?: ExplainTarget } {
  if (explain === undefined || explain === EXPLAIN_ALL) return { query, subject: explain };
  if (/^(?:global:)?D\d+,/i.test(explain))
    throw new StoreError('usage', '--explain takes one id.', 'Ask for each in turn, or give none to explain all.');
  const id = normaliseId(explain);
  const isDecision = isNumberedDecisionId(id) || (query !== '' && session.graph.find(id)?.kind === 'decision');
  return isDecision
    ? { query, subject: getDecision(session, id) }
    : { query: `${explain} ${query}`.trim(), subject: EXPLAIN_ALL };
}

/** `fitting` is how many of the decisions found the budget had a line for. */
export function explain(
  subject: ExplainTarget,
  request: ContextRequest,
  found: Context,
  fitting: number,
  session: Session,
): Explanation[] {
  const verdicts =
    subject === EXPLAIN_ALL
      ? found.decisions.map((each, at) => ({ ...each, rank: at + 1 }))
      : [{ decision: subject, ...session.workgraph.search.explain(request, subject) }];
  return verdicts.map(({ decision, ...verdict }) => ({
    ...summarise(session.graph, decision, found.hosts),
    ...verdict,
    ...((verdict.rank ?? 0) > fitting && { obstacle: 'it matches, but the budget ran out before it. Raise --budget.' }),
  }));
}

export function explanationLines(explanation: Explanation): string[] {
  const { rank, obstacle, reasons } = explanation;
  return [
    summaryLine(explanation),
    obstacle ? `  Not served: ${oneLine(obstacle)}` : `  Served, in place ${rank}.`,
    ...reasons.slice(0, MAX_SHOWN_REASONS).map(({ kind, detail }) => `  ${kind}: ${oneLine(detail)}`),
  ];
}
