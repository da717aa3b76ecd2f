import { servedText } from '../../answers/decisions.ts';
import { oneLine } from '../../answers/lines.ts';
import { toList } from '../../markdown/lists.ts';
import { estimateTokens } from '../../model/tokens.ts';
import { EXPLAIN_ALL } from '../../operations/context/explanation.ts';
import { getContext } from '../../operations/context/get-context.ts';
import { dispatch, withWarnings } from '../../operations/dispatch.ts';
import { Session } from '../../operations/session.ts';
import { commandOf } from '../../operations/tidy/finding.ts';
import type { MatchReason } from '../../search/search-index.ts';
import type { Fields, Trial } from '../shapes.ts';
import { Items } from './items.ts';

type Result = Awaited<ReturnType<typeof getContext.run>>;

/** The answer and its cost are an agent's call of `get_context`. The reasons are those of `context --explain`. */
export async function trial(session: Session, query: URLSearchParams): Promise<Trial> {
  const request = {
    query: query.get('query'),
    paths: pathsIn(query.get('paths') ?? ''),
    command: query.get('command'),
  };
  const { text, result } = await ask(session, 'agent', request);
  const { explanations } = (await ask(session, 'person', { ...request, explain: EXPLAIN_ALL })).result;
  const items = new Items(session);
  const currentTask = session.currentTask();
  return {
    decisions: result.decisions.map((served) => ({
      // As it was served: a host named in the request can change a decision's standing.
      ...items.named(served.id),
      status: served.status,
      notes: served.notes,
      reasons: byKind(explanations?.find(({ id }) => id === served.id)?.reasons ?? []),
      tokens: estimateTokens(servedText(served)),
      isCut: served.cut === true,
    })),
    omitted: result.omitted,
    nearMisses: await Promise.all(result.nearMisses.map(({ id }) => nearMiss(session, items, request, id))),
    others: [...result.routines, ...result.tasks].map(({ id }) => items.named(id)),
    nearestTopics: result.nearestTopics.map((name) => items.of(items.topic(name))),
    currentTask: currentTask && items.of(currentTask),
    answer: text,
    tokens: estimateTokens(text),
    budget: session.workgraph.config.budgets.context,
  };
}

/** People separate paths by commas or by spaces. A name may hold a space too, so such a part also counts whole. */
function pathsIn(typed: string): string[] {
  return [...new Set(toList(typed).flatMap((part) => [part, ...part.split(/\s+/)]))];
}

async function nearMiss(
  session: Session,
  items: Items,
  request: { query: string | null },
  id: string,
): Promise<Trial['nearMisses'][number]> {
  const { explanations } = (await ask(session, 'person', { ...request, explain: id })).result;
  const decision = session.graph.find(id);
  const asked = oneLine(request.query ?? '');
  // A list replaces the old one, so the command repeats it.
  const asks = decision?.kind === 'decision' && asked ? [...decision.asks, asked] : undefined;
  // The sentences after the first give advice, which the command replaces.
  const [cause = ''] = explanations?.[0]?.obstacle?.split(/(?<=\.) /) ?? [];
  const obstacle = cause.charAt(0).toUpperCase() + cause.slice(1);
  return {
    ...items.named(id),
    obstacle,
    command: asks && commandOf({ command: 'decision set', subject: id, flags: { asks } }),
  };
}

async function ask(
  { store }: Session,
  caller: Session['caller'],
  given: object,
): Promise<{ text: string; result: Result }> {
  const session = new Session(store, { caller, readOnly: true });
  // An agent has heard of the store's warnings in its briefing, and does not pay for them again.
  session.markProblemsTold();
  const answer = await dispatch(getContext, given, session);
  session.close();
  if (answer.error) throw answer.error;
  return { text: withWarnings(answer), result: answer.result as Result };
}

function byKind(reasons: readonly MatchReason[]): Fields {
  const detailsOf = (kind: string): string[] => reasons.filter((each) => each.kind === kind).map((each) => each.detail);
  return Object.fromEntries(reasons.map(({ kind }) => [kind, detailsOf(kind)]));
}
