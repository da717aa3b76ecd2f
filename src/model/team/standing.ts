import type { Report, ReportState } from './reports.ts';

/** The later reports that make each kind old news. A worker goes idle after finishing, so `idle` leaves `done` standing. */
const OVERTAKEN_BY: Record<ReportState, readonly ReportState[]> = {
  working: ['working', 'blocked', 'idle', 'done'],
  blocked: ['working', 'blocked', 'idle', 'done'],
  idle: ['working', 'blocked', 'idle', 'done'],
  done: ['working', 'blocked', 'done', 'consult'],
  consult: ['ruling', 'done'],
  ruling: ['consult', 'done'],
};

/** The reports that are still true, in order. Only these are worth waking anyone for. */
export function standingReports(reports: readonly Report[]): Report[] {
  const lastOf = new Map(reports.map(({ state }, at) => [state, at]));
  return reports.filter(({ state }, at) => OVERTAKEN_BY[state].every((later) => (lastOf.get(later) ?? 0) <= at));
}
