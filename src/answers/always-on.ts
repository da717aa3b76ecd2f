import { estimateTokens } from '../model/tokens.ts';
import type { Workgraph } from '../store/workgraph.ts';
import { alwaysOnDecisions } from './briefing.ts';
import { decisionText } from './decisions.ts';
import { hostsInPlay } from './hosts.ts';

/** The rest of a briefing is for tasks, titles and warnings. */
const SHARE_OF_BRIEFING = 0.75;

/** Estimated tokens of the always-on decisions, and how many a briefing has room for. */
export interface AlwaysOnSize {
  readonly tokens: number;
  readonly budget: number;
}

/** Nothing while they fit the briefing. `moreTokens` is for decisions that are not in the store yet. */
export function findAlwaysOnOverflow(workgraph: Workgraph, moreTokens = 0): AlwaysOnSize | undefined {
  const hosts = hostsInPlay(workgraph, undefined);
  const texts = alwaysOnDecisions(workgraph.graph, hosts).map((each) => decisionText(workgraph, each, hosts));
  const tokens = estimateTokens(texts.join('\n')) + moreTokens;
  const budget = Math.round(workgraph.config.budgets.briefing * SHARE_OF_BRIEFING);
  return tokens > budget ? { tokens, budget } : undefined;
}

export function overflowText({ tokens, budget }: AlwaysOnSize): string {
  return `Always-on decisions cost every conversation about ${tokens} tokens, which exceeds the briefing's budget for them (${budget}), so the rest comes with the next hooks. To pay less, give some a trigger: \`ctxstore decision set ID --no-always --paths GLOB\`. To have all from the start, run \`ctxstore export agents\`.`;
}
