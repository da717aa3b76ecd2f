import { buildBriefing, renderBriefing } from '../../answers/briefing.ts';
import { bodyText } from '../../answers/decisions.ts';
import { counted } from '../../answers/lines.ts';
import { GUIDE } from '../../clients/instructions/block.ts';
import { isInForce, standingOf } from '../../graph/standing.ts';
import { estimateTokens } from '../../model/tokens.ts';
import type { Session } from '../session.ts';
import { type ToolProfile, toolDefinitions, toolsOf } from './definitions.ts';
import { instructionsFor } from './instructions.ts';

/** What ctxstore adds to every request of a conversation, in estimated tokens, beside the cost of a rules file. */
export interface ContextCost {
  /** Tool definitions and the server's instructions. */
  readonly server: Readonly<Record<ToolProfile, number>>;
  /** The block in AGENTS.md or its like. */
  readonly block: number;
  readonly briefing: number;
  /** The decisions in force, and the tokens that they would take as a rules file. */
  readonly decisions: number;
  readonly rulesFile: number;
}

export function contextCost({ workgraph, operations }: Session): ContextCost {
  const { graph, config } = workgraph;
  const decisions = graph.all('decision').filter((each) => isInForce(standingOf(graph, each)));
  const serverTokens = (profile: ToolProfile): number => {
    // Clients keep the annotations for themselves.
    const sent = toolDefinitions(profile, toolsOf(operations, config.toolsets)).map(({ annotations, ...tool }) => tool);
    return estimateJsonTokens(sent) + estimateTokens(instructionsFor(profile));
  };
  return {
    server: { lean: serverTokens('lean'), plain: serverTokens('plain') },
    block: estimateTokens(GUIDE),
    briefing: estimateTokens(renderBriefing(buildBriefing(workgraph, { currentTask: undefined }))),
    decisions: decisions.length,
    rulesFile: estimateTokens(decisions.map((each) => `- ${each.title}: ${bodyText(workgraph, each)}`).join('\n')),
  };
}

/** `rulesFileTokens` is the size of a real rules file to compare with, in place of one made from the decisions. */
export function costText({ server, block, briefing, ...rest }: ContextCost, rulesFileTokens?: number): string {
  const number = (tokens: number): string => tokens.toLocaleString('en-US');
  const total = (profile: ToolProfile): string => number(server[profile] + block + briefing);
  const parts = `tools and instructions ${number(server.lean)}, block ${block}, briefing ${number(briefing)}`;
  const rules =
    rulesFileTokens === undefined
      ? `The ${counted(rest.decisions, 'decision')} in force would cost about ${number(rest.rulesFile)} as a rules file.`
      : `The rules files cost about ${number(rulesFileTokens)}.`;
  return [
    `Every request pays about ${total('lean')} tokens with \`mcp --lean\` (${parts}), or ${total('plain')} with plain \`mcp\`, plus the decisions that come later.`,
    rules,
  ].join('\n');
}

/** The tokenizer has single tokens for JSON's runs of punctuation, such as `":{"`, and joins `_` to the next word. */
function estimateJsonTokens(value: object): number {
  return estimateTokens(
    JSON.stringify(value)
      .replace(/[^\w\s]{2,}/g, ',')
      .replaceAll('_', ' '),
  );
}
