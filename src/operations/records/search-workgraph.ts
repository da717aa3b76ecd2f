import { z } from 'zod';
import { Budget } from '../../answers/budget.ts';
import { type Summary, summarise, summaryLine } from '../../answers/lines.ts';
import { KINDS, type WorkRecord } from '../../model/records.ts';
import { findSimilarities } from '../context/meaning.ts';
import { defineOperation } from '../operation.ts';
import { count, flag, text } from '../schema.ts';
import type { Session } from '../session.ts';
import { filterOf } from './filters.ts';

/** Matches past the first page are seldom what was meant, while a list is read to its end. */
const MATCHES_A_PAGE = 20;
const MAX_PAGE_TOKENS = 2000;
const LIST_FLAGS = ['status', 'topic', 'offset'];

interface ResultPage {
  readonly records: readonly Summary[];
  readonly total: number;
  readonly offset: number;
}

export const searchWorkgraph = defineOperation({
  name: 'search_workgraph',
  effect: 'read',
  input: z.object({
    query: text('Words to find; without them, it lists in id order'),
    terms: text('Technical words for the same thing, ranked with the query'),
    kind: z.enum(KINDS).optional().describe('Only this kind'),
    status: text('A status, or open'),
    topic: text("Only this topic's members"),
    ready: flag('Tasks that can start now'),
    offset: count('Skip this many'),
  }),
  tool: {
    toolset: 'core',
    description: 'Search or list tasks, decisions and topics, past ones too. One line each.',
    explain: ['status', 'ready'],
  },
  commands: [
    {
      name: 'search',
      summary: 'Search or list tasks, decisions and topics',
      positional: ['query...?'],
      examples: ['search proxy_pass', 'search 인증서 --kind task', 'search --kind topic'],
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
  async run({ query, terms, offset = 0, ...filters }, session): Promise<ResultPage> {
    session.warnOfProblems({ repeatErrors: true });
    const accepts = filterOf(session, filters);
    const words = `${query ?? ''} ${terms ?? ''}`.trim();
    const similarities = await findSimilarities(session, [words], 'all');
    const found = words
      ? session.workgraph.search.search(words, accepts, similarities)
      : everyRecord(session).filter(accepts);
    const candidates = found.slice(offset, words ? offset + MATCHES_A_PAGE : undefined);
    const hosts = session.hosts();
    const summaryOf = (record: WorkRecord): Summary => summarise(session.graph, record, hosts);
    const budget = session.caller === 'agent' ? session.budget().part(0.95, MAX_PAGE_TOKENS) : Budget.unlimited();
    const fitting = budget.takeEach(candidates, (record) => summaryLine(summaryOf(record)));
    // A page always holds one record, or paging could never move on.
    return { records: candidates.slice(0, Math.max(1, fitting.length)).map(summaryOf), total: found.length, offset };
  },
  render({ records, total, offset }, session) {
    if (records.length === 0) return total > 0 ? `There are only ${total}: use a smaller offset.` : 'Nothing found.';
    const next = offset + records.length;
    const how = session.caller === 'agent' ? `call again with offset ${next}` : `add --offset ${next}`;
    return [...records.map(summaryLine), ...(next < total ? [`${total - next} more of ${total}: ${how}.`] : [])].join(
      '\n',
    );
  },
});

function everyRecord({ graph }: Session): WorkRecord[] {
  return KINDS.flatMap((kind): readonly WorkRecord[] => graph.all(kind));
}
