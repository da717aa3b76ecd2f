import { statSync } from 'node:fs';
import { z } from 'zod';
import { bodyText, type Served, servedText } from '../../answers/decisions.ts';
import { Doubts } from '../../answers/doubts.ts';
import { hostsInPlay } from '../../answers/hosts.ts';
import { headed, listed, oneLine, quote, type Summary, summarise, summaryLine } from '../../answers/lines.ts';
import { isAboutRecovery } from '../../answers/recovery.ts';
import { decisionsFrom } from '../../answers/task-decisions.ts';
import { applicableDecisions } from '../../graph/applicable.ts';
import { inIdOrder } from '../../graph/graph.ts';
import { findSection } from '../../markdown/sections.ts';
import { fold } from '../../model/ids.ts';
import type { Task } from '../../model/records.ts';
import { pathOf } from '../../store/place.ts';
import { defineOperation } from '../operation.ts';
import { type ProjectName, projectsLine } from '../projects/open-projects.ts';
import { runbookOfAll } from '../projects/runbook.ts';
import { allProjects, text } from '../schema.ts';
import type { Session } from '../session.ts';
import { type RunbookScope, runbookScope } from './runbook-scope.ts';

export const runbook = defineOperation({
  name: 'runbook',
  effect: 'read',
  store: 'optional-with-all',
  input: z.object({
    topic: text('A topic, a task, or words to look for; by default everything'),
    host: text('Only the work that changed this machine'),
    all: allProjects,
  }),
  commands: [
    {
      name: 'runbook',
      summary: 'Show what was done, in order, for recovery after an outage',
      positional: ['topic...?'],
      examples: ['runbook nginx', 'runbook --host vps', 'runbook vps --all'],
    },
  ],
  run: ({ topic, host, all }, session) =>
    all ? runbookOfAll(session, topic, host, runbookOf) : runbookOf(session, topic, host),
  render: runbookText,
});

const SCRIPT_NAME = /\.(?:sh|bash|zsh|py|pl|rb|sql)$/i;
const MAX_LISTED_FILES = 20;

interface RunbookStep extends Summary {
  readonly outcome?: string;
  readonly checkpoint?: string;
  /** Attachments that can be run, and where they are. */
  readonly scripts: readonly { readonly name: string; readonly path: string }[];
  /** The other attachments' names. */
  readonly files: readonly string[];
}

export interface Runbook {
  readonly steps: readonly RunbookStep[];
  readonly decisions: readonly Served[];
  readonly projects?: readonly ProjectName[];
}

export function runbookOf(session: Session, subject: string | undefined, host?: string): Runbook {
  const scope = runbookScope(session, subject, host);
  const begun = scope.tasks.map((task) => stepOf(session, task)).filter(hasWork);
  return { steps: begun, decisions: decisionsOf(session, scope) };
}

export function runbookText({ steps, decisions, projects }: Runbook, session: Session): string {
  const hasFiles = steps.some((step) => step.scripts.length + step.files.length > 0);
  const lines = [
    ...headed('Done, in order:', steps.flatMap(stepLines)),
    ...headed('Decisions in force:', decisions.map(servedText)),
    ...(hasFiles && session.caller === 'agent'
      ? ["read_records with a task's id and file shows a script or file."]
      : []),
  ];
  return [lines.join('\n') || 'No work on that is recorded.', ...projectsLine(projects)].join('\n');
}

function stepOf({ workgraph, graph, place }: Session, task: Task): RunbookStep {
  const attachments = workgraph.attachmentsOf(task).map(({ name, key }) => ({ name, path: pathOf(place, key) }));
  const isExecutable = (path: string): boolean =>
    ((statSync(path, { throwIfNoEntry: false })?.mode ?? 0) & 0o100) !== 0;
  const scripts = attachments.filter(({ name, path }) => SCRIPT_NAME.test(name) || isExecutable(path));
  return {
    ...summarise(graph, task),
    outcome: quote(findSection(workgraph.body(task), 'Outcome') ?? '') || undefined,
    checkpoint: workgraph.log(task).findLast((entry) => entry.kind === 'checkpoint')?.text,
    scripts,
    files: attachments.filter((each) => !scripts.includes(each)).map((each) => each.name),
  };
}

/** A task that was never begun changed nothing on the machine, even if its script is written. */
function hasWork({ status, outcome, checkpoint }: RunbookStep): boolean {
  return (status !== 'todo' && status !== 'postponed') || Boolean(outcome ?? checkpoint);
}

function stepLines(step: RunbookStep): string[] {
  return [
    summaryLine(step),
    ...(step.outcome ? [`Outcome: ${step.outcome}`] : []),
    ...(step.checkpoint ? [oneLine(`Last checkpoint: ${step.checkpoint}`)] : []),
    ...step.scripts.map(({ name, path }) => oneLine(`Script: ${name} (${path})`)),
    ...(step.files.length > 0 ? [oneLine(`Files: ${listed(step.files, MAX_LISTED_FILES)}`)] : []),
  ];
}

function decisionsOf({ workgraph, graph }: Session, { tasks, topic, host, words, isWhole }: RunbookScope): Served[] {
  const hosts = host
    ? new Set([host])
    : new Set([...hostsInPlay(workgraph), ...tasks.flatMap((task) => task.hosts.map(fold))]);
  const isTopicAlone = topic !== undefined && !isWhole;
  const topics = new Set(topic ? [topic] : []);
  if (!isTopicAlone) for (const name of tasks.flatMap((task) => task.topics)) topics.add(name);
  const found = [
    ...(isWhole ? graph.all('decision').filter(isAboutRecovery) : []),
    ...(words ? workgraph.search.findContext({ query: words, hosts }).decisions.map((each) => each.decision) : []),
    ...tasks.flatMap((task) => [...decisionsFrom(graph, task), ...graph.targets(task, 'link')]),
    ...[...topics].flatMap((name) => graph.members(name)),
    ...(host && !isTopicAlone ? graph.all('decision').filter((each) => each.hosts.length > 0) : []),
  ].filter((record) => record.kind === 'decision');
  const doubts = new Doubts(workgraph, hosts);
  return inIdOrder(applicableDecisions(graph, found, hosts)).map((decision) => ({
    ...doubts.summarise(decision),
    body: bodyText(workgraph, decision),
  }));
}
