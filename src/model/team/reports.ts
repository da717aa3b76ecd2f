import {
  type HostEntry,
  isGiven,
  itemsOf,
  ledgerOf,
  listField,
  type NewEntry,
  nextEntry,
  plain,
  refuse,
  refuseIfMissing,
  saysNone,
} from '../ledger.ts';

export const REPORT_STATES = ['working', 'blocked', 'idle', 'done', 'consult', 'ruling'] as const;
export type ReportState = (typeof REPORT_STATES)[number];

const KIND = 'report';

export interface Report {
  readonly state: ReportState;
  readonly host: string;
  readonly time: string;
  readonly text: string;
  readonly insight?: string;
  readonly options?: readonly string[];
  readonly recommendation?: string;
}

export type NewReport = Partial<Omit<Report, 'host' | 'time'>> & Pick<Report, 'state'>;

/** In order. An entry whose state cannot be read is passed over. */
export function reportsOf(log: readonly HostEntry[]): Report[] {
  return ledgerOf(log, [KIND]).flatMap(
    ({ host, time, text, fields: { insight, options, recommendation, state: word } }) => {
      const state = REPORT_STATES.find((each) => each === plain(word ?? ''));
      return state
        ? { state, host, time, text, insight, options: options ? itemsOf(options) : undefined, recommendation }
        : [];
    },
  );
}

/** The entry for a report, if it has what its state needs. */
export function reportEntry(log: readonly HostEntry[], report: NewReport): NewEntry {
  RULES[report.state]?.(report, reportsOf(log));
  const { state, text = '', insight, options, recommendation } = report;
  return nextEntry(ledgerOf(log, [KIND]), KIND, text, { state, insight, options: listField(options), recommendation });
}

/** A ruling answers every consultation before it, and being done withdraws them. */
export function openConsultations(reports: readonly Report[]): Report[] {
  const closed = reports.findLastIndex(({ state }) => state === 'ruling' || state === 'done');
  return reports.slice(closed + 1).filter(({ state }) => state === 'consult');
}

/** The latest one that says more than "none". */
export function findInsight(reports: readonly Report[]): string | undefined {
  return reports.findLast(({ insight }) => isGiven(insight) && !saysNone(insight))?.insight;
}

const RULES: Partial<Record<ReportState, (report: NewReport, earlier: readonly Report[]) => void>> = {
  blocked: (report) => refuseIfMissing('A blocked report', report, { text: 'what blocks the work' }),
  done: (report) =>
    refuseIfMissing('A done report', report, { insight: 'workarounds, friction, surprises, or "none"' }),
  consult(report) {
    const options = new Set(itemsOf(listField(report.options)).map(plain));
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
