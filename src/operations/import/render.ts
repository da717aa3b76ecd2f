import { Budget } from '../../answers/budget.ts';
import { counted, listed, oneLine, summaryLine } from '../../answers/lines.ts';
import { type Skipped, UNKNOWN_FORMAT } from '../../importers/draft.ts';
import type { ImportedRecord, ImportReport } from '../../importers/report.ts';
import { isNumberedDecisionId, isTaskId } from '../../model/ids.ts';
import type { Session } from '../session.ts';

/** More files than this with one reason, such as a project's source code, are named by their folders. */
const MOST_NAMED_FILES = 12;
const SHARE_OF_SKIPPED = 0.4;
const KEPT_FOR_LAST_LINE =
  'And 10000 more records and 10000 more lines: `ctxstore import PATH --dry-run --json` lists all.';

interface RecordOutcome {
  readonly entry: ImportedRecord;
  readonly action: ImportedRecord['action'];
  readonly sources: string[];
}

export function renderReport(report: ImportReport, session: Session): string {
  const budget = session.caller === 'agent' ? session.budget() : Budget.unlimited();
  const outcomes = outcomesOf(report.records);
  const [summary, advice] = [summarise(report, outcomes), adviceOn(report, outcomes)];
  for (const line of [summary, ...advice, KEPT_FOR_LAST_LINE]) budget.spend(line);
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
  ].join('\n');
}

/** Whether no format recognised anything at the path. */
export function holdsNothingKnown({ records, skipped }: ImportReport): boolean {
  return (
    records.length === 0 &&
    skipped.every(({ source, reason }) => reason === UNKNOWN_FORMAT || !/\.(?:mdc?|list)$/i.test(source))
  );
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
  for (const { source, reason } of skipped) {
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

function adviceOn({ records, skipped, gone, tokens }: ImportReport, outcomes: readonly RecordOutcome[]): string[] {
  const doubtful = outcomes.flatMap(({ entry }) => (entry.status === 'proposed' && entry.note ? entry.id : []));
  const hasNotes =
    records.length === 0 && skipped.some(({ source, reason }) => /\.md$/i.test(source) && reason === UNKNOWN_FORMAT);
  return [
    doubtful.length > 0 &&
      `Proposed, and not in force until confirmed: ${listed(doubtful)}. Check each against its source, and give it triggers.`,
    gone.length > 0 && `No longer in the source, and kept: ${listed(gone)}.`,
    tokens &&
      `Instructions cost each conversation about ${tokens.before} tokens before, and ${tokens.after} after you delete the imported sections from the file.`,
    hasNotes && 'To import plain markdown, run `ctxstore import` with --as decisions, topics or rules.',
  ].filter((line) => typeof line === 'string');
}
