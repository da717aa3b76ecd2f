// Writes what was edited in a note or on a wiki page into its record.
import { oneLine } from '../../answers/lines.ts';
import { INWARD_NAMES } from '../../answers/links.ts';
import type { PropertyValue, RecordEdit } from '../../exporters/merge.ts';
import { trimLines } from '../../markdown/lines.ts';
import { bodyOf } from '../../markdown/parse-record.ts';
import { setBody, withoutTitle } from '../../markdown/sections.ts';
import { setKeys } from '../../markdown/set-keys.ts';
import { StoreError } from '../../model/errors.ts';
import { KEYS_BY_KIND, keyNamesOf } from '../../model/keys.ts';
import { DECISION_STATUSES, type Keys, TASK_STATUSES, type Task, type WorkRecord } from '../../model/records.ts';
import { findDecisionStatus, findTaskStatus } from '../../model/statuses.ts';
import { parseDraft } from '../../store/write/record-files.ts';
import { markSuperseded } from '../../store/write/supersession.ts';
import type { Session } from '../session.ts';
import { refuseUnlessDoable } from '../tasks/closing.ts';
import { isBlockedByReview, refuseAsBlocked } from '../tasks/review.ts';

/** A copy shows these, but they follow from the record's path or from other records. */
const DERIVED = ['id', 'kind', 'parent', ...INWARD_NAMES];
const MAX_QUOTED_CHARACTERS = 40;

/** The names of the edited properties that only the product sets. */
export function readOnlyIn({ kind }: WorkRecord, { properties }: RecordEdit): string[] {
  const settable = ['title', 'status', ...KEYS_BY_KIND[kind].flatMap(({ name, help }) => (help ? name : []))];
  const reserved = [...keyNamesOf(kind), ...DERIVED];
  return Object.keys(properties).filter((name) => reserved.includes(name) && !settable.includes(name));
}

/** The record's file with the edit, but for the properties in `leftOut`. */
export function editedText(file: string, record: WorkRecord, edit: RecordEdit, leftOut: readonly string[]): string {
  const flags = KEYS_BY_KIND[record.kind].flatMap(({ name, type }) => (type === 'flag' ? name : []));
  const mayBeFlag = (name: string): boolean => flags.includes(name) || !keyNamesOf(record.kind).includes(name);
  if (!leftOut.includes('status')) refuseUnknownStatus(record, edit.properties.status);
  const keys: Keys = Object.fromEntries(
    Object.entries(edit.properties)
      .filter(([name]) => !leftOut.includes(name))
      .map(([name, value]) => [
        name,
        mayBeFlag(name) && /^(?:true|false)$/.test(`${value}`) ? value === 'true' : value,
      ]),
  );
  const old = bodyOf(file);
  const text = trimLines(withoutTitle(old, record.title));
  const start = old.slice(0, text ? old.lastIndexOf(text) : undefined);
  const heading = typeof keys.title === 'string' ? start.replace(/(?<=# ).*/, () => oneLine(`${keys.title}`)) : start;
  const isSameBody = edit.body === undefined && heading === start;
  const body = heading.replace(/(?<=\S)$/, '\n') + trimLines(edit.body ?? text);
  return setKeys(isSameBody ? file : setBody(file, body), keys);
}

/** It would replace the record's status, and then count as the default one. */
function refuseUnknownStatus({ kind }: WorkRecord, status: PropertyValue): void {
  if (kind === 'topic' || !status || (kind === 'task' ? findTaskStatus : findDecisionStatus)(`${status}`)) return;
  const known = kind === 'task' ? TASK_STATUSES : DECISION_STATUSES;
  const message = `"${oneLine(`${status}`, MAX_QUOTED_CHARACTERS)}" is not a status.`;
  throw new StoreError('refused', message, `Write one of ${known.join(', ')} there, then run this again.`);
}

/** A copy is no way around a task's checks and reviewers. */
export function refuseEarlyClosing(session: Session, record: WorkRecord, text: string): void {
  if (record.kind !== 'task' || record.doneWhen.length + record.reviewers.length === 0) return;
  const { status } = parseDraft(record.key, text) as Task;
  if (status === record.status) return;
  if (isBlockedByReview(session, record)) refuseAsBlocked(record);
  if (status === 'done') refuseUnlessDoable(session, record, bodyOf(text));
}

/** Replaces a record's file, unless it has changed since `record` was read. */
export function saveEdited(session: Session, record: WorkRecord, text: string): Promise<WorkRecord> {
  return session.write(record.scope, (writer) => {
    const saved = writer.edit(record, () => {
      if (session.graph.atKey(record.key)?.hash === record.hash) return text;
      throw new StoreError('refused', `${record.id} changed meanwhile, and was left as it is.`, 'Run this again.');
    });
    if (saved.kind !== 'topic') markSuperseded(writer, session.graph, saved);
    return saved;
  });
}
