import { z } from 'zod';
import { asText, counted, oneLine } from '../../answers/lines.ts';
import { isRetired, standingOf } from '../../graph/standing.ts';
import type { Phrases } from '../../inference/chat/jobs.ts';
import { withoutComments } from '../../markdown/sections.ts';
import { setKeys } from '../../markdown/set-keys.ts';
import { StoreError } from '../../model/errors.ts';
import { compareIds } from '../../model/ids.ts';
import type { Decision } from '../../model/records.ts';
import { errorText } from '../dispatch.ts';
import { getDecision } from '../lookup.ts';
import { defineOperation } from '../operation.ts';
import { flag, names, text } from '../schema.ts';
import type { Session } from '../session.ts';
import { getChatModel, isAccepted, NOT_WRITTEN } from './chat-model.ts';

interface Suggestion extends Partial<Phrases> {
  readonly id: string;
  readonly title: string;
  readonly written: boolean;
}

export const modelSuggest = defineOperation({
  name: 'model_suggest',
  effect: 'write',
  input: z.object({
    ids: names('The decisions; by default all that lack one of the two keys'),
    languages: text("The languages that you type in; by default English and the decision's own"),
    yes: flag('Write without asking'),
  }),
  commands: [
    {
      name: 'model suggest',
      summary: 'Let your chat model write `when` and `asks` for decisions that lack them',
      positional: ['ids...?'],
      examples: ['model suggest', 'model suggest D12 --languages "Korean and English" --yes'],
    },
  ],
  async run({ ids = [], languages = "English and in the rule's own language", yes }, session) {
    const model = getChatModel(session);
    const { UnusableOutput } = await import('../../inference/chat/chat.ts');
    const { writePhrases } = await import('../../inference/chat/jobs.ts');
    const decisions = chooseDecisions(session, ids);
    const suggestions: Suggestion[] = [];
    for (const [at, decision] of decisions.entries()) {
      session.progress(`Asking ${model.name} about ${decision.id} (${at + 1} of ${decisions.length})…`);
      try {
        const rule = `${decision.title}\n\n${withoutComments(session.workgraph.body(decision))}`;
        const keys = lacking(decision, await writePhrases(model, rule, languages));
        const suggestion = { id: decision.id, title: decision.title, ...keys };
        const written = await isAccepted(session, yes, suggestionText(suggestion));
        if (written) await write(session, decision, keys);
        suggestions.push({ ...suggestion, written });
      } catch (error) {
        if (!(error instanceof StoreError)) throw error;
        session.warn(`${decision.id} was left as it is. ${errorText(error)}`);
        // A failing server would fail for the others too.
        if (!(error instanceof UnusableOutput) && error.code !== 'limit') break;
      }
    }
    return { suggestions, failed: decisions.length - suggestions.length };
  },
  render({ suggestions, failed }, session) {
    if (suggestions.length + failed === 0) return 'No decision lacks `when` or `asks`.';
    const written = suggestions.filter((each) => each.written).length;
    const isPreview = written === 0 && suggestions.length > 0 && !session.terminal;
    return [
      ...suggestions.filter((each) => each.written || isPreview).map(suggestionText),
      isPreview ? NOT_WRITTEN : `Wrote ${counted(written, 'decision')}.`,
      ...(failed > 0 ? [`${failed} got no suggestion. Running it again takes up those that are left.`] : []),
    ].join('\n');
  },
  foundProblems: ({ failed }) => failed > 0,
});

function chooseDecisions(session: Session, ids: readonly string[]): Decision[] {
  const { graph } = session;
  const reasonToSkip = (decision: Decision): string | undefined => {
    if (decision.enforce) return 'is a guard, which a model never changes';
    if (decision.when.length > 0 && decision.asks.length > 0) return 'has both keys already';
    return isRetired(standingOf(graph, decision)) ? 'is retired' : undefined;
  };
  if (ids.length === 0) {
    // An always-on decision needs no way to be found.
    const lacking = graph
      .all('decision')
      .filter((each) => each.scope === 'project' && !each.always && !reasonToSkip(each));
    return lacking.sort((a, b) => compareIds(a.id, b.id));
  }
  return [...new Set(ids.map((id) => getDecision(session, id)))].filter((decision) => {
    const reason = reasonToSkip(decision);
    if (reason) session.warn(`${decision.id} ${reason}.`);
    return !reason;
  });
}

/** A key that has a value may hold a person's words, so it is never touched. */
function lacking(decision: Decision, { when, asks }: Phrases): Partial<Phrases> {
  return {
    ...(decision.when.length === 0 && { when: [...new Set(when)] }),
    ...(decision.asks.length === 0 && { asks: [...new Set(asks)] }),
  };
}

function write(session: Session, decision: Decision, keys: Partial<Phrases>): Promise<unknown> {
  return session.write(decision.scope, (writer) => {
    const current = session.graph.atKey(decision.key);
    if (current?.hash === decision.hash) return writer.edit(decision, (file) => setKeys(file, keys));
    throw new StoreError('refused', 'It changed while the model was writing.', 'Run the command again.');
  });
}

function suggestionText({ id, title, when = [], asks = [] }: Omit<Suggestion, 'written'>): string {
  const lines = [...when.map((phrase) => `  when: ${phrase}`), ...asks.map((phrase) => `  asks: ${phrase}`)];
  return [`[${id}] ${oneLine(title)}`, ...lines.map(asText)].join('\n');
}
