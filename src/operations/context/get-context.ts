import { z } from 'zod';
import {
  bodyText,
  type Served,
  type ServedDecisions,
  serveDecisions,
  servedLines,
  servedText,
  withBody,
} from '../../answers/decisions.ts';
import { hintsFor } from '../../answers/hints.ts';
import { headed, oneLine, type Summary, summarise, summaryLine } from '../../answers/lines.ts';
import { maybeLine, type NearMiss, nearMissesOf } from '../../answers/near-misses.ts';
import { userHome } from '../../clients/client.ts';
import { findSection, withoutComments } from '../../markdown/sections.ts';
import { StoreError } from '../../model/errors.ts';
import type { Task } from '../../model/records.ts';
import type { Context, ContextRequest } from '../../search/search-index.ts';
import { isInside } from '../../store/place.ts';
import { noteRequest } from '../../store/usage.ts';
import { defineOperation } from '../operation.ts';
import { count, names, text } from '../schema.ts';
import type { Session } from '../session.ts';
import { EXPLAIN_ALL, explain, explanationLines, readExplainFlag } from './explanation.ts';
import { findSimilarities } from './meaning.ts';

const MAX_OUTCOME_CHARACTERS = 160;

interface RelatedTask extends Summary {
  /** The start of its outcome. */
  readonly outcome?: string;
}

interface ContextAnswer extends ServedDecisions {
  readonly nearMisses: readonly NearMiss[];
  readonly routines: readonly Served[];
  readonly tasks: readonly RelatedTask[];
  readonly nearestTopics: readonly string[];
}

export const getContext = defineOperation({
  name: 'get_context',
  effect: 'read',
  input: z.object({
    query: z.string().default('').describe("The request, in the user's words"),
    terms: text("What the work involves, in 3 to 8 technical words, in English and the user's language"),
    paths: names('Files to be touched'),
    command: text('Shell command to be run'),
    budget: count('Tokens; default 1200'),
    explain: z.string().optional().meta({
      description: 'Say why each decision came, or with an id why that one did or did not',
      bareFlag: EXPLAIN_ALL,
    }),
  }),
  tool: {
    toolset: 'core',
    description: "The project's decisions (rules, conventions) that apply to a request. Call before starting work.",
    describedArguments: ['query', 'terms', 'paths', 'command', 'budget'],
    omit: ['explain'],
  },
  commands: [
    {
      name: 'context',
      summary: 'Show the decisions that apply to a request',
      positional: ['query...?'],
      examples: [
        'context renew the tls cert',
        'context 방화벽을 열어줘',
        'context 사진이 안 올라가 --terms "upload size limit"',
        'context --paths nginx/edge/site.conf',
        'context renew the cert --explain',
        'context renew the cert --explain D12',
      ],
    },
  ],
  async run({ terms, paths, command, budget, ...input }, session) {
    const { query, subject } = readExplainFlag(input, session);
    if (!query.trim() && !terms?.trim() && !paths?.length && !command) {
      throw new StoreError(
        'usage',
        'There is nothing to look up.',
        'Give the request as query, or paths or a command.',
      );
    }
    session.warnOfProblems({ repeatErrors: true });
    const request: ContextRequest = {
      query,
      terms,
      paths,
      command,
      similarities: await findSimilarities(session, [query, terms, command], 'decisions'),
      folders: foldersOf(session),
      hosts: session.hosts(),
      currentTask: session.currentTask(),
    };
    const found = session.workgraph.search.findContext(request);
    const answer = serve(found, budget || session.workgraph.config.budgets.context, session);
    const brought = found.decisions.map((each) => each.decision);
    if (session.caller === 'agent') session.lastRequest = noteRequest(session.place, query, brought);
    const explanations = subject && explain(subject, request, found, answer.decisions.length, session);
    return { ...answer, explanations, hints: hintsFor(session.workgraph, query, paths) };
  },
  render(result) {
    const { decisions, nearMisses, routines, tasks, nearestTopics, explanations, hints = [] } = result;
    if (explanations?.length) return explanations.flatMap(explanationLines).join('\n');
    const nearest = nearestTopics.length > 0 ? ` Nearest topics: ${oneLine(nearestTopics.join(', '))}.` : '';
    const nothing = routines.length > 0 ? [] : [`No decision applies.${nearest}`];
    return [
      ...(decisions.length > 0 ? servedLines(result) : nothing),
      ...(nearMisses.length > 0 ? [maybeLine(nearMisses)] : []),
      ...routines.map(servedText),
      ...hints,
      ...headed('Related tasks:', tasks.map(taskLine)),
    ].join('\n');
  },
});

/** A command's paths are as the shell completes them. A server or the web view may have been started anywhere. */
function foldersOf({ place, caller, readOnly }: Session): ContextRequest['folders'] {
  const { checkout, cwd } = place;
  const isCommandInCheckout = caller === 'person' && !readOnly && isInside(checkout, cwd);
  return { cwd: isCommandInCheckout ? cwd : checkout, checkout, home: userHome(place) };
}

/** Tasks and routines take their shares first, so that what they leave goes to the decisions. */
function serve(found: Context, tokens: number, session: Session): ContextAnswer {
  const { workgraph, graph } = session;
  const budget = session.budget(tokens);
  const tasks = budget.part(0.2).takeEach(
    found.tasks.map((task) => relatedTask(task, session)),
    taskLine,
  );
  const named = budget.part(0.2).takeEach(found.routines, (topic) => summaryLine(summarise(graph, topic)));
  const routines = named.map((topic) =>
    withBody(summarise(graph, topic), bodyText(workgraph, topic), budget.part(0.5), 1),
  );
  const nearMisses = nearMissesOf(found.nearMisses, budget.tokens * 0.25);
  if (nearMisses.length > 0) budget.spend(maybeLine(nearMisses));
  const decisions = found.decisions.map((each) => each.decision);
  return {
    ...serveDecisions(workgraph, decisions, found.hosts, budget),
    nearMisses,
    routines,
    tasks,
    nearestTopics: found.nearestTopics,
  };
}

function relatedTask(task: Task, { graph, workgraph }: Session): RelatedTask {
  const outcome = oneLine(withoutComments(findSection(workgraph.body(task), 'Outcome') ?? ''), MAX_OUTCOME_CHARACTERS);
  return outcome ? { ...summarise(graph, task), outcome } : summarise(graph, task);
}

function taskLine(task: RelatedTask): string {
  return task.outcome ? `${summaryLine(task)}: ${task.outcome}` : summaryLine(task);
}
