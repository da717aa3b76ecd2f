import { planItems } from '../markdown/plan.ts';
import type { LogEntry, Task } from '../model/records.ts';
import type { Workgraph } from '../store/workgraph.ts';
import { oneLine } from './lines.ts';
import { goalOf, labelledSection } from './task-brief.ts';
import { thinkingLines } from './thinking.ts';

const MAX_ITEM_CHARACTERS = 200;
const MAX_ENTRY_CHARACTERS = 400;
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
