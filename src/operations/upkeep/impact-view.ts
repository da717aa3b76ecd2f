import { headed, oneLine, type Summary, summarise, summaryLine } from '../../answers/lines.ts';
import { normaliseId } from '../../model/ids.ts';
import { filesMatching } from '../doctor/link-checks.ts';
import { findTopicName, getRecord } from '../lookup.ts';
import type { Session } from '../session.ts';
import { dependentsOf, filesOf, idOf, type Subject } from './dependents.ts';

/** A pattern that matches more files than this is named instead of them. */
const MAX_FILES_A_PATTERN = 20;

export interface Impact {
  readonly subject: Summary;
  /** Each with the ids that lead to it from the subject. */
  readonly records: readonly (Summary & { readonly via: readonly string[] })[];
  readonly files: readonly { readonly path: string; readonly via: readonly string[] }[];
}

export function impactOf(session: Session, typed: string): Impact {
  const { graph } = session;
  const subject = getSubject(session, typed);
  const dependents = dependentsOf(graph, subject);
  const files = new Map<string, readonly string[]>();
  for (const { record, via } of [{ record: subject, via: [] }, ...dependents]) {
    for (const path of filesOf(record).flatMap((pattern) => expanded(session, pattern))) {
      if (!files.has(path)) files.set(path, [...via, idOf(record)]);
    }
  }
  return {
    subject: typeof subject === 'string' ? { id: subject, kind: 'topic', title: subject } : summarise(graph, subject),
    records: dependents.map(({ record, via }) => ({ ...summarise(graph, record), via })),
    files: [...files].map(([path, via]) => ({ path, via })),
  };
}

/** The lines under the subject's own. */
export function impactText({ records, files }: Impact): string {
  const route = (via: readonly string[]): string => `via ${via.join(' → ')}`;
  const lines = [
    ...headed(
      'Depending on it:',
      records.map((each) => summaryLine({ ...each, notes: [route(each.via)] })),
    ),
    ...headed(
      'Files:',
      files.map(({ path, via }) => oneLine(`- ${path} (${route(via)})`)),
    ),
  ];
  return lines.join('\n') || 'Nothing depends on it.';
}

function getSubject(session: Session, typed: string): Subject {
  const name = findTopicName(session, typed);
  if (session.graph.find(normaliseId(typed)) || name === undefined) return getRecord(session, typed);
  return session.graph.topicFiles(name)[0] ?? name;
}

function expanded(session: Session, pattern: string): string[] {
  const files = filesMatching(session.place, [pattern]);
  return files.length > 0 && files.length <= MAX_FILES_A_PATTERN ? files : [pattern];
}
