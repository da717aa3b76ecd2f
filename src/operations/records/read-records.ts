import { z } from 'zod';
import { Budget } from '../../answers/budget.ts';
import { Doubts } from '../../answers/doubts.ts';
import { listed, oneLine, type Summary, summarise, summaryLine } from '../../answers/lines.ts';
import { linksOf } from '../../answers/links.ts';
import { StoreError } from '../../model/errors.ts';
import { normaliseId } from '../../model/ids.ts';
import type { WorkRecord } from '../../model/records.ts';
import { pathOf } from '../../store/place.ts';
import { noteMisses } from '../../store/usage.ts';
import { errorText } from '../dispatch.ts';
import { findTopicName, getRecord } from '../lookup.ts';
import { defineOperation } from '../operation.ts';
import { impactOfAll } from '../projects/impact.ts';
import { withProjects } from '../projects/open-projects.ts';
import { runbookOfAll } from '../projects/runbook.ts';
import { allProjects, count, text } from '../schema.ts';
import type { Session } from '../session.ts';
import { impactOf, impactText } from '../upkeep/impact.ts';
import { runbookOf, runbookText } from '../upkeep/runbook.ts';
import { attachmentText, bundleLines, fullText, keysOf, sectionText } from './record-text.ts';

const MAX_IDS = 100;

const input = z.object({
  ids: z.array(z.string()).min(1).max(MAX_IDS).describe('Ids, or names of topics'),
  section: text('Only this section, or "log"'),
  file: text('Only this attachment'),
  view: z
    .enum(['impact', 'runbook'])
    .optional()
    .describe('impact: what depends on it. runbook: work done on a topic, host or all, for recovery'),
  all: allProjects,
  offset: count('Go on from this character of a text that was cut'),
});
type ReadInput = z.output<typeof input>;

interface ReadRecord extends Summary {
  /** Absent for a topic that has no file. */
  readonly path?: string;
  /** Stands for the record's line in a view whose subject need not be a record. */
  readonly heading?: string;
  readonly keys: Record<string, readonly string[]>;
  readonly links: Record<string, string[]>;
  readonly text: string;
  /** The offset to go on from, when the text was cut. */
  readonly nextOffset?: number;
}

export const readRecords = defineOperation({
  name: 'read_records',
  effect: 'read',
  store: 'optional-with-all',
  input,
  tool: {
    toolset: 'core',
    description: 'Read records in full with their links, or a section or attachment. A topic gives its bundle.',
    describedArguments: ['view'],
  },
  commands: [
    {
      name: 'show',
      summary: 'Show records in full, with their links both ways',
      positional: ['ids...'],
      flags: ['section', 'file', 'all'],
      examples: ['show D12 T7.1', 'show tls', 'show T7.1 --section Handoff'],
    },
  ],
  async run(request, session) {
    const whole = await (request.view ? viewEach : request.all ? readInProjects : readEach)(session, request);
    const budget = session.caller === 'agent' ? session.budget().part(0.95) : Budget.unlimited();
    const named = budget.part(0.5).takeEach(whole, (each) => `${summaryLine(each)}\n${cutNote(each, 1_000_000)}`);
    const records = named.map((each, at) => fitted(each, request.offset ?? 0, budget, 1 / (named.length - at)));
    if (named.length < whole.length)
      session.warn(`No room for ${listed(whole.slice(named.length).map((each) => each.id))}: ask again.`);
    return { records };
  },
  render: ({ records }) => records.map(readText).join('\n'),
});

function viewEach(session: Session, { ids, view, all }: ReadInput): Promise<ReadRecord[]> {
  const views = ids.map(async (id): Promise<ReadRecord> => {
    if (view === 'impact') {
      const impact = all ? await impactOfAll(session, id, impactOf) : impactOf(session, id);
      return { ...impact.subject, keys: {}, links: {}, text: impactText(impact) };
    }
    const text = runbookText(
      all ? await runbookOfAll(session, id, undefined, runbookOf) : runbookOf(session, id),
      session,
    );
    return { id, kind: 'topic', title: id, heading: `Runbook for ${oneLine(id)}.`, keys: {}, links: {}, text };
  });
  return Promise.all(views);
}

/** Reads ids as an answer about every project gave them. The ids inside a record's text are its own project's. */
function readInProjects(session: Session, request: ReadInput): Promise<ReadRecord[]> {
  return withProjects(session, (projects) =>
    request.ids.flatMap((typed) => {
      const { project, id } = projects.locate(typed);
      return readEach(project.session, { ...request, ids: [id] }).map((each) => projects.renamed(project, each));
    }),
  );
}

/** If one of several ids is wrong, the other records are still returned. */
function readEach(session: Session, request: ReadInput): ReadRecord[] {
  const failures: StoreError[] = [];
  const doubts = new Doubts(session.workgraph, session.hosts());
  const records = [...new Set(request.ids.map(normaliseId))].flatMap((id) => {
    try {
      return read(session, id, request, doubts);
    } catch (error) {
      if (!(error instanceof StoreError)) throw error;
      failures.push(error);
      return [];
    }
  });
  const thrown = records.length === 0 ? failures.shift() : undefined;
  for (const failure of failures) session.warn(errorText(failure));
  if (thrown) throw thrown;
  const decisions = records.map(({ id }) => session.graph.find(id)).filter((each) => each?.kind === 'decision');
  noteMisses(session.place, session.lastRequest, decisions);
  return records;
}

function read(session: Session, id: string, request: ReadInput, doubts: Doubts): ReadRecord[] {
  const { graph } = session;
  const name = graph.find(id) ? undefined : findTopicName(session, id);
  const holders = name === undefined ? graph.withId(id) : graph.topicFiles(name);
  if (name !== undefined && holders.length === 0) {
    return [{ id: name, kind: 'topic', title: name, keys: {}, links: {}, text: bundleLines(session, name).join('\n') }];
  }
  return (holders.length > 0 ? holders : [getRecord(session, id)]).map((record) => ({
    ...(record.kind === 'decision' ? doubts.summarise(record) : summarise(graph, record)),
    path: pathOf(session.place, record.key),
    keys: keysOf(record),
    links: linksOf(graph, record),
    text: textOf(session, record, request),
  }));
}

function textOf(session: Session, record: WorkRecord, { section, file }: ReadInput): string {
  if (file) return attachmentText(session, record, file);
  return section ? sectionText(session, record, section) : fullText(session, record);
}

/** The text from `offset` on: all of it if it fits, else its share of the budget. */
function fitted(read: ReadRecord, offset: number, budget: Budget, share: number): ReadRecord {
  const rest = read.text.slice(offset);
  const start = (budget.fits(rest) ? budget : budget.part(share)).takeStart(rest);
  // An offset can fall in the middle of a line, just before a bracket.
  const indent = offset > 0 && read.text[offset - 1] !== '\n' && /^[[!]/.test(start) ? ' ' : '';
  return { ...read, text: indent + start, nextOffset: start === rest ? undefined : offset + start.length };
}

function readText(read: ReadRecord): string {
  const note = read.nextOffset === undefined ? '' : cutNote(read, read.nextOffset);
  return [read.heading ?? summaryLine(read), read.text, note].filter(Boolean).join('\n');
}

function cutNote({ id }: ReadRecord, offset: number): string {
  return `… cut: read ${id} again with offset ${offset}.`;
}
