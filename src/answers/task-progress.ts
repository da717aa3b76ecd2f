import { planItems } from '../markdown/plan.ts';
import { type HostEntry, itemsOf, labelOf, ledgerOf, stepOf } from '../model/ledger.ts';
import type { LogEntry, Task } from '../model/records.ts';
import type { Workgraph } from '../store/workgraph.ts';
import { listed, oneLine } from './lines.ts';
import { goalOf, labelledSection } from './task-brief.ts';

const MAX_ITEM_CHARACTERS = 200;
const MAX_ENTRY_CHARACTERS = 400;
const MAX_DETAIL_CHARACTERS = 160;
const MAX_INVARIANTS = 8;
/** The latest entry of each of these kinds says where the work stands. */
const STANDING_LOG_KINDS = ['stage', 'checkpoint', 'note'];

/** Where a task stands, for resuming it. What is cut first comes last. */
export function progressText(workgraph: Workgraph, task: Task): string {
  const body = workgraph.body(task);
  const log = workgraph.log(task);
  const latest = STANDING_LOG_KINDS.flatMap((kind) => log.findLast((entry) => entry.kind === kind) ?? []);
  const parts = [
    goalOf(task, body),
    ...thinkingLines(log),
    ...planLines(body),
    ...latest.map((entry) => `Last ${entry.kind}: ${oneLine(entry.text, MAX_ENTRY_CHARACTERS)}`),
    ...['Handoff', 'Expected', 'Outcome', 'Findings'].map((name) => labelledSection(body, name)),
  ];
  return parts.filter(Boolean).join('\n');
}

/** The unticked items, under the numbers that `check` takes. */
export function openItemLines(body: string): string[] {
  const open = planItems(body).filter((item) => !item.checked);
  return open.map((item) => `${item.number}. ${oneLine(item.text, MAX_ITEM_CHARACTERS)}`);
}

export function logLine({ time, host, kind, text, fields }: LogEntry & { readonly host: string }): string {
  const details = Object.entries(fields).map(([name, value]) => `${name}: ${value}`);
  return `- ${time.slice(0, 16)}Z ${host} ${kind}: ${[text, ...details].filter(Boolean).join('; ')}`.replaceAll(
    '\n',
    '\n  ',
  );
}

function planLines(body: string): string[] {
  const total = planItems(body).length;
  const open = openItemLines(body);
  if (total === 0) return [labelledSection(body, 'Plan')];
  return [`Plan: ${total - open.length} of ${total} done${open.length > 0 ? '. Left:' : ''}`, ...open];
}

/** The latest `think` entry, which holds every invariant in force. It is shown even where its toolset is off. */
export function thinkingLines(log: readonly HostEntry[]): string[] {
  const steps = ledgerOf(log, ['think'])
    .filter((entry) => stepOf(entry) !== undefined && entry.text.trim() !== '')
    .map((entry) => ({ ...entry, name: String(stepOf(entry)) }));
  const latest = steps.at(-1);
  if (!latest) return [];
  const invariants = itemsOf(latest.fields.invariants).map((each) => `"${oneLine(each, MAX_DETAIL_CHARACTERS)}"`);
  // An effect on the world remains, even if its step was revised or its branch was left.
  const effect = steps.findLast((step) => step.fields.effect)?.fields.effect;
  return [
    `Thinking, step ${labelOf(latest, steps)}: ${oneLine(latest.text, MAX_ENTRY_CHARACTERS)}`,
    ...(invariants.length > 0 ? [`Invariants: ${listed(invariants, MAX_INVARIANTS)}`] : []),
    ...(effect ? [`Last effect: ${oneLine(effect, MAX_DETAIL_CHARACTERS)}`] : []),
  ];
}
