import { dayOf, daysBetween } from '../model/dates.ts';
import { STORE_FOLDER } from '../model/layout.ts';
import type { Workgraph } from '../store/workgraph.ts';
import { counted } from './lines.ts';

/** An older report says more about a nightly job that stopped than about the store. */
const MENTIONED_FOR_DAYS = 7;
const TITLE = /^# Tidy report of (\d{4}-\d\d-\d\d): (\d+) finding/;

export function tidyReportTitle(findings: number): string {
  return `# Tidy report of ${dayOf()}: ${counted(findings, 'finding')}`;
}

/** A sentence about the newest saved report, while it is recent. */
export function findTidyMention(workgraph: Workgraph): string | undefined {
  const reports = workgraph.files('tidy').map(({ key }) => {
    const [, day = '', findings = ''] = TITLE.exec(workgraph.text(key)) ?? [];
    return { key, day, findings: Number(findings) };
  });
  const newest = reports.toSorted((a, b) => Date.parse(b.day) - Date.parse(a.day))[0];
  if (!newest?.day || daysBetween(newest.day, dayOf()) > MENTIONED_FOR_DAYS) return undefined;
  return `The tidy report of ${newest.day} has ${counted(newest.findings, 'finding')}: ${STORE_FOLDER}/${newest.key}`;
}
