import { neighboursByMeaning, neighboursOf } from '../../answers/conflicts.ts';
import { rulesHeldBy } from '../../answers/corrections.ts';
import { bodyText, type Served, servedText, withBody } from '../../answers/decisions.ts';
import { headed, idsOf, listed, type Summary, summarise, summaryLine } from '../../answers/lines.ts';
import { linksOf } from '../../answers/links.ts';
import type { Graph } from '../../graph/graph.ts';
import { directPredecessors, directSuccessors, hasTakenEffect } from '../../graph/standing.ts';
import { StoreError } from '../../model/errors.ts';
import { normaliseId, qualify, type Scope, scopeOf } from '../../model/ids.ts';
import type { Decision, WorkRecord } from '../../model/records.ts';
import type { Similarities } from '../../search/similarities.ts';
import { readKeptPrompts, removeKeptPrompt } from '../../store/usage.ts';
import { markSuperseded } from '../../store/write/supersession.ts';
import type { Writer } from '../../store/write/writer.ts';
import { findSimilarities } from '../context/meaning.ts';
import { getForWrite, scopeOfTyped } from '../lookup.ts';
import { defineOperation } from '../operation.ts';
import { revise } from '../revise.ts';
import type { Session } from '../session.ts';
import { PLACEHOLDER } from '../tidy/finding.ts';
import { authorised } from './authority.ts';
import { type DecisionInput, decisionInput, decisionKeys } from './decision-keys.ts';
import { guardWarnings } from './guard-reports.ts';
import { triggerAdvice } from './suggest-triggers.ts';

const MAX_NEAREST = 3;
const MAX_NEAREST_TOKENS = 450;
const MAX_AFFECTED = 10;
const SHARED_FLAGS = Object.keys(decisionInput.shape).filter((name) => name !== 'id' && name !== 'title');

interface Saved {
  readonly record: Summary;
  /** The ids of the records that link to it or to what it retired, and may need another look. */
  readonly affects: readonly string[];
  /** Those of `nearest` that say the same or may contradict it. */
  readonly duplicates: readonly Summary[];
  readonly nearest: readonly Served[];
}

export const saveDecision = defineOperation({
  name: 'save_decision',
  effect: 'write',
  input: decisionInput,
  tool: {
    toolset: 'core',
    description:
      'Save a rule that binds later work. Give title, body, when and asks. If a rule changed, save a new one with supersedes.',
    describedArguments: [
      'id',
      'when',
      'asks',
      'keywords',
      'paths',
      'commands',
      'hosts',
      'enforce',
      'always',
      'refines',
      'global',
    ],
  },
  commands: [
    {
      name: 'decision add',
      summary: 'Save a new decision',
      positional: ['title...'],
      flags: SHARED_FLAGS,
      examples: [
        'decision add "Test the NGINX config before every reload" --body "Run nginx -t first." --when "changing any NGINX config" --when "프록시 설정을 바꿀 때" --asks "the site is down after my change" --commands "nginx -s reload"',
      ],
    },
    {
      name: 'decision set',
      summary: 'Change a decision',
      positional: ['id'],
      examples: [
        'decision set D12 --status obsolete',
        'decision set D12 --paths "deploy/nginx/**" --enforce read-first',
      ],
    },
  ],
  async run(input, session): Promise<Saved> {
    // Before the lock is taken, since the model may have to load.
    const similarities = await findSimilarities(session, [input.title, ...(input.when ?? []), input.body], 'decisions');
    const scope = input.global ? 'global' : scopeOfTyped(input.id ?? '');
    return session.write(scope, (writer) => {
      const old = input.id ? getChanged(session, normaliseId(input.id), scope) : undefined;
      const allowed = authorised(session, input, scope, old);
      const decision = old ? change(session, writer, old, allowed) : create(session, writer, scope, allowed);
      const retired = markSuperseded(writer, session.graph, decision);
      warnOfSurprises(session, decision, input, old);
      const isReworded = !old || [input.title, input.body, input.when].some(Boolean);
      if (isReworded) settleCorrections(session, decision);
      return {
        record: summarise(session.graph, decision, session.hosts()),
        affects: dependentsOf(session, old ? [decision, ...retired] : retired, decision),
        ...(isReworded ? nearestTo(session, decision, similarities) : { duplicates: [], nearest: [] }),
      };
    });
  },
  render: ({ record, affects, nearest }) =>
    [
      summaryLine(record),
      ...(affects.length > 0 ? [`Affects ${listed(affects, MAX_AFFECTED)}.`] : []),
      ...headed(
        `Nearest in force. Does ${record.id} replace one (supersedes), refine it (refines) or leave it (compatible)?`,
        nearest.map(servedText),
      ),
    ].join('\n'),
});

