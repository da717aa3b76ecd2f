import { z } from 'zod';
import { bodyText, type Served, serveDecisions, servedLines, servedText, withBody } from '../../answers/decisions.ts';
import { headed, type Summary, summarise, summaryLine } from '../../answers/lines.ts';
import { StoreError } from '../../model/errors.ts';
import { defineOperation } from '../operation.ts';
import { count, names, text } from '../schema.ts';

const MAX_RELATED_TASKS = 3;

export const getContext = defineOperation({
  name: 'get_context',
  effect: 'read',
  input: z.object({
    query: z.string().default('').describe("The request, in the user's words"),
    paths: names('Files to be touched'),
    command: text('Shell command to be run'),
    budget: count('Tokens; default 1200'),
  }),
  tool: {
    toolset: 'core',
    description: "The project's decisions (rules, conventions) that apply to a request. Call before starting work.",
    explain: ['query', 'paths', 'command', 'budget'],
  },
  commands: [
    {
      name: 'context',
      summary: 'Show the decisions that apply to a request',
      positional: ['query...?'],
      examples: ['context renew the tls cert', 'context 방화벽을 열어줘', 'context --paths nginx/edge/site.conf'],
    },
  ],
  run({ query, paths, command, budget: tokens }, session) {
    if (!query.trim() && !paths?.length && !command) {
      throw new StoreError(
        'usage',
        'There is nothing to look up.',
        'Give the request as query, or paths or a command.',
      );
    }
    session.warnOfProblems({ repeatErrors: true });
    const { workgraph, graph } = session;
    const hosts = session.hosts();
    const found = workgraph.search.findContext({ query, paths, command, hosts, currentTask: session.currentTask() });
    const budget = session.budget(tokens || workgraph.config.budgets.context);
    const related = found.tasks.slice(0, MAX_RELATED_TASKS).map((task) => summarise(graph, task));
    const tasks: Summary[] = budget.part(0.15).takeEach(related, summaryLine);
    const routines: Served[] = found.routines.map((topic) => {
      const summary = summarise(graph, topic);
      budget.spend(summaryLine(summary));
      return withBody(summary, bodyText(workgraph, topic), budget.part(0.4), 1);
    });
    const decisions = found.decisions.map((match) => match.decision);
    return {
      ...serveDecisions(workgraph, decisions, hosts, budget),
      routines,
      tasks,
      nearestTopics: found.nearestTopics,
    };
  },
  render(result) {
    const { decisions, routines, tasks, nearestTopics } = result;
    const nearest = nearestTopics.length > 0 ? ` Nearest topics: ${nearestTopics.join(', ')}.` : '';
    return [
      ...(decisions.length > 0 ? servedLines(result) : [`No decision applies.${nearest}`]),
      ...routines.map(servedText),
      ...headed('Related tasks:', tasks.map(summaryLine)),
    ].join('\n');
  },
});
