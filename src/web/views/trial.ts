import { servedText } from '../../answers/decisions.ts';
import { estimateTokens } from '../../model/tokens.ts';
import { EXPLAIN_ALL } from '../../operations/context/explanation.ts';
import { getContext } from '../../operations/context/get-context.ts';
import { dispatch, withWarnings } from '../../operations/dispatch.ts';
import { Session } from '../../operations/session.ts';
import type { Reason } from '../../search/search-index.ts';
import type { Fields, Trial } from '../shapes.ts';
import { Items } from './items.ts';

type Result = Awaited<ReturnType<typeof getContext.run>>;

/** The answer and its cost are an agent's call of `get_context`. The reasons are those of `context --explain`. */
export async function trial(session: Session, query: URLSearchParams): Promise<Trial> {
  const request = { query: query.get('query'), paths: query.get('paths'), command: query.get('command') };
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
    others: [...result.routines, ...result.tasks].map(({ id }) => items.named(id)),
    nearestTopics: result.nearestTopics.map((name) => items.of(items.topic(name))),
    currentTask: currentTask && items.of(currentTask),
    answer: text,
    tokens: estimateTokens(text),
    budget: session.workgraph.config.budgets.context,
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

function byKind(reasons: readonly Reason[]): Fields {
  const detailsOf = (kind: string): string[] => reasons.filter((each) => each.kind === kind).map((each) => each.detail);
  return Object.fromEntries(reasons.map(({ kind }) => [kind, detailsOf(kind)]));
}
