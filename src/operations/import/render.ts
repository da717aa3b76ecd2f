import { overflowText } from '../../answers/always-on.ts';
import { Budget } from '../../answers/budget.ts';
import { bodyText } from '../../answers/decisions.ts';
import { asText, counted, headed, listed, oneLine, summaryLine } from '../../answers/lines.ts';
import { type Skipped, UNKNOWN_FORMAT } from '../../importers/draft.ts';
import { includesIn } from '../../importers/formats/instructions.ts';
import type { ImportedRecord, ImportReport, ImportTodo, MoveReport } from '../../importers/report.ts';
import { isNumberedDecisionId, isTaskId } from '../../model/ids.ts';
import { needsApproval } from '../decisions/authority.ts';
import type { Session } from '../session.ts';
import { contextCost, costText } from '../tools/cost.ts';

/** More files than this with one reason, such as a project's source code, are named by their folders. */
const MOST_NAMED_FILES = 12;
const SHARE_OF_SKIPPED = 0.4;
const SHARE_OF_BATCH = 0.5;
const BATCH_SIZE = 10;
const MOST_EXCERPT_CHARACTERS = 300;
const MOST_GUARDS = 5;
const KEPT_FOR_LAST_LINE =
  'And 10000 more records and 10000 more lines: `ctxstore import PATH --dry-run --json` lists all.';

interface RecordOutcome {
  readonly entry: ImportedRecord;
  readonly action: ImportedRecord['action'];
  readonly sources: string[];
}

export function renderReport(report: ImportReport, session: Session): string {
  if (report.restored) return restoredLines(report).join('\n');
  const budget = session.caller === 'agent' ? session.budget() : Budget.unlimited();
  const outcomes = outcomesOf(report.records);
  const [summary, advice] = [summarise(report, outcomes), adviceOn(report, session)];
  for (const line of [summary, ...advice, KEPT_FOR_LAST_LINE]) budget.spend(line);
  const batch =
    session.caller === 'agent' && !report.dry_run ? batchLines(report, session, budget.part(SHARE_OF_BATCH)) : [];
  const skipped = skippedLines(report.skipped);
  const shownSkipped = budget.part(outcomes.length > 0 ? SHARE_OF_SKIPPED : 1).takeEach(skipped, String);
  // What needs attention comes first where not all will fit.
  const changed = outcomes.filter(({ action }) => action !== 'unchanged');
  const byUrgency = changed.toSorted((a, b) => Number(!a.entry.note) - Number(!b.entry.note));
  const shown = new Set(budget.takeEach(byUrgency, recordLine));
  const [moreRecords, moreLines] = [changed.length - shown.size, skipped.length - shownSkipped.length];
  const omitted = [
    ...(moreRecords > 0 ? [counted(moreRecords, 'more record')] : []),
    ...(moreLines > 0 ? [`${counted(moreLines, 'more line')} of what was skipped`] : []),
  ];
  return [
    summary,
    ...changed.filter((outcome) => shown.has(outcome)).map(recordLine),
    ...shownSkipped,
    ...(omitted.length > 0
      ? [`And ${omitted.join(' and ')}: \`ctxstore import PATH --dry-run --json\` lists all.`]
      : []),
    ...advice,
    ...batch,
  ].join('\n');
}

/** One for each record. It counts as updated when only an attachment of it changed. */
function outcomesOf(entries: readonly ImportedRecord[]): RecordOutcome[] {
  const outcomes = new Map<string, RecordOutcome>();
  for (const entry of entries) {
    const outcome = outcomes.get(entry.id) ?? { entry, action: entry.action, sources: [] };
    if (entry.action !== 'unchanged') outcome.sources.push(entry.source);
    const hasChangedPart = outcome.action === 'unchanged' && entry.action !== 'unchanged';
    outcomes.set(entry.id, hasChangedPart ? { ...outcome, action: 'updated' } : outcome);
  }
  return [...outcomes.values()];
}

