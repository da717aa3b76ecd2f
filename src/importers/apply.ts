import { readFileSync, statSync } from 'node:fs';
import { setImmediate } from 'node:timers/promises';
import { hashBytes } from '../fs/hash.ts';
import { readFrontMatter } from '../markdown/front-matter.ts';
import { setBody } from '../markdown/sections.ts';
import { setKeys } from '../markdown/set-keys.ts';
import { dayOf } from '../model/dates.ts';
import { edgesOf } from '../model/edges.ts';
import { StoreError } from '../model/errors.ts';
import type { Task, WorkRecord } from '../model/records.ts';
import { withPins } from '../store/write/pins.ts';
import { markSuperseded } from '../store/write/supersession.ts';
import type { Writer } from '../store/write/writer.ts';
import { findRecordId, type Skipped } from './draft.ts';
import type { AttachmentStep } from './plan/attachments.ts';
import { contentKeys, fingerprint, type Provenance } from './plan/content.ts';
import type { ImportedItem } from './plan/imported-items.ts';
import { clearUnfinished, noteUnfinished } from './plan/imported-items.ts';
import type { ImportPlan, ImportStep } from './plan/plan.ts';

/** After this many records the import pauses, so that the process can handle signals and its client. */
const RECORDS_BETWEEN_PAUSES = 50;

/**
 * Carries a plan out, and returns what was done. A record that the store refuses is skipped. Each record holds
 * its own provenance when it is written, so a run that stops anywhere is finished by the next.
 */
export async function applyPlan(
  writer: Writer,
  plan: ImportPlan,
  progress: (done: number, total: number) => void,
): Promise<ImportPlan> {
  const done: ImportPlan = { ...plan, steps: [], skipped: [...plan.skipped] };
  const records = new Map<string, WorkRecord>();
  const { workgraph, scope } = writer.store;
  noteUnfinished(
    workgraph.place,
    scope,
    plan.steps.filter(({ action }) => action === 'created'),
  );
  for (const [at, step] of plan.steps.entries()) {
    progress(at, plan.steps.length);
    if (at % RECORDS_BETWEEN_PAUSES === 0) await setImmediate();
    const sources = [...step.draft.sources, ...step.attachments.map(({ file }) => file.path)];
    const record = unlessRefused(() => writeRecord(writer, step, records), sources, done.skipped);
    if (!record) continue;
    records.set(step.id, record);
    const replacesOld = step.draft.references?.supersedes?.some(findRecordId) && step.action !== 'unchanged';
    if (replacesOld && record.kind !== 'topic') markSuperseded(writer, workgraph.graph, record);
    const attachments = step.attachments.flatMap(
      (each) =>
        unlessRefused(() => writeAttachment(writer, record as Task, each), [each.file.path], done.skipped) ?? [],
    );
    done.steps.push({ ...step, attachments });
  }
  pinLaterRecords(writer, done.steps, records);
  plan.importedItems.add(writer, done.steps.flatMap(importedItemsOf));
  clearUnfinished(workgraph.place, scope);
  return done;
}

/** A fault of the disk stops the import, since every later write would meet it too. */
function unlessRefused<Result>(
  write: () => Result,
  sources: readonly string[],
  skipped: Skipped[],
): Result | undefined {
  try {
    return write();
  } catch (error) {
    if (!(error instanceof StoreError) || error.code === 'io') throw error;
    for (const source of sources) skipped.push({ source, reason: error.message });
    return undefined;
  }
}

function writeRecord(writer: Writer, step: ImportStep, written: ReadonlyMap<string, WorkRecord>): WorkRecord {
  const { id, draft, earlier, content, provenance } = step;
  // Its text is back in the source, as after `git checkout`.
  if (earlier?.provenance.moved && step.action !== 'updated') return setMoved(writer, earlier.record, false);
  if (earlier)
    return step.action === 'updated' ? writer.edit(earlier.record, (text) => rewritten(text, step)) : earlier.record;
  const fresh = { keys: { ...content.keys, imported: provenance }, body: content.body };
  if (draft.kind === 'topic') return writer.createTopic(id, fresh);
  if (draft.kind === 'decision') return writer.createDecision({ ...fresh, id, resume: true });
  if (step.parent !== undefined && !written.has(step.parent) && !findRecordId(draft.parent)) {
    throw new StoreError('refused', `Its parent ${step.parent} could not be written.`, 'Fix that, then import again.');
  }
  return writer.createTask({ ...fresh, id, resume: true });
}

export function setMoved(writer: Writer, record: WorkRecord, isMoved: boolean): WorkRecord {
  return writer.edit(record, (text) => {
    const imported = readFrontMatter(text).values.imported as Provenance | undefined;
    if (!imported) return text;
    const { moved: _moved, ...provenance } = imported;
    return setKeys(text, { imported: isMoved ? { ...provenance, moved: dayOf() } : provenance });
  });
}

function rewritten(text: string, { id, earlier, content, provenance }: ImportStep): string {
  const present = readFrontMatter(text);
  if (fingerprint(present) !== earlier?.provenance.wrote) {
    throw new StoreError('refused', `${id} was edited during the import, and is kept as it is.`, 'Import again.');
  }
  const dropped = Object.fromEntries(contentKeys(present.values).map((key) => [key, undefined]));
  const { created: _created, ...keys } = content.keys;
  return setBody(setKeys(text, { ...dropped, ...keys, imported: provenance }), content.body);
}

function writeAttachment(writer: Writer, task: Task, step: AttachmentStep): AttachmentStep {
  if (step.action === 'unchanged') return step;
  const bytes = readFileSync(step.file.absolute);
  // These bytes would go in without having been checked for secrets.
  if (hashBytes(bytes) !== step.hash) throw new StoreError('refused', 'It changed during the import.', 'Import again.');
  writer.attach(task, step.name, bytes, { executable: step.file.executable, mode: statSync(step.file.absolute).mode });
  return step;
}

/** A reference to a record that came later in the run could not be pinned when it was written. */
function pinLaterRecords(writer: Writer, steps: readonly ImportStep[], records: ReadonlyMap<string, WorkRecord>): void {
  const pinnable = new Set([...records.values()].flatMap(({ id, uid }) => (uid ? id : [])));
  for (const step of steps) {
    const record = records.get(step.id);
    if (!record || step.earlier?.isEdited) continue;
    const isUnpinned = edgesOf(record).some(({ target }) => pinnable.has(target) && record.refs[target] === undefined);
    if (isUnpinned) writer.edit(record, (text) => withPins(writer.store, text, record));
  }
}

function importedItemsOf({ id, mark, attachments }: ImportStep): ImportedItem[] {
  return [
    { label: id, mark },
    ...attachments.map((each) => ({ label: `${id}/${each.name}`, mark: each.mark, hash: each.hash })),
  ];
}
