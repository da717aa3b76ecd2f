import { z } from 'zod';
import { Budget } from '../../answers/budget.ts';
import { type Summary, summarise, summaryLine } from '../../answers/lines.ts';
import { KINDS, type WorkRecord } from '../../model/records.ts';
import type { Similarities } from '../../search/similarities.ts';
import { findSimilarities } from '../context/meaning.ts';
import { defineOperation } from '../operation.ts';
import { type ProjectName, projectsLine, withProjects } from '../projects/open-projects.ts';
import { allProjects, count, flag, text } from '../schema.ts';
import type { Session } from '../session.ts';
import { type Filters, filterOf } from './filters.ts';

/** Matches past the first page are seldom what was meant, while a list is read to its end. */
const MATCHES_A_PAGE = 20;
const MAX_PAGE_TOKENS = 2000;
const LIST_FLAGS = ['status', 'topic', 'offset'];

interface ResultPage {
  readonly records: readonly Summary[];
  readonly total: number;
  readonly offset: number;
  readonly projects?: readonly ProjectName[];
}

export const searchWorkgraph = defineOperation({
  name: 'search_workgraph',
  effect: 'read',
  store: 'optional-with-all',
  input: z.object({
    query: text('Words to find; without them, it lists in id order'),
    terms: text('Technical words for the same thing, ranked with the query'),
    kind: z.enum(KINDS).optional().describe('Only this kind'),
    status: text('A status, or open'),
    topic: text("Only this topic's members"),
    ready: flag('Tasks that can start now'),
    all: allProjects,
    offset: count('Skip this many'),
  }),
  tool: {
    toolset: 'core',
    description: 'Search or list tasks, decisions and topics, past ones too. One line each.',
    describedArguments: ['status', 'ready'],
  },
  commands: [
    {
      name: 'search',
      summary: 'Search or list tasks, decisions and topics',
      positional: ['query...?'],
      examples: ['search proxy_pass', 'search 인증서 --kind task', 'search --kind topic', 'search certbot --all'],
    },
    {
      name: 'task list',
      summary: 'Show the task tree',
      preset: { kind: 'task' },
      flags: ['ready', ...LIST_FLAGS],
      layout: 'tree',
      examples: ['task list --status open', 'task list --ready'],
    },
    {
      name: 'decision list',
      summary: 'List decisions',
      preset: { kind: 'decision' },
      flags: LIST_FLAGS,
      examples: ['decision list --topic tls', 'decision list --status proposed'],
    },
  ],
  async run({ query, terms, offset = 0, all, ...filters }, session): Promise<ResultPage> {
    session.warnOfProblems({ repeatErrors: true });
    const words = `${query ?? ''} ${terms ?? ''}`.trim();
    const page = { offset, most: words ? MATCHES_A_PAGE : Number.POSITIVE_INFINITY };
    if (!all) {
      const hosts = session.hosts();
      const found = find(session, words, filters, await findSimilarities(session, [words], 'all'));
      return pageOf(session, found, page, (record) => summarise(session.graph, record, hosts));
    }
    return withProjects(session, (projects) => {
      const lists = projects.ask((project) =>
        find(project.session, words, filters).map((record) => ({ project, record })),
      );
      // Scores of two stores cannot be compared, so the projects take turns.
      const ranked = lists.flatMap((list) => list.map((each, rank) => ({ ...each, rank: words ? rank : 0 })));
      const found = projects.distinct(ranked.sort((a, b) => a.rank - b.rank));
      return {
        ...pageOf(session, found, page, ({ project, record }) => projects.summarise(project, record)),
        projects: projects.names(),
      };
    });
  },
  render({ records, total, offset, projects }, session) {
    if (records.length === 0) return total > 0 ? `There are only ${total}: use a smaller offset.` : 'Nothing found.';
    const next = offset + records.length;
    const how = session.caller === 'agent' ? `call again with offset ${next}` : `add --offset ${next}`;
    return [
      ...records.map(summaryLine),
      ...(next < total ? [`${total - next} more of ${total}: ${how}.`] : []),
      ...projectsLine(projects),
    ].join('\n');
  },
});

function find(session: Session, words: string, filters: Filters, similarities?: Similarities): WorkRecord[] {
  const accepts = filterOf(session, filters);
  return words ? session.workgraph.search.search(words, accepts, similarities) : everyRecord(session).filter(accepts);
}

function pageOf<Item>(
  session: Session,
  found: readonly Item[],
  { offset, most }: { offset: number; most: number },
  summaryOf: (item: Item) => Summary,
): ResultPage {
  const candidates = found.slice(offset, offset + most);
  const budget = session.caller === 'agent' ? session.budget().part(0.95, MAX_PAGE_TOKENS) : Budget.unlimited();
  const fitting = budget.takeEach(candidates, (item) => summaryLine(summaryOf(item)));
  // A page always holds one record, or paging could never move on.
  return { records: candidates.slice(0, Math.max(1, fitting.length)).map(summaryOf), total: found.length, offset };
}

function everyRecord({ graph }: Session): WorkRecord[] {
  return KINDS.flatMap((kind): readonly WorkRecord[] => graph.all(kind));
}
