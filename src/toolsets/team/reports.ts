import { oneLine } from '../../answers/lines.ts';
import { type HostEntry, isGiven, itemsOf, ledgerOf, listField, type NewEntry, nextEntry } from '../../model/ledger.ts';
import type { Reviewed } from '../../operations/tasks/review.ts';
import { comparable, refuse, refuseIfMissing, saysNone } from '../checks.ts';

const MAX_PART_CHARACTERS = 1500;

export const REPORT_STATES = ['working', 'blocked', 'idle', 'done', 'consult', 'ruling', 'pass', 'findings'] as const;
export type ReportState = (typeof REPORT_STATES)[number];

const KIND = 'report';

export interface Report {
  /** Unique in its task: `3@vps`. */
  readonly id: string;
  readonly state: ReportState;
  readonly host: string;
  readonly time: string;
  readonly text: string;
  readonly insight?: string;
  readonly options?: readonly string[];
  readonly recommendation?: string;
  readonly reviewer?: string;
  /** For a ruling: the ids of its consultations. */
  readonly answers?: readonly string[];
}

export type NewReport = Pick<Report, 'state'> &
  Partial<Pick<Report, 'text' | 'insight' | 'options' | 'recommendation' | 'reviewer'>>;

/** In order. An entry whose state cannot be read is passed over. */
export function reportsOf(log: readonly HostEntry[]): Report[] {
  return ledgerOf(log, [KIND]).flatMap(({ host, time, text, fields }) => {
    const { step = time, insight, recommendation, reviewer } = fields;
    const state = REPORT_STATES.find((each) => each === comparable(fields.state ?? ''));
    const [options, answers] = [fields.options, fields.answers].map((field) => (field ? itemsOf(field) : undefined));
    const details = { insight, options, recommendation, reviewer, answers };
    return state ? { id: `${step}@${host}`, state, host, time, text, ...details } : [];
  });
}

/** The entry for a report, if it has what its state needs. */
export function reportEntry(log: readonly HostEntry[], report: NewReport, reviewed?: Reviewed): NewEntry {
  const earlier = reportsOf(log);
  RULES[report.state]?.(report, earlier);
  const { state, text = '', insight, options, recommendation, reviewer } = report;
  const answers = listField(state === 'ruling' ? openConsultations(earlier).map(({ id }) => id) : []);
  const fields = { state, insight, options: listField(options), recommendation, answers, reviewer, ...reviewed };
  return nextEntry(ledgerOf(log, [KIND]), KIND, text, fields);
}

/**
 * A ruling names the consultations that it answers, because another may still be on its way by sync. One written by
 * hand answers all before it, and being done withdraws them.
 */
export function openConsultations(reports: readonly Report[]): Report[] {
  const answered = new Set(reports.flatMap(({ answers = [] }) => answers));
  const closed = reports.findLastIndex(({ state, answers }) => state === 'done' || (state === 'ruling' && !answers));
  return reports.slice(closed + 1).filter(({ state, id }) => state === 'consult' && !answered.has(id));
}

/** The latest one that says more than "none". */
export function findInsight(reports: readonly Report[]): string | undefined {
  return reports.findLast(({ insight }) => isGiven(insight) && !saysNone(insight))?.insight;
}

const RULES: Partial<Record<ReportState, (report: NewReport, earlier: readonly Report[]) => void>> = {
  blocked: (report) => refuseIfMissing('A blocked report', report, { text: 'what blocks the work' }),
  done: (report) =>
    refuseIfMissing('A done report', report, { insight: 'workarounds, friction, surprises, or "none"' }),
  findings: (report) => refuseIfMissing('A report of findings', report, { text: 'what must change' }),
  consult(report) {
    const options = new Set(itemsOf(listField(report.options)).map(comparable));
    refuseIfMissing(
      'A consultation',
      { ...report, options: options.size > 1 ? listField(report.options) : undefined },
      { text: 'the question', options: 'two or more that differ', recommendation: 'which one, and why' },
    );
  },
  ruling(report, earlier) {
    if (openConsultations(earlier).length === 0) {
      refuse('No consultation is open, so there is nothing to rule on.', "Put instructions in the task's own text.");
    }
    refuseIfMissing('A ruling', report, { text: 'what is decided, and why' });
  },
};

/** The later reports that make each kind out of date. A worker goes idle after finishing, so `idle` keeps `done`. */
const OVERTAKEN_BY: Record<Exclude<ReportState, 'consult'>, readonly ReportState[]> = {
  working: ['working', 'blocked', 'idle', 'done'],
  blocked: ['working', 'blocked', 'idle', 'done'],
  idle: ['working', 'blocked', 'idle', 'done'],
  done: ['working', 'blocked', 'done', 'consult', 'findings'],
  pass: ['working', 'done', 'findings'],
  findings: ['working', 'done'],
  ruling: ['consult', 'done'],
};

/** The reports that are still true, in order. Only these are worth waking anyone for. */
export function standingReports(reports: readonly Report[]): Report[] {
  const lastOf = new Map(reports.map(({ state }, at) => [state, at]));
  const open = openConsultations(reports);
  return reports.filter((report, at) =>
    report.state === 'consult'
      ? open.includes(report)
      : OVERTAKEN_BY[report.state].every((later) => (lastOf.get(later) ?? 0) <= at),
  );
}

export function reportLines(report: Report): string[] {
  const { state, host, text, insight, options = [], recommendation, reviewer } = report;
  const shown = (part: string): string => oneLine(part, MAX_PART_CHARACTERS);
  return [
    `${state}, from ${reviewer ? shown(reviewer) : host}${text ? `: ${shown(text)}` : ''}`,
    ...options.map((option, at) => `${at + 1}. ${shown(option)}`),
    ...(recommendation ? [`Recommends: ${shown(recommendation)}`] : []),
    ...(insight ? [`Insight: ${shown(insight)}`] : []),
  ];
}
