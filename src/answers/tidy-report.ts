import { dayOf, daysBetween } from '../model/dates.ts';
import { STORE_FOLDER } from '../model/layout.ts';
import { unsavedCorrections } from '../store/usage.ts';
import type { Workgraph } from '../store/workgraph.ts';
import { counted, oneLine } from './lines.ts';

/** An older report says more about a nightly job that stopped than about the store. */
const MENTIONED_FOR_DAYS = 7;
const MAX_QUOTED_RULES = 2;
const MAX_RULE_CHARACTERS = 120;
const TITLE = /^# Tidy report of (\d{4}-\d\d-\d\d): (\d+) finding/;

export function tidyReportTitle(findings: number): string {
  return `# Tidy report of ${dayOf()}: ${counted(findings, 'finding')}`;
}

/** For a briefing: the rules that were not saved, and the newest saved report while it is recent. */
export function findTidyMention(workgraph: Workgraph): string | undefined {
  return [findCorrectionMention(workgraph), findReportMention(workgraph)].filter(Boolean).join(' ') || undefined;
}

function findCorrectionMention({ place, graph }: Workgraph): string | undefined {
  const waiting = unsavedCorrections(place, graph);
  const quoted = waiting.slice(-MAX_QUOTED_RULES).map(({ text }) => `"${oneLine(text, MAX_RULE_CHARACTERS)}"`);
  if (quoted.length === 0) return undefined;
  const more = waiting.length > quoted.length ? ` and ${waiting.length - quoted.length} more` : '';
  return `The person said ${quoted.join(', ')}${more}, and no decision seems to hold it. The tidy tool lists what waits for their answer.`;
}

function findReportMention(workgraph: Workgraph): string | undefined {
  const reports = workgraph.files('tidy').map(({ key }) => {
    const [, day = '', findings = ''] = TITLE.exec(workgraph.text(key)) ?? [];
    return { key, day, findings: Number(findings) };
  });
  const newest = reports.toSorted((a, b) => Date.parse(b.day) - Date.parse(a.day))[0];
  if (!newest?.day || daysBetween(newest.day, dayOf()) > MENTIONED_FOR_DAYS) return undefined;
  return `The tidy report of ${newest.day} has ${counted(newest.findings, 'finding')}: ${STORE_FOLDER}/${newest.key}`;
}