/** `global` beside a project's id reads as "move it there", and must not overwrite the host-wide one of that number. */
function getChanged(session: Session, id: string, scope: Scope): Decision {
  if (scopeOf(id) !== scope && session.graph.find(id)) {
    const next = `Save a new one with global and no id, then retire ${id}. To change global:${id}, give that id.`;
    throw new StoreError('refused', `${id} is this project's, and cannot be moved. Nothing was written.`, next);
  }
  return getForWrite(session, qualify(id, scope), 'decision');
}

function create(session: Session, writer: Writer, scope: Scope, input: DecisionInput): Decision {
  if (!input.title?.trim())
    throw new StoreError('usage', 'A new decision needs a title.', 'Give title, or id to change one.');
  return writer.createDecision({ keys: decisionKeys(session, input, scope, undefined), body: input.body ?? '' });
}

function change(session: Session, writer: Writer, old: Decision, input: DecisionInput): Decision {
  return revise(session, writer, old, { keys: decisionKeys(session, input, old.scope, old), body: input.body });
}

/** A rule that waits for `tidy` may be saved days later, in other words. */
function settleCorrections({ place, workgraph }: Session, decision: Decision): void {
  const waiting = readKeptPrompts(place, 'correction').map(({ text }) => text);
  for (const text of rulesHeldBy(workgraph, decision, waiting)) removeKeptPrompt(place, { kind: 'correction', text });
}

/** Says so where the saved decision will not do what the caller most likely meant. */
function warnOfSurprises(session: Session, decision: Decision, input: DecisionInput, old: Decision | undefined): void {
  const { id } = decision;
  if (!old) for (const text of triggerAdvice(session.workgraph, decision)) session.warn(text);
  if (input.enforce || input.commands || input.paths) for (const text of guardWarnings(decision)) session.warn(text);
  if ([input.when, input.asks].flat().includes(PLACEHOLDER))
    session.warn(`${PLACEHOLDER} in tidy's command stands for your own words. Set that key of ${id} again.`);
  const successors = idsOf(directSuccessors(session.graph, decision, session.hosts()));
  if (input.status === 'active' && successors.length > 0) {
    session.warn(`${id} is still superseded: take it out of the supersedes of ${listed(successors)}.`);
  }
  const stranded = old ? idsOf(strandedBy(session.graph, old, decision)) : [];
  if (stranded.length > 0) session.warn(`${listed(stranded)} stays superseded until its status is set to active.`);
}

/** The decisions that this one no longer replaces everywhere, though their files still bear its mark. */
function strandedBy(graph: Graph, old: Decision, decision: Decision): Decision[] {
  const retires = (each: Decision): boolean => hasTakenEffect(each) && each.hosts.length === 0;
  const marked = retires(old) ? directPredecessors(graph, decision).filter((each) => each.status === 'superseded') : [];
  const isDropped = ({ id }: Decision): boolean => old.supersedes.includes(id) && !decision.supersedes.includes(id);
  return retires(decision) ? marked.filter(isDropped) : marked;
}

function dependentsOf(session: Session, changed: readonly WorkRecord[], saved: Decision): string[] {
  const links = changed.map((record) => linksOf(session.graph, record));
  const ids = links.flatMap(({ refined_by = [], linked_from = [] }) => [...refined_by, ...linked_from]);
  return [...new Set(ids)].filter((id) => id !== saved.id);
}

function nearestTo(
  session: Session,
  decision: Decision,
  similarities?: Similarities,
): Pick<Saved, 'duplicates' | 'nearest'> {
  const { graph, workgraph } = session;
  const budget = session.budget().part(0.5, MAX_NEAREST_TOKENS);
  const byWords = neighboursOf(workgraph, decision, session.hosts());
  const suspects = byWords.filter((each) => each.reason);
  const byMeaning = similarities ? neighboursByMeaning(graph, decision, session.hosts(), similarities) : [];
  const neighbours = [...suspects, ...byMeaning.map((other) => ({ decision: other, reason: undefined })), ...byWords]
    .filter((each, at, all) => all.findIndex((first) => first.decision === each.decision) === at)
    .slice(0, MAX_NEAREST);
  const nearest = neighbours.map(({ decision: other, reason }, at) => {
    const summary = summarise(graph, other);
    const note = reason === 'duplicate' ? 'likely duplicate' : `may conflict: ${reason}`;
    const noted = reason ? { ...summary, notes: [...(summary.notes ?? []), note] } : summary;
    return withBody(noted, bodyText(workgraph, other), budget.part(1 / (neighbours.length - at)), 1);
  });
  return { nearest, duplicates: neighbours.flatMap((each) => (each.reason ? summarise(graph, each.decision) : [])) };
}