function summarise({ skipped, dry_run }: ImportReport, outcomes: readonly RecordOutcome[]): string {
  const count = (action: ImportedRecord['action']): number => outcomes.filter((each) => each.action === action).length;
  const counts = Object.entries({
    new: count('created'),
    updated: count('updated'),
    unchanged: count('unchanged'),
    skipped: skipped.length,
  });
  const stated = counts.flatMap(([label, number]) => (number > 0 ? `${number} ${label}` : [])).join(', ');
  const hasChanges = count('unchanged') < outcomes.length;
  const verdict = hasChanges ? 'Imported' : outcomes.length > 0 ? 'Nothing changed' : 'Nothing to import';
  return `${dry_run ? 'Dry run, nothing written' : verdict}${stated && `: ${stated}`}.`;
}

function recordLine({ entry: { id, title, status, note }, action, sources }: RecordOutcome): string {
  const kind = isTaskId(id) ? 'task' : isNumberedDecisionId(id) ? 'decision' : 'topic';
  const notes = [...(action === 'updated' ? ['updated'] : []), ...(note ? [note] : [])];
  return `${summaryLine({ id, kind, title, status, notes })} ← ${oneLine(listed(sources, MOST_NAMED_FILES))}`;
}

function skippedLines(skipped: readonly Skipped[]): string[] {
  const byReason = new Map<string, string[]>();
  for (const { source, reason: own } of skipped) {
    // A vault has one such note for each record.
    const reason = own.replace(/^an export of .+(?=, which the store holds$)/, 'an export of a record');
    if (!byReason.has(reason)) byReason.set(reason, []);
    byReason.get(reason)?.push(source);
  }
  return [...byReason].map(([reason, sources]) => oneLine(`Skipped ${named(sources)}: ${reason}`));
}

function named(sources: readonly string[]): string {
  if (sources.length <= MOST_NAMED_FILES) return sources.join(', ');
  const tops = [...new Set(sources.map((source) => source.replace(/\/.*/s, '/')))];
  return `${sources.length} files (${listed(tops, MOST_NAMED_FILES)}; --json names each)`;
}

function adviceOn(report: ImportReport, session: Session): string[] {
  const { records, skipped, gone, tokens, todo, move } = report;
  const hasNotes =
    records.length === 0 && skipped.some(({ source, reason }) => /\.md$/i.test(source) && reason === UNKNOWN_FORMAT);
  const showsCost = tokens && records.length > 0 && session.caller === 'person' && !report.dry_run;
  const facts = [
    gone.length > 0 && `No longer in the source, and kept: ${listed(gone)}.`,
    tokens &&
      records.length > 0 &&
      `The instruction files cost each conversation about ${tokens.before} tokens. Of their decisions, ${tokens.after} tokens are always on, and the rest come when they apply.`,
    showsCost && costText(contextCost(session), tokens.before).split('\n', 1)[0],
    hasNotes && 'To import plain markdown, run `ctxstore import` with --as decisions, topics or rules.',
  ].filter((line) => typeof line === 'string');
  const left = todo ? todoLines(todo, report, session).map((line) => `- ${line}`) : [];
  return [...facts, ...(move ? moveLines(move) : []), ...headed('Left to do:', left)];
}

function todoLines(todo: ImportTodo, { move }: ImportReport, session: Session): string[] {
  const { proposed, without_asks, guards, conflicts, movable, always_on } = todo;
  const quoted = (command: string): string => `--commands '${command.replace(/<[^>]*>/g, '*').replaceAll("'", '')}'`;
  const pairs = conflicts.map((pair) => pair.join(' with '));
  return [
    pairs.length > 0 && `May conflict: ${listed(pairs)}. \`ctxstore tidy\` shows how to settle each.`,
    proposed.length > 0 &&
      `Proposed, and not in force until confirmed: ${listed(proposed)}. Check each against its source, then \`ctxstore approve ID\`.`,
    always_on && overflowText(always_on),
    ...guards
      .slice(0, MOST_GUARDS)
      .map(({ id, commands }) =>
        oneLine(
          `${id} forbids a command, but only informs. To refuse it: ctxstore decision set ${id} --enforce deny ${commands.map(quoted).join(' ')}`,
        ),
      ),
    without_asks.length > 0 &&
      session.caller === 'person' &&
      `No \`asks\` yet (what a person might type to need it) on ${counted(without_asks.length, 'decision')}. Tell your agent: "call import_folder on this folder, and do what it hands you".`,
    movable &&
      !move &&
      'Until `ctxstore import PATH --move` takes these rules out of their files, you pay for them twice.',
  ].filter((line) => typeof line === 'string');
}

