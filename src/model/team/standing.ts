import { openConsultations, type Report, type ReportState } from './reports.ts';

/** The later reports that make each kind old news. A worker goes idle after finishing, so `idle` leaves `done` standing. */
const OVERTAKEN_BY: Record<Exclude<ReportState, 'consult'>, readonly ReportState[]> = {
  working: ['working', 'blocked', 'idle', 'done'],
  blocked: ['working', 'blocked', 'idle', 'done'],
  idle: ['working', 'blocked', 'idle', 'done'],
  done: ['working', 'blocked', 'done', 'consult'],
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
