import { servedText } from '../../answers/decisions.ts';
import { warningLine } from '../../answers/lines.ts';
import type { Reason } from '../../index/ranking/context.ts';
import { estimateTokens } from '../../model/tokens.ts';
import { readArguments } from '../../operations/arguments.ts';
import { getContext } from '../../operations/context/get-context.ts';
import type { Session } from '../../operations/session.ts';
import type { Fields, Trial } from '../shapes.ts';
import { Items } from './items.ts';

/** Runs `get_context` as an agent would after its briefing. The dispatcher is passed by, because it may heal. */
export async function trial(session: Session, query: URLSearchParams): Promise<Trial> {
  const items = new Items(session);
  const input = getContext.input.parse(readArguments(getContext, Object.fromEntries(query), session));
  session.markProblemsTold();
  const result = await getContext.run(input, session);
  const answer = [getContext.render(result, session), ...session.takeWarnings().map(warningLine)].join('\n');
  const currentTask = session.currentTask();
  const matches = session.workgraph.search.findContext({ ...input, hosts: items.hosts, currentTask }).decisions;
  return {
    decisions: result.decisions.map((served) => ({
      ...items.named(served.id),
      reasons: byKind(matches.find((match) => match.decision.id === served.id)?.reasons ?? []),
      tokens: estimateTokens(servedText(served)),
      isCut: served.cut === true,
    })),
    omitted: result.omitted,
    others: [...result.routines, ...result.tasks].map(({ id }) => items.named(id)),
    nearestTopics: result.nearestTopics.map((name) => items.of(items.topic(name))),
    currentTask: currentTask && items.of(currentTask),
    answer,
    tokens: estimateTokens(answer),
    budget: session.workgraph.config.budgets.context,
  };
}

function byKind(reasons: readonly Reason[]): Fields {
  const detailsOf = (kind: string): string[] => reasons.filter((each) => each.kind === kind).map((each) => each.detail);
  return Object.fromEntries(reasons.map(({ kind }) => [kind, detailsOf(kind)]));
}