/**
 * The next few decisions for the agent to read and improve. Each call works the batch out from the store, so nothing is
 * remembered between calls, and a decision leaves the queue when it has `asks`.
 */
function batchLines({ todo }: ImportReport, session: Session, budget: Budget): string[] {
  const { proposed = [], without_asks: waiting = [] } = todo ?? {};
  const maySettle = !needsApproval(session);
  const queue = waiting.toSorted((a, b) => Number(proposed.includes(b)) - Number(proposed.includes(a)));
  const heading = [
    `Your part: for each of these, call save_decision with its id and asks (3 to 5 things that a person might type when it applies, in their languages).`,
    queue.some((id) => proposed.includes(id)) &&
      (maySettle
        ? 'For a proposed one, also set status: active if it is a rule that still holds, rejected if not. If unsure, ask the user.'
        : 'Leave their status: only a person can approve.'),
  ]
    .filter(Boolean)
    .join(' ');
  const ending = (count: number): string => `Then call import_folder again for the other ${count}.`;
  if (queue.length === 0) return [];
  budget.spend(`${heading}\n${ending(queue.length)}`);
  const lineOf = (id: string): string => {
    const record = session.graph.find(id);
    const text = record ? `${record.title}: ${bodyText(session.workgraph, record)}`.replace(/: $/, '') : '';
    return `- ${id}${proposed.includes(id) ? ' (proposed)' : ''} ${oneLine(text, MOST_EXCERPT_CHARACTERS)}`;
  };
  const lines = budget.takeEach(queue.slice(0, BATCH_SIZE).map(lineOf), String);
  const shown = lines.length > 0 ? lines : queue.slice(0, 1).map((id) => `- ${id}`);
  return [heading, ...shown, ...(queue.length > shown.length ? [ending(queue.length - shown.length)] : [])];
}

/** What would leave one file, as in a diff. */
export function changeLines({ source, removed }: MoveReport['files'][number]): string[] {
  return [
    `--- ${oneLine(source)}`,
    ...asText(removed)
      .trimEnd()
      .split('\n')
      .map((line) => `- ${line}`.trimEnd()),
  ];
}

function moveLines({ state, files, staying }: MoveReport): string[] {
  const stays = staying.map(({ source, reason }) => oneLine(`Stays in ${source}: ${reason}.`));
  if (state === 'declined') return [...stays, 'No file was changed.'];
  if (state === 'shown')
    return [...files.flatMap(changeLines), ...stays, 'No file was changed yet. Add --yes to take these lines out.'];
  if (files.length === 0) {
    return [
      ...stays,
      'Nothing to move. Only AGENTS.md, CLAUDE.md, GEMINI.md and .claude/rules are changed: other tools have no hooks.',
    ];
  }
  return [
    ...files.map(({ source, ids, tokens }) =>
      oneLine(`Moved out of ${source}: ${listed(ids)}. It went from about ${tokens.before} tokens to ${tokens.after}.`),
    ),
    ...files.flatMap(includeLines),
    ...stays,
    'Commit .workgraph with these files. `ctxstore import PATH --undo` puts the text back.',
  ];
}

/** People go on editing an included file, and would not notice that no agent reads it. */
function includeLines({ source, removed }: MoveReport['files'][number]): string[] {
  const paths = includesIn(removed).flatMap(({ path }) => (/\.\w+$/.test(path) ? path : []));
  const advice = 'From now on, edit the decisions: changes to those files reach no agent.';
  return paths.length > 0 ? [oneLine(`${source} no longer includes ${listed(paths)}. ${advice}`)] : [];
}

function restoredLines({ restored = [], dry_run }: ImportReport): string[] {
  const verb = dry_run ? 'Would restore' : 'Restored';
  return [
    ...restored.map(({ source, exact }) =>
      oneLine(`${verb} ${source}${exact ? '.' : ': it was edited since, so the moved text goes at its end.'}`),
    ),
    'The decisions stay in the store.',
  ];
}
